//! The Hilbert class polynomial, from the complex values of `j`, in fixed point.

use std::f64::consts::{LOG2_E, PI};

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};

/// A real and an imaginary part, each times `2^bits`.
type Complex = [BigInt; 2];

/// The number of bits after the point.
#[derive(Clone, Copy)]
struct Precision(u64);

impl Precision {
    fn whole(self, value: u32) -> Complex {
        [BigInt::from(value) << self.0, BigInt::ZERO]
    }

    /// It rounds towards zero, so that the terms of a series end there.
    fn product(self, [a, b]: &Complex, [c, d]: &Complex) -> Complex {
        [a * c - b * d, a * d + b * c].map(|part| BigInt::from_biguint(part.sign(), part.magnitude() >> self.0))
    }

    fn power(self, base: &Complex, exponent: u32) -> Complex {
        (1..exponent).fold(base.clone(), |power, _| self.product(&power, base))
    }

    fn inverse(self, [a, b]: &Complex) -> Complex {
        let norm = a * a + b * b;
        [a.clone(), -b].map(|part| (part << (2 * self.0)) / &norm)
    }

    /// By Machin's formula.
    fn pi(self) -> BigInt {
        let arctan_of_inverse = |x: i32| -> BigInt {
            let powers = std::iter::successors(Some((BigInt::one() << self.0) / x), |power| Some(power / (-x * x)));
            powers.take_while(|power| !power.is_zero()).zip(0..).map(|(power, i)| power / (2 * i + 1)).sum()
        };
        arctan_of_inverse(5) * 16 - arctan_of_inverse(239) * 4
    }

    /// Taylor's series at `z / 2^HALVINGS`, squared that many times.
    fn exp(self, z: &Complex) -> Complex {
        const HALVINGS: u32 = 32;
        let (mut total, mut term) = (self.whole(1), self.whole(1));
        for i in 1u64.. {
            term = self.product(&term, z).map(|part| part / (i << HALVINGS));
            if term.iter().all(Zero::is_zero) {
                break;
            }
            total = sum(total, &term);
        }
        (0..HALVINGS).fold(total, |power, _| self.product(&power, &power))
    }

    /// `j = (256f + 1)³/f`, where `f = q·∏(1 + qⁿ)²⁴` and `1/q = exp(exponent)`.
    fn j(self, exponent: &Complex) -> Complex {
        let inverse_q = self.exp(exponent);
        let q = self.inverse(&inverse_q);
        let (mut factors, mut q_n) = (self.whole(1), q.clone());
        while !q_n.iter().all(Zero::is_zero) {
            factors = self.product(&factors, &sum(self.whole(1), &q_n));
            q_n = self.product(&q_n, &q);
        }
        let factors = self.power(&factors, 24);
        let numerator = sum(self.product(&q, &factors).map(|part| part * 256), &self.whole(1));
        self.product(&self.product(&self.power(&numerator, 3), &self.inverse(&factors)), &inverse_q)
    }
}

fn sum([a, b]: Complex, [c, d]: &Complex) -> Complex {
    [a + c, b + d]
}

/// `(a, b)` of each reduced form `ax² + bxy + cy²` of discriminant `-D`. A fundamental one has only primitive forms.
fn reduced_forms(d: i32) -> Vec<(i32, i32)> {
    let pairs = (1..=(d / 3).isqrt()).flat_map(|a| (1 - a..=a).map(move |b| (a, b)));
    let is_reduced = |&(a, b): &(i32, i32)| {
        let (c, remainder) = (b * b + d).div_rem(&(4 * a));
        remainder == 0 && (c > a || c == a && b >= 0)
    };
    pairs.filter(is_reduced).collect()
}

/// The monic polynomial whose roots are the j-invariants of the curves of the fundamental discriminant `-D`. Its
/// constant term comes first.
pub fn class_polynomial(d: u32) -> Vec<BigInt> {
    let forms = reduced_forms(d.cast_signed());
    // `|j| < exp(π√D/a) + 2115`, and no coefficient passes the product of each `|j| + 1`. The rest covers rounding.
    let bits = forms.iter().map(|&(a, _)| PI * f64::from(d).sqrt() / f64::from(a) * LOG2_E + 8.0).sum::<f64>();
    let precision = Precision(bits as u64 + 96);
    let (pi, root) = (precision.pi(), (BigInt::from(d) << (2 * precision.0)).sqrt());

    let mut polynomial = vec![precision.whole(1)];
    for (a, b) in forms {
        // `-2πiτ`, at `τ = (-b + √-D)/2a`.
        let minus_j = precision.j(&[((&pi * &root) >> precision.0) / a, &pi * b / a]).map(|part| -part);
        polynomial.insert(0, precision.whole(0));
        for i in 1..polynomial.len() {
            polynomial[i - 1] = sum(precision.product(&polynomial[i], &minus_j), &polynomial[i - 1]);
        }
    }
    polynomial.into_iter().map(|[real, _]| ((real >> (precision.0 - 1)) + 1) >> 1).collect()
}
