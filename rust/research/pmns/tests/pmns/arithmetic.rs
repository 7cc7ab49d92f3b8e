//! Every system against big integers, with coefficients at their bounds.

use frumious_field::{Field, Fp, PrimeField};
use frumious_pmns::{Polynomial, System, word::Word};
use frumious_testing::{Rng, rng, test, to_big, to_integer};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

mod systems {
    pub use frumious_pmns::systems::*;

    // The generator's output in a crate of its user. Its matrices are mostly zeros and powers of two.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) use crate::mersenne_521;
}

const ROUNDS: u64 = 150;

/// What a polynomial stands for, by the definition. It shares no code with the arithmetic, and is not generic, so that
/// it is compiled once.
struct Oracle {
    p: BigInt,
    gamma: BigInt,
    inverse_phi: BigInt,
    largest: i64,
}

impl Oracle {
    fn of<S: System<N, W>, const N: usize, const W: usize>() -> Self {
        let (p, gamma) = (BigInt::from(to_big(&S::P)), BigInt::parse_bytes(S::CONSTANTS.gamma.as_bytes(), 16).unwrap());
        let inverse_phi = (BigInt::from(1) << S::Word::BITS).modinv(&p).unwrap();
        Self { p, gamma, inverse_phi, largest: S::CONSTANTS.rho as i64 - 1 }
    }

    fn value(&self, coefficients: &[i64]) -> BigInt {
        let at_gamma = coefficients.iter().rev().fold(BigInt::ZERO, |sum, c| sum * &self.gamma + c);
        (at_gamma * &self.inverse_phi).mod_floor(&self.p)
    }

    fn assert_reduced(&self, coefficients: &[i64], expected: &BigInt, operation: &str) {
        assert_eq!(self.value(coefficients), expected.mod_floor(&self.p), "{operation}");
        assert!(coefficients.iter().all(|c| c.abs() <= self.largest), "{operation} leaves the system");
    }

    /// Coefficients at or just under the bound, of one sign, alternating signs or any; or anywhere within it. The
    /// small offsets vary the quotient of the internal reduction, while the product stays at its largest.
    fn coefficients(&self, n: usize, round: u64, seed: u64) -> Vec<i64> {
        let mut rng = rng(round << 8 | seed);
        let entry = |i: usize| {
            let size = self.largest - if round < 10 { 0 } else { rng.gen_range(0..1 << 16) };
            match round % 5 {
                0 | 1 => size,
                2 => size * [1, -1][i % 2],
                3 => size * [1, -1][usize::from(rng.r#gen::<bool>())],
                _ => rng.gen_range(-size..=size),
            }
        };
        (0..n).map(entry).collect()
    }

    /// Integers whose digits are empty or full, the ends of the range, and random ones.
    fn integers(&self) -> Vec<BigUint> {
        let (p, one, mut rng) = (self.p.magnitude(), BigUint::from(1u32), rng(7));
        let mut values = vec![BigUint::ZERO, one.clone(), p >> 1, (&one << (p.bits() - 1)) - 1u32, &one << 64];
        values.extend((0..7).map(|_| BigUint::from_bytes_le(&[(); 96].map(|()| rng.r#gen())) % p));
        values.iter().flat_map(|value| [value.clone(), (p - value) % p]).collect()
    }
}

fn pack<S: System<N, W>, const N: usize, const W: usize>(lanes: &[Vec<i64>]) -> Polynomial<S, N, W> {
    let lanes: Vec<[_; N]> = lanes.iter().map(|lane| core::array::from_fn(|i| S::Word::scalar(lane[i]))).collect();
    Polynomial::from_coefficients(|lane| &lanes[lane % lanes.len()])
}

fn at_the_bounds<S: System<N, W>, const N: usize, const W: usize>(_: S) {
    let (oracle, budget) = (Oracle::of::<S, N, W>(), S::CONSTANTS.delta + 1);
    for round in 0..ROUNDS {
        let lanes = |side: u64| (0..4).map(|lane| oracle.coefficients(N, round, 2 * lane + side)).collect::<Vec<_>>();
        let (left, right) = (lanes(0), lanes(1));
        // Each operand has been through all δ additions.
        let (one_a, one_b) = (pack::<S, N, W>(&left), pack::<S, N, W>(&right));
        let a = (1..budget).fold(one_a, |sum, _| sum.add(&one_a));
        let b = (1..budget).fold(one_b, |sum, _| sum.sub(&one_b.neg()));
        for lane in 0..S::Word::WIDTH {
            let (x, y) = (oracle.value(&left[lane]) * budget, oracle.value(&right[lane]) * budget);
            for (result, expected, operation) in [
                (a.mul(&b), &x * &y, "a·b"),
                (a.neg().mul(&b), -&x * &y, "-a·b"),
                (a.square(), &x * &x, "a²"),
                (a.add(&b).reduce_exactly(), &x + &y, "a + b"),
                (a.neg().sub(&b).reduce_exactly(), -&x - &y, "-a - b"),
            ] {
                oracle.assert_reduced(&result.coefficients(lane).map(Into::into), &expected, operation);
            }
            assert_eq!(BigInt::from(to_big(&a.add(&b).to_integer(lane))), (&x + &y) % &oracle.p);
            assert_eq!(a.equals(&b) >> lane & 1 == 1, ((&x - &y) % &oracle.p) == BigInt::ZERO);
            assert_eq!(a.equals(&a.reduce_exactly()) >> lane & 1, 1);
        }
    }
}

fn redundant_zeros<S: System<N, W>, const N: usize, const W: usize>(_: S) {
    let (oracle, mut rng) = (Oracle::of::<S, N, W>(), rng(1));
    let mut tried = 0;
    for _ in 0..ROUNDS {
        let signs = [(); N].map(|()| rng.gen_range(-1..=1));
        let zero: Vec<i64> = (0..N).map(|j| (0..N).map(|i| signs[i] * S::CONSTANTS.basis[i][j]).sum()).collect();
        if zero.iter().all(|c| c.abs() < oracle.largest) {
            assert_eq!(oracle.value(&zero), BigInt::ZERO);
            let mut beside = zero.clone();
            beside[rng.gen_range(0..N as u32) as usize] += 1;
            let all = (1 << S::Word::WIDTH) - 1;
            for (lanes, zeros) in [([zero.clone(), beside.clone()], 0b0101 & all), ([beside, zero], 0b1010 & all)] {
                let one = pack::<S, N, W>(&lanes);
                let most = (1..2 * S::CONSTANTS.delta + 2).fold(one, |sum, _| sum.add(&one));
                assert_eq!((one.is_zero(), most.is_zero()), (zeros, zeros));
            }
            tried += 1;
        }
    }
    // A Mersenne prime's basis has entries as large as ρ, so hardly any of its zeros is a reduced polynomial.
    assert!(tried > ROUNDS / 2 || S::CONSTANTS.basis.as_flattened().iter().any(|entry| entry.abs() >= oracle.largest));
}

fn conversions<S: System<N, W>, const N: usize, const W: usize>(_: S) {
    let oracle = Oracle::of::<S, N, W>();
    for values in oracle.integers().chunks(S::Word::WIDTH) {
        let elements = Polynomial::<S, N, W>::from_integers(|lane| to_integer(&values[lane]));
        for (lane, value) in values.iter().enumerate() {
            oracle.assert_reduced(&elements.coefficients(lane).map(Into::into), &value.clone().into(), "conversion");
            assert_eq!(to_big(&elements.to_integer(lane)), *value);
        }
    }
}

/// The field's operations at their greatest weights. Results feed the next round, so that a reduction that is put off
/// for too long meets the debug assertions.
fn as_a_field<S: System<N, W>, const N: usize, const W: usize>(_: S) {
    let oracle = Oracle::of::<S, N, W>();
    let (p, values) = (oracle.p.magnitude(), oracle.integers());
    let expect = |ours: &Fp<Polynomial<S, N, W>>, value: BigUint| assert_eq!(to_big(&ours.to_integer()), value % p);
    let (mut a, mut x) = (Fp::one(), BigUint::from(1u32));
    for y in values.iter().cycle().take(2 * values.len()) {
        let b = Fp::<Polynomial<S, N, W>>::from_integer(&to_integer(y));
        let (twice_a, twice_b) = (a.double(), b.double());
        expect(&(twice_a * twice_a), 4u32 * &x * &x);
        expect(&a.square(), &x * &x);
        expect(&Fp::sum_of_products(&twice_a, &twice_b, &twice_a, &twice_a), 4u32 * &x * (&x + y));
        let [mut real, mut imaginary] = [Fp::zero(); 2];
        Fp::complex_product([&a, &b], [&twice_b, &twice_a], [&mut real, &mut imaginary]);
        expect(&imaginary, 2u32 * (&x * &x + y * y));
        assert_eq!(real.is_zero(), Fp::<Polynomial<S, N, W>>::ALL);
        expect(&b.invert(), y.modinv(p).unwrap_or_default());
        expect(&Fp::splat(&Fp::<Polynomial<S, N, W>>::stored_neg_if(&a.lane(0), true)), p - &x);
        (a, x) = (Fp::select(b.is_zero(), &a, &(a + b + b).reduce()), (&x + 2u32 * y) % p);
    }
}

macro_rules! suite {
    ($($system:ident)*) => {$(
        mod $system {
            use super::{systems::$system::Parameters, test};
            suite!(@checks at_the_bounds redundant_zeros conversions as_a_field);
        }
    )*};
    (@checks $($check:ident)*) => {$(
        #[test]
        fn $check() {
            super::$check(Parameters);
        }
    )*};
}

// Natively, every system. In wasm, those that run in lanes, and one that runs on emulated wide products.
suite!(bn254_fq_32 bls12_381_fq_32 bls12_381_fq);
#[cfg(not(target_family = "wasm"))]
suite!(bn254_fq bn254_fr bls12_377_fq bls12_377_fr bls12_381_fr bn462 brainpool_p256 brainpool_p384 brainpool_p512 kss16_330 mersenne_521);

#[cfg(debug_assertions)]
#[test]
#[should_panic(expected = "3 additions before a product exceed δ = 2")]
fn one_addition_too_many_fails_on_any_input() {
    let zero = systems::bls12_381_fq::Element::from_coefficients(|_| &[0; 7]);
    zero.add(&zero).add(&zero).add(&zero).mul(&zero);
}
