//! Which points of a query a shard takes.

use std::ops::Range;

use frumious_snark::groth16::{Basis, Shape};
use frumious_work::Shard;

/// A prime, so that stripes seldom keep step with a pattern in the circuit.
const NARROW: usize = 7;
/// With narrow stripes every shard reads the whole query. This bounds the points that they read together.
const MOST_READ: usize = 1 << 17;

/// Every `count`th stretch of a query. Nobody knows at load what each signal will cost, but neighbours are alike, so
/// narrow stripes give the shards equal work. A long query has one stripe for each.
#[derive(Clone, Copy)]
pub(crate) struct Stripes {
    pub length: usize,
    width: usize,
    shard: Shard,
}

impl Stripes {
    /// In the queries A, B, C and H. The scalars of H are all alike.
    pub fn of(shape: Shape, basis: Basis, shard: Shard) -> [Self; 4] {
        let lengths = super::lengths(shape, basis);
        std::array::from_fn(|query| {
            let length = lengths[query];
            let is_narrow = query < 3 && shard.count > 1 && length <= MOST_READ / shard.count;
            Self { length, width: if is_narrow { NARROW } else { length.div_ceil(shard.count).max(1) }, shard }
        })
    }

    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        let starts = (self.shard.index * self.width..self.length).step_by(self.shard.count * self.width);
        starts.map(move |start| start..self.length.min(start + self.width))
    }

    /// The points in them.
    pub fn count(self) -> usize {
        self.ranges().map(|range| range.len()).sum()
    }
}
