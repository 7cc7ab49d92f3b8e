//! Blinding, by re-randomising a proof made with `r = s = 0`.
//!
//! `(A/r₁, r₁·B + r₁r₂·δ, C + r₂·A)` is distributed like a fresh proof, if neither `A` nor `δ` is infinity: Baghery,
//! Kohlweiss, Siim and Volkhov, "Another Look at Extraction and Randomization of Groth's zk-SNARK", Theorem 3.

use ark_ec::AffineRepr;
use ark_ff::Field;
use frumious_work::Work;

use super::Proof;
use crate::{
    PairingCurve, ProveError, Secret,
    family::{ArkScalar, G1Point, G2Point, are_valid, combine, integer_from_ark, total},
    random::random_scalars,
};

/// The randomness of one proof. Outside tests it can only be drawn fresh, and it is erased when dropped.
pub struct Blinders<E: PairingCurve>(Secret<ArkScalar<E>>);

/// A blinded proof that lacks its `C`. Beside the finished proof it would give that away, so it is secret.
pub(super) struct Blinded<E: PairingCurve>(Secret<Proof<E>>);

impl<E: PairingCurve> Blinded<E> {
    /// Checks the subgroup, for the reason that [`Blinders::apply`] gives.
    pub(super) fn with_c(self, c: G1Point<E>) -> Result<Proof<E>, ProveError> {
        let proof = Proof { c: total::<E::G1, _>(&[self.0[0].c, c]), ..self.0[0] };
        are_valid::<E::G1, _>(&[c]).then_some(proof).ok_or(ProveError::Unsafe)
    }
}

impl<E: PairingCurve> Blinders<E> {
    /// Draws blinders from the platform's cryptographic generator.
    pub fn random() -> Result<Self, getrandom::Error> {
        random_scalars(2).map(Self)
    }

    /// Chosen blinders, with `r1` not zero. Anyone who knows them can unblind the proof, so this is for tests alone.
    #[cfg(feature = "insecure-fixed-blinders")]
    pub fn insecure_fixed(r1: ArkScalar<E>, r2: ArkScalar<E>) -> Self {
        // The package's tests look for this text, to show that no shipped module holds this function.
        assert!(!ark_ff::Zero::is_zero(&std::hint::black_box(r1)), "insecure fixed blinders: r1 is zero");
        Self(vec![r1, r2].into())
    }

    /// Blinds `A` and `B`. A hostile key can add torsion to its bases, which blinding keeps and a pairing ignores, and
    /// so read the witness from the proof. Hence the subgroup checks; they are of the unblinded points, since a blinder
    /// can cancel torsion by chance. The blinded points are combinations of those checked, and of `δ`, checked with the
    /// key.
    pub(super) async fn apply(
        &self,
        &a: &G1Point<E>,
        &b: &G2Point<E>,
        delta: &G2Point<E>,
        work: Work<'_>,
    ) -> Result<Blinded<E>, ProveError> {
        let (r1, r2) = (&self.0[0], &self.0[1]);
        let in_g1 = async || {
            let blinded_a = combine::<E::G1, _>(&[a], &|_| integer_from_ark(&r1.inverse().expect("r1 is not zero")));
            let shift_of_c = combine::<E::G1, _>(&[a], &|_| integer_from_ark(r2));
            (!a.is_zero() && are_valid::<E::G1, _>(&[a]) && are_valid::<E::G2, _>(&[b]))
                .then_some((blinded_a, shift_of_c))
        };
        let in_g2 = async || combine::<E::G2, _>(&[b, *delta], &|i| integer_from_ark(&[*r1, *r1 * r2][i]));
        let (a_and_c, b) = work.join(in_g1, in_g2).await;
        let (a, c) = a_and_c.ok_or(ProveError::Unsafe)?;
        let mut blinded = Secret::new(Proof { a: G1Point::<E>::identity(), b: *delta, c: G1Point::<E>::identity() }, 1);
        blinded[0] = Proof { a, b, c };
        Ok(Blinded(blinded))
    }
}

#[cfg(test)]
mod tests {
    use ark_bn254::{Fq, Fq2, Fr, G1Affine, G2Affine};
    use ark_ec::CurveGroup;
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
        let blinders = Blinders(vec![Fr::from(r1), Fr::from(r2)].into());
        frumious_testing::run(1, async |work| blinders.apply(&proof.a, &proof.b, &g2(11.into()), work).await)?
            .with_c(proof.c)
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
        let scalars = [&*first.0, &*second.0].concat();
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
