//! The pairing against arkworks', value for value.

use ark_ec::{
    AffineRepr, CurveConfig, CurveGroup,
    pairing::Pairing,
    short_weierstrass::{Affine as ArkPoint, SWCurveConfig},
};
use ark_ff::{Field as _, PrimeField as _, Zero};
use frumious_curve::{
    Curve, bls12_377, bls12_381, bn254,
    pairing::{Target, Twist},
};
use frumious_field::Field;
use frumious_testing::{curve_points, from_stored, points, test, to_point};
use num_bigint::BigUint;

fn check<G, T, E, A, B>()
where
    G: Curve<Base = <T::Base as Field>::Prime>,
    T: Twist,
    E: Pairing<G1Affine = ArkPoint<A>, G2Affine = ArkPoint<B>>,
    A: SWCurveConfig,
    B: SWCurveConfig<BaseField: ark_ff::Field<BasePrimeField = <E::TargetField as ark_ff::Field>::BasePrimeField>>,
{
    let product = |left: &[ArkPoint<A>], right: &[ArkPoint<B>]| {
        let pairs = left.iter().zip(right).map(|(p, q)| (to_point::<G, A>(p), to_point::<T, B>(q).unwrap()));
        Target::product(&pairs.collect::<Vec<_>>())
    };
    let (left, right) = (points::<A>(5, 1), points::<B>(5, 2));
    // No pair, part of a pack, a whole one, and a second with spare lanes.
    for count in [0, 1, 4, 5] {
        let (ours, theirs) = (
            product(&left[..count], &right).unwrap(),
            E::multi_pairing(left[..count].to_vec(), right[..count].to_vec()),
        );
        let coefficients = ours.0.iter().map(from_stored::<T::Base, B::BaseField>);
        let parts = coefficients.flat_map(|pair| pair.to_base_prime_field_elements().collect::<Vec<_>>());
        assert_eq!(E::TargetField::from_base_prime_field_elems(parts), Some(theirs.0), "{count} pairs");
        assert_eq!(ours.is_one(), count == 0);
    }
    assert!(product(&[left[0], -left[0]], &[right[0]; 2]).unwrap().is_one());
    assert!(product(&[left[0], ArkPoint::identity(), -left[0]], &[right[0]; 3]).unwrap().is_one());

    // The first is of the subgroup's order, but on another curve.
    let (x, y) = right[0].xy().unwrap();
    let mut strays = vec![ArkPoint::new_unchecked(x * B::BaseField::from(4u8), y * B::BaseField::from(8u8))];
    strays.extend(curve_points::<B>(3).into_iter().filter(|point| !point.is_in_correct_subgroup_assuming_on_curve()));
    assert!(strays.len() > 1);
    for (stray, place) in strays.iter().flat_map(|stray| [0, 3, 4].map(|place| (stray, place))) {
        let (mut left, mut right) = (left.clone(), right.clone());
        right[place] = *stray;
        assert!(product(&left, &right).is_none());
        left[place] = ArkPoint::identity();
        assert!(product(&left, &right).is_none());
    }
}

/// The cofactor is a product of four primes. So if the test fails for a point of each order, it fails for all.
#[test]
fn refuses_torsion_of_every_order_on_bn254() {
    use ark_bn254::{Fr, G1Affine, G2Affine, g2::Config};
    let primes = ["10069", "5864401", "1875725156269", "197620364512881247228717050342013327560683201906968909"]
        .map(|prime| prime.parse::<Fr>().unwrap().into_bigint());
    assert_eq!(primes.map(BigUint::from).iter().product::<BigUint>().to_u64_digits(), Config::COFACTOR);
    let outsider = curve_points::<Config>(1)[0].mul_bigint(Fr::MODULUS).into_affine();
    for order in primes {
        let others = primes.iter().filter(|&&prime| prime != order);
        let torsion = others.fold(outsider, |point, prime| point.mul_bigint(prime).into_affine());
        assert!(!torsion.is_zero() && torsion.mul_bigint(order).is_zero());
        for q in [torsion, (torsion + G2Affine::generator()).into_affine()] {
            let pair = (to_point::<bn254::G1, _>(&G1Affine::generator()), to_point::<bn254::G2, _>(&q).unwrap());
            assert!(Target::product(&[pair]).is_none(), "{order}");
        }
    }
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
