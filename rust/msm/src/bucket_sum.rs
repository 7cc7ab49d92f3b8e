//! The sum of buckets times their weights, which may have gaps: Algorithm 4 of Luo's thesis (see
//! [`table`](crate::table)), in batches.
//!
//! It rests on `a·A + b·B = a·(A + B) + (b - a)·B`: a bucket joins the one below, and the sum kept for the gap between
//! them. The thesis carries one running sum down through all the buckets, which is a chain. Here every second bucket
//! takes that step at once, and then every second one of those left, for the same two additions a bucket.

use std::ops::Range;

use frumious_curve::form::Form;
use frumious_work::Work;

use crate::{STRIDE, slots::Slots};

/// Gaps double with each round, so their sums are kept by digits of this many bits.
const DIGIT_BITS: usize = 6;

/// Pairs `(b, S)`, which stand for the sum of `2^b · S`.
pub(crate) type BitSums<F> = Vec<(usize, <F as Form>::Point)>;

/// Neighbouring slots whose weights rise.
pub(crate) struct BucketSet<'a> {
    pub slots: Range<usize>,
    /// One for each slot. Without them, the weights are 1, 2, 3 and so on.
    pub weights: Option<&'a [u32]>,
    /// The set's sum counts `2^shift` times.
    pub shift: usize,
}

impl BucketSet<'_> {
    #[inline(always)]
    fn weight(&self, slot: u32) -> usize {
        let index = slot as usize - self.slots.start;
        self.weights.map_or(index + 1, |weights| weights[index] as usize)
    }

    fn weight_bits(&self) -> usize {
        self.weight(self.slots.end as u32 - 1).ilog2() as usize + 1
    }
}

/// What is left of one set.
struct Remainder<'a> {
    set: &'a BucketSet<'a>,
    filled: Vec<u32>,
    /// Its slots among the sums by gap.
    gaps: Range<usize>,
}

pub(crate) async fn bit_sums<F: Form>(mut buckets: Slots<F>, sets: &[BucketSet<'_>], work: Work<'_>) -> BitSums<F> {
    buckets.drain();
    let (mut remainders, mut gap_slots, mut filled, mut bits) = (Vec::with_capacity(sets.len()), 0, 0, 0);
    for set in sets {
        let gaps = gap_slots..gap_slots + (set.weight_bits().div_ceil(DIGIT_BITS) << DIGIT_BITS);
        let remainder = Remainder { set, filled: buckets.filled(set.slots.clone()), gaps };
        (gap_slots, filled) = (remainder.gaps.end, filled + remainder.filled.len());
        bits = bits.max(set.shift + set.weight_bits());
        remainders.push(remainder);
    }

    let mut by_gap = Slots::<F>::new(gap_slots, filled);
    while remainders.iter().any(|remainder| !remainder.filled.is_empty()) {
        for remainder in &remainders {
            for start in (0..remainder.filled.len()).step_by(STRIDE) {
                step_down(&mut buckets, &mut by_gap, remainder, start..remainder.filled.len().min(start + STRIDE));
                if remainder.filled.len() > STRIDE / 2 {
                    work.advance(0.0).await;
                }
            }
        }
        buckets.drain();
        remainders.iter_mut().for_each(|remainder| keep_filled(&mut remainder.filled, &buckets));
    }
    drop(buckets);
    by_gap.drain();

    let mut by_bit = Slots::<F>::new(bits, gap_slots);
    remainders.iter().for_each(|remainder| spread_over_bits(&by_gap, remainder, &mut by_bit));
    by_bit.finish()
}

#[inline(never)]
fn keep_filled<F: Form>(slots: &mut Vec<u32>, buckets: &Slots<F>) {
    slots.retain(|&slot| buckets.is_filled(slot as usize));
}

#[inline(never)]
fn spread_over_bits<F: Form>(by_gap: &Slots<F>, Remainder { set, gaps, .. }: &Remainder, by_bit: &mut Slots<F>) {
    for (slot, sum) in by_gap.sums(gaps.clone()) {
        let (place, mut digit) = ((slot - gaps.start) >> DIGIT_BITS, slot % (1 << DIGIT_BITS));
        while digit != 0 {
            by_bit.add_copy(set.shift + place * DIGIT_BITS + digit.trailing_zeros() as usize, sum);
            digit &= digit - 1;
        }
    }
}

/// Moves every second bucket of a range to the one below. The last of a set has only the weight 0 below it.
#[inline(never)]
fn step_down<F: Form>(buckets: &mut Slots<F>, by_gap: &mut Slots<F>, remainder: &Remainder, range: Range<usize>) {
    let Remainder { set, filled, gaps } = remainder;
    for pair in filled[range].chunks(2).filter(|pair| pair.len() == 2 || filled.len() == 1) {
        let (upper, lower) = (pair[pair.len() - 1], (pair.len() == 2).then(|| pair[0]));
        let point = buckets.get(upper as usize);
        let (mut gap, mut place) = (set.weight(upper) - lower.map_or(0, |lower| set.weight(lower)), gaps.start);
        while gap != 0 {
            if gap % (1 << DIGIT_BITS) != 0 {
                by_gap.add_copy(place + gap % (1 << DIGIT_BITS), point);
            }
            (gap, place) = (gap >> DIGIT_BITS, place + (1 << DIGIT_BITS));
        }
        buckets.pour(upper as usize, lower.map(|lower| lower as usize));
    }
}

/// The sum of what all these stand for.
#[inline(never)]
pub(crate) fn total<F: Form>(sums: &[BitSums<F>]) -> crate::Sum<F> {
    let bits = sums.iter().flatten().map(|(bit, _)| bit + 1).max().unwrap_or(0);
    let mut by_bit = Slots::<F>::new(bits, sums.iter().map(Vec::len).sum());
    sums.iter().flatten().for_each(|(bit, sum)| by_bit.add_copy(*bit, sum));
    let (bits, points): (Vec<_>, Vec<_>) = by_bit.finish().into_iter().unzip();
    F::total(&bits, &points)
}
