//! Roots of polynomials modulo a prime, by the method of Cantor and Zassenhaus.

use num_bigint::BigUint;
use num_traits::Zero;

/// Coefficients, lowest first, with no zero at the top.
type Polynomial = Vec<BigUint>;

/// The distinct roots of a monic polynomial, in rising order.
pub fn roots(f: &[BigUint], p: &BigUint) -> Vec<BigUint> {
    // X^p - X is the product of all linear factors.
    let mut pending = vec![gcd(f.to_vec(), minus_monomial(linear_power(0, p, f, p), 1, p), p)];
    let (mut roots, mut shift) = (Vec::new(), 0);
    while let Some(factor) = pending.pop() {
        match factor.len() {
            1 => {}
            2 => roots.push((p - &factor[0]) % p),
            _ => {
                // The roots r for which r + shift is a square, and the others.
                shift += 1;
                let euler = minus_monomial(linear_power(shift, &(p >> 1), &factor, p), 0, p);
                let squares = gcd(factor.clone(), euler, p);
                pending.extend([divide(factor, &squares, p).0, squares]);
            }
        }
    }
    roots.sort();
    roots
}

/// The quotient and the remainder, for a monic divisor. The dividend's coefficients need not be reduced.
fn divide(mut dividend: Polynomial, divisor: &[BigUint], p: &BigUint) -> (Polynomial, Polynomial) {
    let (degree, mut quotient) = (divisor.len() - 1, Vec::new());
    while dividend.len() > degree {
        let top = dividend.pop().unwrap_or_default() % p;
        let (opposite, start) = (p - &top, dividend.len() - degree);
        dividend[start..].iter_mut().zip(divisor).for_each(|(entry, factor)| *entry += &opposite * factor);
        quotient.push(top);
    }
    quotient.reverse();
    (quotient, reduced(dividend, p))
}

fn reduced(mut f: Polynomial, p: &BigUint) -> Polynomial {
    f.iter_mut().for_each(|entry| *entry %= p);
    while f.pop_if(|top| top.is_zero()).is_some() {}
    f
}

/// `f - X^degree`.
fn minus_monomial(mut f: Polynomial, degree: usize, p: &BigUint) -> Polynomial {
    f.resize(f.len().max(degree + 1), BigUint::ZERO);
    f[degree] += p - 1u32;
    reduced(f, p)
}

/// `(X + shift)^exponent mod f`.
fn linear_power(shift: u32, exponent: &BigUint, f: &[BigUint], p: &BigUint) -> Polynomial {
    let multiply = |a: &[BigUint], b: &[BigUint]| {
        let mut product = vec![BigUint::ZERO; a.len() + b.len()];
        for (i, a) in a.iter().enumerate() {
            product[i..].iter_mut().zip(b).for_each(|(entry, b)| *entry += a * b);
        }
        divide(product, f, p).1
    };
    (0..exponent.bits()).rev().fold(vec![1u32.into()], |power, bit| {
        let square = multiply(&power, &power);
        if exponent.bit(bit) { multiply(&square, &[shift.into(), 1u32.into()]) } else { square }
    })
}

/// The monic greatest common divisor, for a monic `a`.
fn gcd(mut a: Polynomial, mut b: Polynomial, p: &BigUint) -> Polynomial {
    while let Some(top) = b.last() {
        let inverse = top.modinv(p).expect("the modulus is a prime");
        let monic: Polynomial = b.iter().map(|entry| entry * &inverse % p).collect();
        b = divide(a, &monic, p).1;
        a = monic;
    }
    a
}
