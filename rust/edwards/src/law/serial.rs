//! The formulas one multiplication after another, on any field. Each lane holds a point of its own.

use core::marker::PhantomData;

use frumious_field::Field;

use super::{Extended, Law, Next, equation, times_five};
use crate::{Coefficient, EdwardsCurve};

/// A doubling takes 8 multiplications, and an addition 8 for `a = -1` and else 9. Without `t`, each takes one less.
pub struct Serial<C, F, const TWIN: bool = false> {
    /// `2d` for `a = -1`, and else `d`.
    t_factor: F,
    curve: PhantomData<C>,
}

impl<C: EdwardsCurve, F, const TWIN: bool> Serial<C, F, TWIN> {
    const A: Coefficient = equation::<C>(TWIN).0;
}

impl<C: EdwardsCurve, F: Field, const TWIN: bool> Default for Serial<C, F, TWIN> {
    fn default() -> Self {
        let d = F::from_hex(&[equation::<C>(TWIN).1]);
        Self { t_factor: if Self::A == Coefficient::MinusOne { d.double().reduce() } else { d }, curve: PhantomData }
    }
}

#[inline(always)]
fn finish<F: Field>(point: &mut Extended<F>, [e, g]: [&F; 2], [h, f]: [&F; 2], next: Next) {
    (point.x, point.y, point.z) = (*e * f, *g * h, *f * g);
    if next == Next::Anything {
        point.t = *e * h;
    }
}

impl<C: EdwardsCurve, F: Field, const TWIN: bool> Law for Serial<C, F, TWIN> {
    type Curve = C;
    type Field = F;
    type Point = Extended<F>;
    /// `(Y - X, Y + X, 2Z, 2dT)` for `a = -1`, and else `(X, Y, Z, dT)`.
    type Addend = [F; 4];
    type Twin = Serial<C, F, true>;

    fn from_extended(point: &Extended<F>) -> Extended<F> {
        *point
    }

    fn to_extended(point: &Extended<F>) -> Extended<F> {
        *point
    }

    /// `dbl-2008-hwcd`, with `2XY` as a product.
    #[inline(never)]
    fn double(&self, point: &mut Extended<F>, next: Next) {
        let Extended { x, y, z, .. } = &*point;
        let (xx, yy) = (x.square(), y.square());
        let (twice_zz, e) = (z.square().double().reduce(), x.double() * y);
        let a = if Self::A == Coefficient::MinusOne { xx } else { times_five(&xx) };
        let g = yy - a;
        finish(point, [&e, &g], [&(yy + a), &(twice_zz - g).reduce()], next);
    }

    /// `add-2008-hwcd-3` for `a = -1`, and else `add-2008-hwcd`.
    #[inline(never)]
    fn add(&self, point: &mut Extended<F>, [first, second, z2, t2]: &[F; 4], next: Next) {
        let Extended { x, y, z, t } = &*point;
        let (e, h) = match Self::A {
            Coefficient::MinusOne => {
                let (a, b) = ((*y - x) * first, (*y + x) * second);
                (b - a, b + a)
            }
            Coefficient::MinusFive => {
                let (a, b, both) = (*x * first, *y * second, (*x + y) * (*first + second));
                let sum = (a + b).reduce();
                (both - sum, (a.double().reduce().double() + sum).reduce())
            }
        };
        let (c, d) = (*t * t2, *z * z2);
        finish(point, [&e, &(d + c)], [&h, &(d - c)], next);
    }

    fn addend(&self, Extended { x, y, z, t }: &Extended<F>) -> [F; 4] {
        match Self::A {
            Coefficient::MinusOne => [*y - x, *y + x, z.double(), *t * self.t_factor],
            Coefficient::MinusFive => [*x, *y, *z, *t * self.t_factor],
        }
    }

    #[inline(always)]
    fn negate([first, second, z, t]: &[F; 4]) -> [F; 4] {
        match Self::A {
            Coefficient::MinusOne => [*second, *first, *z, -*t],
            Coefficient::MinusFive => [-*first, *second, *z, -*t],
        }
    }

    #[inline(always)]
    fn select(mask: u32, [a, b, c, d]: &[F; 4], [e, f, g, h]: &[F; 4]) -> [F; 4] {
        let mask = mask & F::ALL;
        [F::select(mask, a, e), F::select(mask, b, f), F::select(mask, c, g), F::select(mask, d, h)]
    }

    #[inline(always)]
    fn products<const N: usize>(pairs: [[&F; 2]; N]) -> [F; 4] {
        let product = |i: usize| pairs.get(i).map_or(*pairs[0][0], |&[left, right]| left.mul(right));
        [product(0), product(1), product(2), product(3)]
    }
}
