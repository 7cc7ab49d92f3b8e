//! Products of 14 limbs, by one more level of Karatsuba: `a·b = (a₀b₀ + a₁b₁X)(1 + X) + (a₀ - a₁)(b₁ - b₀)X`.
//!
//! That is 84 multiplications for 105, and three calls of one short function. Unrolled whole, a product of this size
//! outgrows the processor's cache of decoded instructions.
//!
//! With limbs of 28 bits, a difference of halves of weight 4 has limbs that differ by less than `2^31`.

use core::mem::MaybeUninit;

use super::{super::arch::*, Column, Columns, Dividend, Lanes, unreduced};
use crate::Modulus;

const HALF: usize = 7;

type Place = [Columns<MaybeUninit<Column>, HALF>; 3];
pub(super) const PLACE: Place = [[[MaybeUninit::uninit(); HALF]; 2]; 3];

/// `a₀b₀`, `a₁b₁` and the product of the differences; or their sums over two products.
#[derive(Clone, Copy)]
pub(super) struct Halves<'a>([&'a Columns<Column, HALF>; 3]);

impl<'a> Halves<'a> {
    /// `a·b + addend`.
    #[inline(always)]
    pub fn new(a: &[v128], b: &[v128], addend: Option<Halves>, [low, high, cross]: &'a mut Place) -> Self {
        let (([a0, a1], _), ([b0, b1], _)) = (a.as_chunks::<HALF>(), b.as_chunks::<HALF>()) else { unreachable!() };
        let (a_difference, b_difference) = (difference(a0, a1), difference(b1, b0));
        Self([
            unreduced(a0, b0, addend.map(|parts| parts.0[0]), low),
            unreduced(a1, b1, addend.map(|parts| parts.0[1]), high),
            unreduced(&a_difference, &b_difference, addend.map(|parts| parts.0[2]), cross),
        ])
    }
}

impl Dividend for Halves<'_> {
    #[inline(always)]
    fn add_column(self, column: Column, k: usize) -> Column {
        let [low, high, cross] = self.0;
        let [first, middle, last] = [k, k.wrapping_sub(HALF), k.wrapping_sub(2 * HALF)];
        // Each bracket serves two columns.
        let both = at(low, first).add(at(high, middle)).add(at(low, middle).add(at(high, last)));
        column.add(both.add(at(cross, middle)))
    }
}

#[inline(always)]
fn at(columns: &Columns<Column, HALF>, k: usize) -> Column {
    if k < 2 * HALF - 1 { columns[k / HALF][k % HALF] } else { Column::zero() }
}

#[inline(always)]
fn difference<const N: usize>(a: &[v128; N], b: &[v128; N]) -> [v128; N] {
    let mut limbs = [i32x4_splat(0); N];
    unrolled!(i < N => limbs[i] = i32x4_sub(a[i], b[i]));
    limbs
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Lanes<M, W, N, L> {
    pub(super) const IN_HALVES: bool = N == 2 * HALF && Self::BITS <= 28;

    #[inline(never)]
    pub(super) fn reduce_halves(product: Halves, result: &mut Self) {
        Self::montgomery(product, result);
    }

    #[inline(always)]
    pub(super) fn two_products_in_halves(a: &Self, b: &Self, c: &Self, d: &Self, result: &mut Self) {
        let (mut place, mut own_place) = (PLACE, PLACE);
        let addend = Halves::new(&c.0, &d.0, None, &mut place);
        Self::reduce_halves(Halves::new(&a.0, &b.0, Some(addend), &mut own_place), result);
    }
}
