//! The verifier.

use ark_ec::{
    AffineRepr,
    pairing::{MillerLoopOutput, Pairing},
};
use ark_ff::One;
use frumious_curve::{Affine, form::BatchAffine};
use frumious_field::{Integer, PrimeField};
use frumious_msm::{Bases, Scalar, msm};
use frumious_work::Work;

use super::Proof;
use crate::{
    PairingCurve,
    family::{FrInt, G1Point, G2Point, are_valid, from_ark, to_ark},
};

type Target<E> = <<E as PairingCurve>::Pairing as Pairing>::TargetField;
type Prepared<E> = <<E as PairingCurve>::Pairing as Pairing>::G2Prepared;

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

/// A verifying key that has been checked, with the work done that no proof changes.
pub struct Verifier<E: PairingCurve> {
    key: VerifyingKey<E>,
    inputs: Bases<Affine<E::G1>>,
    /// The Miller loop of `(α, β)`.
    alpha_beta: Target<E>,
    gamma_and_delta: [Prepared<E>; 2],
}

/// Takes vectors, so that arkworks' loop is compiled once.
fn miller_loop<E: PairingCurve>(left: Vec<G1Point<E>>, right: Vec<Prepared<E>>) -> Target<E> {
    E::Pairing::multi_miller_loop(left, right).0
}

fn final_exponentiation<E: PairingCurve>(value: Target<E>) -> Option<Target<E>> {
    E::Pairing::final_exponentiation(MillerLoopOutput(value)).map(|output| output.0)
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
        Ok(Self {
            inputs: key.inputs.iter().map(from_ark).collect(),
            alpha_beta: miller_loop::<E>(vec![key.alpha], vec![key.beta.into()]),
            gamma_and_delta: [key.gamma.into(), key.delta.into()],
            key,
        })
    }

    /// The key.
    pub fn key(&self) -> &VerifyingKey<E> {
        &self.key
    }

    /// The pairing `e(α, β)`.
    pub fn alpha_beta(&self) -> Target<E> {
        final_exponentiation::<E>(self.alpha_beta).expect("valid points have a pairing")
    }

    /// Whether `proof` is valid. It is not for a wrong number of signals, a signal at or above the modulus, or a
    /// point off its curve or outside its subgroup.
    pub async fn verify(&self, public: &[FrInt<E>], proof: &Proof<E>, work: Work<'_>) -> bool {
        public.len() + 1 == self.key.inputs.len()
            && public.iter().all(|signal| *signal < E::Fr::MODULUS)
            && proof.is_well_formed()
            && self.equation_holds(public, proof, work).await
    }

    /// `e(A, B) = e(α, β) · e(inputs, γ) · e(C, δ)`, for signals and points known to be well formed.
    pub(super) async fn equation_holds(&self, public: &[FrInt<E>], proof: &Proof<E>, work: Work<'_>) -> bool {
        let of_key = async || {
            let signals = [FrInt::<E>::from_u64(1)].into_iter().chain(public.iter().copied());
            let scalars: Vec<_> = signals.map(|signal| Scalar::new(&signal, &E::Fr::MODULUS)).collect();
            let inputs = msm::<BatchAffine<E::G1>>(self.inputs.terms(&scalars), work).await;
            let inputs = to_ark(inputs.expect("affine sums cannot fail").as_ref());
            miller_loop::<E>(vec![inputs, proof.c], self.gamma_and_delta.to_vec())
        };
        let (of_key, of_proof) =
            work.join(of_key, async || miller_loop::<E>(vec![-proof.a], vec![proof.b.into()])).await;
        final_exponentiation::<E>(of_key * of_proof * self.alpha_beta).is_some_and(|product| product.is_one())
    }
}
