//! Every prime field, on this target's kernel, against big integers; and the word kernel at its limits.

mod forms;

use frumious_field::{
    Field, Fp, Integer, Modulus, PrimeField, SquareRoots, Tail, Uint,
    kernel::{Portable, Words},
    prime_field,
};
use frumious_testing::{Rng, rng, test, to_big, to_integer};
use num_bigint::BigUint;

/// Values chosen by their residues, so that the kernel's own limbs are at their extremes; and random ones.
fn operands<F: PrimeField>() -> Vec<BigUint> {
    let (p, one) = (to_big(&F::MODULUS), BigUint::from(1u32));
    let bits = p.bits();
    let mut residues = vec![BigUint::ZERO, one.clone(), &p >> 1, &one << (bits - 1), (&one << (bits - 1)) - 1u32];
    for limb in [28, 29, 49, 51, 64] {
        let each_limb = |value: u64, step: usize| -> BigUint {
            (0..(bits - 2) / limb).step_by(step).map(|i| BigUint::from(value) << (limb * i)).sum()
        };
        let half = 1 << (limb - 1);
        residues.extend([each_limb(half, 1), each_limb(half - 1, 1), each_limb(u64::MAX >> (64 - limb), 2)]);
        // Centred limbs that alternate between their least and their greatest, under the largest top limb.
        let below_top = limb * ((bits - 2) / limb);
        residues.push(
            ((&p >> 1u32 >> below_top) << below_top)
                + each_limb(half, 2)
                + (each_limb(half - 2, 2) << limb) % (&one << below_top),
        );
    }
    // A factor takes its limbs from an eighth of the residue.
    residues.extend(residues.clone().iter().map(|residue| 8u32 * residue % &p));
    let mut rng = rng(1);
    residues.extend((0..4).map(|_| BigUint::from_bytes_le(&[(); 96].map(|()| rng.r#gen())) % &p));
    let inverse_radix = to_big(&F::inverse_radix().to_integer());
    let values = residues.iter().map(|residue| residue * &inverse_radix % &p).chain([one.clone(), &p >> 1]);
    values.flat_map(|value| [(&p - &value) % &p, value]).collect()
}

/// Runs `check` on every pair of operands, with another pair in each lane.
fn for_pairs<F: PrimeField>(check: impl Fn(&F, &F, &dyn Fn(F, &dyn Fn(&BigUint, &BigUint) -> BigUint))) {
    let (values, p) = (operands::<F>(), to_big(&F::MODULUS));
    let count = values.len();
    for start in (0..count * count).step_by(F::WIDTH) {
        let pair =
            |lane: usize| (&values[(start + lane) % count], &values[((start + lane) / count + start + lane) % count]);
        let (a, b) =
            (F::from_integers(|lane| to_integer(pair(lane).0)), F::from_integers(|lane| to_integer(pair(lane).1)));
        check(&a, &b, &|result, expected| {
            result.reduce().to_integers(|lane, integer| {
                let (a, b) = pair(lane);
                assert_eq!(to_big(&integer), expected(a, b) % &p, "a = {a}, b = {b}");
            });
        });
    }
}

fn linear_operations<F: PrimeField>() {
    let p = to_big(&F::MODULUS);
    for_pairs::<F>(|a, b, expect| {
        expect(*a + b, &|a, b| a + b);
        expect(*a - b, &|a, b| a + &p - b);
        expect(-*a, &|a, _| &p - a);
        let (sum, difference) = a.butterfly(b);
        expect(sum, &|a, b| a + b);
        expect(difference, &|a, b| a + &p - b);
        expect(*a + a + b, &|a, b| a + a + b);
        expect(-*a - b - b, &|a, b| 3u32 * &p - a - b - b);
        expect(F::splat(&F::stored_neg_if(&F::one().lane(0), true)) * a, &|a, _| &p - a);
    });
}

fn products_at_full_weight<F: PrimeField>() {
    let p = to_big(&F::MODULUS);
    for_pairs::<F>(|a, b, expect| {
        let (twice_a, twice_b) = (a.double(), b.double());
        expect(*a * b, &|a, b| a * b);
        expect(a.square(), &|a, _| a * a);
        expect(twice_a * twice_b, &|a, b| 4u32 * a * b);
        expect((*a + b) * (*a - b), &|a, b| a * a + (&p - b) * b);
        expect(F::sum_of_products(&twice_a, &twice_b, &twice_b, &twice_a), &|a, b| 8u32 * a * b);
        let [mut real, mut imaginary] = [F::zero(); 2];
        F::complex_product([&twice_a, &twice_a], [&twice_b, &twice_b], [&mut real, &mut imaginary]);
        expect(real, &|_, _| BigUint::ZERO);
        expect(imaginary, &|a, b| 8u32 * a * b);
        let [mut real, mut imaginary] = [F::zero(); 2];
        F::complex_product([&twice_a, &-twice_a], [&twice_b, &(*a - b)], [&mut real, &mut imaginary]);
        expect(real, &|a, b| 2u32 * a * (a + b));
        expect(imaginary, &|a, b| 2u32 * a * (a + 3u32 * (&p - b)));
    });
}

fn zero_test_and_selection<F: PrimeField>() {
    let p = to_big(&F::MODULUS);
    for_pairs::<F>(|a, b, expect| {
        let indicator = |value: F| F::select(value.is_zero(), &F::one(), &F::zero());
        expect(indicator(*a), &|a, _| (*a == BigUint::ZERO).into());
        expect(indicator(*a - b), &|a, b| (a == b).into());
        expect(indicator(*a + b), &|a, b| ((a + b) % &p == BigUint::ZERO).into());
        expect(indicator(*a + b - (*a + b).reduce()), &|_, _| 1u32.into());
        expect(indicator(a.double() + b), &|a, b| ((a + a + b) % &p == BigUint::ZERO).into());
    });
}

fn inversion<F: PrimeField>() {
    let p = to_big(&F::MODULUS);
    for_pairs::<F>(|a, b, expect| {
        let sum = *a + b;
        expect(sum.invert() * sum, &|a, b| ((a + b) % &p != BigUint::ZERO).into());
    });
    assert_eq!(F::zero().invert().is_zero(), F::ALL);
    // Powers of two take the longest runs of halvings.
    for value in (0..p.bits()).map(|bit| BigUint::from(1u32) << bit) {
        let inverse = F::from_integer(&to_integer(&value)).invert().to_integer();
        assert_eq!(to_big(&inverse), value.modinv(&p).unwrap());
    }
}

fn factors<F: PrimeField>() {
    forms::check::<F, F>();
    if F::fuses() {
        forms::check::<F, F::Fused>();
    }
}

/// Euler's criterion says which lanes have a root.
fn square_roots<F: PrimeField>() {
    let (values, p, roots) = (operands::<F>(), to_big(&F::MODULUS), SquareRoots::<F>::default());
    for pack in values.chunks(F::WIDTH) {
        let (root, squares) = roots.of(&F::from_integers(|lane| to_integer(pack.in_lane(lane))));
        root.to_integers(|lane, root| {
            let (value, found) = (pack.in_lane(lane), squares >> lane & 1 == 1);
            assert_eq!(found, value.modpow(&(&p >> 1), &p) != &p - 1u32, "value = {value}");
            assert!(!found || to_big(&root).pow(2) % &p == *value, "value = {value}");
        });
    }
    let pack = |pack: &[BigUint]| F::from_integers(|lane| to_integer(pack.in_lane(lane))).square();
    let squares: Vec<_> = values.chunks(F::WIDTH).map(pack).collect();
    let found = roots.of_all(&squares);
    assert_eq!(found.len(), squares.len());
    found.iter().zip(&squares).for_each(|(root, square)| assert_eq!((root.square() - square).is_zero(), F::ALL));
}

fn storage<F: PrimeField>() {
    for length in 1..=2 * F::WIDTH + 1 {
        let mut stored: Vec<_> = (0..length as u64).map(|i| F::from_u64(i).lane(F::WIDTH - 1)).collect();
        stored.chunks_mut(F::WIDTH).for_each(|pack| F::load(pack).square().store(pack));
        let squares: Vec<_> = stored.iter().map(|element| F::splat(element).to_integer()).collect();
        assert_eq!(squares, (0..length as u64).map(|i| F::Int::from_u64(i * i)).collect::<Vec<_>>());
    }
}

macro_rules! suite {
    ($($name:ident: $hex:literal,)*) => {$(
        mod $name {
            use super::{prime_field, test};
            prime_field!(F, Modulus, $hex);
            suite!(linear_operations products_at_full_weight zero_test_and_selection inversion factors square_roots storage);
        }
    )*};
    ($($check:ident)*) => {$(
        #[test]
        fn $check() {
            super::$check::<F>();
        }
    )*};
}

suite! {
    bn254_base: "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
    bn254_scalar: "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    // Room for the no-carry multiplication, but not for the no-carry squaring.
    bls12_381_scalar: "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    bls12_381_base: "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
    bls12_377_base: "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001",
    // Room for neither: plain CIOS.
    brainpool_p256: "a9fb57dba1eea9bc3e660a909d838d726e3bf623d52620282013481d1f6e5377",
}

macro_rules! word_suite {
    ($($name:ident: $hex:literal,)*) => {$(
        #[test]
        fn $name() {
            #[derive(Clone, Copy)]
            struct M;
            const W: usize = $hex.len() / 16;
            impl Modulus<W> for M {
                const P: Uint<W> = Uint::from_hex($hex);
            }
            linear_operations::<Fp<Words<M, W>>>();
            products_at_full_weight::<Fp<Words<M, W>>>();
            linear_operations::<Fp<Words<M, W, Portable>>>();
            products_at_full_weight::<Fp<Words<M, W, Portable>>>();
        }
    )*};
}

// The largest primes that take the no-carry product, and the no-carry square and sum of products.
word_suite! {
    four_words_below_a_half: "7ffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffe3",
    four_words_below_a_third: "5555555555555554ffffffffffffffffffffffffffffffffffffffffffffffb7",
    six_words_below_a_half:
        "7ffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffd9",
    six_words_below_a_third:
        "5555555555555554ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffdf",
}

#[cfg(debug_assertions)]
#[test]
#[should_panic(expected = "needs `reduce`")]
fn a_missing_reduction_fails_on_any_input() {
    prime_field!(F, M, "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");
    let zero = F::zero();
    _ = (zero + zero + zero) * zero;
}
