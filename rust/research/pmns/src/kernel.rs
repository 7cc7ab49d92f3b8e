//! A system as a kernel of `frumious-field`.
//!
//! The field's weights allow one addition before a product, and a system may allow many. So a value of weight `w` has
//! up to `w·(δ + 1)/2` terms, and `reduce` does nothing until there are more. The count follows the formula and never
//! the data. With `δ = 0` there is no room, and each addition reduces.

use frumious_field::{Fp, LaneMask, Uint, kernel::Kernel};

use crate::{
    Polynomial, System,
    polynomial::Coefficients,
    word::{Word, array},
};

impl<S: System<N, W>, const N: usize, const W: usize> Polynomial<S, N, W> {
    #[inline(always)]
    fn within(&self, terms: u64) -> Self {
        if self.terms > terms.max(1) { self.reduce_exactly() } else { *self }
    }

    #[inline(always)]
    fn after_addition(&self) -> Self {
        if Self::BUDGET == 1 { self.reduce_exactly() } else { *self }
    }
}

impl<S: System<N, W>, const N: usize, const W: usize> Kernel for Polynomial<S, N, W> {
    type Int = Uint<W>;
    type Stored = Coefficients<S, N, W>;
    type Fused = Fp<Self>;

    const WIDTH: usize = S::Word::WIDTH;
    const MODULUS: Uint<W> = S::P;
    const STORED_ZERO: Self::Stored = [S::Word::ZERO; N];
    const ONE: Self::Stored = S::CONSTANTS.digits[0];
    const RADIX: Self::Stored = S::CONSTANTS.radix;

    #[inline(always)]
    fn gather<'a>(at: impl Fn(usize) -> &'a Self::Stored) -> Self {
        Self::from_coefficients(at)
    }

    #[inline(always)]
    fn scatter<T: ?Sized>(&self, to: &mut T, at: impl Fn(&mut T, usize) -> &mut Self::Stored) {
        let reduced = self.within(1);
        (0..Self::WIDTH).for_each(|lane| *at(to, lane) = reduced.coefficients(lane));
    }

    #[inline(always)]
    fn stored_neg_if(element: &Self::Stored, negate: bool) -> Self::Stored {
        element.map(|coefficient| S::Word::scalar(coefficient.into() * (1 - 2 * i64::from(negate))))
    }

    #[inline(always)]
    fn from_residues(at: impl Fn(usize) -> Uint<W>) -> Self {
        Self::from_values(at)
    }

    #[inline(always)]
    fn to_residues(&self, mut put: impl FnMut(usize, Uint<W>)) {
        let reduced = self.within(1);
        (0..Self::WIDTH).for_each(|lane| put(lane, reduced.value(lane)));
    }

    #[inline(always)]
    fn add(&self, other: &Self) -> Self {
        Polynomial::add(self, other).after_addition()
    }

    #[inline(always)]
    fn sub(&self, other: &Self) -> Self {
        Polynomial::sub(self, other).after_addition()
    }

    #[inline(always)]
    fn neg(&self) -> Self {
        Polynomial::neg(self)
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        self.within(Self::BUDGET / 2)
    }

    #[inline(always)]
    fn mul(&self, other: &Self) -> Self {
        Polynomial::mul(self, other)
    }

    #[inline(always)]
    fn square(&self) -> Self {
        Polynomial::square(self)
    }

    #[inline]
    fn sum_of_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        Polynomial::sum_of_products(a, b, c, d).unwrap_or_else(|| Kernel::add(&a.mul(b), &c.mul(d)).reduce())
    }

    #[inline]
    fn complex_product([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2], [c0, c1]: [&mut Self; 2]) {
        (*c0, *c1) = (Kernel::sum_of_products(a0, b0, &a1.neg(), b1), Kernel::sum_of_products(a0, b1, a1, b0));
    }

    #[inline(always)]
    fn is_zero(&self) -> LaneMask {
        Polynomial::is_zero(self)
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        let coefficients = array(|i| S::Word::select(mask, chosen.coefficients[i], other.coefficients[i]));
        Self::new(coefficients, chosen.terms.max(other.terms))
    }
}
