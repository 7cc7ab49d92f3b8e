//! Multi-scalar multiplication by Pippenger's buckets, with signed digits and batched affine additions.
//!
//! One primitive does nearly all the work: summing points into slots. It fills the buckets, folds them into one sum
//! for each bit of the scalars, and merges the sums of the tasks. One pass of Horner's rule finishes.

mod plan;
mod scalar;
mod slots;
mod window;

use frumious_curve::{Affine, Curve, ScalarInt, Xyzz};
use frumious_field::{Field, Integer};
use frumious_work::Work;
use plan::Plan;
pub use scalar::Scalar;
use slots::Slots;

/// One base and its scalar.
pub type Term<'a, C> = (&'a Affine<C>, &'a Scalar<ScalarInt<C>>);

/// The sum of each base times its scalar; `None` is infinity. Its time depends on the scalars.
pub async fn msm<'a, C: Curve>(terms: impl Iterator<Item = Term<'a, C>> + Clone, work: Work<'_>) -> Option<Affine<C>> {
    let Plan { terms, tasks } = Plan::new(terms, work.threads());
    if tasks.is_empty() {
        work.advance(1.0).await;
    }
    let sums =
        work.map(&tasks, async |task| window::bit_sums(&terms, &task.windows, work.part(task.share)).await).await;
    let mut by_bit = Slots::new(8 * ScalarInt::<C>::BYTES, sums.iter().map(Vec::len).sum());
    for (bit, sum) in sums.iter().flatten() {
        by_bit.add(*bit, sum, false);
    }
    horner(by_bit.finish())
}

/// The sum of `2^bit · point`.
fn horner<C: Curve>(by_bit: Vec<(usize, Affine<C>)>) -> Option<Affine<C>> {
    let (mut total, mut position) = (Xyzz::<C>::infinity(), by_bit.last()?.0);
    for (bit, point) in by_bit.iter().rev() {
        total = (*bit..position).fold(total, |total, _| total.double());
        (total, position) = (total.add_affine(&C::Base::splat(&point.x), &C::Base::splat(&point.y)), *bit);
    }
    (0..position).fold(total, |total, _| total.double()).to_affine(0)
}

/// An upper bound on the bytes that [`msm`] allocates for `terms` terms on `threads` threads.
pub fn working_bytes<C: Curve>(terms: usize, threads: usize) -> u64 {
    let per_task = Slots::<C>::bytes(plan::most_buckets(terms));
    // The sums of the tasks and the second stage of each are small beside its buckets: twice covers them.
    (terms * size_of::<Term<C>>()) as u64 + 2 * threads as u64 * per_task as u64
}
