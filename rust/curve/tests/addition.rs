//! The addition laws and subgroup tests against arkworks. Batches of each form are tested through the MSM.

use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine as ArkPoint, SWCurveConfig},
};
use ark_ff::{PrimeField, Zero};
use frumious_curve::{Affine, Curve, SubgroupTest, Xyzz};
use frumious_field::Field;
use frumious_testing::{curve_points, for_each_group, from_point, points, to_point};

/// Each pair of `-3P..=3P` without infinity, and of two unrelated points.
fn pairs<A: SWCurveConfig>() -> Vec<[ArkPoint<A>; 2]> {
    let mut points = points::<A>(2, 3);
    points.extend([-3, -2, -1, 1, 2, 3].map(|k: i64| (A::GENERATOR * A::ScalarField::from(k)).into_affine()));
    points.iter().flat_map(|&p| points.iter().map(move |&q| [p, q])).collect()
}

fn gather<C: Curve, A: SWCurveConfig>(points: impl Iterator<Item = ArkPoint<A>>) -> [C::Base; 2] {
    Affine::<C>::gather(&points.map(|point| to_point(&point).unwrap()).collect::<Vec<_>>())
}

fn equal_opposite_and_infinite_operands<C: Curve, A: SWCurveConfig>() {
    for pairs in pairs::<A>().chunks(C::Base::WIDTH) {
        let [[px, py], [qx, qy]] = [0, 1].map(|side| gather::<C, A>(pairs.iter().map(|pair| pair[side])));
        assert_eq!(Affine::<C>::on_curve(&px, &py, &C::b()), C::Base::ALL);
        assert_eq!(Affine::<C>::on_curve(&px, &py.double().reduce(), &C::b()), 0);

        let first = Xyzz::<C>::infinity().add_affine(&px, &py);
        let (sum, twice) = (first.add_affine(&qx, &qy), first.double());
        for (lane, &[p, q]) in pairs.iter().enumerate() {
            let (expect, p) = (
                |ours: Xyzz<C>, theirs| assert_eq!(from_point::<C, A>(ours.to_affine(lane)).into_group(), theirs),
                p.into_group(),
            );
            expect(sum, p + q);
            expect(sum.double().add_affine(&px, &py), p + p + p + q + q);
            expect(sum.add(&twice), p + p + p + q);
            expect(twice.add(&sum), p + p + p + q);
            expect(sum.add(&sum), p + p + q + q);
        }
    }
}

fn subgroup_membership<C: Curve, A: SWCurveConfig>() {
    let (members, others) = (points::<A>(6, 1), curve_points::<A>(6));
    // Plain double-and-add: arkworks' own multiplication assumes the subgroup.
    let times_order = |point: &ArkPoint<A>| ark_ec::scalar_mul::double_and_add_affine(point, A::ScalarField::MODULUS);
    let torsion: Vec<_> =
        others.iter().map(|point| times_order(point).into_affine()).filter(|t| !t.is_zero()).collect();
    let spiked = torsion.iter().zip(&members).map(|(t, member)| (*t + member).into_affine());
    let all: Vec<_> = members.iter().chain(&others).chain(&torsion).copied().chain(spiked).collect();
    assert_eq!(torsion.is_empty(), C::SUBGROUP_TEST.is_none());

    for pack in all.chunks(C::Base::WIDTH) {
        let [x, y] = gather::<C, A>(pack.iter().copied());
        let passing = SubgroupTest::<C>::default().passes(&x, &y);
        for (lane, point) in pack.iter().enumerate() {
            assert_eq!(passing >> lane & 1 == 1, times_order(point).is_zero(), "{point}");
        }
    }
}

for_each_group!(equal_opposite_and_infinite_operands subgroup_membership);

/// The cofactor of BN254's twist has the factor 10069, so its smallest torsion is the hardest to tell from none.
#[frumious_testing::test]
fn a_point_of_small_order_on_bn254_is_found() {
    type Ark = ark_bn254::g2::Config;
    let cofactor =
        num_bigint::BigUint::from(ark_ff::BigInt::<4>(<Ark as ark_ec::CurveConfig>::COFACTOR.try_into().unwrap()));
    let factor = (cofactor / 10069u32 * num_bigint::BigUint::from(ark_bn254::Fr::MODULUS)).to_u64_digits();
    let small = ark_ec::scalar_mul::double_and_add_affine(&curve_points::<Ark>(2)[1], factor);
    assert!(!small.is_zero() && ark_ec::scalar_mul::double_and_add(&small, [10069]).is_zero());
    for point in [small, small + Ark::GENERATOR] {
        let [x, y] = gather::<frumious_curve::bn254::G2, Ark>([point.into_affine()].into_iter());
        assert_eq!(SubgroupTest::<frumious_curve::bn254::G2>::default().passes(&x, &y), 0);
    }
}
