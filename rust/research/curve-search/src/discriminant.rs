//! Which discriminants have ordinary curves over a field, and with which traces of Frobenius.

use num_bigint::BigInt;
use num_traits::Zero;

use crate::field::Field;

/// Whether `-D` is the discriminant of an imaginary quadratic field.
pub(crate) fn is_fundamental(d: u32) -> bool {
    let is_squarefree = |n: u32| (2..=n.isqrt()).all(|root| !n.is_multiple_of(root * root));
    match d % 16 {
        3 | 7 | 11 | 15 => is_squarefree(d),
        4 | 8 => is_squarefree(d / 4),
        _ => false,
    }
}

/// Each `D` up to `largest` for which `-D` is a fundamental discriminant.
pub fn fundamental_discriminants(largest: u32) -> impl Iterator<Item = u32> {
    (3..=largest).filter(|&d| is_fundamental(d))
}

/// `t` and `v` with `4p = t² + Dv²`, by Cornacchia's method: Algorithm 1.5.3 in Cohen, "A Course in Computational
/// Algebraic Number Theory".
fn solve_norm_equation(field: &Field, d: u32) -> Option<(BigInt, BigInt)> {
    let (minus_d, four_p) = (-BigInt::from(d), &field.0 * 4u32);
    if !field.is_nonzero_square(&minus_d) {
        return None;
    }
    let mut t = field.square_roots(&minus_d).into_iter().find(|root| root.bit(0) == (d % 2 == 1))?;
    let (mut previous, bound) = (&field.0 * 2u32, four_p.sqrt());
    while t > bound {
        (t, previous) = (previous % &t, t);
    }
    let rest = four_p - &t * &t;
    let v = (&rest / d).sqrt();
    (&v * &v * d == rest).then_some((t, v))
}

/// The traces of the ordinary curves of discriminant `-D`: those of `(t + v√-D)/2` times each unit.
pub(crate) fn traces(field: &Field, d: u32) -> Vec<BigInt> {
    let Some((t, v)) = solve_norm_equation(field, d).filter(|(t, _)| !t.is_zero()) else { return Vec::new() };
    let up_to_sign = match d {
        3 => vec![(&t + &v * 3u32) / 2u32, (&t - &v * 3u32) / 2u32, t],
        4 => vec![v * 2u32, t],
        _ => vec![t],
    };
    up_to_sign.into_iter().flat_map(|trace| [-&trace, trace]).collect()
}
