//! Sums points into numbered slots, in batches.
//!
//! A slot holds at most one point. When a second arrives, the two leave together for a batch, and their sum comes
//! back later as a new arrival. So no two additions of a batch depend on each other, whatever the input: a crowded
//! slot is summed as a tree, at about the same cost for each point as any other.
//!
//! A point is copied once, into a cell, and a sum takes the cell of its first point. Slots and batches hold only the
//! numbers of cells.

use std::{hint::select_unpredictable, ops::Range};

use frumious_curve::form::{Form, Pair};

/// The number of a cell that is never used.
const EMPTY: u32 = 0;
/// The most bases that arrive together.
const CHUNK: usize = 64;

/// Pairs of one kind that wait to be added, and the slot that each returns to.
struct Batch {
    pairs: Vec<Pair>,
    targets: Vec<u32>,
    queued: usize,
}

impl Batch {
    /// The pairs and their targets, with one length that the optimiser can see.
    #[inline(always)]
    fn room(&mut self) -> (&mut [Pair], &mut [u32]) {
        let length = self.pairs.len();
        (&mut self.pairs, &mut self.targets[..length])
    }
}

/// Numbered sums of points.
pub struct Slots<F: Form> {
    cells: Vec<F::Point>,
    /// The cells that hold nothing. The last one freed is the first to be used again, while it is in the cache.
    free: Vec<u32>,
    /// The cell of each slot.
    held: Vec<u32>,
    batches: [Batch; 3],
    /// A batch is added once it has this many pairs.
    size: usize,
    /// The sums of the last batch: each one's slot and cell.
    returning: Vec<(u32, u32)>,
    adder: F,
}

impl<F: Form> Slots<F> {
    const CHUNK: usize = if F::BATCH < CHUNK { F::BATCH } else { CHUNK };

    /// Empty slots, for about `arrivals` points.
    #[inline(never)]
    pub fn new(slots: usize, arrivals: usize) -> Self {
        let size = (arrivals / 2).clamp(1, F::BATCH).next_multiple_of(F::WIDTH);
        // Adding a batch never raises the number of pairs that wait, but may move them all to one kind.
        let room = F::KINDS * size + Self::CHUNK;
        let batches = std::array::from_fn(|kind| {
            let room = if kind < F::KINDS { room + 1 } else { 0 };
            Batch { pairs: vec![[EMPTY; 2]; room], targets: vec![0; room], queued: 0 }
        });
        let count = slots + 2 * room + 1;
        // `repeat` fills by doubling, where `vec!` would make a call to C for each element in V8.
        let (cells, free) = ([F::BLANK].repeat(count), (1..count as u32).rev().collect());
        Self {
            cells,
            free,
            held: vec![EMPTY; slots],
            batches,
            size,
            returning: Vec::with_capacity(size),
            adder: F::new(size),
        }
    }

    /// The most that this many slots allocate.
    pub(crate) fn bytes(slots: usize) -> usize {
        let room = F::KINDS * F::BATCH + Self::CHUNK + 1;
        (slots + 2 * room) * (size_of::<F::Point>() + 4) + 4 * slots + 20 * F::KINDS * room + F::SCRATCH_BYTES
    }

    /// Adds a base for each item. `arrival` gives it with its slot, counted from 1, and with a minus sign for its
    /// negative; slot 0 adds nothing. Each step is a loop with no call in it, so V8 keeps its values in registers.
    #[inline(always)]
    pub(crate) fn add_bases<'a, T>(
        &mut self,
        items: impl Iterator<Item = T>,
        arrival: impl Fn(T) -> (i32, &'a F::Base),
    ) {
        let mut items = items.map(arrival);
        let Some(first) = items.next() else { return };
        let (mut arrivals, mut count) = ([first; CHUNK], usize::from(first.0 != 0));
        loop {
            let mut read = 0;
            for arrival in items.by_ref().take(Self::CHUNK - 1) {
                arrivals[count % CHUNK] = arrival;
                (count, read) = (count + usize::from(arrival.0 != 0), read + 1);
            }
            self.add_arrivals(&arrivals[..std::mem::take(&mut count)]);
            if read < Self::CHUNK - 1 {
                return;
            }
        }
    }

    #[inline(never)]
    fn add_arrivals(&mut self, arrivals: &[(i32, &F::Base)]) {
        let start = self.free.len() - arrivals.len();
        let (taken, cells) = (&self.free[start..], &mut self.cells[..]);
        for (&(slot, base), &cell) in arrivals.iter().zip(taken) {
            let place = &mut cells[cell as usize];
            *place = F::from_base(base, slot < 0);
        }
        let arrivals = arrivals.iter().zip(taken).map(|(&(slot, _), &cell)| (slot.unsigned_abs() - 1, cell));
        arrive::<F>(&mut self.held, &mut self.batches, cells, arrivals);
        self.free.truncate(start);
        self.flush_full();
    }

    #[inline(always)]
    fn add_cell(&mut self, slot: usize, cell: u32) {
        arrive::<F>(&mut self.held, &mut self.batches, &self.cells, [(slot as u32, cell)].into_iter());
        self.flush_full();
    }

    #[inline(always)]
    fn flush_full(&mut self) {
        if self.batches[..F::KINDS].iter().any(|batch| batch.queued >= self.size) {
            self.flush(self.size);
        }
    }

    /// Adds batches until none has `least` pairs.
    #[inline(never)]
    fn flush(&mut self, least: usize) {
        while let Some(kind) = (0..F::KINDS).find(|&kind| self.batches[kind].queued >= least) {
            let batch = &mut self.batches[kind];
            let (start, end) = (batch.queued.saturating_sub(self.size), batch.queued);
            let (padded, last) = (start + (end - start).next_multiple_of(F::WIDTH), batch.pairs[end - 1]);
            batch.pairs[end..padded].fill(last);
            self.adder.add(kind, &mut self.cells, &batch.pairs[start..padded]);
            batch.queued = start;

            let pairs = &batch.pairs[start..end];
            self.free.extend(pairs.iter().map(|[_, spent]| spent));
            self.returning.clear();
            self.returning.extend(batch.targets[start..end].iter().zip(pairs).map(|(&slot, &[sum, _])| (slot, sum)));
            for pack in (0..pairs.len().div_ceil(F::WIDTH)).rev() {
                let mut lanes = self.adder.infinities(pack);
                while let Some(lane) = lanes.checked_ilog2() {
                    let pair = pack * F::WIDTH + lane as usize;
                    self.free.extend((pair < pairs.len()).then(|| self.returning.swap_remove(pair).1));
                    lanes ^= 1 << lane;
                }
            }
            self.take_back();
        }
    }

    #[inline(never)]
    fn take_back(&mut self) {
        arrive::<F>(&mut self.held, &mut self.batches, &self.cells, self.returning.iter().copied());
    }

    /// Finishes every addition that is under way.
    pub(crate) fn drain(&mut self) {
        self.flush(1);
    }

    /// Those of the drained slots in `range` whose sum is not infinity, in order, each with its sum.
    #[inline(always)]
    pub(crate) fn sums(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &F::Point)> {
        debug_assert!(self.batches.iter().all(|batch| batch.queued == 0));
        range.filter(|&slot| self.is_filled(slot)).map(|slot| (slot, self.get(slot)))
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
        self.held[slot] != EMPTY
    }

    /// The point of a slot that is filled.
    #[inline(always)]
    pub(crate) fn get(&self, slot: usize) -> &F::Point {
        &self.cells[self.held[slot] as usize]
    }

    /// Empties a slot that is filled, into another or into none.
    #[inline(always)]
    pub(crate) fn pour(&mut self, from: usize, into: Option<usize>) {
        let cell = std::mem::replace(&mut self.held[from], EMPTY);
        match into {
            Some(slot) => self.add_cell(slot, cell),
            None => self.free.push(cell),
        }
    }

    /// Multiplies each slot's sum so far by the form's `λ`.
    pub(crate) fn multiply_by_lambda(&mut self) {
        self.drain();
        let mut cells = self.held.clone();
        cells.retain(|&cell| cell != EMPTY);
        F::multiply_by_lambda(&mut self.cells, &cells);
    }

    /// Adds a point to a slot.
    #[inline(never)]
    pub fn add_copy(&mut self, slot: usize, point: &F::Point) {
        let cell = self.free.pop().expect("each slot and each pair has its cells");
        let place = &mut self.cells[cell as usize];
        *place = F::copy(point);
        self.add_cell(slot, cell);
    }

    /// The sum in each slot. `None` is infinity.
    #[inline(never)]
    pub fn into_points(mut self) -> Vec<Option<F::Point>> {
        self.drain();
        (0..self.held.len()).map(|slot| self.is_filled(slot).then(|| *self.get(slot))).collect()
    }

    /// The slots whose sum is not infinity, in order, each with its sum.
    #[inline(never)]
    pub fn finish(mut self) -> Vec<(usize, F::Point)> {
        self.drain();
        self.sums(0..self.held.len()).map(|(slot, sum)| (slot, *sum)).collect()
    }
}

/// Each cell goes into its slot, or into a batch beside the one that was there. Which of the two cannot be predicted,
/// so there is no branch: the pair is written in any case.
#[inline(always)]
fn arrive<F: Form>(
    slots: &mut [u32],
    [sums, mixed, bases]: &mut [Batch; 3],
    cells: &[F::Point],
    arrivals: impl Iterator<Item = (u32, u32)>,
) {
    let mut queued = [sums.queued, mixed.queued, bases.queued];
    let queues = [sums.room(), mixed.room(), bases.room()];
    let is_base = |cell: u32| F::KINDS > 1 && F::is_base(&cells[cell as usize]);
    for (slot, cell) in arrivals {
        let held = slots[slot as usize];
        slots[slot as usize] = select_unpredictable(held == EMPTY, cell, EMPTY);
        let kind = usize::from(is_base(held)) + usize::from(is_base(cell));
        queues[kind].0[queued[kind]] = if is_base(held) { [cell, held] } else { [held, cell] };
        queues[kind].1[queued[kind]] = slot;
        queued[kind] += usize::from(held != EMPTY);
    }
    [sums.queued, mixed.queued, bases.queued] = queued;
}
