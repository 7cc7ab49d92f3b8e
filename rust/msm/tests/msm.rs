//! The MSM against arkworks.

use ark_ec::{
    VariableBaseMSM,
    short_weierstrass::{Affine as ArkPoint, Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, Field, UniformRand};
use frumious_curve::{Curve, bn254};
use frumious_field::PrimeField;
use frumious_msm::{Scalar, msm};
use frumious_testing::{Rng, edge_values, from_point, points, rng, run, test, to_integer, to_point};

fn check<C: Curve, A: SWCurveConfig>(bases: &[ArkPoint<A>], scalars: &[A::ScalarField], threads: &[usize]) {
    let expected = Projective::msm(bases, scalars).unwrap();
    let scalar = |value: &A::ScalarField| Scalar::new(&to_integer(&(*value).into()), &C::Scalar::MODULUS);
    let terms: Vec<_> =
        bases.iter().zip(scalars).filter_map(|(base, k)| Some((to_point::<C, A>(base)?, scalar(k)))).collect();
    for &threads in threads {
        let sum = run(threads, async |work| msm(terms.iter().map(|(base, k)| (base, k)), work).await);
        assert_eq!(from_point::<C, A>(sum), expected, "{} terms on {threads} threads", bases.len());
    }
}

fn random<F: UniformRand>(count: usize) -> Vec<F> {
    let mut rng = rng(count as u64);
    (0..count).map(|_| F::rand(&mut rng)).collect()
}

fn lengths_with_tails<C: Curve, A: SWCurveConfig>() {
    for length in [0, 1, 2, 3, 4, 5, 31, 257] {
        check::<C, A>(&points(length, 1), &random(length), &[1, 3]);
    }
    check::<C, A>(&points(2051, 1), &random(2051), &[1, 16, 64]);
}

fn edge_scalars<C: Curve, A: SWCurveConfig>() {
    let (scalars, bases) = (edge_values::<A::ScalarField>(), points(40, 2));
    check::<C, A>(&bases[..scalars.len()], &scalars, &[1]);
    for scalar in scalars {
        check::<C, A>(&bases[..1], &[scalar], &[1]);
        check::<C, A>(&bases, &[scalar; 40], &[1]);
    }
}

fn equal_opposite_and_infinite_points<C: Curve, A: SWCurveConfig>() {
    let (few, mut rng) = (points::<A>(2, 3), rng(3));
    let choices = [few[0], -few[0], few[1], ArkPoint::identity()];
    let bases: Vec<_> = (0..600).map(|_| choices[rng.gen_range(0..4u32) as usize]).collect();
    let scalar = A::ScalarField::rand(&mut rng);
    check::<C, A>(&bases, &random(600), &[1]);
    check::<C, A>(&bases, &[scalar; 600], &[3]);
    check::<C, A>(&[few[0]; 512], &[A::ScalarField::ONE; 512], &[1]);
    check::<C, A>(&[few[0], -few[0]], &[scalar; 2], &[1]);
    // Infinity only at the last step of Horner's rule.
    check::<C, A>(&[few[0], (few[0] + few[0]).into()], &[scalar.double(), -scalar], &[1]);
}

fn witness_like_scalars<C: Curve, A: SWCurveConfig>() {
    let (bases, mut rng) = (points(5003, 4), rng(4));
    for kinds in [2, 3, 5, 6] {
        let mut scalar = || match rng.gen_range(0..kinds) {
            0 => A::ScalarField::ZERO,
            1 => A::ScalarField::ONE,
            2 => rng.r#gen::<i8>().into(),
            3 => rng.r#gen::<u32>().into(),
            4 => rng.r#gen::<i64>().into(),
            _ => A::ScalarField::rand(&mut rng),
        };
        check::<C, A>(&bases, &bases.iter().map(|_| scalar()).collect::<Vec<_>>(), &[1, 16]);
    }
}

macro_rules! suite {
    ($($name:ident: $ours:ty, $ark:ty;)*) => {$(
        mod $name {
            use super::{bn254, test};
            suite!($ours, $ark => lengths_with_tails edge_scalars equal_opposite_and_infinite_points witness_like_scalars);
        }
    )*};
    ($ours:ty, $ark:ty => $($check:ident)*) => {$(
        #[test]
        fn $check() {
            super::$check::<$ours, $ark>();
        }
    )*};
}

suite! {
    bn254_g1: bn254::G1, ark_bn254::g1::Config;
    bn254_g2: bn254::G2, ark_bn254::g2::Config;
}
