//! The generator: what it finds, and what it refuses.

use std::{fs, path::Path};

use frumious_pmns::generator::{Error, Parameters, Request, generate};
use frumious_testing::{Rng, rng};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

fn request(modulus: impl Into<BigUint>, word_bits: u32, delta: u32) -> Request {
    Request { modulus: modulus.into(), word_bits, delta }
}

fn mersenne(bits: u32) -> BigUint {
    (BigUint::from(1u32) << bits) - 1u32
}

/// The paper's Algorithms 1 and 2, as printed and in big integers, on operands as large as δ allows.
pub fn assert_products_stay_inside(system: &Parameters) {
    let (n, phi, mut rng) = (system.external.len(), BigInt::from(1) << system.word_bits, rng(1));
    let (p, gamma) = (BigInt::from(system.modulus.clone()), BigInt::from(system.gamma.clone()));
    let value = |a: &[BigInt]| a.iter().rev().fold(BigInt::ZERO, |sum, c| sum * &gamma + c).mod_floor(&p);
    let times = |row: &[BigInt], matrix: &[Vec<i64>], j: usize| (0..n).map(|i| &row[i] * matrix[i][j]).sum::<BigInt>();
    let largest = BigInt::from(system.rho - 1) * (system.delta + 1);
    for round in 0..20 {
        let mut coefficient = |_| (&largest - rng.gen_range(0..2)) * if round % 2 == 1 && rng.r#gen() { -1 } else { 1 };
        let [a, b]: [Vec<BigInt>; 2] = [(); 2].map(|()| (0..n).map(&mut coefficient).collect());
        let mut c = vec![BigInt::ZERO; 2 * n];
        (0..n * n).for_each(|k| c[k / n + k % n] += &a[k / n] * &b[k % n]);
        for k in (0..n).rev() {
            let top = c.pop().unwrap();
            (0..n).for_each(|j| c[k + j] += &top * system.external[j]);
        }
        let q: Vec<_> = (0..n)
            .map(|j| (times(&c, &system.minus_inverse, j) + (&phi >> 1u32)).mod_floor(&phi) - (&phi >> 1u32))
            .collect();
        let s: Vec<_> = (0..n).map(|j| (&c[j] + times(&q, &system.basis, j)) / &phi).collect();
        assert_eq!(value(&s) * &phi % &p, value(&a) * value(&b) % &p);
        assert!(s.iter().all(|c| *c.magnitude() < system.rho.into()));
    }
}

#[test]
fn every_shipped_system_is_what_the_generator_prints() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/systems")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("mod.rs")).collect();
    assert_eq!(paths.len(), 13);
    for path in paths {
        let text = fs::read_to_string(&path).unwrap().replace('\r', "");
        let modulus = BigUint::parse_bytes(text.split('"').nth(1).unwrap().as_bytes(), 16).unwrap();
        let word_bits = if path.to_string_lossy().ends_with("_32.rs") { 32 } else { 64 };
        assert_eq!(generate(&request(modulus, word_bits, 0)).unwrap().to_string(), text, "{path:?}");
    }
}

#[test]
fn word_sizes_and_budgets() {
    for (bits, word_bits, delta) in [(31, 16, 0), (61, 17, 0), (89, 32, 5), (127, 52, 1), (127, 64, 1000), (521, 64, 1)]
    {
        let system = generate(&request(mersenne(bits), word_bits, delta)).unwrap();
        assert!(system.parameters().delta >= delta);
        assert_products_stay_inside(system.parameters());
    }
}

#[test]
fn small_numbers_are_told_apart() {
    for n in 0..300u32 {
        let found = generate(&request(n, 32, 1));
        if n % 2 == 0 {
            assert_eq!(found, Err(Error::Even));
        } else if n < 5 {
            assert_eq!(found, Err(Error::TooSmall));
        } else if (2..n).any(|divisor| n % divisor == 0) {
            assert_eq!(found, Err(Error::Composite), "{n}");
        } else {
            assert_products_stay_inside(found.unwrap_or_else(|error| panic!("{n}: {error}")).parameters());
        }
    }
}

#[test]
fn composites_that_pass_weaker_tests() {
    // A Carmichael number, and the least strong pseudoprimes to the first 4 and the first 13 prime bases.
    let liars = [561u128, 3215031751, 3317044064679887385961981].map(BigUint::from);
    for n in liars.into_iter().chain([mersenne(127).pow(2), mersenne(127) * mersenne(521)]) {
        assert_eq!(generate(&request(n, 64, 1)), Err(Error::Composite));
    }
}

#[test]
fn requests_that_no_system_meets() {
    for (bits, word_bits, delta) in [(521, 16, 0), (607, 48, 1000), (127, 16, 10), (3, 16, 1000)] {
        assert_eq!(generate(&request(mersenne(bits), word_bits, delta)), Err(Error::NotFound { word_bits, delta }));
    }
    assert_eq!(generate(&request(mersenne(1279), 64, 0)), Err(Error::ModulusTooLong(1279)));
    assert_eq!(generate(&request(7u32, 65, 0)), Err(Error::WordSize(65)));
    assert_eq!(generate(&request(7u32, 0, 0)), Err(Error::WordSize(0)));
    assert_eq!(generate(&request(7u32, 64, u32::MAX)), Err(Error::DeltaTooLarge(u32::MAX)));
}
