//! An MSM without tables: a set of buckets for each window.
//!
//! GLV costs no memory here. The buckets are filled from the high halves of the scalars, multiplied by `λ` where they
//! lie, and then filled further from the low halves. That halves the number of bucket sets.

use std::ops::Range;

use frumious_curve::form::Form;
use frumious_field::Secret;
use frumious_work::Work;

use crate::{
    Int, STRIDE, Scalar, Sum, Term,
    bucket_sum::{BitSums, BucketSet, bit_sums, total},
    plan::{Plan, Scalars},
    scalar::{Part, Window},
    slots::Slots,
};

pub(crate) async fn sum<F: Form>(plan: Plan<'_, F>, work: Work<'_>) -> Sum<F> {
    let Plan { terms, tasks, halved, scalars } = plan;
    let mut copies = Secret::new(Scalar::ZERO, if scalars == Scalars::Whole { halved } else { 0 });
    let mut terms: Vec<Term<F>> = terms;
    copies.chunks_mut(STRIDE).zip(terms.chunks(STRIDE)).for_each(|(copies, terms)| copy_scalars::<F>(terms, copies));
    split::<F>(&mut copies, work).await;
    terms.chunks_mut(STRIDE).zip(copies.chunks(STRIDE)).for_each(|(terms, halves)| point_to::<F>(terms, halves));

    if tasks.is_empty() {
        work.advance(1.0).await;
    }
    let sums = work.map(&tasks, async |task| windows::<F>(&terms, halved, &task.windows, work.part(task.share)).await);
    total::<F>(&sums.await)
}

#[inline(never)]
fn copy_scalars<F: Form>(terms: &[Term<F>], copies: &mut [Scalar<Int<F>>]) {
    copies.iter_mut().zip(terms).for_each(|(copy, (_, scalar))| *copy = **scalar);
}

#[inline(never)]
fn point_to<'a, F: Form>(terms: &mut [Term<'a, F>], scalars: &'a [Scalar<Int<F>>]) {
    terms.iter_mut().zip(scalars).for_each(|(term, scalar)| term.1 = scalar);
}

/// Rewrites the long scalars as halves, if the form has a lattice.
pub(crate) async fn split<F: Form>(scalars: &mut [Scalar<Int<F>>], work: Work<'_>) {
    if let Some(lattice) = const { &F::LATTICE } {
        let split_some = async |some: &mut [Scalar<Int<F>>]| {
            Scalar::split_all(some, lattice, Part::LOW.bits);
            work.advance(0.0).await;
        };
        work.map(scalars.chunks_mut(2 * STRIDE), split_some).await;
    }
}

/// The first `halved` terms are in halves.
async fn windows<F: Form>(
    terms: &[Term<'_, F>],
    halved: usize,
    windows: &[(Window, Range<usize>)],
    work: Work<'_>,
) -> BitSums<F> {
    let (mut sets, mut slots, mut arrivals) = (Vec::with_capacity(windows.len()), 0, 0);
    let with_high_half = |range: &Range<usize>| range.start.min(halved)..range.end.min(halved);
    for (window, range) in windows {
        let end = slots + (1 << (window.width - 1));
        sets.push(BucketSet { slots: slots..end, weights: None, shift: window.start as usize });
        (slots, arrivals) = (end, arrivals + range.len() + with_high_half(range).len());
    }

    let mut buckets = Slots::<F>::new(slots, arrivals);
    let last = if halved > 0 { Part::LOW } else { Scalar::<Int<F>>::WHOLE };
    for (is_high, part) in [(true, Part::HIGH), (false, last)] {
        for (set, (window, range)) in sets.iter().zip(windows) {
            for terms in terms[if is_high { with_high_half(range) } else { range.clone() }].chunks(STRIDE) {
                fill(&mut buckets, terms, part, *window, set.slots.start);
                work.advance(terms.len() as f64 / arrivals as f64).await;
            }
        }
        if is_high && halved > 0 {
            buckets.multiply_by_lambda();
        }
    }
    bit_sums(buckets, &sets, work).await
}

/// Not inlined, like each hot loop: V8 moves to optimised code only when a function is called again.
#[inline(never)]
fn fill<F: Form>(buckets: &mut Slots<F>, terms: &[Term<F>], part: Part, window: Window, first_slot: usize) {
    buckets.add_bases(terms.iter(), |(base, scalar)| {
        let digit = scalar.digit(part, window);
        (digit + digit.signum() * first_slot as i32, base)
    });
}
