//! One element of Fp12. Its steps are written for three values at a time, which share a pack where there are lanes.

use std::ops::Mul;

use frumious_field::Field;

use super::{
    Twist,
    element::Element,
    tower::{Fp2, Fp6, Fp12, times_xi},
};
use crate::Coordinate;

/// A value of the pairing, by its coefficients of `1`, `w²`, `w⁴`, `w`, `w³` and `w⁵`.
#[derive(Clone)]
pub struct Target<T: Twist>(pub [Coordinate<T>; 6]);

/// The first of the three values that each pack holds.
fn packs_of_three<T: Twist>() -> impl Iterator<Item = usize> {
    (0..3).step_by(T::Base::WIDTH)
}

impl<T: Twist> Target<T> {
    /// Zero, which no pairing is.
    pub const ZERO: Self = Self([T::Base::STORED_ZERO; 6]);

    pub(super) fn from_lane(Fp12(halves): &Fp12<T>, lane: usize) -> Self {
        Self(std::array::from_fn(|i| halves[i / 3].0[i % 3].0.lane(lane)))
    }

    /// Whether it is 1.
    pub fn is_one(&self) -> bool {
        (0..6).all(|i| (&Fp2::<T>::load(&[&self.0[i]]) - &Element::from_bit(i == 0)).0.is_zero() != 0)
    }

    /// Three of its coefficients, from the one at `first` among them.
    fn three(&self, places: [usize; 3], first: usize) -> Fp2<T> {
        Element::load(&[&self.0[places[0]], &self.0[places[1]], &self.0[places[2]]][first..])
    }

    /// Sets each coefficient to a function of it, and of the factor in its place.
    fn map(&self, factors: &Self, function: impl Fn(&Fp2<T>, &Fp2<T>) -> Fp2<T>) -> Self {
        let (mut result, values, factors) = (Self::ZERO, self.0.each_ref(), factors.0.each_ref());
        for first in (0..6).step_by(T::Base::WIDTH) {
            function(&Element::load(&values[first..]), &Element::load(&factors[first..])).store(&mut result.0[first..]);
        }
        result
    }

    /// What [`frobenius`](Self::frobenius) multiplies each coefficient by.
    pub(super) fn frobenius_factors() -> Self {
        let (mut factors, mut power, gamma) =
            (Self::ZERO, Element::from_bit(true), Element(T::Base::from_hex(T::FROBENIUS)));
        for place in [0, 3, 1, 4, 2, 5] {
            power.store(&mut factors.0[place..=place]);
            power = &power * &gamma;
        }
        factors
    }

    /// The power `p`.
    #[inline(never)]
    pub(super) fn frobenius(&self, factors: &Self) -> Self {
        self.map(factors, |value, factor| &value.conjugate() * factor)
    }

    /// The quotient by an element of Fp2.
    pub(super) fn over(&self, divisor: &Coordinate<T>) -> Self {
        let inverse = Element(T::Base::splat(divisor).invert());
        self.map(self, |value, _| value * &inverse)
    }

    /// The power `p⁶`, which inverts an element of the cyclotomic subgroup.
    #[inline(never)]
    pub(super) fn conjugate(&self) -> Self {
        Self(std::array::from_fn(|i| T::Base::stored_neg_if(&self.0[i], i >= 3)))
    }

    /// Granger and Scott, "Faster Squaring in the Cyclotomic Subgroup of Sixth Degree Extensions". Over
    /// `Fp4 = Fp2[w³]`, the square of `a + bw + cw²` is `(3a² - 2ā) + (3w³c² + 2b̄)w + (3b² - 2c̄)w²`.
    #[inline(never)]
    pub(super) fn cyclotomic_square(&self) -> Self {
        let mut square = Self::ZERO;
        for first in packs_of_three::<T>() {
            // `a`, `b` and `c`, each as `low + high·w³`.
            let (low, high) = (&self.three([0, 3, 1], first), &self.three([4, 2, 5], first));
            let (cross, mixed) = (&(low * high), Element::product_of_sums([low, high], [low, &times_xi::<T>(high)]));
            let xi_cross = &times_xi::<T>(cross);
            let (even, odd) = (&self.three([0, 1, 2], first), &self.three([4, 5, 3], first));
            mixed.minus_both(cross, xi_cross).times(3).minus_both(even, even).store(&mut square.0[first..3]);
            let cross = Element::select(0b1100 >> first, xi_cross, cross);
            cross.times(6).plus_both(odd, odd).store(&mut square.0[3 + first..]);
        }
        square.0[3..].rotate_right(1);
        square
    }
}

impl<T: Twist> Mul for &Target<T> {
    type Output = Target<T>;

    /// The three values are Karatsuba's products in Fp6, and then the coefficients of each.
    #[inline(never)]
    fn mul(self, other: Self) -> Target<T> {
        let (zero, mut products, mut result) = (&T::Base::STORED_ZERO, [[T::Base::STORED_ZERO; 3]; 3], Target::ZERO);
        for first in packs_of_three::<T>() {
            let factor = |a: &Target<T>, i: usize| {
                &a.three([i, 3 + i, i], first) + &Element::load(&[zero, zero, &a.0[3 + i]][first..])
            };
            let factors = |a: &Target<T>| Fp6::<T>([factor(a, 0), factor(a, 1), factor(a, 2)]);
            let Fp6(coefficients) = &(&factors(self) * &factors(other));
            coefficients.iter().zip(&mut products).for_each(|(pack, row)| pack.store(&mut row[first..]));
        }
        for first in packs_of_three::<T>() {
            let load = |which: usize, [i, j, k]: [usize; 3]| {
                Fp2::<T>::load(&[&products[i][which], &products[j][which], &products[k][which]][first..])
            };
            let (low, rotated) = (&load(0, [0, 1, 2]), &load(1, [2, 0, 1]));
            (low + &Element::select(1 >> first, &times_xi::<T>(rotated), rotated)).store(&mut result.0[first..3]);
            load(2, [0, 1, 2]).minus_both(low, &load(1, [0, 1, 2])).store(&mut result.0[3 + first..]);
        }
        result
    }
}
