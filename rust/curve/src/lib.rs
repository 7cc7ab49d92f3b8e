//! Elliptic curves `y² = x³ + ax + b`, with a type for each form that their points take.

mod affine;
pub mod bls12_377;
pub mod bls12_381;
pub mod bn254;
pub mod bw6_761;
pub mod edwards;
pub mod form;
mod glv;
pub mod pairing;
pub mod pasta;
mod subgroup;
mod xyzz;

pub use affine::Affine;
pub use edwards::EdwardsModel;
use frumious_field::{Field, PrimeField};
pub use glv::{Glv, Lattice};
pub use subgroup::{Endomorphism, SubgroupTest};
pub use xyzz::Xyzz;

/// A curve `y² = x³ + ax + b`, with a subgroup of prime order. Constants are given as for [`Field::from_hex`].
pub trait Curve: Copy + Send + Sync + 'static {
    /// The field of the coordinates.
    type Base: Field;
    /// The integers modulo the order of the subgroup.
    type Scalar: PrimeField;

    /// The coefficient of `x`. `None` is zero, as on every pairing curve.
    const A: Option<&[&str]> = None;
    /// The constant term of the equation.
    const B: &[&str];
    /// How to tell the subgroup from the rest of the curve. `None` if there is no rest, or no such map.
    const SUBGROUP_TEST: Option<Endomorphism>;
    /// The seed of a BN curve whose twist this is, which halves that test: Dai, Lin, Zhao and Zhou, "Fast Subgroup
    /// Membership Testings for G1, G2 and GT on Pairing-friendly Curves". The norm of `(z + 1) + zψ + zψ² - 2zψ³` must be
    /// prime to the cofactor.
    const BN_SEED: Option<u64> = None;
    /// Its GLV map, where scalars have four words.
    const GLV: Option<Glv> = None;
    /// Whether to tell them apart by multiplying by the order: the slow way, for a curve with no such map.
    const TEST_BY_ORDER: bool = false;
    /// The curve's twisted Edwards model, if it has one.
    const EDWARDS: Option<EdwardsModel> = None;

    /// `value + a · factor()`, with weight 1 if `value` has it. It costs nothing where `a` is zero.
    #[inline(always)]
    fn plus_a_times(value: Self::Base, factor: impl FnOnce() -> Self::Base) -> Self::Base {
        match const { Self::A } {
            None => value,
            Some(a) => (value + Self::Base::from_hex(a) * factor()).reduce(),
        }
    }

    /// [`B`](Self::B), in every lane.
    fn b() -> Self::Base {
        Self::Base::from_hex(Self::B)
    }
}

/// One coordinate at rest.
pub type Coordinate<C> = <<C as Curve>::Base as Field>::Stored;
/// The integer of one scalar.
pub type ScalarInt<C> = <<C as Curve>::Scalar as PrimeField>::Int;
