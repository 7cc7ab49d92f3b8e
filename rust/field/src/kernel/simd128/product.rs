//! Montgomery multiplication, column by column.
//!
//! On x86-64 an extending multiplication costs V8 three instructions and an addition one, so it pays to trade the
//! first for the second. Both the product and the reduction use the arbitrary-degree Karatsuba of Scott, "Missing a
//! trick: Karatsuba variations": `aᵢbⱼ + aⱼbᵢ = (aᵢ - aⱼ)(bⱼ - bᵢ) + aᵢbᵢ + aⱼbⱼ`, with the diagonal terms kept as a
//! running sum. That is 45 multiplications for 81.
//!
//! # Bounds
//!
//! Limbs of weight 4 differ by less than `2^31`, so differences are exact. Columns are summed modulo `2^64`, and only
//! their final values must fit. Two products of weight-2 operands and the reduction put at most `N·(2·4 + 1)·H²` in a
//! column: for `N ≤ 14` that is `126·2^56`, which leaves room below `2^63` for the carry.
//! The result is `(ab + cd + m·p) / R` with `|m|` about `R/2` and `R ≥ 64p`: below `(2·1.2²/64 + 0.5)·p < 0.55p`.

use super::{Lanes, Splat, arch::*};
use crate::Modulus;

/// One column of four elements, in 64-bit lanes.
#[derive(Clone, Copy)]
pub(super) struct Column(v128, v128);

impl Column {
    #[inline(always)]
    fn splat(lanes: v128) -> Self {
        Self(lanes, lanes)
    }

    #[inline(always)]
    fn product(a: v128, b: v128) -> Self {
        Self(i64x2_extmul_low_i32x4(a, b), i64x2_extmul_high_i32x4(a, b))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(i64x2_add(self.0, other.0), i64x2_add(self.1, other.1))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(i64x2_sub(self.0, other.0), i64x2_sub(self.1, other.1))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(u64x2_shr(self.0, bits), u64x2_shr(self.1, bits))
    }

    #[inline(always)]
    fn low_words(self) -> v128 {
        u32x4_shuffle::<0, 2, 4, 6>(self.0, self.1)
    }
}

/// The low and the high columns of a product that has not been reduced.
pub(super) struct Unreduced<const N: usize>([[Column; N]; 2]);

/// x86-64 has no signed shift of 64-bit lanes, so every column is raised by `2^63`: by `2^(63 - bits)` through the
/// carry, and by the rest through the running sum. The high columns are raised by `H` more, to round their carries.
pub(super) const fn bias(bits: u32) -> [Splat; 3] {
    const fn splat(value: u64) -> Splat {
        Splat([value as i32, (value >> 32) as i32, value as i32, (value >> 32) as i32])
    }
    [splat(1 << (63 - bits)), splat((1 << 63) - (1 << (63 - bits))), splat(1 << (bits - 1))]
}

/// Runs `body` for each pair of limb numbers `i < j` that sum to column `k`, from the innermost pair outwards.
macro_rules! each_pair {
    ($i:ident + $j:ident = $k:expr => $body:expr) => {
        each_pair!($i, $j, $k, $body; 6 5 4 3 2 1 0)
    };
    ($i:ident, $j:ident, $k:expr, $body:expr; $($step:literal)*) => {$({
        let $i = ($k + 1).saturating_sub(N) + $step;
        if 2 * $i < $k {
            let $j = $k - $i;
            $body;
        }
    })*};
}

impl<M: Modulus<W>, const W: usize, const N: usize> Lanes<M, W, N> {
    /// Adds the off-diagonal Karatsuba terms of column `k` of `a·b`.
    #[inline(always)]
    fn add_cross_terms(mut column: Column, a: &[v128; N], b: &[v128; N], k: usize) -> Column {
        each_pair!(i + j = k => column = column.add(Column::product(i32x4_sub(a[i], a[j]), i32x4_sub(b[j], b[i]))));
        column
    }

    /// `a·b`. Accepts weight 4.
    #[inline(never)]
    pub(super) fn unreduced_product(Self(a, _): &Self, Self(b, _): &Self) -> Unreduced<N> {
        let mut sum = Column::splat(i64x2_splat(0));
        let (mut diagonal, mut low, mut high) = ([sum; N], [sum; N], [sum; N]);
        unrolled!(k < N => {
            diagonal[k] = Column::product(a[k], b[k]);
            sum = sum.add(diagonal[k]);
            low[k] = Self::add_cross_terms(sum, a, b, k);
        });
        unrolled!(k < N - 1 => {
            sum = sum.sub(diagonal[k]);
            high[k] = Self::add_cross_terms(sum, a, b, N + k);
        });
        Unreduced([low, high])
    }

    /// `(a·b + addend) / R`. Accepts weight 4, if the sum is that of two products of weight 2.
    #[inline(never)]
    pub(super) fn mul_add(a: &Self, b: &Self, addend: &Unreduced<N>) -> Self {
        Self::montgomery::<false>(a, b, Some(addend))
    }

    /// `(a·b + addend) / R`, where `SQUARE` promises that `a` is `b`.
    #[inline(always)]
    pub(super) fn montgomery<const SQUARE: bool>(
        Self(a, _): &Self,
        Self(b, _): &Self,
        addend: Option<&Unreduced<N>>,
    ) -> Self {
        let constants = Self::constants();
        let [mut carry, mut sum, rounding] = constants.bias.each_ref().map(|bias| Column::splat(bias.get()));
        let (mut diagonal, mut m, mut result) = ([sum; N], [i32x4_splat(0); N], [i32x4_splat(0); N]);

        unrolled!(k < N => {
            let own_diagonal = Column::product(a[k], b[k]);
            if !SQUARE {
                sum = sum.add(own_diagonal);
            }
            let mut column = Self::product_column::<SQUARE>(sum, a, b, addend, k);
            // m[k] is not known yet: taking it as zero leaves out just m[k]·p[0].
            each_pair!(i + j = k => {
                column = column.add(Column::product(i32x4_sub(m[i], m[j]), constants.p_differences[i][j].get()));
            });
            column = column.add(carry);
            m[k] = i32x4_shr(i32x4_mul(column.low_words(), constants.minus_inverse.get()), 32 - Self::BITS);
            carry = column.add(Column::product(m[k], constants.p[0].get())).shr(Self::BITS);
            let reduction_diagonal = Column::product(m[k], constants.p[k].get());
            sum = sum.add(reduction_diagonal);
            diagonal[k] = if SQUARE { reduction_diagonal } else { own_diagonal.add(reduction_diagonal) };
        });

        sum = sum.add(rounding);
        let (half, mask) = (constants.half.get(), constants.mask.get());
        unrolled!(k < N - 1 => {
            sum = sum.sub(diagonal[k]);
            let mut column = Self::product_column::<SQUARE>(sum, a, b, addend, N + k);
            each_pair!(i + j = N + k => {
                column = column.add(Column::product(i32x4_sub(m[i], m[j]), constants.p_differences[i][j].get()));
            });
            column = column.add(carry);
            result[k] = i32x4_sub(v128_and(column.low_words(), mask), half);
            carry = column.shr(Self::BITS);
        });
        // The carry's bias lies above its low word.
        result[N - 1] = carry.low_words();

        let result = Self::from_limbs(|i| result[i]);
        result.debug_assert_weight(1);
        result
    }

    /// Adds column `k` of `a·b + addend`, but for the diagonal terms that Karatsuba keeps in its running sum.
    #[inline(always)]
    fn product_column<const SQUARE: bool>(
        mut column: Column,
        a: &[v128; N],
        b: &[v128; N],
        addend: Option<&Unreduced<N>>,
        k: usize,
    ) -> Column {
        if let Some(Unreduced(columns)) = addend {
            column = column.add(columns[k / N][k % N]);
        }
        if !SQUARE {
            return Self::add_cross_terms(column, a, b, k);
        }
        each_pair!(i + j = k => column = column.add(Column::product(i32x4_add(a[i], a[i]), a[j])));
        if k.is_multiple_of(2) { column.add(Column::product(a[k / 2], a[k / 2])) } else { column }
    }
}
