//! Arithmetic on long vectors of points.
//!
//! Nearly all of a ceremony's time goes to multiplying many different points, which leaves nothing to share but
//! inversions. So hundreds of multiplications run in step, in affine coordinates: see [`ladder`].

mod batch;
mod combine;
mod digits;
mod doublings;
mod halving;
mod ladder;
mod lagrange;
mod membership;
mod scalars;
#[cfg(test)]
mod tests;
pub mod uniform;

pub use batch::sums_and_differences;
pub use combine::{Term, combine, scale};
use frumious_curve::{Curve, ScalarInt, form::BatchAffine};
use frumious_field::PrimeField;
use frumious_formats::ceremony::Point;
use frumious_msm::{Scalar, msm};
use frumious_work::Work;
pub use lagrange::{lagrange_bytes, to_lagrange};
pub use membership::are_in_subgroup;
pub use scalars::{integers, progression, random_weights};

/// The sum of each point times its factor.
pub async fn weighted_sum<'a, C: Curve>(
    points: &(dyn Fn(usize) -> &'a Point<C> + Sync),
    factors: &[ScalarInt<C>],
    work: Work<'_>,
) -> Point<C> {
    let scalars: Vec<_> = factors.iter().map(|factor| Scalar::new(factor, &C::Scalar::MODULUS)).collect();
    let terms = scalars.iter().enumerate().filter_map(|(index, scalar)| Some((points(index).as_ref()?, scalar)));
    msm::<BatchAffine<C>>(terms, work).await.expect("affine sums cannot fail")
}
