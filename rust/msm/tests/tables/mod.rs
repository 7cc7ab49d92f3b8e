//! Fixed-base tables against the thesis, plain Pippenger and arkworks.

use ark_ec::{
    VariableBaseMSM,
    short_weierstrass::{Affine as ArkPoint, Projective, SWCurveConfig},
};
use ark_ff::{AdditiveGroup, Field};
use frumious_constructions::{IV, v};
use frumious_curve::{
    Affine, Curve, bls12_377, bls12_381, bn254,
    edwards::Maps,
    form::{BatchAffine, Degenerate, Edwards, ExtendedJacobian},
};
use frumious_field::{Integer, PrimeField};
use frumious_msm::{
    Bases, msm, sum,
    table::{Choice, Construction, Framework, Layout, Method, Planner, Recoding, best_within, spend},
};
use frumious_testing::{edge_values, for_each_group, from_point, points, run, test, to_big, to_integer, to_point};
use num_bigint::{BigInt, BigUint};

use super::{random, to_scalars};

const CONSTRUCTIONS: [Construction; 6] =
    [Construction::Bgmw, Construction::I, Construction::II, Construction::III, IV, v(3)];

#[test]
fn the_bucket_sets_of_table_5_1() {
    // The windows, the leading digit, the size and the largest gap, from 2^10 up.
    let table = [
        (26, 28, 218, 6),
        (24, 3, 427, 6),
        (22, 7, 857, 6),
        (20, 231, 1725, 6),
        (19, 7, 3417, 6),
        (17, 29677, 17312, 4),
        (16, 29677, 18343, 6),
        (15, 118710, 69249, 4),
        (15, 7, 54618, 6),
        (14, 231, 109244, 6),
        (13, 29677, 220931, 6),
        (13, 7, 436906, 6),
        (12, 7419, 874437, 6),
    ];
    for (width, row) in (10..).zip(table) {
        let radix = Construction::I.radix(width, &bls12_381::Fr::MODULUS).unwrap();
        let set = radix.bucket_set();
        let gap = set.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
        assert_eq!((radix.windows, radix.leading, set.len(), gap), row, "2^{width}");
    }
}

#[test]
fn windows_whose_top_digit_is_too_large_are_refused() {
    let refused = |construction: Construction| {
        [bn254::Fr::MODULUS, bls12_377::Fr::MODULUS, bls12_381::Fr::MODULUS]
            .map(|order| (10..=22).filter(|&width| construction.radix(width, &order).is_none()).collect::<Vec<_>>())
    };
    assert_eq!(refused(Construction::II), [vec![], vec![11], vec![15, 17]]);
    assert_eq!(refused(Construction::III), [vec![15, 17], vec![11], vec![15, 16, 17]]);
    assert!(Construction::I.radix(9, &bn254::Fr::MODULUS).is_none());
}

#[test]
fn every_digit_recomposes() {
    for construction in CONSTRUCTIONS.into_iter().chain([v(2), v(4)]) {
        let orders = [bn254::Fr::MODULUS, bls12_377::Fr::MODULUS, bls12_381::Fr::MODULUS];
        let widths = orders.iter().flat_map(|order| (5..=16).map(move |width| (width, order)));
        let widest = (17..=22).map(|width| (width, &orders[0])).filter(|_| cfg!(not(target_family = "wasm")));
        let radices: Vec<_> =
            widths.chain(widest).filter_map(|(width, order)| construction.radix(width, order)).collect();
        assert!(radices.len() >= 15, "{construction:?}");
        for radix in radices {
            let (recoding, carries, q) = (Recoding::new(radix), construction.carries(), radix.value as i32);
            for value in *carries.start()..q + carries.end() {
                let digit = recoding.decompose(value);
                let size = (construction.multipliers()[digit.multiplier()] * recoding.buckets()[digit.bucket()]) as i32;
                assert_eq!(if digit.is_negative() { -size } else { size } + digit.carry() * q, value, "{radix:?}");
                assert!(carries.contains(&digit.carry()));
                assert!(digit.carry() == 0 || value > radix.leading as i32 + carries.end(), "{radix:?}");
            }
        }
    }
}

/// `λ`, as the cube root of unity that the curve's lattice is for.
fn lambda<C: Curve, F: ark_ff::PrimeField>() -> F {
    let k = F::from(3u64).inverse().unwrap();
    let [low, high] = C::GLV.unwrap().lattice.split(to_integer::<frumious_curve::ScalarInt<C>>(&k.into()).words());
    (k - F::from(low)) / F::from(high)
}

fn halves_are_short_and_add_up<C: Curve, A: SWCurveConfig>() {
    let (lattice, lambda) = (C::GLV.unwrap().lattice, lambda::<C, A::ScalarField>());
    assert_eq!(lambda.square() + lambda, -A::ScalarField::ONE);
    let order = BigInt::from(to_big(&C::Scalar::MODULUS));
    for k in [edge_values::<A::ScalarField>(), vec![lambda, -lambda], random(500)].concat() {
        let k: BigUint = k.into();
        let [low, high] = lattice.split(to_integer::<frumious_curve::ScalarInt<C>>(&k).words());
        assert!(low.unsigned_abs().max(high.unsigned_abs()) <= lattice.bound(), "{k}");
        assert_eq!((low + high * BigInt::from(Into::<BigUint>::into(lambda)) - BigInt::from(k)) % &order, BigInt::ZERO);
    }
}

/// 0, 1, r − 1 and their like; those that carry from every window into the top one; and the largest halves.
fn hard_scalars<C: Curve, F: ark_ff::PrimeField>(layout: &Layout) -> Vec<F> {
    let (top, lambda) = (F::from(layout.radix.value).pow([layout.radix.windows as u64 - 1]), lambda::<C, F>());
    let leading = top * F::from(layout.radix.leading);
    let half = F::from(C::GLV.unwrap().lattice.bound());
    let carrying = [top - F::ONE, leading - F::ONE, F::ONE - leading, (leading - F::ONE) * (F::ONE + lambda)];
    [&edge_values::<F>()[..7], &carrying, &[lambda, half, half * (F::ONE - lambda)], &random(3)].concat()
}

fn check<C: Curve, A: SWCurveConfig>(
    points: &[ArkPoint<A>],
    scalars: &[A::ScalarField],
    layout: Layout,
    threads: usize,
) {
    let (expected, scalars) = (Projective::msm(points, scalars).unwrap(), to_scalars::<C>(scalars));
    let bases: Bases<_> = points.iter().map(to_point::<C, A>).collect();
    let sums = run(threads, async |work| {
        bases.precompute::<BatchAffine<C>>(layout, work).await.unwrap();
        [bases.sum::<BatchAffine<C>>(&scalars, work).await, msm::<BatchAffine<C>>(bases.terms(&scalars), work).await]
    });
    assert_eq!(sums.map(|sum| from_point::<C, A>(sum.unwrap())), [expected; 2], "{layout:?}");
    let least = bases.points().len() * layout.points_per_base() * size_of::<Affine<C>>();
    assert!((least as u64..=layout.bytes::<BatchAffine<C>>(bases.points().len())).contains(&bases.table_bytes()));
}

fn every_construction_in_every_framework<C: Curve, A: SWCurveConfig>() {
    let mut bases = points::<A>(17, 5);
    (bases[14], bases[15]) = (bases[16], ArkPoint::identity());
    for (i, construction) in CONSTRUCTIONS.into_iter().enumerate() {
        for (stride, glv) in [(1, false), (1, true), (3, i % 2 == 0), (usize::MAX, false), (usize::MAX, true)] {
            let mut layouts =
                (10 + i as u32 % 2..).map(|width| Layout::new::<BatchAffine<C>>(construction, width, stride, glv));
            let layout = layouts.find_map(|layout| layout).unwrap();
            check::<C, A>(&bases, &hard_scalars::<C, _>(&layout), layout, 1 + 2 * (i % 2));
        }
    }
}

for_each_group!(halves_are_short_and_add_up every_construction_in_every_framework);

type G1 = bn254::G1;
type Ark = ark_bn254::g1::Config;

#[test]
fn many_blocks_wide_windows_and_crowded_buckets() {
    let bases = points::<Ark>(700, 6);
    let mut bits: Vec<_> = (0..700).map(|i| ark_bn254::Fr::from(i % 3 - 1)).collect();
    bits[5] = random(1)[0];
    for (width, stride, threads) in [(17, 1, 1), (15, 2, 3), (10, 1, 16)] {
        let layout = Layout::new::<BatchAffine<G1>>(Construction::I, width, stride, width != 17).unwrap();
        check::<G1, Ark>(&bases, &random(700), layout, threads);
    }
    let layout = Layout::new::<BatchAffine<G1>>(Construction::Bgmw, 5, 13, true).unwrap();
    check::<G1, Ark>(&bases, &bits, layout, 16);
    check::<G1, Ark>(&bases, &[-ark_bn254::Fr::from(0x8421_0842_1084_2108u64); 700], layout, 16);
    check::<G1, Ark>(&bases[..9], &[ark_bn254::Fr::ZERO; 9], layout, 3);
    check::<G1, Ark>(&[], &[], layout, 3);
}

#[test]
fn queries_share_buckets_and_scalars_may_be_missing_or_overwritten() {
    let (points, values) = (points::<Ark>(90, 7), random::<ark_bn254::Fr>(90));
    let [first, second] =
        [&points[..30], &points[30..]].map(|some| some.iter().map(to_point::<G1, Ark>).collect::<Bases<_>>());
    let (scalars, layout) = (to_scalars::<G1>(&values), Layout::new::<BatchAffine<G1>>(Construction::II, 8, 2, true));
    for with_table in [None, Some(&first), Some(&second)] {
        let sums = run(2, async |work| {
            if let Some(bases) = with_table {
                bases.precompute::<BatchAffine<G1>>(layout.unwrap(), work).await.unwrap();
            }
            let both = sum::<BatchAffine<G1>>(&[(&first, &scalars[..30]), (&second, &scalars[30..80])], work).await;
            [both, first.sum_overwriting::<BatchAffine<G1>>(&mut scalars[..30].to_vec(), work).await]
        });
        let expected = [80, 30].map(|count| Projective::msm(&points[..count], &values[..count]).unwrap());
        assert_eq!(sums.map(|sum| from_point::<G1, Ark>(sum.unwrap())), expected);
    }
}

#[test]
fn the_other_forms_have_tables_and_torsion_has_none() {
    use ark_bls12_377::{Fq, G1Affine, g1::Config};
    type C = bls12_377::G1;
    let (points, values) = (points::<Config>(9, 8), random::<ark_bls12_377::Fr>(9));
    let (bases, scalars) = (points.iter().map(to_point::<C, Config>).collect::<Bases<_>>(), to_scalars::<C>(&values));
    let on_edwards = bases.to_edwards(&Maps::default()).unwrap();
    let of_order_2: Bases<_> =
        [to_point::<C, Config>(&G1Affine::new_unchecked(-Fq::ONE, Fq::ZERO))].into_iter().collect();
    assert!(Layout::new::<Edwards<C>>(Construction::I, 10, 1, true).is_none());
    let layout = Layout::new::<Edwards<C>>(IV, 10, 2, false).unwrap();
    let sums = run(1, async |work| {
        assert_eq!(of_order_2.precompute::<BatchAffine<C>>(layout, work).await, Err(Degenerate));
        bases.precompute::<ExtendedJacobian<C>>(layout, work).await.unwrap();
        on_edwards.precompute::<Edwards<C>>(layout, work).await.unwrap();
        [bases.sum::<ExtendedJacobian<C>>(&scalars, work).await, on_edwards.sum::<Edwards<C>>(&scalars, work).await]
    });
    assert_eq!(sums.map(|sum| from_point::<C, Config>(sum.unwrap())), [Projective::msm(&points, &values).unwrap(); 2]);
}

#[test]
fn the_planner_keeps_within_its_budget_and_gains_from_more() {
    type F = BatchAffine<bls12_381::G1>;
    for (count, threads) in [(1, 1), (1 << 10, 1), (1 << 16, 2), (1 << 20, 16)] {
        let auto = Planner { method: Method::Auto, threads }.choices::<F>(&[count]);
        assert!(best_within(&auto, 0).unwrap().layout.is_none());
        assert!(auto.windows(2).all(|pair| pair[0].bytes < pair[1].bytes && pair[0].cost > pair[1].cost));
        for (framework, per_base) in [(Framework::I, 3 * 6..=3 * 26), (Framework::II, 3..=3)] {
            let named = Planner { method: Method::Named(Construction::I, framework), threads }.choices::<F>(&[count]);
            let needed = best_within(&named, 0).unwrap_err();
            let choice = best_within(&named, needed).unwrap();
            assert!(
                best_within(&named, needed - 1).is_err()
                    && per_base.contains(&choice.layout.unwrap().points_per_base())
            );
            assert!(best_within(&auto, needed).unwrap().cost <= choice.cost);
        }
    }
    let some_windows = best_within(&Planner { method: Method::Auto, threads: 2 }.choices::<F>(&[1 << 16]), 36 << 20);
    assert!(some_windows.unwrap().layout.is_some_and(|layout| (2..layout.radix.windows).contains(&layout.stride)));

    let list = |choices: [(u64, f64); 3]| choices.map(|(bytes, cost)| Choice { layout: None, bytes, cost });
    let lists = [&list([(0, 9.0), (4, 7.0), (6, 3.0)])[..], &list([(0, 9.0), (3, 6.0), (9, 2.0)])];
    assert_eq!([0, 5, 7, 9].map(|budget| spend(&lists, budget).0), [[0, 0], [0, 1], [2, 0], [2, 1]]);
}
