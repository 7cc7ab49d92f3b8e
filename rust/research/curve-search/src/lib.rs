//! Finds the curves over a prime field whose endomorphisms are cheap: Algorithm 1 of Masson, Sanso and Zhang,
//! "Bandersnatch: a fast elliptic curve built over the BLS12-381 scalar field".
//!
//! The paper counts each curve's points. Here the orders follow from `4p = t² + Dv²`, and points only tell which
//! equation has which.
//!
//! ```
//! use frumious_curve_search::{Effort, Search};
//!
//! let search = Search::new(1_000_003u32.into(), Effort::default())?;
//! let curves = search.curves(3)?;
//! assert_eq!(curves.len(), 6);
//! let subgroup = curves[0].subgroup()?;
//! assert_eq!(&subgroup.order * &subgroup.cofactor, curves[0].order);
//! # Ok::<(), frumious_curve_search::Error>(())
//! ```

mod class_polynomial;
mod discriminant;
mod equation;
mod factors;
mod field;
mod subgroup;

use std::cmp::Reverse;

pub use class_polynomial::class_polynomial;
pub use discriminant::fundamental_discriminants;
pub use equation::{Equation, Point};
pub use factors::{Effort, Factors};
use field::Field;
use num_bigint::BigInt;
use num_traits::One;
pub use subgroup::Subgroup;

/// The longest modulus.
pub const MAX_MODULUS_BITS: u64 = 768;
/// The largest `D`. An endomorphism has degree about `D/4`, so none is cheap long before this.
pub const MAX_DISCRIMINANT: u32 = 10_000;
/// Above this prime, the points of a curve and of its twist settle its order: Mestre's theorem, as Schoof sharpened it.
const MESTRE_BOUND: u32 = 229;

/// A secure curve's cofactor has at most this many bits. Trial division reaches that far, so no verdict depends on the effort.
pub const MAX_COFACTOR_BITS: u64 = 16;
/// A secure curve's subgroup has at least this many bits.
pub const MIN_SUBGROUP_BITS: u64 = 200;
/// No pairing takes a secure curve's subgroup into an extension of this degree or less.
pub const MAX_UNSAFE_EMBEDDING_DEGREE: usize = 1000;

/// Why there is no answer.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The modulus is too small or too large.
    #[error("The modulus must be above {MESTRE_BOUND}, and have at most {MAX_MODULUS_BITS} bits.")]
    ModulusSize,
    /// The modulus is composite.
    #[error("The modulus is not a prime. Check its digits, and write 0x before hexadecimal ones.")]
    Composite,
    /// The effort is too large.
    #[error("The effort is at most {} bits: longer composites take hours to split.", Effort::MAX)]
    Effort,
    /// The discriminant is not one that is searched.
    #[error(
        "-{0} is not a fundamental discriminant down to -{MAX_DISCRIMINANT}. The first are -3, -4, -7, -8 and -11."
    )]
    Discriminant(u32),
    /// The largest prime factor of an order is unknown.
    #[error("Its order has a composite factor of {0} bits. Raise the effort to that, to split it.")]
    Unfactored(u64),
    /// The largest prime factor of an order is repeated.
    #[error("The largest prime factor of its order is repeated or is 2, so no one subgroup stands out.")]
    NoSubgroup,
}

/// An ordinary curve with complex multiplication by a maximal order. Other curves of its order are isogenous to it.
#[derive(Clone, Debug)]
pub struct Curve {
    /// `D`, where the discriminant is `-D`.
    pub discriminant: u32,
    /// The least root of the class polynomial.
    pub j_invariant: BigInt,
    /// Its Weierstrass equation.
    pub equation: Equation,
    /// The number of its points.
    pub order: BigInt,
    /// The factors of that number.
    pub factors: Factors,
    /// Whether the order is a large prime times a small cofactor, and no transfer makes logarithms easy.
    pub is_secure: bool,
    /// The same of its quadratic twist.
    pub is_twist_secure: bool,
}

impl Curve {
    /// Half the bits of the largest prime factor, as in the paper's Table 2, if that factor is known.
    pub fn security_bits(&self) -> Option<u64> {
        self.factors.largest_prime().ok().map(|(prime, _)| prime.bits() / 2)
    }
}

/// A prime field to search, and how hard to factor.
pub struct Search {
    field: Field,
    effort: Effort,
}

impl Search {
    /// Checks the modulus.
    pub fn new(modulus: BigInt, effort: Effort) -> Result<Self, Error> {
        if modulus <= MESTRE_BOUND.into() || modulus.bits() > MAX_MODULUS_BITS {
            return Err(Error::ModulusSize);
        }
        if !factors::is_prime(&modulus) {
            return Err(Error::Composite);
        }
        Ok(Self { field: Field(modulus), effort })
    }

    /// The curves of discriminant `-D`, the strongest first: none, or a curve with all its twists.
    pub fn curves(&self, discriminant: u32) -> Result<Vec<Curve>, Error> {
        if discriminant > MAX_DISCRIMINANT || !discriminant::is_fundamental(discriminant) {
            return Err(Error::Discriminant(discriminant));
        }
        let (field, traces) = (&self.field, discriminant::traces(&self.field, discriminant));
        if traces.is_empty() {
            return Ok(Vec::new());
        }
        let j_invariant = field.roots(&class_polynomial(discriminant)).swap_remove(0);
        let curves = Equation::twists(field, &j_invariant, traces.len()).map(|equation| {
            let order = &field.0 + 1 - equation.trace_among(&traces);
            let factors = Factors::of(&order, self.effort);
            let is_secure = self.is_secure(&order, &factors);
            let j_invariant = j_invariant.clone();
            Curve { discriminant, j_invariant, equation, order, factors, is_secure, is_twist_secure: false }
        });
        let mut curves: Vec<_> = curves.collect();
        for i in 0..curves.len() {
            let twist_order = (&field.0 + 1) * 2 - &curves[i].order;
            curves[i].is_twist_secure = curves.iter().any(|other| other.order == twist_order && other.is_secure);
        }
        curves.sort_by_key(|curve| Reverse(curve.factors.largest_prime().ok().map(|(prime, _)| prime.clone())));
        Ok(curves)
    }

    fn is_secure(&self, order: &BigInt, factors: &Factors) -> bool {
        let (p, Ok((r, _))) = (&self.field.0, factors.largest_prime()) else { return false };
        let powers = std::iter::successors(Some(p % r), |power| Some(power * p % r));
        (order / r).bits() <= MAX_COFACTOR_BITS
            && r.bits() >= MIN_SUBGROUP_BITS
            && r != p
            && !powers.take(MAX_UNSAFE_EMBEDDING_DEGREE).any(|power| power.is_one())
    }
}
