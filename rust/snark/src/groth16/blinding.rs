//! Blinding, by re-randomising a proof made with `r = s = 0`.
//!
//! `(A/r₁, r₁·B + r₁r₂·δ, C + r₂·A)` is distributed like a fresh proof, if neither `A` nor `δ` is infinity: Baghery,
//! Kohlweiss, Siim and Volkhov, "Another Look at Extraction and Randomization of Groth's zk-SNARK", Theorem 3.

use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Field, PrimeField};
use frumious_work::Work;
use zeroize::Zeroizing;

use super::Proof;
use crate::{
    Family, ProveError,
    family::{ArkScalar, G2Point, is_valid},
};

/// The randomness of one proof. It can only be drawn fresh, and it is erased when dropped.
pub struct Blinders<E: Family> {
    r1: Zeroizing<ArkScalar<E>>,
    r2: Zeroizing<ArkScalar<E>>,
}

/// A scalar other than zero from the platform's generator. 512 bits leave no bias that could be measured.
fn random_scalar<F: PrimeField>() -> Result<Zeroizing<F>, getrandom::Error> {
    let mut bytes = Zeroizing::new([0; 64]);
    loop {
        getrandom::fill(bytes.as_mut())?;
        let scalar = Zeroizing::new(F::from_le_bytes_mod_order(bytes.as_ref()));
        if !scalar.is_zero() {
            return Ok(scalar);
        }
    }
}

impl<E: Family> Blinders<E> {
    /// Draws blinders from the platform's cryptographic generator.
    pub fn random() -> Result<Self, getrandom::Error> {
        Ok(Self { r1: random_scalar()?, r2: random_scalar()? })
    }

    /// Blinds a proof. A hostile key can add torsion to its bases, which blinding keeps and a pairing ignores, and so
    /// read the witness from the proof. Hence the subgroup checks; they come first, since a blinder can cancel
    /// torsion by chance. The blinded points are combinations of those checked, and of `δ`, checked with the key.
    pub(super) async fn apply(
        &self,
        Proof { a, b, c }: &Proof<E>,
        delta: &G2Point<E>,
        work: Work<'_>,
    ) -> Result<Proof<E>, ProveError> {
        let (r1, r2) = (&*self.r1, &*self.r2);
        let is_safe = async || !a.is_zero() && is_valid(a) && is_valid(b) && is_valid(c);
        let in_g1 = async || {
            let inverse = Zeroizing::new(r1.inverse().expect("r1 is not zero"));
            ((a.into_group() * *inverse).into_affine(), (a.into_group() * r2 + c).into_affine())
        };
        let in_g2 = async || work.join(async || b.into_group() * r1, async || delta.into_group() * (*r1 * r2)).await;
        let ((b, shift), (is_safe, (a, c))) = work.join(in_g2, async || work.join(is_safe, in_g1).await).await;
        if is_safe { Ok(Proof { a, b: (b + shift).into_affine(), c }) } else { Err(ProveError::Unsafe) }
    }
}

#[cfg(test)]
mod tests {
    use ark_bn254::{Fq, Fq2, Fr, G1Affine, G2Affine};
    use ark_ff::Zero;
    use frumious_testing::test;

    use super::*;
    use crate::family::Bn254;

    /// The points whose discrete logarithms are 3, 5 and 7; that of δ is 11.
    fn unblinded() -> Proof<Bn254> {
        Proof { a: g1(3.into()), b: g2(5.into()), c: g1(7.into()) }
    }

    fn g1(scalar: Fr) -> G1Affine {
        (G1Affine::generator() * scalar).into_affine()
    }

    fn g2(scalar: Fr) -> G2Affine {
        (G2Affine::generator() * scalar).into_affine()
    }

    fn blind(proof: &Proof<Bn254>, r1: u64, r2: u64) -> Result<Proof<Bn254>, ProveError> {
        let blinders = Blinders { r1: Fr::from(r1).into(), r2: Fr::from(r2).into() };
        frumious_testing::run(1, async |work| blinders.apply(proof, &g2(11.into()), work).await)
    }

    #[test]
    fn follows_the_theorem() {
        let proof = blind(&unblinded(), 13, 17).unwrap();
        assert_eq!(proof.a, g1(Fr::from(3) / Fr::from(13)));
        assert_eq!(proof.b, g2((13 * 5 + 13 * 17 * 11).into()));
        assert_eq!(proof.c, g1((7 + 17 * 3).into()));
    }

    #[test]
    fn each_blinder_alone_moves_its_points() {
        let [base, other_r1, other_r2] =
            [(13, 17), (14, 17), (13, 18)].map(|(r1, r2)| blind(&unblinded(), r1, r2).unwrap());
        let moved = |proof: Proof<Bn254>| [proof.a != base.a, proof.b != base.b, proof.c != base.c];
        assert_eq!(moved(other_r1), [true, true, false]);
        assert_eq!(moved(other_r2), [false, true, true]);
    }

    #[test]
    fn random_blinders_never_repeat() {
        let [first, second] = [(); 2].map(|()| Blinders::<Bn254>::random().unwrap());
        let scalars = [*first.r1, *first.r2, *second.r1, *second.r2];
        assert!((0..4).all(|i| !scalars[..i].contains(&scalars[i])));
    }

    #[test]
    fn refuses_what_it_cannot_hide() {
        let on_twist = |x: u64| G2Affine::get_point_from_x_unchecked(Fq2::new(x.into(), Fq::zero()), true);
        let outside_subgroup = (1..).find_map(on_twist).unwrap();
        for proof in [Proof { a: G1Affine::identity(), ..unblinded() }, Proof { b: outside_subgroup, ..unblinded() }] {
            assert_eq!(blind(&proof, 13, 17).unwrap_err(), ProveError::Unsafe);
        }
    }
}
