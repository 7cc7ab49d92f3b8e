//! The verifier.

use ark_ec::AffineRepr;
use ark_ff::{Field, Zero};
use frumious_poly::Domain;

use super::{Gate, LEAST_SIZE, Proof, Standard, linearisation::Linearisation, transcript::Challenges};
use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point, G2Point, are_valid, scalar_to_ark},
    kzg::{self, Claim},
};

/// A verifying key, as it was read: nothing about it is checked.
#[derive(Clone)]
pub struct VerifyingKey<E: PairingCurve, G: Gate = Standard> {
    /// The number of public signals.
    pub public: usize,
    /// The domain has `2^log_size` rows.
    pub log_size: u32,
    /// `k₁`, `k₂` and so on, whose cosets number the wires after the first.
    pub shifts: G::Shifts<ArkScalar<E>>,
    /// The commitments to the [fixed polynomials](Gate::FIXED).
    pub fixed: G::Fixed<G1Point<E>>,
    /// `τ` times the generator of G2.
    pub tau: G2Point<E>,
}

impl<E: PairingCurve, G: Gate> VerifyingKey<E, G> {
    /// One for each wire, starting with 1.
    pub(super) fn all_shifts(&self) -> Vec<ArkScalar<E>> {
        [&[ArkScalar::<E>::ONE], self.shifts.as_ref()].concat()
    }
}

/// A verifying key that has been checked, with the work done that no proof changes.
pub struct Verifier<E: PairingCurve, G: Gate = Standard> {
    key: VerifyingKey<E, G>,
    root: ArkScalar<E>,
    openings: kzg::Verifier<E>,
}

impl<E: PairingCurve, G: Gate> Verifier<E, G> {
    /// Fails with what is wrong with the key.
    pub fn new(key: VerifyingKey<E, G>) -> Result<Self, String> {
        let (public, log_size, fixed, tau) = (key.public, key.log_size, key.fixed.as_ref(), key.tau);
        if !(LEAST_SIZE.ilog2()..=Domain::<E::Fr>::two_adicity()).contains(&log_size) || public as u64 > 1 << log_size {
            return Err(format!("{public} public signals on a domain of 2^{log_size} describe no circuit"));
        }
        let cosets: Vec<_> = key.all_shifts().iter().map(|k| k.pow([1 << log_size])).collect();
        if cosets.iter().enumerate().any(|(i, coset)| coset.is_zero() || cosets[..i].contains(coset)) {
            return Err("1, k1 and k2 are not in distinct cosets of its domain".into());
        }
        if !are_valid::<E::G1, _>(fixed) {
            let name = G::FIXED[fixed.iter().take_while(|&&point| are_valid::<E::G1, _>(&[point])).count()];
            return Err(format!("its point {name} is off its curve or outside its subgroup"));
        }
        if tau.is_zero() || !are_valid::<E::G2, _>(&[tau]) {
            return Err("its point X_2 is infinity, off its curve or outside its subgroup".into());
        }
        let root = scalar_to_ark::<E>(&Domain::root_of_unity(log_size, E::NON_RESIDUE));
        Ok(Self { key, root, openings: kzg::Verifier::new(G1Point::<E>::generator(), G2Point::<E>::generator(), tau) })
    }

    /// The key.
    pub fn key(&self) -> &VerifyingKey<E, G> {
        &self.key
    }

    /// `ω`, whose powers are the domain.
    pub fn root(&self) -> ArkScalar<E> {
        self.root
    }

    /// Whether `proof` is valid. It is not for a wrong number of signals, or a point off its curve or outside its subgroup.
    pub fn verify(&self, public: &[ArkScalar<E>], proof: &Proof<E, G>) -> bool {
        public.len() == self.key.public && proof.is_well_formed() && self.equation_holds(public, proof)
    }

    /// For signals and points known to be well formed.
    pub(super) fn equation_holds(&self, public: &[ArkScalar<E>], proof: &Proof<E, G>) -> bool {
        let mut challenges = Challenges::after_wires(&self.key, public, proof);
        challenges.after_permutation(proof);
        challenges.after_quotient(proof);
        challenges.after_values(proof);
        let Some(Linearisation { factors, value }) = Linearisation::new(self, public, proof, &challenges) else {
            return false;
        };
        let (points, xi) = (proof.points.as_ref(), challenges.xi);
        let [z, at_xi, at_next] = [G::WIRES, 2 * G::WIRES + 1, 2 * G::WIRES + 2].map(|place| points[place]);
        let commitment = self.key.fixed.as_ref().iter().chain(points).copied().zip(factors).collect();
        let claims = [
            Claim { commitment, point: xi, value, proof: at_xi },
            Claim {
                commitment: vec![(z, ArkScalar::<E>::ONE)],
                point: xi * self.root,
                value: proof.values.as_ref()[2 * G::WIRES - 1],
                proof: at_next,
            },
        ];
        self.openings.verify(&claims, Challenges::after_openings(proof))
    }
}
