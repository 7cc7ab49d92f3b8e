//! The optimal ate pairing of BN and BLS12 curves: Vercauteren, "Optimal Pairings". Its time depends on the points.
//!
//! The Miller loops of several pairs run in the lanes of a pack. The final exponentiation has only one value, so it
//! spreads the products of each of its steps over the lanes.

mod element;
mod exponentiation;
mod miller;
mod target;
mod tower;

use frumious_field::Field;

use crate::{Affine, Curve};
pub use target::Target;

/// The polynomials that give a curve's two primes from its seed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Series {
    /// Barreto and Naehrig's, with a seed above zero.
    Bn,
    /// Barreto, Lynn and Scott's, of embedding degree 12.
    Bls12,
}

/// The second group of a pairing: a sextic twist over `Fp[u]/(u² + K)`. The pairing's values lie in `Fp2[w]/(w⁶ - ξ)`.
/// The map of its [subgroup test](Curve::SUBGROUP_TEST) is `ψ` on a BN curve, and `[|z|]` on a BLS12 curve.
pub trait Twist: Curve {
    /// The series of the curve.
    const SERIES: Series;
    /// Its seed, `z`.
    const SEED: i128;
    /// `ξ - u`.
    const XI_MINUS_U: u32;
    /// Whether the twist's `b` is the curve's divided by `ξ`, and not multiplied by it.
    const DIVIDES: bool;
    /// `ξ^((p - 1)/6)`, by which the Frobenius map multiplies `w`.
    const FROBENIUS: &[&str];
}

/// A point of the first group's subgroup, or infinity; and any coordinates for the second.
pub type Pair<G, T> = (Option<Affine<G>>, Affine<T>);

impl<T: Twist> Target<T> {
    /// The product of the pairings, or `None` if a second point is off the twist or outside its subgroup. As in snarkjs
    /// and arkworks, it is raised to `2z(6z² + 3z + 1)` on a BN curve, and to 3 on a BLS12 curve.
    pub fn product<G: Curve<Base = <T::Base as Field>::Prime>>(pairs: &[Pair<G, T>]) -> Option<Self> {
        let loops = miller::loops(pairs)?;
        let others = (1..pairs.len().min(T::Base::WIDTH)).map(|lane| Self::from_lane(&loops, lane));
        let product = others.fold(Self::from_lane(&loops, 0), |product, other| &product * &other);
        Some(exponentiation::raise(&if T::SEED < 0 { product.conjugate() } else { product }))
    }
}
