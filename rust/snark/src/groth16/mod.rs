//! Groth16 ("On the Size of Pairing-based Non-interactive Arguments").
//!
//! A proof takes three steps: witness → scalars, shard × scalars → partial sums, partial sums → proof. A
//! [`ProvingKey`] is one [`Shard`] of a key. With a single shard, [`ProvingKey::prove`] takes every step.

mod blinding;
mod draft;
mod prover;
mod quotient;
mod setup;
mod tables;
mod verifier;

pub use blinding::Blinders;
pub use draft::{Draft, Through};
pub use frumious_work::Shard;
pub use prover::{Prepared, ProvingKey, Sums};
pub use quotient::{Basis, Chains, Quotient, Stage};
pub use setup::{Setup, SetupBuilder};
pub use tables::TablePlan;
pub use verifier::{Verifier, VerifyingKey};

use crate::{
    PairingCurve,
    family::{G1Point, G2Point, are_valid},
};

/// The cost of a base in G2, in bases of G1.
const G2_COST: f64 = 2.4;

/// The sizes of a circuit.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The signals, the constant 1 included.
    pub signals: usize,
    /// The public signals, which follow that constant.
    pub public: usize,
    /// The size of the domain.
    pub domain: usize,
}

/// A Groth16 proof.
#[derive(Clone, Copy, Debug)]
pub struct Proof<E: PairingCurve> {
    /// `A`.
    pub a: G1Point<E>,
    /// `B`.
    pub b: G2Point<E>,
    /// `C`.
    pub c: G1Point<E>,
}

impl<E: PairingCurve> Proof<E> {
    /// Whether each point is on its curve and in its subgroup.
    pub fn is_well_formed(&self) -> bool {
        are_valid::<E::G1, _>(&[self.a, self.c]) && are_valid::<E::G2, _>(&[self.b])
    }
}
