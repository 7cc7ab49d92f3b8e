//! Four 32-bit words in a `simd128` vector.

use core::arch::wasm32::*;

use frumious_field::LaneMask;

use super::Word;

/// One coefficient of four elements.
#[derive(Clone, Copy)]
pub struct Lanes(v128);

impl Word for Lanes {
    type Scalar = i32;
    type Wide = [v128; 2];

    const WIDTH: usize = 4;
    const BITS: u32 = 32;
    const ZERO: i32 = 0;
    /// On x86-64, V8 spends three instructions on each half of a wide product.
    const KARATSUBA: bool = true;

    #[inline(always)]
    fn scalar(value: i64) -> i32 {
        value as i32
    }

    #[inline(always)]
    fn gather(at: impl Fn(usize) -> i32) -> Self {
        Self(i32x4(at(0), at(1), at(2), at(3)))
    }

    #[inline(always)]
    fn lane(self, lane: usize) -> i32 {
        match lane {
            0 => i32x4_extract_lane::<0>(self.0),
            1 => i32x4_extract_lane::<1>(self.0),
            2 => i32x4_extract_lane::<2>(self.0),
            _ => i32x4_extract_lane::<3>(self.0),
        }
    }

    #[inline(always)]
    fn is_zero(self) -> LaneMask {
        i32x4_bitmask(i32x4_eq(self.0, i32x4_splat(0))).into()
    }

    #[inline(always)]
    fn select(mask: LaneMask, chosen: Self, other: Self) -> Self {
        let lanes = i32x4_ne(v128_and(u32x4_splat(mask), u32x4(1, 2, 4, 8)), i32x4_splat(0));
        Self(v128_bitselect(chosen.0, other.0, lanes))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(i32x4_add(self.0, other.0))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(i32x4_sub(self.0, other.0))
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(i32x4_mul(self.0, other.0))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(i32x4_shr(self.0, bits))
    }

    #[inline(always)]
    fn add_product(sum: [v128; 2], a: Self, b: Self) -> [v128; 2] {
        [i64x2_add(sum[0], i64x2_extmul_low_i32x4(a.0, b.0)), i64x2_add(sum[1], i64x2_extmul_high_i32x4(a.0, b.0))]
    }

    #[inline(always)]
    fn add_wide(sum: [v128; 2], factor: i8, term: [v128; 2]) -> [v128; 2] {
        let factor = i64x2_splat(factor.into());
        [i64x2_add(sum[0], i64x2_mul(term[0], factor)), i64x2_add(sum[1], i64x2_mul(term[1], factor))]
    }

    #[inline(always)]
    fn splat_wide(value: u64) -> [v128; 2] {
        [u64x2_splat(value); 2]
    }

    #[inline(always)]
    fn low(wide: [v128; 2]) -> Self {
        Self(i32x4_shuffle::<0, 2, 4, 6>(wide[0], wide[1]))
    }

    #[inline(always)]
    fn high(wide: [v128; 2]) -> Self {
        Self(i32x4_shuffle::<1, 3, 5, 7>(wide[0], wide[1]))
    }
}
