//! The challenges. Each is a fresh Keccak-256 of what came since the last, as snarkjs and its Solidity verifier take it.

use std::ops::Range;

use ark_ec::AffineRepr;
use ark_ff::{BigInteger, Field, PrimeField};
use sha3::{Digest, Keccak256};

use super::{Gate, Proof, VerifyingKey};
use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point},
};

/// Big-endian numbers, and infinity as `(0, 0)`.
#[derive(Default)]
struct Hash(Keccak256);

impl Hash {
    #[inline(never)]
    fn numbers<F: Field>(mut self, numbers: &[F]) -> Self {
        let parts = numbers.iter().flat_map(F::to_base_prime_field_elements);
        parts.for_each(|part| self.0.update(part.into_bigint().to_bytes_be()));
        self
    }

    fn points<E: PairingCurve>(self, points: &[G1Point<E>]) -> Self {
        points.iter().fold(self, |hash, point| hash.numbers(&<[_; 2]>::from(point.xy().unwrap_or_default())))
    }

    fn round<E: PairingCurve, G: Gate>(self, proof: &Proof<E, G>, places: Range<usize>) -> Self {
        self.points::<E>(&proof.points.as_ref()[places])
    }

    fn challenge<F: PrimeField>(self) -> F {
        F::from_be_bytes_mod_order(&self.0.finalize())
    }
}

/// The challenges so far. Each round reads only the parts of the proof that are made by then.
pub(super) struct Challenges<E: PairingCurve> {
    pub beta: ArkScalar<E>,
    pub gamma: ArkScalar<E>,
    pub alpha: ArkScalar<E>,
    pub xi: ArkScalar<E>,
    pub v: ArkScalar<E>,
}

impl<E: PairingCurve> Challenges<E> {
    pub fn after_wires<G: Gate>(key: &VerifyingKey<E, G>, public: &[ArkScalar<E>], proof: &Proof<E, G>) -> Self {
        let statement = Hash::default().points::<E>(key.fixed.as_ref()).numbers(public);
        let beta = statement.round(proof, Proof::<E, G>::WIRES).challenge();
        let (gamma, unknown) = (Hash::default().numbers(&[beta]).challenge(), Default::default());
        Self { beta, gamma, alpha: unknown, xi: unknown, v: unknown }
    }

    pub fn after_permutation<G: Gate>(&mut self, proof: &Proof<E, G>) {
        self.alpha = Hash::default().numbers(&[self.beta, self.gamma]).round(proof, Proof::<E, G>::Z).challenge();
    }

    pub fn after_quotient<G: Gate>(&mut self, proof: &Proof<E, G>) {
        self.xi = Hash::default().numbers(&[self.alpha]).round(proof, Proof::<E, G>::QUOTIENT).challenge();
    }

    pub fn after_values<G: Gate>(&mut self, proof: &Proof<E, G>) {
        self.v = Hash::default().numbers(&[self.xi]).numbers(proof.values.as_ref()).challenge();
    }

    /// `u`, which only the verifier needs.
    pub fn after_openings<G: Gate>(proof: &Proof<E, G>) -> ArkScalar<E> {
        Hash::default().round(proof, Proof::<E, G>::OPENINGS).challenge()
    }
}
