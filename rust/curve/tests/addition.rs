//! The addition laws against arkworks, on every pair of small multiples: equal, opposite and infinite points too.

use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Affine as ArkPoint, SWCurveConfig},
};
use frumious_curve::{Affine, Curve, PairAdder, Xyzz, bn254};
use frumious_field::Field;
use frumious_testing::{from_point, points, test, to_point};

/// Each pair of `-3P..=3P` without infinity, and of two unrelated points.
fn pairs<A: SWCurveConfig>() -> Vec<[ArkPoint<A>; 2]> {
    let mut points = points::<A>(2, 3);
    let base = A::GENERATOR;
    points.extend([-3, -2, -1, 1, 2, 3].map(|k: i64| (base * A::ScalarField::from(k)).into_affine()));
    points.iter().flat_map(|&p| points.iter().map(move |&q| [p, q])).collect()
}

fn batches<C: Curve, A: SWCurveConfig>() {
    let pairs = pairs::<A>();
    let mut adder = PairAdder::<C>::new(pairs.len());
    for size in [C::Base::WIDTH, 2 * C::Base::WIDTH, pairs.len()] {
        for pairs in pairs.chunks(size) {
            let mut batch: Vec<_> = pairs.iter().map(|pair| pair.map(|point| to_point(&point).unwrap())).collect();
            adder.add(&mut batch);
            for (i, [p, q]) in pairs.iter().enumerate() {
                assert_eq!(from_point::<C, A>((!adder.is_infinity(i)).then_some(batch[i][0])), *p + q);
            }
        }
    }
    adder.add(&mut []);
}

fn chains<C: Curve, A: SWCurveConfig>() {
    for pairs in pairs::<A>().chunks(C::Base::WIDTH) {
        let ours: Vec<[Affine<C>; 2]> = pairs.iter().map(|pair| pair.map(|point| to_point(&point).unwrap())).collect();
        let coordinates = |side: usize| (C::Base::gather(|i| &ours[i][side].x), C::Base::gather(|i| &ours[i][side].y));
        let ((px, py), (qx, qy)) = (coordinates(0), coordinates(1));
        assert_eq!(Affine::<C>::on_curve(&px, &py, &C::b()), C::Base::ALL);
        assert_eq!(Affine::<C>::on_curve(&px, &py.double().reduce(), &C::b()), 0);

        let sum = Xyzz::<C>::infinity().add_affine(&px, &py).add_affine(&qx, &qy);
        let again = sum.double().add_affine(&px, &py);
        for (lane, [p, q]) in pairs.iter().enumerate() {
            assert_eq!(from_point::<C, A>(sum.to_affine(lane)), *p + q);
            assert_eq!(from_point::<C, A>(again.to_affine(lane)), p.into_group() + p + p + q + q);
        }
    }
}

macro_rules! suite {
    ($($name:ident: $ours:ty, $ark:ty;)*) => {$(
        #[test]
        fn $name() {
            batches::<$ours, $ark>();
            chains::<$ours, $ark>();
        }
    )*};
}

suite! {
    bn254_g1: bn254::G1, ark_bn254::g1::Config;
    bn254_g2: bn254::G2, ark_bn254::g2::Config;
}
