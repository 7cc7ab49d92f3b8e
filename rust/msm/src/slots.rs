//! Sums points into numbered slots, in batches.
//!
//! A slot holds at most one point. When a second arrives, the two leave together for the batch, and their sum comes
//! back later as a new arrival. So no two additions of a batch depend on each other, whatever the input: a crowded
//! slot is summed as a tree, at the same cost for each point as any other.

use std::ops::Range;

use frumious_curve::{Affine, Curve, PairAdder};
use frumious_field::Field;

/// The additions that share one inversion. More would push the batch out of the second-level cache.
const BATCH: usize = 1024;

pub(crate) struct Slots<C: Curve> {
    points: Vec<Affine<C>>,
    occupied: Vec<bool>,
    /// The batch: `queued` pairs, and the slot that each returns to.
    pairs: Vec<[Affine<C>; 2]>,
    targets: Vec<u32>,
    queued: usize,
    adder: PairAdder<C>,
}

impl<C: Curve> Slots<C> {
    /// Empty slots, for about `arrivals` points.
    pub fn new(slots: usize, arrivals: usize) -> Self {
        let batch = (arrivals / 2).clamp(1, BATCH).next_multiple_of(C::Base::WIDTH);
        Self {
            points: vec![Affine::BLANK; slots],
            occupied: vec![false; slots],
            pairs: vec![[Affine::BLANK; 2]; batch],
            targets: vec![0; batch],
            queued: 0,
            adder: PairAdder::new(batch),
        }
    }

    /// The most that this many slots allocate.
    pub fn bytes(slots: usize) -> usize {
        let point = size_of::<Affine<C>>();
        slots * (point + 1) + BATCH * (2 * point + size_of::<u32>() + PairAdder::<C>::BYTES_PER_PAIR)
    }

    #[inline(always)]
    pub fn add(&mut self, slot: usize, point: &Affine<C>, negate: bool) {
        *self.place(slot) = point.neg_if(negate);
        while self.queued == self.pairs.len() {
            self.flush();
        }
    }

    /// Where a point that arrives at `slot` goes: into the slot, or into the batch beside the one that was there.
    #[inline(always)]
    fn place(&mut self, slot: usize) -> &mut Affine<C> {
        self.occupied[slot] ^= true;
        if self.occupied[slot] {
            return &mut self.points[slot];
        }
        let [first, second] = &mut self.pairs[self.queued];
        *second = self.points[slot];
        self.targets[self.queued] = slot as u32;
        self.queued += 1;
        first
    }

    #[inline(never)]
    fn flush(&mut self) {
        let queued = std::mem::take(&mut self.queued);
        let padded = queued.next_multiple_of(C::Base::WIDTH);
        for spare in queued..padded {
            self.pairs[spare] = self.pairs[0];
        }
        self.adder.add(&mut self.pairs[..padded]);
        // Each sum queues at most one pair, so the new batch never overtakes the sums that are still to be read.
        for i in 0..queued {
            if !self.adder.is_infinity(i) {
                let sum = self.pairs[i][0];
                *self.place(self.targets[i] as usize) = sum;
            }
        }
    }

    /// Finishes every addition that is under way.
    pub fn drain(&mut self) {
        while self.queued > 0 {
            self.flush();
        }
    }

    /// Those of the drained slots in `range` whose sum is not infinity, in order, each with its sum.
    #[inline(always)]
    pub fn sums(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Affine<C>)> {
        debug_assert_eq!(self.queued, 0);
        range.filter(|&slot| self.occupied[slot]).map(|slot| (slot, &self.points[slot]))
    }

    /// All the [`sums`](Self::sums).
    pub fn finish(mut self) -> Vec<(usize, Affine<C>)> {
        self.drain();
        self.sums(0..self.points.len()).map(|(slot, sum)| (slot, *sum)).collect()
    }
}
