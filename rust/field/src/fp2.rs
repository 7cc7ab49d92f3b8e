//! The quadratic extension of a prime field.

use crate::{Field, LaneMask, PrimeField, operators::operators};

/// A pack of elements `c₀ + c₁u`, where `u² = -K` and `-K` is no square in `F`.
#[derive(Clone, Copy)]
pub struct Fp2<F, const K: u32>([F; 2]);

/// `k · x`. Accepts weight 2, and keeps it only if `k` is 1.
#[inline(always)]
fn times<F: PrimeField>(k: u32, x: &F) -> F {
    if k == 1 {
        return *x;
    }
    let x = x.reduce();
    (0..k.ilog2()).rev().fold(x, |sum, bit| if k >> bit & 1 == 1 { sum.double() + x } else { sum.double() }.reduce())
}

#[inline(always)]
pub(crate) fn product<F: PrimeField>(k: u32, [a0, a1]: [&F; 2], [b0, b1]: [&F; 2], [real, imaginary]: [&mut F; 2]) {
    if k == 1 {
        return F::complex_product([a0, a1], [b0, b1], [real, imaginary]);
    }
    *real = F::sum_of_products(a0, b0, &-times(k, a1), b1);
    *imaginary = F::sum_of_products(a0, b1, a1, b0);
}

/// Two multiplications: `(c₀ + c₁)(c₀ - k·c₁) = c₀² - k·c₁² - (k - 1)·c₀c₁`.
#[inline(always)]
pub(crate) fn square<F: PrimeField>(k: u32, [c0, c1]: [&F; 2], [real, imaginary]: [&mut F; 2]) {
    real.set_product(&(*c0 + c1), &(*c0 - times(k, c1)));
    if k == 1 {
        return imaginary.set_product(&c0.double(), c1);
    }
    let cross = c0.mul(c1);
    (*real, *imaginary) = ((*real + times(k, &cross) - cross).reduce(), cross.double().reduce());
}

#[inline(always)]
pub(crate) fn norm<F: PrimeField>(k: u32, [c0, c1]: [&F; 2]) -> F {
    F::sum_of_products(c0, c0, &times(k, c1), c1)
}

impl<F: PrimeField, const K: u32> Fp2<F, K> {
    #[inline(always)]
    fn scale(&self, factor: &F) -> Self {
        let [c0, c1] = &self.0;
        Self([c0.mul(factor), c1.mul(factor)])
    }
}

operators!([F: PrimeField, const K: u32] Fp2<F, K>, |a, b| {
    +: Self([a.0[0] + b.0[0], a.0[1] + b.0[1]]),
    -: Self([a.0[0] - b.0[0], a.0[1] - b.0[1]]),
    neg: Self([-a.0[0], -a.0[1]]),
});

impl<F: PrimeField, const K: u32> Field for Fp2<F, K> {
    const WIDTH: usize = F::WIDTH;
    const DEGREE: usize = 2;
    const K: u32 = K;
    const STORED_ZERO: Self::Stored = [F::STORED_ZERO; 2];

    type Stored = [F::Stored; 2];
    type Prime = F;

    #[inline(always)]
    fn one() -> Self {
        Self([F::one(), F::zero()])
    }

    #[inline(always)]
    fn gather<'a>(at: impl Fn(usize) -> &'a Self::Stored) -> Self {
        Self([F::gather(|lane| &at(lane)[0]), F::gather(|lane| &at(lane)[1])])
    }

    #[inline(always)]
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Self::Stored) {
        self.0[0].scatter(to, |to, lane| &mut at(to, lane)[0]);
        self.0[1].scatter(to, |to, lane| &mut at(to, lane)[1]);
    }

    #[inline(always)]
    fn stored_neg_if([c0, c1]: &Self::Stored, negate: bool) -> Self::Stored {
        [F::stored_neg_if(c0, negate), F::stored_neg_if(c1, negate)]
    }

    #[inline(always)]
    fn from_parts(mut part: impl FnMut(usize) -> F) -> Self {
        Self([part(0), part(1)])
    }

    #[inline(always)]
    fn part(&self, index: usize) -> &F {
        &self.0[index]
    }

    #[inline(always)]
    fn part_mut(&mut self, index: usize) -> &mut F {
        &mut self.0[index]
    }

    #[inline(always)]
    fn conjugate(&self) -> Self {
        Self([self.0[0], -self.0[1]])
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        Self([self.0[0].reduce(), self.0[1].reduce()])
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn reduce_by_call(&self) -> Self {
        Self([self.0[0].reduce_by_call(), self.0[1].reduce_by_call()])
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn mul(&self, other: &Self) -> Self {
        let mut product = Self::zero();
        product.set_product(self, other);
        product.copied()
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn square(&self) -> Self {
        let mut square = Self::zero();
        square.set_square(self);
        square.copied()
    }

    #[inline(never)]
    fn set_product(&mut self, a: &Self, b: &Self) {
        product(K, a.0.each_ref(), b.0.each_ref(), self.0.each_mut());
    }

    #[inline(never)]
    fn set_square(&mut self, a: &Self) {
        square(K, a.0.each_ref(), self.0.each_mut());
    }

    #[inline]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        (a.mul(b) + c.mul(d)).reduce_by_call()
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        match self.0[0].is_zero() {
            0 => 0,
            lanes => lanes & self.0[1].is_zero(),
        }
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        Self([F::select(mask, &chosen.0[0], &other.0[0]), F::select(mask, &chosen.0[1], &other.0[1])])
    }

    #[inline(always)]
    fn norm(&self) -> F {
        norm(K, self.0.each_ref())
    }

    fn invert(&self) -> Self {
        self.conjugate().scale(&self.norm().invert())
    }
}
