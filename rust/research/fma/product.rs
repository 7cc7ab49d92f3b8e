//! Montgomery multiplication on 24-bit limbs held as doubles, with relaxed SIMD's fused multiply-add. It is here to
//! be measured against the `simd128` kernel's `product.rs`, whose place it takes under the feature `kernel-fma`.
//!
//! # Bounds
//!
//! A column holds at most `N·(2·4 + 1)·H² < 2^53`, so every sum is exact, and so is every product. The result is
//! therefore the same whether or not the host fuses.

use core::marker::PhantomData;

use super::{Lanes, Splat, arch::*};
use crate::{Modulus, kernel::Kernel};

/// One limb or column of four elements.
#[derive(Clone, Copy)]
pub(super) struct Column(pub v128, pub v128);

impl Column {
    #[inline(always)]
    fn of_limb(limb: v128) -> Self {
        Self(f64x2_convert_low_i32x4(limb), f64x2_convert_low_i32x4(u64x2_shuffle::<1, 1>(limb, limb)))
    }

    #[inline(always)]
    fn of_constant(constant: &Splat) -> Self {
        let lanes = constant.get();
        Self(lanes, lanes)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(f64x2_add(self.0, other.0), f64x2_add(self.1, other.1))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(f64x2_sub(self.0, other.0), f64x2_sub(self.1, other.1))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(f64x2_mul(self.0, other.0), f64x2_mul(self.1, other.1))
    }

    #[inline]
    #[target_feature(enable = "relaxed-simd")]
    fn add_product(self, a: Self, b: Self) -> Self {
        Self(f64x2_relaxed_madd(a.0, b.0, self.0), f64x2_relaxed_madd(a.1, b.1, self.1))
    }

    /// The nearest multiple of the limb radix, found by adding a number whose last place is that radix.
    #[inline(always)]
    fn rounded(self, rounder: Self) -> Self {
        self.add(rounder).sub(rounder)
    }

    /// Small integers, as the low words of their sums with `1.5·2^52`.
    #[inline(always)]
    fn to_limb(self, integer_rounder: Self) -> v128 {
        let Self(low, high) = self.add(integer_rounder);
        u32x4_shuffle::<0, 2, 4, 6>(low, high)
    }
}

pub(super) struct Constants<const N: usize> {
    p: [Splat; N],
    minus_inverse: Splat,
    inverse_radix: Splat,
    rounder: Splat,
    integer_rounder: Splat,
}

impl<const N: usize> Constants<N> {
    pub const fn new(limbs: &[i32; N], bits: u32, inverse: u64) -> Self {
        assert!((9 * N as u64) << (2 * bits - 2) < 1 << 53, "a column would be rounded");
        const fn double(value: f64) -> Splat {
            Splat::wide(value.to_bits())
        }
        let (mut p, mut i, radix, integer_rounder) = ([double(0.0); N], 0, (1 << bits) as f64, (3u64 << 51) as f64);
        while i < N {
            p[i] = double(limbs[i] as f64);
            i += 1;
        }
        Self {
            p,
            minus_inverse: double(((inverse.wrapping_neg() as i32) << (32 - bits) >> (32 - bits)) as f64),
            inverse_radix: double(1.0 / radix),
            rounder: double(integer_rounder * radix),
            integer_rounder: double(integer_rounder),
        }
    }
}

impl<M: Modulus<W>, const W: usize, const N: usize> Lanes<M, W, N> {
    #[inline(never)]
    #[target_feature(enable = "relaxed-simd")]
    pub(super) fn product(a: &Self, b: &Self, result: &mut Self) {
        Self::montgomery::<1, false>([[a, b]], result);
    }

    #[inline(never)]
    #[target_feature(enable = "relaxed-simd")]
    pub(super) fn squared(a: &Self, result: &mut Self) {
        Self::montgomery::<1, true>([[a, a]], result);
    }

    #[inline(never)]
    #[target_feature(enable = "relaxed-simd")]
    fn fused(a: &Self, b: &Self, c: &Self, d: &Self, result: &mut Self) {
        Self::montgomery::<2, false>([[a, b], [c, d]], result);
    }

    #[inline(always)]
    pub(super) fn two_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        called!(Self::fused(a, b, c, d))
    }

    /// Four products: Karatsuba's sums would not be exact.
    #[inline(always)]
    pub(super) fn complex([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2], [c0, c1]: [&mut Self; 2]) {
        Self::fused(a0, b0, &a1.neg(), b1, c0);
        Self::fused(a0, b1, a1, b0, c1);
    }

    /// Column `k` of the sum of the products, added to `column`.
    #[inline(always)]
    fn add_products<const T: usize, const SQUARE: bool>(
        mut column: Column,
        factors: &[[[Column; N]; 2]; T],
        k: usize,
    ) -> Column {
        unrolled!(i < N => if i <= k && k - i < N && (!SQUARE || 2 * i <= k) {
            let [a, b] = &factors[0];
            column = column.add_product(a[i], if SQUARE && 2 * i == k { a[i] } else { b[k - i] });
            if T > 1 {
                column = column.add_product(factors[T - 1][0][i], factors[T - 1][1][k - i]);
            }
        });
        column
    }

    /// Column `k` of `m·p`, but for `m[k]`. It is a chain of its own, which the processor overlaps with the other.
    #[inline(always)]
    fn add_reduction(mut column: Column, m: &[Column; N], p: &[Splat; N], k: usize) -> Column {
        unrolled!(i < N => if i < k && k - i < N {
            column = column.add_product(m[i], Column::of_constant(&p[k - i]));
        });
        column
    }

    #[inline(always)]
    fn montgomery<const T: usize, const SQUARE: bool>(terms: [[&Self; 2]; T], result: &mut Self) {
        let (constants, zero) = (&Self::constants().product, Column(f64x2_splat(0.0), f64x2_splat(0.0)));
        let [rounder, inverse_radix] =
            [Column::of_constant(&constants.rounder), Column::of_constant(&constants.inverse_radix)];
        let (mut factors, mut m, mut carry) = ([[[zero; N]; 2]; T], [zero; N], zero);
        unrolled!(k < N => {
            let (a, b) = (Column::of_limb(terms[0][0].0[k]), Column::of_limb(terms[0][1].0[k]));
            (factors[0][0][k], factors[0][1][k]) = (a, if SQUARE { a.add(a) } else { b });
            if T > 1 {
                factors[T - 1][0][k] = Column::of_limb(terms[T - 1][0].0[k]);
                factors[T - 1][1][k] = Column::of_limb(terms[T - 1][1].0[k]);
            }
            let column = Self::add_products::<T, SQUARE>(zero, &factors, k).add(Self::add_reduction(zero, &m, &constants.p, k)).add(carry);
            let quotient = column.sub(column.rounded(rounder)).mul(Column::of_constant(&constants.minus_inverse));
            m[k] = quotient.sub(quotient.rounded(rounder));
            carry = column.add_product(m[k], Column::of_constant(&constants.p[0])).mul(inverse_radix);
        });
        unrolled!(k < N - 1 => {
            let column = Self::add_products::<T, SQUARE>(zero, &factors, N + k);
            let column = column.add(Self::add_reduction(zero, &m, &constants.p, N + k)).add(carry);
            let high = column.rounded(rounder);
            result.0[k] = column.sub(high).to_limb(Column::of_constant(&constants.integer_rounder));
            carry = high.mul(inverse_radix);
        });
        result.0[N - 1] = carry.to_limb(Column::of_constant(&constants.integer_rounder));
        result.debug_assert_weight(1);
    }
}
