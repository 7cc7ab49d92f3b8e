//! Weierstrass equations, and their points.

use std::{collections::HashSet, fmt};

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::field::Field;

/// `x` and `y`.
pub type Point = [BigInt; 2];
/// `(X/Z², Y/Z³)`, and infinity where `Z` is zero.
type Jacobian = [BigInt; 3];

/// The points that an order is checked on, at the least.
const CHECKED_POINTS: usize = 4;

/// `y² = x³ + ax + b`.
#[derive(Clone, Debug)]
pub struct Equation {
    /// `a`, as its residue nearest to zero.
    pub a: BigInt,
    /// `b`, likewise.
    pub b: BigInt,
    field: Field,
}

impl Equation {
    /// The `count` twists that have a j-invariant. Each is by the least positive number that gives it.
    pub(crate) fn twists(field: &Field, j: &BigInt, count: usize) -> impl Iterator<Item = Self> {
        let (mut seen, k) = (HashSet::new(), j - 1728);
        let factors = (1u32..).map(BigInt::from).filter(move |c| seen.insert(field.character(c, count)));
        factors.take(count).map(move |c| {
            let [a, b] = match count {
                6 => [BigInt::ZERO, c],
                4 => [c, BigInt::ZERO],
                _ => [j * &k * c.pow(2) * -3, j * &k * &k * c.pow(3) * -2],
            };
            Self { a: field.centred(a), b: field.centred(b), field: field.clone() }
        })
    }

    /// Which of `traces` is this curve's, as its points and those of its quadratic twist show.
    pub(crate) fn trace_among<'a>(&self, traces: &'a [BigInt]) -> &'a BigInt {
        let (field, mut remaining) = (&self.field, traces.iter().collect::<Vec<_>>());
        let values = (0u32..).map(BigInt::from).map(|x| (self.right_side(&x), x));
        for (checked, (c, x)) in values.filter(|(c, _)| !c.is_zero()).enumerate() {
            // `(cx, c²)` lies on the twist by `c`, which spares a square root.
            let twist = Self { a: &self.a * c.pow(2), b: &self.b * c.pow(3), field: field.clone() };
            let (point, sign) = ([&c * x, c.pow(2)], if field.is_nonzero_square(&c) { 1 } else { -1 });
            remaining.retain(|&trace| twist.multiply(&point, &(&field.0 + 1 - trace * sign)).is_none());
            if remaining.len() <= 1 && checked + 1 >= CHECKED_POINTS {
                break;
            }
        }
        remaining.first().expect("a root of the class polynomial gives a curve with one of these traces")
    }

    /// The points by rising `x` from 1, each with the larger of its two `y`.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (1u32..).map(BigInt::from).filter_map(|x| {
            let y = self.field.square_roots(&self.right_side(&x)).pop()?;
            Some([x, y])
        })
    }

    fn right_side(&self, x: &BigInt) -> BigInt {
        self.field.reduce((x * x + &self.a) * x + &self.b)
    }

    /// A point of this curve times a number that is not negative. `None` is infinity.
    pub fn multiply(&self, point: &Point, factor: &BigInt) -> Option<Point> {
        let [x, y, z] = (0..factor.bits()).rev().fold(Jacobian::default(), |sum, bit| {
            let twice = self.double(&sum);
            if factor.bit(bit) { self.add(twice, point) } else { twice }
        });
        let inverse = z.modinv(&self.field.0)?;
        Some([x * inverse.pow(2), y * inverse.pow(3)].map(|value| self.field.reduce(value)))
    }

    fn double(&self, [x, y, z]: &Jacobian) -> Jacobian {
        self.third_point(x * x * 3 + &self.a * z.pow(4), y * 2, [x, y, z], x)
    }

    fn add(&self, sum: Jacobian, [other_x, other_y]: &Point) -> Jacobian {
        let (field, [x, y, z]) = (&self.field, &sum);
        if z.is_zero() {
            return [other_x.clone(), other_y.clone(), 1.into()];
        }
        let other_x = field.reduce(other_x * z.pow(2));
        let (rise, run) = (field.reduce(other_y * z.pow(3) - y), field.reduce(&other_x - x));
        if rise.is_zero() && run.is_zero() {
            self.double(&sum)
        } else {
            self.third_point(rise, run, [x, y, z], &other_x)
        }
    }

    /// The sum of two points that share a `Z`, where the line through them has the slope `rise / (run·Z)`.
    fn third_point(&self, rise: BigInt, run: BigInt, [x, y, z]: [&BigInt; 3], other_x: &BigInt) -> Jacobian {
        let (field, rise) = (&self.field, self.field.reduce(rise));
        let square = field.reduce(&run * &run);
        let sum_x = field.reduce(&rise * &rise - (x + other_x) * &square);
        let sum_y = field.reduce(rise * (x * &square - &sum_x) - y * square * &run);
        [sum_x, sum_y, field.reduce(z * run)]
    }
}

impl fmt::Display for Equation {
    fn fmt(&self, output: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(output, "y^2 = x^3")?;
        for (coefficient, variable) in [(&self.a, "*x"), (&self.b, "")].into_iter().filter(|term| !term.0.is_zero()) {
            write!(output, " {} {}{variable}", if coefficient.is_negative() { '-' } else { '+' }, coefficient.abs())?;
        }
        Ok(())
    }
}
