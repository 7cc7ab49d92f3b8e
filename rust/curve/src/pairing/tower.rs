//! Fp6 as `Fp2[v]/(v³ - ξ)`, and Fp12 as `Fp6[w]/(w² - v)`. Products are Karatsuba's at both levels: Devegili,
//! Ó hÉigeartaigh, Scott and Dahab, "Multiplication and Squaring on Pairing-Friendly Fields".

use std::ops::{Add, Mul, Sub};

use frumious_field::Field;

use super::{Twist, element::Element};
use crate::Curve;

pub(super) type Fp2<T> = Element<<T as Curve>::Base>;

pub(super) struct Fp6<T: Twist>(pub [Fp2<T>; 3]);

pub(super) struct Fp12<T: Twist>(pub [Fp6<T>; 2]);

impl<T: Twist> Add for &Fp6<T> {
    type Output = Fp6<T>;

    #[inline(never)]
    fn add(self, Fp6([b0, b1, b2]): Self) -> Fp6<T> {
        Fp6([&self.0[0] + b0, &self.0[1] + b1, &self.0[2] + b2])
    }
}

impl<T: Twist> Sub for &Fp6<T> {
    type Output = Fp6<T>;

    #[inline(never)]
    fn sub(self, Fp6([b0, b1, b2]): Self) -> Fp6<T> {
        Fp6([&self.0[0] - b0, &self.0[1] - b1, &self.0[2] - b2])
    }
}

impl<T: Twist> Mul for &Fp6<T> {
    type Output = Fp6<T>;

    #[inline(never)]
    fn mul(self, Fp6([b0, b1, b2]): Self) -> Fp6<T> {
        let [a0, a1, a2] = &self.0;
        let (v0, v1, v2) = (&(a0 * b0), &(a1 * b1), &(a2 * b2));
        Fp6([
            v0 + &times_xi::<T>(&Element::product_of_sums([a1, a2], [b1, b2]).minus_both(v1, v2)),
            &Element::product_of_sums([a0, a1], [b0, b1]).minus_both(v0, v1) + &times_xi::<T>(v2),
            &Element::product_of_sums([a0, a2], [b0, b2]).minus_both(v0, v2) + v1,
        ])
    }
}

#[inline(never)]
pub(super) fn times_xi<T: Twist>(a: &Fp2<T>) -> Fp2<T> {
    let times_u = |k_times_a: &Fp2<T>| {
        Element(T::Base::from_parts(|part| if part == 0 { -*k_times_a.0.part(1) } else { *a.0.part(0) }))
    };
    let turned = if T::Base::K == 1 { times_u(a) } else { times_u(&a.times(T::Base::K)) };
    match T::XI_MINUS_U {
        0 => turned,
        1 => &turned + a,
        factor => &turned + &a.times(factor),
    }
}

impl<T: Twist> Fp6<T> {
    /// `self + v·other`.
    #[inline(never)]
    fn plus_v_times(&self, Self([b0, b1, b2]): &Self) -> Self {
        Self([&self.0[0] + &times_xi::<T>(b2), &self.0[1] + b0, &self.0[2] + b1])
    }

    /// `self - first - second`.
    #[inline(never)]
    fn minus_both(&self, Self([a0, a1, a2]): &Self, Self([b0, b1, b2]): &Self) -> Self {
        Self([self.0[0].minus_both(a0, b0), self.0[1].minus_both(a1, b1), self.0[2].minus_both(a2, b2)])
    }

    #[inline(never)]
    pub fn scaled(&self, factor: &Fp2<T>) -> Self {
        Self([&self.0[0] * factor, &self.0[1] * factor, &self.0[2] * factor])
    }

    /// The product with `b₀ + b₁v`.
    #[inline(never)]
    pub fn times_linear(&self, b0: &Fp2<T>, b1: &Fp2<T>) -> Self {
        let [a0, a1, a2] = &self.0;
        let (v0, v1) = (a0 * b0, a1 * b1);
        Self([
            &v0 + &times_xi::<T>(&(a2 * b1)),
            Element::product_of_sums([a0, a1], [b0, b1]).minus_both(&v0, &v1),
            &v1 + &(a2 * b0),
        ])
    }
}

impl<T: Twist> Fp12<T> {
    pub fn one() -> Self {
        Self([true, false].map(|bit| Fp6([bit, false, false].map(Element::from_bit))))
    }

    /// `(a₀ + a₁w)(b₀ + b₁w)`, from `a₀b₀`, `a₁b₁` and `(a₀ + a₁)(b₀ + b₁)`.
    pub fn from_products(low: &Fp6<T>, high: &Fp6<T>, both: &Fp6<T>) -> Self {
        Self([low.plus_v_times(high), both.minus_both(low, high)])
    }

    /// Two products: `(a₀ + a₁)(a₀ + v·a₁) = a₀² + v·a₁² + (1 + v)·a₀a₁`.
    #[inline(never)]
    pub fn square(&self) -> Self {
        let [a0, a1] = &self.0;
        let (cross, mixed) = (a0 * a1, &(a0 + a1) * &a0.plus_v_times(a1));
        Self([&mixed - &cross.plus_v_times(&cross), &cross + &cross])
    }
}
