//! Multi-scalar multiplication by buckets, in any [`Form`]: Pippenger's method with signed digits, and [`table`]s for
//! bases that are used again and again.
//!
//! One primitive does nearly all the work: summing points into slots. It fills the buckets, folds them into one sum
//! for each bit of the scalars, and merges the sums of the tasks. One pass of Horner's rule finishes.

mod bases;
mod bucket_sum;
mod multiples;
mod pippenger;
mod plan;
mod scalar;
mod slots;
pub mod small;
pub mod table;

pub use bases::{Bases, Query, sum};
use frumious_curve::form::{Degenerate, Form};
use frumious_field::{Integer, PrimeField};
use frumious_work::Work;
pub use multiples::Multiples;
use plan::{Plan, Scalars};
pub use scalar::Scalar;
pub use slots::Slots;

/// The points between two pauses: a few milliseconds.
const STRIDE: usize = 4096;

type Int<F> = <<F as Form>::Scalar as PrimeField>::Int;

/// One base and its scalar.
pub type Term<'a, F> = (&'a <F as Form>::Base, &'a Scalar<Int<F>>);
/// The result of an MSM. Only a form with an incomplete law can fail.
pub type Sum<F> = Result<<F as Form>::Sum, Degenerate>;

/// The sum of each base times its scalar, for bases in the subgroup. Its time depends on the scalars.
pub async fn msm<'a, F: Form>(terms: impl Iterator<Item = Term<'a, F>> + Clone, work: Work<'_>) -> Sum<F> {
    pippenger::sum(Plan::<F>::new(terms, Scalars::Whole, work.threads()), work).await
}

/// An upper bound on the bytes that [`msm`] allocates for `terms` terms on `threads` threads.
pub fn working_bytes<F: Form>(terms: usize, threads: usize) -> u64 {
    let copies = if F::LATTICE.is_some() { terms.min(plan::MOST_COPIES) * Int::<F>::BYTES } else { 0 };
    overwriting_bytes::<F>(terms, threads) + copies as u64
}

/// The same for [`Bases::sum_overwriting`].
pub fn overwriting_bytes<F: Form>(terms: usize, threads: usize) -> u64 {
    let buckets = plan::most_buckets::<F>(terms).max(table::TASK_BUCKETS);
    // A task holds its buckets and their sums by gap; all the tasks' sums wait to be merged.
    let per_task = Slots::<F>::bytes(buckets) + 4 * buckets + Slots::<F>::bytes(4096) + Slots::<F>::bytes(0);
    terms as u64 * size_of::<Term<F>>() as u64 + threads as u64 * per_task as u64
}
