//! PLONK: Gabizon, Williamson and Ciobotaru, "PlonK: Permutations over Lagrange-bases for Oecumenical Noninteractive
//! arguments of Knowledge", in its revision with 11 blinders, and with the transcript of snarkjs.
//!
//! The protocol is written once, for any [`Gate`] of `W` wires. The default is the paper's, with three.
//!
//! One worker holds the [`ProvingKey`] and does the arithmetic of polynomials. The `2W + 3` MSMs, which are most of
//! a proof, go to a [`Committer`](crate::kzg::Committer).

mod circuit;
mod cosets;
mod gate;
mod linearisation;
mod permutation;
mod prover;
mod quotient;
#[cfg(test)]
mod tests;
mod transcript;
mod verifier;

use std::ops::Range;

pub use circuit::{Additions, Circuit};
pub use gate::{Array, Gate, Standard};
pub use prover::{Blinders, ProvingKey};
pub use verifier::{Verifier, VerifyingKey};

use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point, are_valid},
};

/// The polynomials that a [`Standard`] circuit fixes, in the order of keys and of the transcript.
pub const FIXED: [&str; 8] = ["Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3"];

/// The least size of a domain. It is also the room that a prover's polynomial has beyond that size: enough for
/// blinding, and a multiple of every pack's width.
pub const LEAST_SIZE: usize = 8;
/// A [`Standard`] key has this many powers of `τ` beyond the size of its domain.
pub const EXTRA_POWERS: usize = Standard::EXTRA_POWERS;

/// A PLONK proof.
#[derive(Clone, Copy, Debug)]
pub struct Proof<E: PairingCurve, G: Gate = Standard> {
    /// The wires, `z`, the parts of `t`, and the two openings: `A`, `B`, `C`, `Z`, `T1`, `T2`, `T3`, `Wxi` and `Wxiw`.
    pub points: G::Points<G1Point<E>>,
    /// The wires and each `S` but the last at `ξ`, and `z` at `ξω`.
    pub values: G::Values<ArkScalar<E>>,
}

impl<E: PairingCurve, G: Gate> Proof<E, G> {
    /// The places among the points of what rounds 1, 2, 3 and 5 commit to.
    const WIRES: Range<usize> = 0..G::WIRES;
    const Z: Range<usize> = G::WIRES..G::WIRES + 1;
    const QUOTIENT: Range<usize> = G::WIRES + 1..2 * G::WIRES + 1;
    const OPENINGS: Range<usize> = 2 * G::WIRES + 1..2 * G::WIRES + 3;

    /// Whether each point is on its curve and in its subgroup.
    pub fn is_well_formed(&self) -> bool {
        are_valid::<E::G1, _>(self.points.as_ref())
    }
}
