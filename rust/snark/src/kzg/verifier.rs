//! The check of openings at single points, any number of them for two pairings.

use ark_ff::{Field, Zero};

use crate::{
    PairingCurve,
    family::{ArkScalar, G1Point, G2Point, combine, integer_from_ark, pairing_product},
};

/// That a polynomial has a value at a point. Its group elements must be in the subgroup.
pub struct Claim<E: PairingCurve> {
    /// The commitment, as a sum of points, each times a factor.
    pub commitment: Vec<(G1Point<E>, ArkScalar<E>)>,
    /// Where the polynomial is opened.
    pub point: ArkScalar<E>,
    /// Its value there.
    pub value: ArkScalar<E>,
    /// The commitment to the quotient.
    pub proof: G1Point<E>,
}

/// The generators `G` and `H`, and `τ·H`.
pub struct Verifier<E: PairingCurve> {
    g: G1Point<E>,
    tau_h_and_h: [G2Point<E>; 2],
}

/// The sum of each point times its factor.
pub(super) fn sum<E: PairingCurve>(terms: &[(G1Point<E>, ArkScalar<E>)]) -> G1Point<E> {
    let points: Vec<_> = terms.iter().map(|term| term.0).collect();
    combine::<E::G1, _>(&points, &|i| integer_from_ark(&terms[i].1))
}

/// Whether `e(left, with[0]) = e(right, with[1])`.
#[inline(never)]
pub(super) fn pairings_agree<E: PairingCurve>(left: G1Point<E>, right: G1Point<E>, with: [G2Point<E>; 2]) -> bool {
    pairing_product::<E>(&[(-left, with[0]), (right, with[1])]).is_one()
}

impl<E: PairingCurve> Verifier<E> {
    /// From points that are finite, and in their subgroups.
    pub fn new(g: G1Point<E>, h: G2Point<E>, tau_h: G2Point<E>) -> Self {
        Self { g, tau_h_and_h: [tau_h, h] }
    }

    /// Whether `tau_g` is `τ·G`.
    pub fn is_tau_g(&self, tau_g: G1Point<E>) -> bool {
        pairings_agree::<E>(self.g, tau_g, self.tau_h_and_h)
    }

    /// Whether every claim holds: `e(π, τ·H) = e(C - y·G + x·π, H)`, summed with the powers of `challenge` as weights.
    /// With several claims, whoever made them must not have known `challenge`.
    pub fn verify(&self, claims: &[Claim<E>], challenge: ArkScalar<E>) -> bool {
        let (mut left, mut right) = (Vec::new(), Vec::new());
        let (mut weight, mut values) = (ArkScalar::<E>::ONE, ArkScalar::<E>::zero());
        for Claim { commitment, point, value, proof } in claims {
            left.push((*proof, weight));
            right.push((*proof, weight * point));
            right.extend(commitment.iter().map(|(term, factor)| (*term, weight * factor)));
            values += weight * value;
            weight *= challenge;
        }
        right.push((self.g, -values));
        pairings_agree::<E>(sum::<E>(&left), sum::<E>(&right), self.tau_h_and_h)
    }
}
