//! Proofs on cosets and the transform of points, under a `τ` that is known, against arkworks.

use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, FftField, Field, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use frumious_poly::bit_reversed;
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, Bls12_381, G1Point},
    kzg::{CosetProver, transform::transform},
};
use frumious_testing::{edge_values, from_point, rng, run, test, to_point, to_stored};

type E = Bls12_381;
type Fr = ArkScalar<E>;

fn times_generator(scalar: Fr) -> G1Point<E> {
    (G1Point::<E>::generator() * scalar).into_affine()
}

fn value_at(coefficients: &[Fr], point: Fr) -> Fr {
    coefficients.iter().rev().fold(Fr::ZERO, |value, coefficient| value * point + coefficient)
}

#[test]
fn the_transform_takes_equal_and_opposite_points_and_infinity() {
    let (root, mut rng) = (Fr::get_root_of_unity(16).unwrap(), rng(1));
    let columns: [Vec<Fr>; 3] = [
        (0..16).map(|_| Fr::rand(&mut rng)).collect(),
        (0..16).map(|i| Fr::from([1, 1, -1, 0, 2][i % 5])).collect(),
        (0..16).map(|i| root.pow([3 * i])).collect(),
    ];
    let points: Vec<_> = (0..48).map(|i| to_point(&times_generator(columns[i % 3][i / 3]))).collect();
    let expected: Vec<_> =
        (0..48).map(|i| times_generator(value_at(&columns[i % 3], root.pow([i as u64 / 3])))).collect();
    for threads in [1, 3] {
        let result = run(threads, async |work| transform::<E>(points.clone(), 3, root, work).await);
        assert_eq!(result.into_iter().map(from_point).collect::<Vec<G1Point<E>>>(), expected);
    }
}

#[test]
fn each_proof_commits_to_the_quotient_of_a_long_division() {
    // The second has two blocks of bases. In the last, most bases are infinity.
    for (length, coset_size, tau) in [(32, 4, Fr::from(0x5eed)), (512, 64, Fr::rand(&mut rng(2))), (32, 8, Fr::ZERO)] {
        let powers: Vec<_> = (0..length as u64).map(|i| to_point(&times_generator(tau.pow([i])))).collect();
        let basis = Radix2EvaluationDomain::new(length).unwrap().evaluate_all_lagrange_coefficients(tau);
        let basis: Vec<_> = basis.into_iter().map(|value| to_point(&times_generator(value))).collect();
        let prover = run(2, async |work| CosetProver::<E>::new(&powers, &basis, coset_size, 7, work).await);
        let cosets = 2 * length as u64 / coset_size as u64;
        let polynomials: [Vec<Fr>; 4] = [
            (0..length as u64).map(|i| Fr::rand(&mut rng(i))).collect(),
            edge_values().into_iter().cycle().take(length).collect(),
            (0..length).map(|i| Fr::from(i + 1 == length)).collect(),
            vec![Fr::ZERO; length],
        ];
        for (polynomial, threads) in polynomials.iter().zip([1, 2, 3, 1]) {
            let expected = (0..cosets).map(|k| {
                let (c, mut rest) = (Fr::get_root_of_unity(cosets).unwrap().pow([k]), polynomial.clone());
                (0..length - coset_size).rev().for_each(|i| rest[i] = rest[i] + c * rest[i + coset_size]);
                times_generator(value_at(&rest[coset_size..], tau))
            });
            let coefficients: Vec<_> = (0..length)
                .map(|i| to_stored::<<E as PairingCurve>::Fr>(&polynomial[bit_reversed(i, length)]))
                .collect();
            assert_eq!(
                run(threads, async |work| prover.prove(&coefficients, work).await),
                expected.collect::<Vec<_>>()
            );
        }
    }
}
