//! Sums points into numbered slots, in batches.
//!
//! A slot holds at most one point. When a second arrives, the two leave together for a batch, and their sum comes
//! back later as a new arrival. So no two additions of a batch depend on each other, whatever the input: a crowded
//! slot is summed as a tree, at about the same cost for each point as any other.

use std::ops::Range;

use frumious_curve::form::Form;

/// Pairs of one kind that wait to be added, and the slot that each returns to.
struct Batch<F: Form> {
    pairs: Vec<[F::Point; 2]>,
    targets: Vec<u32>,
    queued: usize,
}

/// Numbered sums of points.
pub struct Slots<F: Form> {
    points: Vec<F::Point>,
    occupied: Vec<bool>,
    batches: [Batch<F>; 3],
    /// A batch is added once it has this many pairs.
    size: usize,
    adder: F,
}

impl<F: Form> Slots<F> {
    /// Empty slots, for about `arrivals` points.
    #[inline(never)]
    pub fn new(slots: usize, arrivals: usize) -> Self {
        let size = (arrivals / 2).clamp(1, F::BATCH).next_multiple_of(F::WIDTH);
        let batches = std::array::from_fn(|kind| {
            // Adding a batch never raises the number of pairs that wait, but may move them all to one kind.
            let room = if kind < F::KINDS { F::KINDS * size } else { 0 };
            Batch { pairs: blanks(room, [F::BLANK; 2]), targets: vec![0; room], queued: 0 }
        });
        Self { points: blanks(slots, F::BLANK), occupied: vec![false; slots], batches, size, adder: F::new(size) }
    }

    /// The most that this many slots allocate.
    pub(crate) fn bytes(slots: usize) -> usize {
        let (point, room) = (size_of::<F::Point>(), F::KINDS * F::KINDS * F::BATCH);
        slots * (point + 1) + room * (2 * point + size_of::<u32>()) + F::SCRATCH_BYTES
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, slot: usize, point: F::Point) {
        if self.arrive(slot, point) >= self.size {
            self.flush(self.size);
        }
    }

    /// A point goes into its slot, or into a batch beside the one that was there. Gives that batch's length.
    #[inline(always)]
    fn arrive(&mut self, slot: usize, point: F::Point) -> usize {
        self.occupied[slot] ^= true;
        let held = &mut self.points[slot];
        if self.occupied[slot] {
            *held = point;
            return 0;
        }
        let arrival_is_base = F::is_base(&point);
        let batch = &mut self.batches[usize::from(F::is_base(held)) + usize::from(arrival_is_base)];
        let pair = &mut batch.pairs[batch.queued];
        pair[usize::from(!arrival_is_base)] = F::copy(held);
        pair[usize::from(arrival_is_base)] = point;
        batch.targets[batch.queued] = slot as u32;
        batch.queued += 1;
        batch.queued
    }

    /// Adds batches until none has `least` pairs.
    #[inline(never)]
    fn flush(&mut self, least: usize) {
        while let Some(kind) = (0..F::KINDS).find(|&kind| self.batches[kind].queued >= least) {
            let batch = &mut self.batches[kind];
            let (start, end) = (batch.queued.saturating_sub(self.size), batch.queued);
            let padded = start + (end - start).next_multiple_of(F::WIDTH);
            for spare in end..padded {
                batch.pairs[spare] = batch.pairs[start];
            }
            self.adder.add(kind, &mut batch.pairs[start..padded]);
            batch.queued = start;
            // Each sum queues at most one pair, so new pairs never overtake the sums that are still to be read.
            for i in start..end {
                if !self.adder.is_infinity(i - start) {
                    let batch = &self.batches[kind];
                    self.arrive(batch.targets[i] as usize, F::copy(&batch.pairs[i][0]));
                }
            }
        }
    }

    /// Finishes every addition that is under way.
    pub(crate) fn drain(&mut self) {
        self.flush(1);
    }

    /// Those of the drained slots in `range` whose sum is not infinity, in order, each with its sum.
    #[inline(always)]
    pub(crate) fn sums(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &F::Point)> {
        debug_assert!(self.batches.iter().all(|batch| batch.queued == 0));
        range.filter(|&slot| self.occupied[slot]).map(|slot| (slot, &self.points[slot]))
    }

    /// The numbers of the [`sums`](Self::sums).
    #[inline(never)]
    pub(crate) fn filled(&self, range: Range<usize>) -> Vec<u32> {
        let mut filled = Vec::with_capacity(range.len());
        self.sums(range).for_each(|(slot, _)| filled.push(slot as u32));
        filled
    }

    #[inline(always)]
    pub(crate) fn is_filled(&self, slot: usize) -> bool {
        self.occupied[slot]
    }

    /// Empties a slot that is filled.
    #[inline(always)]
    pub(crate) fn take(&mut self, slot: usize) -> F::Point {
        self.occupied[slot] = false;
        F::copy(&self.points[slot])
    }

    /// Multiplies each slot's sum so far by the form's `λ`.
    pub(crate) fn multiply_by_lambda(&mut self) {
        self.drain();
        let filled = self.filled(0..self.points.len());
        F::multiply_by_lambda(&mut self.points, &filled);
    }

    /// Adds a point to a slot.
    #[inline(never)]
    pub fn add_copy(&mut self, slot: usize, point: &F::Point) {
        self.add(slot, F::copy(point));
    }

    /// The slots whose sum is not infinity, in order, each with its sum.
    #[inline(never)]
    pub fn finish(mut self) -> Vec<(usize, F::Point)> {
        self.drain();
        self.sums(0..self.points.len()).map(|(slot, sum)| (slot, *sum)).collect()
    }
}

/// Fills by doubling, where `vec!` would make a call to C for each element in V8.
fn blanks<T: Copy>(count: usize, blank: T) -> Vec<T> {
    [blank].repeat(count)
}
