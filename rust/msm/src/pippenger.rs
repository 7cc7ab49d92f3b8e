//! An MSM without tables: a set of buckets for each window.
//!
//! GLV costs no memory here. The buckets are filled from the high halves of the scalars, multiplied by `λ` where they
//! lie, and then filled further from the low halves. That halves the number of bucket sets.

use std::{
    ops::Range,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use frumious_curve::form::Form;
use frumious_field::Secret;
use frumious_work::Work;

use crate::{
    Int, STRIDE, Scalar, Sum, Term,
    bucket_sum::{BitSums, BucketSet, bit_sums, total},
    plan::{Plan, Scalars, Task},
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
    let tasks: Vec<_> = tasks.iter().map(|task| Shared::new(task, halved)).collect();
    // A thread that finds no task left to start joins one that is running.
    let sums = work.map(0..tasks.len() + work.threads() - 1, async |index| {
        match tasks.get(index).or_else(|| Shared::most_behind(&tasks)) {
            Some(task) => task.take_part::<F>(&terms, work).await,
            None => Vec::new(),
        }
    });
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

/// A task of the plan, whose arrivals go to whichever thread takes them first. Each such thread has buckets of its own.
struct Shared<'a> {
    task: &'a Task,
    /// The first so many terms are in halves.
    halved: usize,
    sets: Vec<BucketSet<'static>>,
    slots: usize,
    arrivals: usize,
    taken: AtomicUsize,
}

impl<'a> Shared<'a> {
    fn new(task: &'a Task, halved: usize) -> Self {
        let sets = Vec::with_capacity(task.windows.len());
        let mut shared = Self { task, halved, sets, slots: 0, arrivals: 0, taken: 0.into() };
        for (window, range) in &task.windows {
            let slots = shared.slots..shared.slots + (1 << (window.width - 1));
            shared.arrivals += range.len() + shared.with_high_half(range).len();
            shared.slots = slots.end;
            shared.sets.push(BucketSet { slots, weights: None, shift: window.start as usize });
        }
        shared
    }

    fn with_high_half(&self, range: &Range<usize>) -> Range<usize> {
        range.start.min(self.halved)..range.end.min(self.halved)
    }

    /// The one with the most left beyond what more buckets would cost.
    #[inline(never)]
    fn most_behind(all: &[Self]) -> Option<&Self> {
        let gain =
            |shared: &&Self| (shared.arrivals - shared.taken.load(Relaxed)).saturating_sub(STRIDE + 2 * shared.slots);
        all.iter().max_by_key(gain).filter(|shared| gain(shared) > 0)
    }

    /// The sums of the arrivals that this thread takes.
    async fn take_part<F: Form>(&self, terms: &[Term<'_, F>], work: Work<'_>) -> BitSums<F> {
        let (mut buckets, mut passed) = (Slots::<F>::new(self.slots, self.arrivals), 0);
        let last = if self.halved > 0 { Part::LOW } else { Scalar::<Int<F>>::WHOLE };
        for (is_high, part) in [(true, Part::HIGH), (false, last)] {
            for (set, (window, range)) in self.sets.iter().zip(&self.task.windows) {
                for terms in terms[if is_high { self.with_high_half(range) } else { range.clone() }].chunks(STRIDE) {
                    passed += terms.len();
                    if self.taken.fetch_max(passed, Relaxed) < passed {
                        fill(&mut buckets, terms, part, *window, set.slots.start);
                        work.advance(self.task.share * terms.len() as f64 / self.arrivals as f64).await;
                    }
                }
            }
            if is_high && self.halved > 0 {
                buckets.multiply_by_lambda();
            }
        }
        bit_sums(buckets, &self.sets, work).await
    }
}

/// Not inlined, like each hot loop: V8 moves to optimised code only when a function is called again.
#[inline(never)]
fn fill<F: Form>(buckets: &mut Slots<F>, terms: &[Term<F>], part: Part, window: Window, first_slot: usize) {
    buckets.add_bases(terms.iter(), |(base, scalar)| {
        let digit = scalar.digit(part, window);
        (digit + digit.signum() * first_slot as i32, base)
    });
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use ark_bn254::{Fr, G1Projective, g1::Config};
    use ark_ff::UniformRand;
    use frumious_curve::{bn254, form::BatchAffine};
    use frumious_field::PrimeField;
    use frumious_testing::{from_point, points, rng, test, to_integer, to_point};
    use frumious_work::{Control, block_on, poll_once};

    use super::*;

    type F = BatchAffine<bn254::G1>;

    #[test]
    fn threads_that_share_a_task_take_each_arrival_once() {
        let (mut random, points, control) = (rng(1), points::<Config>(7, 2), Control::new(1));
        let factors: Vec<_> = (0..2 * STRIDE + 9).map(|_| Fr::rand(&mut random)).collect();
        let bases: Vec<_> = points.iter().filter_map(to_point).collect();
        let mut scalars: Vec<_> =
            factors.iter().map(|&factor| Scalar::new(&to_integer(&factor.into()), &bn254::Fr::MODULUS)).collect();
        let whole = scalars.clone();
        let mut plan = Plan::<F>::new(bases.iter().cycle().zip(&whole), Scalars::Whole, 1);
        copy_scalars::<F>(&plan.terms, &mut scalars);
        block_on(split::<F>(&mut scalars, control.work()));
        point_to::<F>(&mut plan.terms, &scalars);

        let tasks: Vec<_> = plan.tasks.iter().map(|task| Shared::new(task, plan.halved)).collect();
        let mut sums = Vec::new();
        assert!(Shared::most_behind(&tasks).is_some());
        // Each pauses after every chunk. The second joins at another moment for each task, and then takes two.
        for (head_start, task) in tasks.iter().enumerate() {
            let take_part = || task.take_part::<F>(&plan.terms, control.work());
            let (mut first, mut second) = (pin!(take_part()), pin!(take_part()));
            assert!((0..head_start % 5).all(|_| poll_once(first.as_mut()).is_none()));
            assert!((0..2).all(|_| poll_once(second.as_mut()).is_none()));
            sums.extend([block_on(first), block_on(second)]);
        }
        assert!(Shared::most_behind(&tasks).is_none());
        let expected: G1Projective = (0..7).map(|i| points[i] * factors[i..].iter().step_by(7).sum::<Fr>()).sum();
        assert_eq!(from_point::<bn254::G1, Config>(total::<F>(&sums).unwrap()), expected);
    }
}
