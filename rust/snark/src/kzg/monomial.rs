//! Polynomials by their coefficients, opened at any number of points with one proof: Luo, "Speeding Up Multi-Scalar
//! Multiplication over Fixed Points", section 2.3.1.

use ark_ff::{Field as _, Zero};
use frumious_field::Field;
use frumious_poly::{divide, evaluate_at};
use frumious_work::Work;

use super::{
    Committer,
    verifier::{pairings_agree, sum},
};
use crate::{
    PairingCurve,
    family::{ArkScalar, FrStored, G1Point, G2Point, combine, integer_from_ark, scalar_from_ark, scalar_to_ark},
};

/// The monic polynomial with these roots.
pub(crate) async fn vanishing<F: ark_ff::Field>(roots: &[F], work: Work<'_>) -> Vec<F> {
    let mut product = vec![F::ONE];
    for root in roots {
        product.insert(0, F::ZERO);
        for i in 0..product.len() - 1 {
            product[i] = product[i] - product[i + 1] * root;
        }
        work.advance(0.0).await;
    }
    product
}

/// The values of a polynomial at distinct `points`, and one proof of them all. It overwrites the coefficients.
pub async fn open<E: PairingCurve>(
    committer: &dyn Committer<E>,
    coefficients: &mut [FrStored<E>],
    points: &[ArkScalar<E>],
    work: Work<'_>,
) -> (Vec<ArkScalar<E>>, G1Point<E>) {
    let divisor = &vanishing(points, work).await[..points.len()];
    let divisor: Vec<_> = divisor.iter().map(|&term| scalar_from_ark::<E>(term).lane(0)).collect();
    divide::<E::Fr>(coefficients, &divisor, work.part(0.1)).await;
    let (remainder, quotient) = coefficients.split_at(points.len().min(coefficients.len()));
    let mut values = Vec::with_capacity(points.len());
    for &point in points {
        values.push(scalar_to_ark::<E>(&evaluate_at(remainder, &scalar_from_ark::<E>(point), work.part(0.0)).await));
    }
    (values, committer.commit(&[quotient], work.part(0.9)).await[0])
}

/// The first powers of `τ`, all in their subgroups: `k` in G1 and `k + 1` in G2 serve for `k` points.
pub struct Powers<E: PairingCurve> {
    /// `τⁱ·G`.
    pub g1: Vec<G1Point<E>>,
    /// `τⁱ·H`.
    pub g2: Vec<G2Point<E>>,
}

impl<E: PairingCurve> Powers<E> {
    /// Whether `e(π, Z(τ)·H) = e(C - I(τ)·G, H)`, where `Z` vanishes at the points and `I` has the values there.
    /// The points are distinct, and `commitment` and `proof` are in the subgroup.
    pub async fn verify(
        &self,
        commitment: G1Point<E>,
        points: &[ArkScalar<E>],
        values: &[ArkScalar<E>],
        proof: G1Point<E>,
        work: Work<'_>,
    ) -> bool {
        assert_eq!(points.len(), values.len());
        let (zero, vanishing) = (ArkScalar::<E>::zero(), vanishing(points, work).await);
        let mut terms: Vec<_> = self.g1[..points.len()].iter().map(|&power| (power, zero)).collect();
        let mut basis = vec![zero; points.len()];
        for (point, value) in points.iter().zip(values) {
            // `Z / (X - point)`, and its value at the point.
            let (mut carry, mut at_point) = (zero, zero);
            for (coefficient, above) in basis.iter_mut().zip(&vanishing[1..]).rev() {
                carry = carry * point + above;
                (*coefficient, at_point) = (carry, at_point * point + carry);
            }
            let weight = *value * at_point.inverse().expect("the points are distinct");
            terms.iter_mut().zip(&basis).for_each(|(term, coefficient)| term.1 -= weight * coefficient);
            work.advance(1.0 / points.len() as f64).await;
        }
        terms.push((commitment, ArkScalar::<E>::ONE));
        let at_tau = combine::<E::G2, _>(&self.g2[..vanishing.len()], &|i| integer_from_ark(&vanishing[i]));
        pairings_agree::<E>(proof, sum::<E>(&terms), [at_tau, self.g2[0]])
    }
}
