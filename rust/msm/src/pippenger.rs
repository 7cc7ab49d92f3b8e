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
