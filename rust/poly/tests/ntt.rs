//! The transforms against arkworks, whose roots of unity on BN254 are also powers of 5.

use ark_bn254::Fr as Ark;
use ark_ff::{FftField, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use frumious_curve::bn254::Fr;
use frumious_poly::{Domain, On, bit_reversed};
use frumious_testing::{edge_values, from_stored, rng, run, test, to_stored};

fn check(values: &[Ark], threads: usize) {
    let size = values.len();
    let oracle = Radix2EvaluationDomain::<Ark>::new(size).unwrap();
    let scale = |coefficients: Vec<Ark>| coefficients.iter().map(|c| *c * Ark::from(size as u64)).collect::<Vec<_>>();
    let reverse = |coefficients: &[Ark]| (0..size).map(|i| coefficients[bit_reversed(i, size)]).collect::<Vec<_>>();
    let scaled = scale(oracle.ifft(values));
    let coset = oracle.get_coset(Ark::get_root_of_unity(2 * size as u64).unwrap()).unwrap();

    let ours = run(threads, async |work| {
        let domain = Domain::<Fr>::new(size, 5, work).await;
        let mut coefficients: Vec<_> = values.iter().map(to_stored::<Fr>).collect();
        domain.interpolate(&mut coefficients, On::Domain, work).await;
        let (mut on_domain, mut on_coset) = (coefficients.clone(), coefficients.clone());
        domain.evaluate(&mut on_domain, On::Domain, work).await;
        domain.evaluate(&mut on_coset, On::Coset, work).await;
        let mut from_coset: Vec<_> = values.iter().map(to_stored::<Fr>).collect();
        domain.interpolate(&mut from_coset, On::Coset, work).await;
        [coefficients, on_domain, on_coset, from_coset]
            .map(|v| v.iter().map(from_stored::<Fr, Ark>).collect::<Vec<_>>())
    });
    let expected = [reverse(&scaled), oracle.fft(&scaled), coset.fft(&scaled), reverse(&scale(coset.ifft(values)))];
    assert!(ours == expected, "size {size} on {threads} threads");
}

#[test]
fn every_size_up_to_several_tasks_and_passes() {
    let mut rng = rng(5);
    for log_size in 0..=14 {
        check(&(0..1 << log_size).map(|_| Ark::rand(&mut rng)).collect::<Vec<_>>(), [1, 3, 16][log_size % 3]);
    }
}

#[test]
fn edge_values_alone_and_mixed() {
    let edges = edge_values::<Ark>();
    edges.iter().for_each(|&value| check(&[value; 16], 1));
    check(&edges.iter().copied().cycle().take(256).collect::<Vec<_>>(), 1);
}
