//! The formulas four multiplications at a time, as in section 4 of Hisil, Wong, Carter and Dawson. One pack holds one
//! point, as `(X, Y, Z, T)`. The comments list the lanes of a value.

use core::marker::PhantomData;

use frumious_field::{Field, Shuffle};

use super::{Extended, Law, Next, equation};
use crate::{Coefficient, EdwardsCurve};

/// Picks lanes: 0 to 3 from the first pack, and 4 to 7 from the second, which by default is zero.
macro_rules! lanes {
    ($first:expr, $second:expr; $($lane:literal)*) => { $first.shuffle::<$($lane),*>(&$second) };
    ($first:expr; $($lane:literal)*) => { lanes!($first, F::zero(); $($lane)*) };
}

/// A doubling takes two multiplications of packs, and so does an addition. For `a = -5`, the first of those is a sum
/// of two products.
pub struct Parallel<C, F, const TWIN: bool = false> {
    /// Turns a point into an addend.
    factors: F,
    curve: PhantomData<C>,
}

#[inline(always)]
fn pack<F: Field + Shuffle>([a, b, c, d]: [&F; 4]) -> F {
    lanes!(lanes!(a, b; 0 4 0 0), lanes!(c, d; 0 4 0 0); 0 1 4 5)
}

impl<C: EdwardsCurve, F, const TWIN: bool> Parallel<C, F, TWIN> {
    const A: Coefficient = equation::<C>(TWIN).0;
}

impl<C: EdwardsCurve, F: Field + Shuffle, const TWIN: bool> Default for Parallel<C, F, TWIN> {
    fn default() -> Self {
        let (one, d) = (F::one(), F::from_hex(&[equation::<C>(TWIN).1]));
        let factors = match Self::A {
            Coefficient::MinusOne => pack([&one, &one, &one.double(), &d.double()]).reduce(),
            Coefficient::MinusFive => pack([&one, &one, &one, &d]),
        };
        Self { factors, curve: PhantomData }
    }
}

/// From `(E, F, G, H)`, of weight 2 at most.
#[inline(always)]
fn finish<F: Field + Shuffle>(fractions: &F) -> F {
    lanes!(fractions; 0 2 1 0) * lanes!(fractions; 1 3 2 3)
}

/// `(Y - X, Y + X, Z, T)`.
#[inline(always)]
fn difference_and_sum<F: Field + Shuffle>(point: &F) -> F {
    let (ys, xs) = (lanes!(point; 1 1 2 3), lanes!(point; 0 0 4 4));
    lanes!(ys - xs, ys + xs; 0 5 2 3)
}

impl<C: EdwardsCurve, F: Field + Shuffle, const TWIN: bool> Law for Parallel<C, F, TWIN> {
    type Curve = C;
    type Field = F;
    type Point = F;
    /// `(Y - X, Y + X, 2Z, 2dT)` for `a = -1`, and else `(X, Y, Z, dT)`.
    type Addend = F;
    type Twin = Parallel<C, F, true>;

    #[inline(always)]
    fn from_extended(Extended { x, y, z, t }: &Extended<F>) -> F {
        pack([x, y, z, t])
    }

    #[inline(always)]
    fn to_extended(point: &F) -> Extended<F> {
        Extended {
            x: lanes!(point; 0 0 0 0),
            y: lanes!(point; 1 1 1 1),
            z: lanes!(point; 2 2 2 2),
            t: lanes!(point; 3 3 3 3),
        }
    }

    #[inline(never)]
    fn double(&self, point: &mut F, _: Next) {
        // (X, Y - X, Z, X) times (2X, Y + X, 2Z, 2Y) is (S, D, C, E) = (2X², Y² - X², 2Z², 2XY).
        let left = lanes!(point; 0 1 2 0) - lanes!(point; 4 0 4 4);
        let products = left * (lanes!(point; 0 1 2 1) + lanes!(point; 0 0 2 1));
        // G = aX² + Y² is D or D - 2S. H = aX² - Y² is -D - S or -D - 3S. F = G - C.
        let mut most = lanes!(products, -products; 3 1 1 5);
        if Self::A == Coefficient::MinusFive {
            most = (most - lanes!(products; 4 0 0 0).double()).reduce();
        }
        *point = finish(&(most - lanes!(products; 4 2 4 0)));
    }

    #[inline(never)]
    fn add(&self, point: &mut F, addend: &F, _: Next) {
        let fractions = match Self::A {
            Coefficient::MinusOne => {
                // (A, B, D, C), and from them (B - A, D - C, D + C, B + A).
                let products = difference_and_sum(point) * addend;
                let (left, right) = (lanes!(products; 1 2 2 1), lanes!(products; 0 3 3 0));
                lanes!(left - right, left + right; 0 1 6 7)
            }
            Coefficient::MinusFive => {
                // (X₁Y₂ + Y₁X₂, Z₁Z₂ - dT₁T₂, Z₁Z₂ + dT₁T₂, (X₁ + Y₁)(X₂ + Y₂) + 2X₁·2X₂), the last of which is H + E.
                let (x1, x2) = (lanes!(point; 4 4 4 0), lanes!(addend; 4 4 4 0));
                let sums = F::sum_of_products(
                    &(lanes!(point; 0 2 2 1) + x1),
                    &(lanes!(addend; 1 2 2 1) + x2),
                    &(lanes!(point, -*point; 1 7 3 0) + x1),
                    &(lanes!(addend; 0 3 3 0) + x2),
                );
                sums - lanes!(sums; 4 4 4 0)
            }
        };
        *point = finish(&fractions);
    }

    #[inline(never)]
    fn addend(&self, point: &F) -> F {
        match Self::A {
            Coefficient::MinusOne => difference_and_sum(point) * self.factors,
            Coefficient::MinusFive => *point * self.factors,
        }
    }

    #[inline(always)]
    fn negate(addend: &F) -> F {
        match Self::A {
            Coefficient::MinusOne => lanes!(addend, -*addend; 1 0 2 7),
            Coefficient::MinusFive => lanes!(addend, -*addend; 4 1 2 7),
        }
    }

    #[inline(always)]
    fn select(mask: u32, chosen: &F, other: &F) -> F {
        F::select(mask & F::ALL, chosen, other)
    }

    #[inline(always)]
    fn products<const N: usize>(pairs: [[&F; 2]; N]) -> [F; 4] {
        let [a, b, c, d] = [pairs[0], pairs[1 % N], pairs[2 % N], pairs[3 % N]];
        let all = pack([a[0], b[0], c[0], d[0]]) * pack([a[1], b[1], c[1], d[1]]);
        [lanes!(all; 0 0 0 0), lanes!(all; 1 1 1 1), lanes!(all; 2 2 2 2), lanes!(all; 3 3 3 3)]
    }
}
