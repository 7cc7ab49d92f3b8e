//! The pairing against arkworks', value for value.

use ark_ec::{
    pairing::Pairing,
    short_weierstrass::{Affine as ArkPoint, SWCurveConfig},
};
use ark_ff::Field as _;
use frumious_curve::{
    Curve, bls12_377, bls12_381, bn254,
    pairing::{Target, Twist},
};
use frumious_field::Field;
use frumious_testing::{from_stored, points, test, to_point};

fn check<G, T, E, A, B>()
where
    G: Curve<Base = <T::Base as Field>::Prime>,
    T: Twist,
    E: Pairing<G1Affine = ArkPoint<A>, G2Affine = ArkPoint<B>>,
    A: SWCurveConfig,
    B: SWCurveConfig<BaseField: ark_ff::Field<BasePrimeField = <E::TargetField as ark_ff::Field>::BasePrimeField>>,
{
    let product = |left: &[ArkPoint<A>], right: &[ArkPoint<B>]| {
        let pairs = left.iter().zip(right).map(|(p, q)| (to_point::<G, A>(p).unwrap(), to_point::<T, B>(q).unwrap()));
        Target::product(&pairs.collect::<Vec<_>>())
    };
    let (left, right) = (points::<A>(5, 1), points::<B>(5, 2));
    // No pair, part of a pack, a whole one, and a second with spare lanes.
    for count in [0, 1, 4, 5] {
        let (ours, theirs) =
            (product(&left[..count], &right), E::multi_pairing(left[..count].to_vec(), right[..count].to_vec()));
        let coefficients = ours.0.iter().map(from_stored::<T::Base, B::BaseField>);
        let parts = coefficients.flat_map(|pair| pair.to_base_prime_field_elements().collect::<Vec<_>>());
        assert_eq!(E::TargetField::from_base_prime_field_elems(parts), Some(theirs.0), "{count} pairs");
        assert_eq!(ours.is_one(), count == 0);
    }
    assert!(product(&[left[0], -left[0]], &[right[0]; 2]).is_one());
}

#[test]
fn on_bn254() {
    check::<bn254::G1, bn254::G2, ark_bn254::Bn254, _, _>();
}

#[test]
fn on_bls12_381() {
    check::<bls12_381::G1, bls12_381::G2, ark_bls12_381::Bls12_381, _, _>();
}

#[test]
fn on_bls12_377() {
    check::<bls12_377::G1, bls12_377::G2, ark_bls12_377::Bls12_377, _, _>();
}
