//! PLONK: Gabizon, Williamson and Ciobotaru, "PlonK: Permutations over Lagrange-bases for Oecumenical Noninteractive
//! arguments of Knowledge", in its revision with 11 blinders, and with the transcript of snarkjs.
//!
//! One worker holds the [`ProvingKey`] and does the arithmetic of polynomials. The nine MSMs, which are most of a
//! proof, go to a [`Committer`](crate::kzg::Committer).

mod circuit;
mod cosets;
mod linearisation;
mod permutation;
mod prover;
mod quotient;
#[cfg(test)]
mod tests;
mod transcript;
mod verifier;

pub use circuit::{Additions, Circuit};
pub use prover::{Blinders, ProvingKey};
pub use verifier::{Verifier, VerifyingKey};

use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point, are_valid},
};

/// The polynomials that a circuit fixes, in the order of keys and of the transcript.
pub const FIXED: [&str; 8] = ["Qm", "Ql", "Qr", "Qo", "Qc", "S1", "S2", "S3"];
const QC: usize = 4;
const S1: usize = 5;

/// The least size of a domain. It is also the room that a prover's polynomial has beyond that size: enough for
/// blinding, and a multiple of every pack's width.
pub const LEAST_SIZE: usize = 8;
/// A key has this many powers of `τ` beyond the size of its domain.
pub const EXTRA_POWERS: usize = 6;

/// A PLONK proof.
#[derive(Clone, Copy, Debug)]
pub struct Proof<E: PairingCurve> {
    /// `A`, `B`, `C`, `Z`, `T1`, `T2`, `T3`, `Wxi` and `Wxiw`.
    pub points: [G1Point<E>; 9],
    /// `a`, `b`, `c`, `S1` and `S2` at `ξ`, and `z` at `ξω`.
    pub values: [ArkScalar<E>; 6],
}

impl<E: PairingCurve> Proof<E> {
    /// Whether each point is on its curve and in its subgroup.
    pub fn is_well_formed(&self) -> bool {
        are_valid::<E::G1, _>(&self.points)
    }
}
