//! Elliptic curves `y² = x³ + b`, with a type for each form that their points take.

mod affine;
mod batch;
pub mod bn254;
mod xyzz;

pub use affine::Affine;
pub use batch::PairAdder;
use frumious_field::{Field, PrimeField};
pub use xyzz::Xyzz;

/// A curve `y² = x³ + b`, with a subgroup of prime order.
pub trait Curve: Copy + Send + Sync + 'static {
    /// The field of the coordinates.
    type Base: Field;
    /// The integers modulo the order of the subgroup.
    type Scalar: PrimeField;

    /// The constant term of the equation.
    fn b() -> Self::Base;
}

/// One coordinate at rest.
pub type Coordinate<C> = <<C as Curve>::Base as Field>::Stored;
/// The integer of one scalar.
pub type ScalarInt<C> = <<C as Curve>::Scalar as PrimeField>::Int;
