//! Elements of Fp2 for long formulas: each has weight 1, and each operation is a call, which keeps the download small.

use std::ops::{Add, Mul, Neg, Sub};

use frumious_field::{Field, LaneMask, Tail};

pub(super) struct Element<F>(pub F);

impl<F: Field> Element<F> {
    #[inline(never)]
    pub fn from_bit(bit: bool) -> Self {
        Self(if bit { F::one() } else { F::zero() })
    }

    /// The first elements of a slice, as for [`Field::load`].
    #[inline(never)]
    pub fn load(elements: &[&F::Stored]) -> Self {
        Self(F::gather(|lane| *elements.in_lane(lane)))
    }

    /// The reverse.
    #[inline(never)]
    pub fn store(&self, elements: &mut [F::Stored]) {
        self.0.store(elements);
    }

    #[inline(never)]
    pub fn select(mask: LaneMask, chosen: &Self, other: &Self) -> Self {
        Self(F::select(mask & F::ALL, &chosen.0, &other.0))
    }

    /// `(a₀ + a₁)(b₀ + b₁)`, whose sums need no reduction.
    #[inline(never)]
    pub fn product_of_sums([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2]) -> Self {
        &Self(a0.0 + a1.0) * &Self(b0.0 + b1.0)
    }

    #[inline(never)]
    pub fn square(&self) -> Self {
        Self(self.0.square())
    }

    #[inline(never)]
    pub fn conjugate(&self) -> Self {
        Self(self.0.conjugate())
    }

    /// `self + first + second`.
    #[inline(never)]
    pub fn plus_both(&self, first: &Self, second: &Self) -> Self {
        Self((self.0 + first.0 + second.0).reduce())
    }

    /// `self - first - second`.
    #[inline(never)]
    pub fn minus_both(&self, first: &Self, second: &Self) -> Self {
        Self((self.0 - first.0 - second.0).reduce())
    }

    /// A small multiple.
    #[inline(never)]
    pub fn times(&self, factor: u32) -> Self {
        match factor {
            0 => Self::from_bit(false),
            1 => self.clone(),
            2 => self + self,
            3 => self.plus_both(self, self),
            _ if factor.is_multiple_of(3) => self.times(3).times(factor / 3),
            _ => self.times(factor - 2).plus_both(self, self),
        }
    }

    /// The product with an element of the prime field.
    #[inline(never)]
    pub fn scaled(&self, factor: &F::Prime) -> Self {
        Self(F::from_parts(|part| self.0.part(part).mul(factor)))
    }
}

impl<F: Field> Clone for Element<F> {
    #[inline(never)]
    fn clone(&self) -> Self {
        Self(self.0.copied())
    }
}

impl<F: Field> Add for &Element<F> {
    type Output = Element<F>;

    #[inline(never)]
    fn add(self, other: Self) -> Element<F> {
        Element((self.0 + other.0).reduce())
    }
}

impl<F: Field> Sub for &Element<F> {
    type Output = Element<F>;

    #[inline(never)]
    fn sub(self, other: Self) -> Element<F> {
        Element((self.0 - other.0).reduce())
    }
}

impl<F: Field> Mul for &Element<F> {
    type Output = Element<F>;

    #[inline(never)]
    fn mul(self, other: Self) -> Element<F> {
        Element(Field::mul(&self.0, &other.0))
    }
}

impl<F: Field> Neg for &Element<F> {
    type Output = Element<F>;

    #[inline(never)]
    fn neg(self) -> Element<F> {
        Element(-self.0)
    }
}
