//! The Edwards model of BLS12-377 G1, against the one in arkworks.

use ark_bls12_377::{Fq, G1Affine, g1::Config};
use ark_ec::twisted_edwards::{Affine as ArkEdwards, TECurveConfig};
use ark_ff::{AdditiveGroup, Field as _};
use frumious_curve::{
    bls12_377::{self, G1},
    edwards::{Custom, Maps},
};
use frumious_field::Field;
use frumious_testing::{from_point, from_stored, points, test, to_point, to_stored};

fn convert(points: &[G1Affine]) -> Result<Vec<Custom<G1>>, usize> {
    Maps::<G1>::default().to_edwards(&points.iter().map(|point| to_point(point).unwrap()).collect::<Vec<_>>())
}

fn to_arkworks(base: &Custom<G1>) -> ArkEdwards<Config> {
    let [difference, sum, product] =
        [base.difference, base.sum, base.product].map(|c| from_stored::<bls12_377::Fq, Fq>(&c));
    let (x, y) = ((sum - difference) / Fq::from(2), (sum + difference) / Fq::from(2));
    assert_eq!(product, <Config as TECurveConfig>::COEFF_D.double() * x * y);
    ArkEdwards::new_unchecked(x, y)
}

#[test]
fn the_map_preserves_sums_and_is_undone() {
    let mut points = points::<Config>(6, 1);
    points.push((points[0] + points[1]).into());
    let bases = convert(&points).unwrap();
    let images: Vec<_> = bases.iter().map(to_arkworks).collect();
    assert!(images.iter().all(ArkEdwards::is_on_curve));
    assert_eq!(images[0] + images[1], images[6]);
    let back = Maps::default().from_edwards(&bases).unwrap();
    assert_eq!(back.into_iter().map(from_point::<G1, Config>).collect::<Vec<_>>(), points);
}

#[test]
fn exceptional_points_are_refused_by_index() {
    let (root_3, root_minus_3) = (Fq::from(3).sqrt().unwrap(), Fq::from(-3).sqrt().unwrap());
    let xs = [-Fq::ONE, (Fq::ONE + root_minus_3) / Fq::from(2), (Fq::ONE - root_minus_3) / Fq::from(2)];
    let on_curve = |x: Fq| G1Affine::get_point_from_x_unchecked(x, true).unwrap();
    let refused = |x: Fq| convert(&[points::<Config>(5, 1), vec![on_curve(x)]].concat()).err();
    xs.into_iter().for_each(|x| assert_eq!(refused(x), Some(5)));
    // Of the points of order 4 at -1 ± √3, those at one root have no image.
    let mut of_order_4 = [root_3, -root_3].map(|root| refused(root - Fq::ONE));
    of_order_4.sort_unstable();
    assert_eq!(of_order_4, [None, Some(5)]);
}

#[test]
fn the_way_back_knows_the_identity_and_refuses_strangers() {
    let triple = |values: [i64; 3]| {
        let [difference, sum, product] = values.map(|value| to_stored::<bls12_377::Fq>(&Fq::from(value)));
        Custom::<G1> { difference, sum, product }
    };
    let (maps, good) = (Maps::<G1>::default(), convert(&points::<Config>(1, 1)).unwrap()[0]);
    let back = maps.from_edwards(&[triple([1, 1, 0]), triple([-1, -1, 0])]).unwrap();
    assert!(back[0].is_none());
    assert_eq!(from_point::<G1, Config>(back[1]), G1Affine::new_unchecked(-Fq::ONE, Fq::ZERO));
    let wrong_product = Custom { product: bls12_377::Fq::stored_neg_if(&good.product, true), ..good };
    for bad in [triple([0, 0, 0]), triple([2, 2, 0]), wrong_product] {
        assert_eq!(maps.from_edwards(&[good, bad]).err(), Some(1));
    }
}
