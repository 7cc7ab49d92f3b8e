//! Halves the chain of doublings in G2, with the twisted Frobenius map `ψ` (Galbraith and Scott, "Exponentiation in
//! pairing-friendly groups using homomorphisms").
//!
//! With `z` the curve's seed of 64 bits, `1/z` is a short polynomial in `ψ`. Dividing the GLV halves of `k·z` by `z` gives
//! `k = quotient + remainder/z`. So `kP` is two terms of 64 bits, over `P` and `P/z`.

use frumious_curve::{Curve, Endomorphism, ScalarInt};
use frumious_field::{Field, PrimeField};

use super::{
    batch::{Adder, Pack},
    digits::{Digits, halves},
};

/// The map, the seed, and the coefficients of `1/z`.
fn constants<C: Curve>() -> (Endomorphism, u64, [i8; 4]) {
    let map = C::SUBGROUP_TEST.expect("G2 has the map");
    match u64::try_from(map.eigenvalue) {
        // On BLS12 curves ψ is z, and ψ⁴ - ψ² + 1 = 0.
        Ok(seed) => (map, seed, [0, 1, 0, -1]),
        // On BN curves it is 6z², and z(1 + ψ + ψ² - 2ψ³) = -1.
        Err(_) => (map, (map.eigenvalue / 6).isqrt() as u64, [-1, -1, -1, 2]),
    }
}

/// The factors of `P` and of `P/z`.
#[inline(never)]
pub fn split<C: Curve>(scalar: &ScalarInt<C>) -> [Digits; 2] {
    let seed = constants::<C>().1;
    let product = C::Scalar::from_integer(scalar) * C::Scalar::from_u64(seed);
    let (seed, [a, b]) = (i128::from(seed), halves::<C>(&product.to_integer()));
    let [high_a, high_b] = [a, b].map(|half| (half + seed / 2).div_euclid(seed));
    [Digits::of([high_a, high_b]), Digits::of([a - high_a * seed, b - high_b * seed])]
}

/// `P/z` for each point of the subgroup.
#[inline(never)]
pub fn over_seed<C: Curve>(mut points: Vec<Pack<C>>, adder: &mut Adder<C>) -> Vec<Pack<C>> {
    let (map, _, coefficients) = constants::<C>();
    let (x_factor, y_factor) = (C::Base::from_hex(map.x), C::Base::from_hex(map.y));
    let mut sums = [Pack::infinity()].repeat(points.len());
    for coefficient in coefficients {
        let signed = |pack: &Pack<C>| Pack { y: if coefficient < 0 { -pack.y } else { pack.y }, ..*pack };
        let addends: Vec<_> = points.iter().map(signed).collect();
        (0..coefficient.abs()).for_each(|_| adder.add(&mut sums, &addends));
        for pack in &mut points {
            (pack.x, pack.y) = (pack.x.conjugate() * x_factor, pack.y.conjugate() * y_factor);
        }
    }
    sums
}
