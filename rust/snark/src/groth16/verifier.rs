//! The verifier.

use ark_ec::AffineRepr;
use frumious_curve::{Affine, form::BatchAffine};
use frumious_field::{Integer, PrimeField};
use frumious_msm::{Bases, Scalar, msm};
use frumious_work::Work;

use super::Proof;
use crate::{
    PairingCurve,
    family::{ArkTarget, FrInt, G1Point, G2Point, are_valid, from_ark, pairing_product, target_to_ark, to_ark},
};

/// A verifying key, as it was read: nothing about it is checked.
#[derive(Clone)]
pub struct VerifyingKey<E: PairingCurve> {
    /// `α`.
    pub alpha: G1Point<E>,
    /// `β`.
    pub beta: G2Point<E>,
    /// `γ`.
    pub gamma: G2Point<E>,
    /// `δ`.
    pub delta: G2Point<E>,
    /// A base for the constant 1 and for each public signal.
    pub inputs: Vec<G1Point<E>>,
}

/// A verifying key that has been checked.
pub struct Verifier<E: PairingCurve> {
    key: VerifyingKey<E>,
    inputs: Bases<Affine<E::G1>>,
}

impl<E: PairingCurve> Verifier<E> {
    /// Fails with the name of a point that is infinity, off its curve or outside its subgroup.
    pub fn new(key: VerifyingKey<E>) -> Result<Self, &'static str> {
        if key.alpha.is_zero() || !are_valid::<E::G1, _>(&[key.alpha]) {
            return Err("alpha");
        }
        let is_sound = |points: &[G2Point<E>]| !points.iter().any(AffineRepr::is_zero) && are_valid::<E::G2, _>(points);
        let in_g2 = [key.beta, key.gamma, key.delta];
        if !is_sound(&in_g2) {
            return Err(["beta", "gamma", "delta"][in_g2.iter().take_while(|point| is_sound(&[**point])).count()]);
        }
        if key.inputs.is_empty() || !are_valid::<E::G1, _>(&key.inputs) {
            return Err("IC");
        }
        Ok(Self { inputs: key.inputs.iter().map(from_ark).collect(), key })
    }

    /// The key.
    pub fn key(&self) -> &VerifyingKey<E> {
        &self.key
    }

    /// The pairing `e(α, β)`.
    pub fn alpha_beta(&self) -> ArkTarget<E> {
        target_to_ark::<E>(&pairing_product::<E>(&[(self.key.alpha, self.key.beta)]))
    }

    /// Whether `proof` is valid. It is not for a wrong number of signals, a signal at or above the modulus, or a
    /// point off its curve or outside its subgroup.
    pub async fn verify(&self, public: &[FrInt<E>], proof: &Proof<E>, work: Work<'_>) -> bool {
        public.len() + 1 == self.key.inputs.len()
            && public.iter().all(|signal| *signal < E::Fr::MODULUS)
            && are_valid::<E::G1, _>(&[proof.a, proof.c])
            && self.equation_holds(self.sum_of_inputs(public, work).await, proof)
    }

    pub(super) async fn sum_of_inputs(&self, public: &[FrInt<E>], work: Work<'_>) -> G1Point<E> {
        let signals = [FrInt::<E>::from_u64(1)].into_iter().chain(public.iter().copied());
        let scalars: Vec<_> = signals.map(|signal| Scalar::new(&signal, &E::Fr::MODULUS)).collect();
        let inputs = msm::<BatchAffine<E::G1>>(self.inputs.terms(&scalars), work).await;
        to_ark(inputs.expect("affine sums cannot fail").as_ref())
    }

    /// `e(A, B) = e(α, β) · e(inputs, γ) · e(C, δ)`, for valid points of G1. The pairing checks `B`.
    pub(super) fn equation_holds(&self, inputs: G1Point<E>, proof: &Proof<E>) -> bool {
        let key = &self.key;
        let pairs = [(-proof.a, proof.b), (key.alpha, key.beta), (inputs, key.gamma), (proof.c, key.delta)];
        pairing_product::<E>(&pairs).is_one()
    }
}
