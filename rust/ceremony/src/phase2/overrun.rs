//! One term of the circuit hash that is no point of the curve.
//!
//! From 2^15 rows up, snarkjs hashes `n` differences `τⁿ⁺ⁱ - τⁱ` where it announces `n - 1`. If the `.ptau` is no larger
//! than the circuit needs, the last of them starts from the bytes that follow the powers. Keys only verify against each
//! other if their hashes agree, so this computes the same from the same bytes. Those are above the modulus, so the
//! result depends on the formula (`mmadd-2007-bl` of the Explicit-Formulas Database) and on how each step wraps.

use frumious_field::{Integer, PrimeField};
use num_bigint::BigUint;

/// Montgomery arithmetic that corrects each result by the modulus at most once, and then drops what does not fit.
struct Wrapping {
    modulus: BigUint,
    radix: BigUint,
    /// `-1/modulus`, modulo the radix.
    factor: BigUint,
}

impl Wrapping {
    fn settle(&self, value: BigUint) -> BigUint {
        (if value >= self.modulus { value - &self.modulus } else { value }) % &self.radix
    }

    fn twice(&self, a: &BigUint) -> BigUint {
        self.settle(a + a)
    }

    fn minus(&self, a: &BigUint, b: &BigUint) -> BigUint {
        if a >= b { a - b } else { (a + &self.modulus + &self.radix - b) % &self.radix }
    }

    fn times(&self, a: &BigUint, b: &BigUint) -> BigUint {
        let product = a * b;
        self.settle((&product * &self.factor % &self.radix * &self.modulus + product) / &self.radix)
    }
}

/// The bytes that are hashed for `stray - point`, from the stored bytes of both.
pub fn hashed_difference<F: PrimeField>(stray: &[u8], point: &[u8]) -> Vec<u8> {
    let (width, modulus) = (F::Int::BYTES, BigUint::from_bytes_le(&F::MODULUS.le_bytes().collect::<Vec<_>>()));
    let radix = BigUint::from(1u8) << (8 * width);
    let w = Wrapping { factor: &radix - modulus.modinv(&radix).expect("it is odd"), modulus, radix };
    let [x1, y1, x2, y2] =
        [&stray[..width], &stray[width..], &point[..width], &point[width..]].map(BigUint::from_bytes_le);

    let (h, r) = (w.minus(&x2, &x1), w.twice(&w.minus(&w.minus(&BigUint::ZERO, &y2), &y1)));
    let i = w.twice(&w.twice(&w.times(&h, &h)));
    let (j, v) = (w.times(&h, &i), w.times(&x1, &i));
    let x = w.minus(&w.minus(&w.times(&r, &r), &j), &w.twice(&v));
    let y = w.minus(&w.times(&w.minus(&v, &x), &r), &w.twice(&w.times(&y1, &j)));

    // From here on nothing wraps. A quotient of two Montgomery forms is in ordinary form.
    let z = w.twice(&h);
    let (zz, modulus) = (w.times(&z, &z), &w.modulus);
    let affine = [(x, zz.clone()), (y, w.times(&zz, &z))].map(|(numerator, denominator)| {
        let mut bytes = (numerator * denominator.modinv(modulus).unwrap_or_default() % modulus).to_bytes_le();
        bytes.resize(width, 0);
        bytes.reverse();
        bytes
    });
    affine.concat()
}
