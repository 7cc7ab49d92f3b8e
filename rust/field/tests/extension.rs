//! Quadratic extensions against arkworks.

use ark_ff::{Fp2Config, UniformRand};
use frumious_field::{Field, Fp2, factor::quotients, prime_field};
use frumious_testing::{edge_values, from_stored, rng, test, to_stored};

fn agrees_with_arkworks<F: Field, A: Fp2Config>() {
    use ark_ff::{AdditiveGroup, Field as _};
    type Ark<A> = ark_ff::Fp2<A>;
    let (edges, mut rng) = (edge_values::<A::Fp>(), rng(2));
    let mut values: Vec<_> = edges.iter().flat_map(|&c0| edges.iter().map(move |&c1| Ark::<A>::new(c0, c1))).collect();
    values.extend((0..200).map(|_| Ark::<A>::rand(&mut rng)));
    let stored: Vec<_> = values.iter().map(to_stored::<F>).collect();

    for start in (0..values.len()).step_by(F::WIDTH) {
        let index = |lane: usize, stride: usize| (start + lane) * stride % values.len();
        let [a, b] = [1, 37].map(|stride| F::gather(|lane| &stored[index(lane, stride)]));
        let expect = |result: F, expected: &dyn Fn(Ark<A>, Ark<A>) -> Ark<A>| {
            for lane in 0..F::WIDTH {
                let (a, b) = (values[index(lane, 1)], values[index(lane, 37)]);
                assert_eq!(from_stored::<F, Ark<A>>(&result.reduce().lane(lane)), expected(a, b), "a = {a}, b = {b}");
            }
        };
        let (sum, difference) = (a + b, a - b);
        expect(sum * difference, &|a, b| (a + b) * (a - b));
        expect((-a).square(), &|a, _| a * a);
        expect(F::sum_of_products(&sum, &a, &difference, &b), &|a, b| (a + b) * a + (a - b) * b);
        expect(sum.invert(), &|a, b| (a + b).inverse().unwrap_or(Ark::<A>::ZERO));
        let norm = F::from_parts(|part| if part == 0 { sum.norm() } else { Field::zero() });
        expect(norm - sum * sum.conjugate(), &|_, _| Ark::<A>::ZERO);
        expect(sum * sum.conjugate(), &|a, b| (a + b) * (a + b).frobenius_map(1));
        expect(F::select(a.is_zero(), &F::one(), &b), &|a, b| if a == Ark::<A>::ZERO { Ark::<A>::ONE } else { b });
    }
}

/// Batches of every length up to three rounds of the chains, and a long one, in tiles of 5.
fn divides_as_arkworks<F: Field, A: ark_ff::Field>() {
    let (mut rng, mut batch) = (rng(3), quotients::<F>(70, 5));
    for packs in (1..=25).chain([70]) {
        let [divisors, dividends, factors]: [Vec<_>; 3] =
            [(); 3].map(|()| (0..packs * F::WIDTH).map(|_| A::rand(&mut rng)).collect());
        let load = |values: &[A]| -> Vec<_> {
            values.iter().map(to_stored::<F>).collect::<Vec<_>>().chunks(F::WIDTH).map(F::load).collect()
        };
        let expect = |first: usize, tile: &[F], expected: &dyn Fn(usize) -> A| {
            for i in 0..tile.len() * F::WIDTH {
                let found = from_stored::<F, A>(&tile[i / F::WIDTH].reduce().lane(i % F::WIDTH));
                assert_eq!(found, expected(first * F::WIDTH + i), "{packs} packs");
            }
        };
        let conjugates: Vec<_> = load(&divisors).iter().map(|pack| pack.double().conjugate()).collect();
        conjugates.chunks(5).enumerate().for_each(|(tile, packs)| batch.set_divisors(5 * tile, packs));
        batch.invert(packs);
        let mut doubled: Vec<_> = load(&dividends).iter().map(F::double).collect();
        for (index, (tile, multiples)) in doubled.chunks_mut(5).zip(load(&factors).chunks_mut(5)).enumerate() {
            batch.divide_and_square(5 * index, tile);
            expect(5 * index, tile, &|i| (dividends[i] / divisors[i]).square());
            batch.multiply(multiples);
            expect(5 * index, multiples, &|i| dividends[i] / divisors[i] * factors[i]);
        }
    }
}

#[test]
fn bn254() {
    prime_field!(Fq, Modulus, "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
    agrees_with_arkworks::<Fp2<Fq, 1>, ark_bn254::Fq2Config>();
    divides_as_arkworks::<Fq, ark_bn254::Fq>();
    divides_as_arkworks::<Fp2<Fq, 1>, ark_bn254::Fq2>();
}

#[test]
fn bls12_377() {
    prime_field!(
        Fq,
        Modulus,
        "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001"
    );
    agrees_with_arkworks::<Fp2<Fq, 5>, ark_bls12_377::Fq2Config>();
    divides_as_arkworks::<Fq, ark_bls12_377::Fq>();
    divides_as_arkworks::<Fp2<Fq, 5>, ark_bls12_377::Fq2>();
}
