//! Points of `-5x² + y² = 1 + d·x²y²`. Within the subgroup no divisor here is zero, so each row has one solution.

use std::sync::LazyLock;

use ark_ff::Field;
use frumious_edwards::{Bandersnatch, EdwardsCurve, Glv};
use frumious_field::{Integer, PrimeField};
use num_bigint::BigUint;

use crate::{Circuit, Fr, Selectors, Variable};

/// `x` and `y`.
pub type Point = [Variable; 2];

pub(crate) const GLV: Glv = Bandersnatch::GLV.expect("Bandersnatch has an endomorphism");
const UNUSED: Variable = Variable::UNUSED;

static D: LazyLock<Fr> = LazyLock::new(|| constant(Bandersnatch::D));

fn constant(hex: &str) -> Fr {
    BigUint::parse_bytes(hex.as_bytes(), 16).expect("constants are hexadecimal").into()
}

/// `r`.
pub(crate) fn order() -> BigUint {
    BigUint::from_bytes_le(&<Bandersnatch as EdwardsCurve>::Scalar::MODULUS.le_bytes().collect::<Vec<_>>())
}

impl Circuit {
    /// The rows of `x·(1 + d·x₁x₂y₁y₂) = x₁y₂ + x₂y₁` and `y·(1 - d·x₁x₂y₁y₂) = y₁y₂ + 5x₁x₂`, where the second point's
    /// `x` is first multiplied by `sign`. Each lacks only its fifth wire.
    fn addition_rows([x1, y1]: Point, [x2, y2]: Point, sign: i64) -> [([Variable; 4], Selectors); 2] {
        let d = *D * Fr::from(sign);
        [
            ([x1, y2, x2, y1], Selectors { all: -d, ..Selectors::small([0, 0, 0, 0, -1], [1, sign]) }),
            ([y1, y2, x1, x2], Selectors { all: d, ..Selectors::small([0, 0, 0, 0, -1], [1, 5 * sign]) }),
        ]
    }

    /// `first ± second`, in two rows.
    pub(crate) fn add_with_sign(&mut self, first: Point, second: Point, sign: i64) -> Point {
        Self::addition_rows(first, second, sign).map(|([a, b, c, d], row)| self.solve(|sum| [a, b, c, d, sum], row))
    }

    pub(crate) fn add(&mut self, first: Point, second: Point) -> Point {
        self.add_with_sign(first, second, 1)
    }

    /// `ψ(x, y) = (c·(1 - y²)/xy, b·(y² + b)/(y² - b))`, in three rows. The first is 0/0 at the identity, which would
    /// leave it free. So it is taken as `c·x·(-5 - d·y²)/y`, which is the same on the curve.
    pub(crate) fn endomorphism(&mut self, [x, y]: Point) -> Point {
        let ([b, c], zero) = (GLV.map.map(constant), Selectors::default());
        let yy = self.solve(|yy| [y, y, UNUSED, UNUSED, yy], Selectors::small([0, 0, 0, 0, -1], [1, 0]));
        let mut first = Selectors { pairs: [Fr::ONE, c * *D], ..zero };
        first.linear[2] = c * Fr::from(5);
        let mut second = Selectors { constant: -b * b, ..Selectors::small([0; 5], [1, 0]) };
        second.linear[..2].fill(-b);
        [
            self.solve(|image| [image, y, x, yy, UNUSED], first),
            self.solve(|image| [image, yy, UNUSED, UNUSED, UNUSED], second),
        ]
    }

    /// Requires a point to be in the subgroup, in four rows. The group is `Z/2 × Z/2 × Z/r`, so the subgroup is exactly
    /// the doubles of the curve's points.
    pub(crate) fn assert_in_subgroup(&mut self, point: Point) {
        let half @ [x, y] = halve(point.map(|coordinate| self.value(coordinate))).map(|value| self.variable(value));
        let on_curve = Selectors { all: -*D, ..Selectors::small([0, 0, 0, 0, -1], [-5, 1]) };
        self.assert([x, x, y, y, Variable::ONE], on_curve);
        // `y + 1` has an inverse. Else `(0, -1)` would halve the identity too, and one variable could take two values.
        let inverse = Selectors { constant: -Fr::ONE, ..Selectors::small([1, 0, 0, 0, 0], [1, 0]) };
        self.solve(|w| [w, y, UNUSED, UNUSED, UNUSED], inverse);
        for (([a, b, c, d], row), coordinate) in Self::addition_rows(half, half, 1).into_iter().zip(point) {
            self.assert([a, b, c, d, coordinate], row);
        }
    }
}

/// `(r + 1)/2` times a point, computed in a circuit that is then dropped.
fn halve(point: [Fr; 2]) -> [Fr; 2] {
    let (mut scratch, factor) = (Circuit::default(), (order() + 1u32) / 2u32);
    let point = point.map(|value| scratch.variable(value));
    let half = (0..factor.bits() - 1).rev().fold(point, |sum, bit| {
        let twice = scratch.add(sum, sum);
        if factor.bit(bit) { scratch.add(twice, point) } else { twice }
    });
    half.map(|coordinate| scratch.value(coordinate))
}
