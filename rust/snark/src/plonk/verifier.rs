//! The verifier.

use ark_ec::AffineRepr;
use ark_ff::Field;
use frumious_poly::Domain;

use super::{FIXED, LEAST_SIZE, Proof, linearisation::Linearisation, transcript::Challenges};
use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point, G2Point, are_valid, scalar_to_ark},
    kzg::{self, Claim},
};

/// A verifying key, as it was read: nothing about it is checked.
#[derive(Clone)]
pub struct VerifyingKey<E: PairingCurve> {
    /// The number of public signals.
    pub public: usize,
    /// The domain has `2^log_size` rows.
    pub log_size: u32,
    /// `k₁` and `k₂`, whose cosets number the wires `b` and `c`.
    pub shifts: [ArkScalar<E>; 2],
    /// The commitments to the [fixed polynomials](FIXED).
    pub fixed: [G1Point<E>; 8],
    /// `τ` times the generator of G2.
    pub tau: G2Point<E>,
}

/// A verifying key that has been checked, with the work done that no proof changes.
pub struct Verifier<E: PairingCurve> {
    key: VerifyingKey<E>,
    root: ArkScalar<E>,
    openings: kzg::Verifier<E>,
}

impl<E: PairingCurve> Verifier<E> {
    /// Fails with what is wrong with the key.
    pub fn new(key: VerifyingKey<E>) -> Result<Self, String> {
        let VerifyingKey { public, log_size, shifts: [k1, k2], fixed, tau } = key;
        if !(LEAST_SIZE.ilog2()..=Domain::<E::Fr>::two_adicity()).contains(&log_size) || public as u64 > 1 << log_size {
            return Err(format!("{public} public signals on a domain of 2^{log_size} describe no circuit"));
        }
        let [zero, one, first, second] = [0u8.into(), 1u8.into(), k1, k2].map(|k| k.pow([1 << log_size]));
        if [zero, one].contains(&first) || [zero, one, first].contains(&second) {
            return Err("1, k1 and k2 are not in distinct cosets of its domain".into());
        }
        if !are_valid::<E::G1, _>(&fixed) {
            let name = FIXED[fixed.iter().take_while(|&&point| are_valid::<E::G1, _>(&[point])).count()];
            return Err(format!("its point {name} is off its curve or outside its subgroup"));
        }
        if tau.is_zero() || !are_valid::<E::G2, _>(&[tau]) {
            return Err("its point X_2 is infinity, off its curve or outside its subgroup".into());
        }
        let root = scalar_to_ark::<E>(&Domain::root_of_unity(log_size, E::NON_RESIDUE));
        Ok(Self { key, root, openings: kzg::Verifier::new(G1Point::<E>::generator(), G2Point::<E>::generator(), tau) })
    }

    /// The key.
    pub fn key(&self) -> &VerifyingKey<E> {
        &self.key
    }

    /// `ω`, whose powers are the domain.
    pub fn root(&self) -> ArkScalar<E> {
        self.root
    }

    /// Whether `proof` is valid. It is not for a wrong number of signals, or a point off its curve or outside its subgroup.
    pub fn verify(&self, public: &[ArkScalar<E>], proof: &Proof<E>) -> bool {
        public.len() == self.key.public && proof.is_well_formed() && self.equation_holds(public, proof)
    }

    /// For signals and points known to be well formed.
    pub(super) fn equation_holds(&self, public: &[ArkScalar<E>], proof: &Proof<E>) -> bool {
        let mut challenges = Challenges::after_wires(&self.key, public, proof);
        challenges.after_permutation(proof);
        challenges.after_quotient(proof);
        challenges.after_values(proof);
        let Some(Linearisation { factors, value }) = Linearisation::new(self, public, proof, &challenges) else {
            return false;
        };
        let ([_, _, _, z, _, _, _, at_xi, at_next], xi) = (proof.points, challenges.xi);
        let commitment = self.key.fixed.into_iter().chain(proof.points).zip(factors).collect();
        let claims = [
            Claim { commitment, point: xi, value, proof: at_xi },
            Claim {
                commitment: vec![(z, ArkScalar::<E>::ONE)],
                point: xi * self.root,
                value: proof.values[5],
                proof: at_next,
            },
        ];
        self.openings.verify(&claims, Challenges::after_openings(proof))
    }
}
