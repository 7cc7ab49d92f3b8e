//! Workers that share no memory, and so each hold a part of the data.

use std::ops::Range;

/// One of `count` workers.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Its number, from 0.
    pub index: usize,
    /// The number of shards.
    pub count: usize,
}

impl Shard {
    /// The only worker, which holds everything.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// This shard's part of an even split. Each but the last ones has `length.div_ceil(count)` items.
    pub fn even(self, length: usize) -> Range<usize> {
        let size = length.div_ceil(self.count);
        (size * self.index).min(length)..(size * (self.index + 1)).min(length)
    }
}
