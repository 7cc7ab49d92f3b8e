//! Which parts of a key each worker holds, where workers share no memory.

use std::ops::Range;

use frumious_work::Shard;

/// The cost of a G2 base, and of one element of an NTT chain, in G1 bases with full scalars. As measured in shards,
/// where B's shorter ranges add to its cost.
pub(super) const G2_COST: f64 = 2.7;
pub(super) const CHAIN_COST: f64 = 0.15;

/// The sizes of a circuit.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The signals, the constant 1 included.
    pub signals: usize,
    /// The public signals, which follow that constant.
    pub public: usize,
    /// The size of the domain.
    pub domain: usize,
}

/// What falls to a [`Shard`] of a key.
///
/// Nobody knows at load how dense witnesses will be, but H's scalars always are. So H is split evenly, and with it C,
/// which shares its buckets. A and B, whose cost falls with the density, go by query first and by range second,
/// because a small MSM costs more for each point. The three NTT chains go to the first three workers.
pub trait Duties {
    /// Which of the chains `a`, `b` and `c` this shard computes. Their owners come in that order.
    fn chains(self) -> [bool; 3];
    /// Whether it computes any chain.
    fn has_chain(self) -> bool;
    /// This shard's signals of the queries A and B.
    fn a_and_b(self, shape: &Shape) -> [Range<usize>; 2];
}

impl Duties for Shard {
    fn chains(self) -> [bool; 3] {
        [0, 1, 2].map(|chain| chain * self.count.min(3) / 3 == self.index)
    }

    fn has_chain(self) -> bool {
        self.index < 3
    }

    fn a_and_b(self, shape: &Shape) -> [Range<usize>; 2] {
        // Lay A and then B along a line. Each shard takes the stretch that brings its chains up to an equal share.
        let signals = shape.signals as f64;
        let (line, chain) = (signals * (1.0 + G2_COST), CHAIN_COST * shape.domain as f64);
        let room = |index: usize| {
            let chains = Self { index, ..self }.chains().into_iter().filter(|&own| own).count();
            ((line + 3.0 * chain) / self.count as f64 - chain * chains as f64).max(0.0)
        };
        let room_before = |index: usize| (0..index).map(room).sum::<f64>();
        let edges = |index: usize| {
            if index == self.count {
                return [shape.signals; 2];
            }
            let position = line * room_before(index) / room_before(self.count);
            [position, (position - signals) / G2_COST].map(|signal| (signal as usize).min(shape.signals))
        };
        let (start, end) = (edges(self.index), edges(self.index + 1));
        [start[0]..end[0], start[1]..end[1]]
    }
}
