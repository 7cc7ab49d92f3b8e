//! Against arkworks. The package's tests compare whole files with snarkjs's.

use ark_ec::{
    AffineRepr, CurveGroup,
    short_weierstrass::{Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use frumious_curve::Curve;
use frumious_snark::family::{ArkPoint, integer_from_ark};
use frumious_testing::{Rng, curve_points, edge_values, from_point, points, rng, run, to_point};

use super::{Point, Term, are_in_subgroup, combine, to_lagrange, uniform};

fn ours<C: Curve, A: SWCurveConfig>(points: &[ArkPoint<A>]) -> Vec<Point<C>> {
    points.iter().map(to_point).collect()
}

/// Rows of every length from 0 to 11, over points that repeat, cancel and are infinity.
fn combines<C: Curve, A: SWCurveConfig>() {
    let (mut bases, mut random) = (points::<A>(4, 1), rng(2));
    bases.extend([bases[0], -bases[0], ArkPoint::identity()]);
    let mut factors = edge_values::<A::ScalarField>();
    factors.extend((0..20u8).map(A::ScalarField::from));
    factors.extend((0..20).map(|_| A::ScalarField::rand(&mut random)));
    let singles = factors.iter().map(|&factor| vec![(1, factor)]);
    let twins = factors.iter().step_by(9).flat_map(|&k| [vec![(0, k), (4, k)], vec![(0, k), (5, k)]]);
    let mut term = |_| (random.gen_range(0..bases.len()), factors[random.gen_range(0..factors.len())]);
    let rows: Vec<Vec<_>> =
        (0..12).map(|length| (0..length).map(&mut term).collect()).chain(singles).chain(twins).collect();

    let numbered = (0..).zip(&rows).flat_map(|(output, row)| row.iter().map(move |term| (output, term)));
    let term = |(output, (base, factor)): (u32, &(usize, _))| Term::<C> {
        output,
        base: *base as u32,
        factor: integer_from_ark(factor),
    };
    let (terms, bases_of_ours) = (numbered.map(term).collect::<Vec<_>>(), ours(&bases));
    let sums = run(1, async |work| combine(&bases_of_ours, &terms, rows.len(), work).await);
    for (row, sum) in rows.iter().zip(sums) {
        let expected: Projective<A> = row.iter().map(|&(base, factor)| bases[base] * factor).sum();
        assert_eq!(from_point::<C, A>(sum), expected.into_affine(), "{row:?}");
    }
    for factor in factors.iter().step_by(3) {
        let products = run(1, async |work| uniform::times(&bases_of_ours, &integer_from_ark(factor), work).await);
        let expected = bases.iter().map(|base| (*base * factor).into_affine());
        assert!(products.into_iter().map(from_point::<C, A>).eq(expected), "{factor}");
    }
}

/// With `τ = 1` all points are equal, and nearly every sum is a doubling or infinity.
fn transforms<C: Curve, A: SWCurveConfig>() {
    for tau in [A::ScalarField::rand(&mut rng(3)), A::ScalarField::ONE] {
        let vectors = (0..=4).flat_map(|log| 0..1 << log).map(|i| (A::GENERATOR * tau.pow([i])).into_affine());
        let mut vectors = ours::<C, A>(&vectors.collect::<Vec<_>>());
        run(2, async |work| to_lagrange(&mut vectors, 0..=4, 5, work).await);
        for log in 0..=4 {
            // (r - 1)/2^log.
            let exponent = (0..log).fold(-A::ScalarField::ONE, |rest, _| rest / A::ScalarField::ONE.double());
            let (size, root) = (1u64 << log, A::ScalarField::from(5u8).pow(exponent.into_bigint()));
            for j in 0..size {
                let ratio = tau / root.pow([j]);
                let value = (0..size).map(|i| ratio.pow([i])).sum::<A::ScalarField>() / A::ScalarField::from(size);
                let found = from_point::<C, A>(vectors[(size - 1 + j) as usize]);
                assert_eq!(found, (A::GENERATOR * value).into_affine(), "point {j} of {size}");
            }
        }
    }
}

/// Two strays whose parts outside the subgroup cancel, among few points and among enough for buckets.
fn finds_strays<C: Curve, A: SWCurveConfig>() {
    let stray = curve_points::<A>(9).into_iter().find(|point| !point.is_in_correct_subgroup_assuming_on_curve());
    let (stray, mut all) = (stray.expect("the curve has a cofactor"), points::<A>(500, 4));
    let passes = |points: &[Point<C>]| run(2, async |work| are_in_subgroup(points, work).await).unwrap();
    assert!(passes(&ours(&all[..9])));
    (all[5], all[7]) = (stray, (all[7].into_group() - stray).into_affine());
    assert!(!passes(&ours(&all[..9])));
    assert!(!passes(&ours(&all)));
}

frumious_testing::for_each_group!(bn254_g1, bn254::G1, ark_bn254::g1 => combines transforms);
frumious_testing::for_each_group!(bn254_g2, bn254::G2, ark_bn254::g2 => combines);
frumious_testing::for_each_group!(bls12_381_g1, bls12_381::G1, ark_bls12_381::g1 => combines finds_strays);
frumious_testing::for_each_group!(bls12_381_g2, bls12_381::G2, ark_bls12_381::g2 => combines);
