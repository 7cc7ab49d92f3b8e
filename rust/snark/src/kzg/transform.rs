//! The Fourier transform of points of G1.

use ark_ff::Field as _;
use frumious_curve::form::BatchAffine;
use frumious_field::PrimeField;
use frumious_msm::{Scalar, Slots, small};
use frumious_poly::bit_reversed;
use frumious_work::Work;

use crate::{
    PairingCurve,
    family::{ArkScalar, integer_from_ark},
};

/// A point of G1, or infinity.
pub type Point<E> = small::Point<<E as PairingCurve>::G1>;

/// Row `k` of the result is the sum of row `i` times `root^(ik)`. Each row has `columns` points of the subgroup, and
/// the order of `root` is the number of rows.
pub async fn transform<E: PairingCurve>(
    mut points: Vec<Point<E>>,
    columns: usize,
    root: ArkScalar<E>,
    work: Work<'_>,
) -> Vec<Point<E>> {
    let rows = points.len() / columns;
    let powers = std::iter::successors(Some(ArkScalar::<E>::ONE), |power| Some(root * power)).take(rows / 2);
    let twiddles: Vec<_> = powers.map(|power| Scalar::new(&integer_from_ark(&power), &E::Fr::MODULUS)).collect();
    for half in (0..rows.ilog2()).rev().map(|level| 1 << level) {
        points = butterflies::<E>(&points, half * columns);
        // By twiddle, since a task of `products` is as slow as its longest, and that of a quarter turn is short.
        let (mut places, mut scalars) = (Vec::new(), Vec::new());
        for (k, start) in (1..half).flat_map(|k| (half..rows).step_by(2 * half).map(move |start| (k, start))) {
            places.extend((start + k) * columns..(start + k + 1) * columns);
            scalars.resize(places.len(), twiddles[k * rows / (2 * half)]);
        }
        let differences: Vec<_> = places.iter().map(|&place| points[place]).collect();
        let products = small::products(&differences, &scalars, work.part(1.0 / f64::from(rows.ilog2()))).await;
        places.into_iter().zip(products).for_each(|(place, product)| points[place] = product);
    }
    (0..points.len()).map(|i| points[bit_reversed(i / columns, rows) * columns + i % columns]).collect()
}

/// Replaces each two points that are `distance` apart by their sum and their difference.
#[inline(never)]
fn butterflies<E: PairingCurve>(points: &[Point<E>], distance: usize) -> Vec<Point<E>> {
    let mut slots = Slots::<BatchAffine<E::G1>>::new(points.len(), 2 * points.len());
    for (i, point) in points.iter().enumerate().filter_map(|(i, point)| Some((i, point.as_ref()?))) {
        let is_second = i / distance % 2 == 1;
        let first = if is_second { i - distance } else { i };
        slots.add_copy(first, point);
        slots.add_copy(first + distance, &point.neg_if(is_second));
    }
    slots.into_points()
}
