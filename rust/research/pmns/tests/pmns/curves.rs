//! The curve and MSM code, unchanged, on PMNS fields, against arkworks.

use core::marker::PhantomData;

use ark_ec::{
    VariableBaseMSM,
    short_weierstrass::{Projective, SWCurveConfig},
};
use ark_ff::UniformRand;
use frumious_curve::{
    Affine, Curve, EdwardsModel, Endomorphism, SubgroupTest, bls12_377, bls12_381, bn254,
    edwards::Maps,
    form::{BatchAffine, Edwards, ExtendedJacobian, FormOf},
};
use frumious_field::{Field, Fp2, PrimeField};
use frumious_msm::{Bases, Scalar, msm};
use frumious_pmns::systems::{bls12_377_fq, bls12_381_fq, bn254_fq, bn254_fq_32};
use frumious_testing::{curve_points, edge_values, from_point, points, rng, run, test, to_integer, to_point};

/// The curve `C`, with its coordinates in `F`.
#[derive(Clone, Copy)]
struct Over<C, F>(PhantomData<(C, F)>);

impl<C: Curve, F: Field> Curve for Over<C, F> {
    type Base = F;
    type Scalar = C::Scalar;

    const B: &[&str] = C::B;
    const SUBGROUP_TEST: Option<Endomorphism> = C::SUBGROUP_TEST;
    const EDWARDS: Option<EdwardsModel> = C::EDWARDS;
}

/// Equal and opposite points share buckets, so that the additions meet zeros in their many forms.
fn check_msm<C: Curve, F: FormOf<C>, A: SWCurveConfig>(to_form: impl Fn(Bases<Affine<C>>) -> Bases<F::Base>) {
    let (mut scalars, mut rng) = (edge_values::<A::ScalarField>(), rng(1));
    scalars.resize_with(100, || A::ScalarField::rand(&mut rng));
    let mut bases = points::<A>(100, 1);
    for i in 0..60 {
        bases.push(if i % 2 == 0 { bases[i] } else { -bases[i] });
        scalars.push(scalars[i]);
    }
    let ours = to_form(bases.iter().map(to_point::<C, A>).collect());
    let signed: Vec<_> = scalars.iter().map(|s| Scalar::new(&to_integer(&(*s).into()), &C::Scalar::MODULUS)).collect();
    let sum = run(2, async |work| msm::<F>(ours.terms(&signed), work).await);
    assert_eq!(from_point::<C, A>(sum.unwrap()), Projective::msm(&bases, &scalars).unwrap());
}

#[test]
fn batched_affine_in_words_of_32_bits_with_no_free_addition() {
    type G1 = Over<bn254::G1, bn254_fq_32::Fp>;
    check_msm::<G1, BatchAffine<G1>, ark_bn254::g1::Config>(|bases| bases);
}

#[test]
fn batched_affine_in_an_extension_with_many_free_additions() {
    type G2 = Over<bn254::G2, Fp2<bn254_fq::Fp, 1>>;
    check_msm::<G2, BatchAffine<G2>, ark_bn254::g2::Config>(|bases| bases);
}

#[test]
fn extended_jacobian_and_the_subgroup_test() {
    type G1 = Over<bls12_381::G1, bls12_381_fq::Fp>;
    type Theirs = ark_bls12_381::g1::Config;
    check_msm::<G1, ExtendedJacobian<G1>, Theirs>(|bases| bases);
    for (point, lanes) in [(Theirs::GENERATOR, 1), (curve_points::<Theirs>(2)[1], 0)] {
        let [x, y] = Affine::<G1>::gather(&[to_point(&point).unwrap()]);
        assert_eq!(Affine::<G1>::on_curve(&x, &y, &G1::b()), 1);
        assert_eq!(SubgroupTest::<G1>::default().passes(&x, &y), lanes);
    }
}

#[test]
fn edwards() {
    type G1 = Over<bls12_377::G1, bls12_377_fq::Fp>;
    check_msm::<G1, Edwards<G1>, ark_bls12_377::g1::Config>(|bases| bases.to_edwards(&Maps::default()).unwrap());
}
