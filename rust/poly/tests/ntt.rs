//! The transforms against arkworks, whose roots of unity on BN254 are also powers of 5.

use ark_bn254::Fr as Ark;
use ark_ff::{FftField, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use frumious_curve::bn254::Fr;
use frumious_poly::Domain;
use frumious_testing::{edge_values, from_stored, rng, run, test, to_stored};

fn check(values: &[Ark], threads: usize) {
    let size = values.len();
    let oracle = Radix2EvaluationDomain::<Ark>::new(size).unwrap();
    let scaled: Vec<_> = oracle.ifft(values).iter().map(|c| *c * Ark::from(size as u64)).collect();
    let reversed = |i: usize| i.reverse_bits().checked_shr(usize::BITS - size.ilog2()).unwrap_or(0);
    let coset = oracle.get_coset(Ark::get_root_of_unity(2 * size as u64).unwrap()).unwrap();

    let ours = run(threads, async |work| {
        let domain = Domain::<Fr>::new(size, 5, work).await;
        let mut coefficients: Vec<_> = values.iter().map(to_stored::<Fr>).collect();
        domain.interpolate(&mut coefficients, work).await;
        let (mut on_domain, mut on_coset) = (coefficients.clone(), coefficients.clone());
        domain.evaluate(&mut on_domain, work).await;
        domain.evaluate_on_coset(&mut on_coset, work).await;
        [coefficients, on_domain, on_coset].map(|v| v.iter().map(from_stored::<Fr, Ark>).collect::<Vec<_>>())
    });
    let expected = [(0..size).map(|i| scaled[reversed(i)]).collect(), oracle.fft(&scaled), coset.fft(&scaled)];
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
