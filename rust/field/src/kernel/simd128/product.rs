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

mod halves;

use core::{marker::PhantomData, mem::MaybeUninit};

use halves::Halves;

use super::{Lanes, Splat, arch::*, memory::Parked};
use crate::{Modulus, kernel::Kernel};

/// One column of four elements, in 64-bit lanes.
#[derive(Clone, Copy)]
pub(super) struct Column(pub v128, pub v128);

impl Column {
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(i64x2_splat(0))
    }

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
type Columns<T, const N: usize> = [[T; N]; 2];

pub(super) struct Constants<const N: usize> {
    /// `p[j] - p[i]` at `[i][j]`.
    p_differences: [[Splat; N]; N],
    /// x86-64 has no signed shift of 64-bit lanes, so every column is raised by `2^63`: by `2^(63 - BITS)` through
    /// the carry, and by the rest through the running sum. The high columns get `H` more, to round their carries;
    /// theirs is a difference of two running sums, so it takes the bias anew.
    bias: [Splat; 3],
}

impl<const N: usize> Constants<N> {
    pub const fn new(p: &[i32; N], bits: u32) -> Self {
        assert!(bits <= 29 && N <= 14, "a column would overflow");
        let (mut p_differences, mut cell) = ([[Splat([0; 4]); N]; N], 0);
        while cell < N * N {
            p_differences[cell / N][cell % N] = Splat([p[cell % N] - p[cell / N]; 4]);
            cell += 1;
        }
        let carry = 1 << (63 - bits);
        Self {
            p_differences,
            bias: [
                Splat::wide(carry),
                Splat::wide((1 << 63) - carry),
                Splat::wide((1 << 63) - carry + (1 << (bits - 1))),
            ],
        }
    }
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

/// Adds the off-diagonal Karatsuba terms of column `k` of `a·b`.
#[inline(always)]
fn add_cross_terms<const N: usize>(mut column: Column, a: &[v128; N], b: &[v128; N], k: usize) -> Column {
    each_pair!(i + j = k => column = column.add(Column::product(i32x4_sub(a[i], a[j]), i32x4_sub(b[j], b[i]))));
    column
}

/// `a·b + addend`, written to `place`, which is not cleared first because V8 would call C to do it. Accepts weight 4.
#[inline(always)]
#[expect(unsafe_code, reason = "reads back what `write_columns` wrote")]
fn unreduced<'a, const N: usize>(
    a: &[v128; N],
    b: &[v128; N],
    addend: Option<&Columns<Column, N>>,
    place: &'a mut Columns<MaybeUninit<Column>, N>,
) -> &'a Columns<Column, N> {
    match addend {
        Some(addend) => write_columns(a, b, [addend], place),
        None => write_columns(a, b, [], place),
    }
    // SAFETY: every column has been written, and `MaybeUninit` does not change a layout.
    unsafe { &*core::ptr::from_ref(place).cast() }
}

#[inline(never)]
fn write_columns<const N: usize, const ADDENDS: usize>(
    a: &[v128; N],
    b: &[v128; N],
    addends: [&Columns<Column, N>; ADDENDS],
    place: &mut Columns<MaybeUninit<Column>, N>,
) {
    let (mut sum, mut diagonal) = (Column::zero(), [Column::zero(); N]);
    unrolled!(k < 2 * N => {
        if k < N {
            diagonal[k % N] = Column::product(a[k % N], b[k % N]);
        }
        sum = if k < N { sum.add(diagonal[k % N]) } else { sum.sub(diagonal[k % N]) };
        let column = add_cross_terms(sum, a, b, k);
        place[k / N][k % N].write(if ADDENDS > 0 { column.add(addends[0][k / N][k % N]) } else { column });
    });
}

/// What a reduction divides by `R`.
trait Dividend: Copy {
    /// Whether the running sum joins a column before its other terms. It is as measured.
    const SUM_FIRST: bool = false;

    /// The term that Karatsuba's running sum gains at column `k`.
    #[inline(always)]
    fn diagonal(self, _k: usize) -> Column {
        Column::zero()
    }

    /// Adds the other terms of column `k`.
    fn add_column(self, column: Column, k: usize) -> Column;
}

/// `a·b + addend`.
#[derive(Clone, Copy)]
struct Product<'a, const N: usize>(&'a [v128; N], &'a [v128; N], Option<&'a Columns<Column, N>>);

impl<const N: usize> Dividend for Product<'_, N> {
    #[inline(always)]
    fn diagonal(self, k: usize) -> Column {
        Column::product(self.0[k], self.1[k])
    }

    #[inline(always)]
    fn add_column(self, column: Column, k: usize) -> Column {
        let Self(a, b, addend) = self;
        add_cross_terms(if let Some(addend) = addend { column.add(addend[k / N][k % N]) } else { column }, a, b, k)
    }
}

#[derive(Clone, Copy)]
struct Square<'a, const N: usize>(&'a [v128; N]);

impl<const N: usize> Dividend for Square<'_, N> {
    const SUM_FIRST: bool = true;

    #[inline(always)]
    fn add_column(self, mut column: Column, k: usize) -> Column {
        let Self(a) = self;
        each_pair!(i + j = k => column = column.add(Column::product(i32x4_add(a[i], a[i]), a[j])));
        if k.is_multiple_of(2) { column.add(Column::product(a[k / 2], a[k / 2])) } else { column }
    }
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Lanes<M, W, N, L> {
    /// `(a·b + c·d) / R`.
    #[inline(always)]
    pub(super) fn two_products(a: &Self, b: &Self, c: &Self, d: &Self) -> Self {
        if Self::IN_HALVES {
            return called!(Self::two_products_in_halves(a, b, c, d));
        }
        let mut place = [[MaybeUninit::uninit(); N]; 2];
        let addend = unreduced(&c.0, &d.0, None, &mut place);
        called!(Self::mul_add(a, b, addend))
    }

    /// Three products and two reductions. The sums weigh 4 and their columns may wrap, but each result's columns are
    /// those of two products of weight 2.
    #[inline(always)]
    pub(super) fn complex([a0, a1]: [&Self; 2], [b0, b1]: [&Self; 2], [c0, c1]: [&mut Self; 2]) {
        if Self::IN_HALVES {
            let (mut place, mut own_place) = (halves::PLACE, halves::PLACE);
            let common = Some(Halves::new(&a0.0, &b0.add(b1).0, None, &mut place));
            Self::reduce_halves(Halves::new(&a0.add(a1).neg().0, &b1.0, common, &mut own_place), c0);
            return Self::reduce_halves(Halves::new(&a1.sub(a0).0, &b0.0, common, &mut own_place), c1);
        }
        let mut place = [[MaybeUninit::uninit(); N]; 2];
        let common = unreduced(&a0.0, &b0.add(b1).0, None, &mut place);
        Self::mul_add(&a0.add(a1).neg(), b1, common, c0);
        Self::mul_add(&a1.sub(a0), b0, common, c1);
    }

    /// `a·b / R`.
    #[inline(never)]
    pub(super) fn product(a: &Self, b: &Self, result: &mut Self) {
        if Self::IN_HALVES {
            let mut place = halves::PLACE;
            return Self::reduce_halves(Halves::new(&a.0, &b.0, None, &mut place), result);
        }
        Self::montgomery(Product(&a.0, &b.0, None), result);
    }

    /// `a² / R`.
    #[inline(never)]
    pub(super) fn squared(a: &Self, result: &mut Self) {
        if Self::IN_HALVES { Self::product(a, a, result) } else { Self::montgomery(Square(&a.0), result) }
    }

    /// `(a·b + addend) / R`. Accepts weight 4, if the sum is that of two products of weight 2.
    #[inline(never)]
    fn mul_add(a: &Self, b: &Self, addend: &Columns<Column, N>, result: &mut Self) {
        Self::montgomery(Product(&a.0, &b.0, Some(addend)), result);
    }

    /// `dividend / R`.
    ///
    /// V8 orders arithmetic only by the loads and stores around it. So each column ends in a store of its own:
    /// without them V8 interleaves the columns, and spills twice as much. Each `m[k]` waits for the one before, and the
    /// first columns are short. So high column `N + k` of `a·b` is summed beside low column `k`, to fill those waits.
    #[inline(always)]
    fn montgomery<D: Dividend>(dividend: D, result: &mut Self) {
        let constants = Self::constants();
        let (mut carry, mut sum) =
            (Column::splat(constants.product.bias[0].get()), Column::splat(constants.product.bias[1].get()));
        let (mut places, mut fence) = ([[MaybeUninit::uninit(); 2]; N], [MaybeUninit::uninit(); 2]);
        let (mut places, mut highs, mut m) = (places.iter_mut(), [None; N], [i32x4_splat(0); N]);

        unrolled!(k < N => {
            sum = sum.add(dividend.diagonal(k));
            let column = dividend.add_column(if D::SUM_FIRST { sum } else { Column::zero() }, k);
            let column = Self::add_reduction_terms(column, &m, &constants.product, k, &mut fence);
            let mut column = if D::SUM_FIRST { column } else { column.add(sum) }.add(carry);
            // The term of the pair (0, k) waits for m[k]. That needs only the low words of the column without it.
            let (mut low, p_difference) = (column.low_words(), constants.product.p_differences[0][k].get());
            if k > 0 {
                low = i32x4_add(low, i32x4_mul(m[0], p_difference));
            }
            m[k] = i32x4_shr(i32x4_mul(low, constants.minus_inverse.get()), 32 - Self::BITS);
            let diagonal = Column::product(m[k], constants.p[k].get());
            (sum, column) = (sum.add(diagonal), column.add(diagonal));
            if k > 0 {
                column = column.add(Column::product(i32x4_sub(m[0], m[k]), p_difference));
            }
            carry = column.shr(Self::BITS);
            if k + 1 < N {
                let high = dividend.add_column(Column::zero(), N + k);
                highs[k] = Some(Parked::new(places.next().unwrap(), high.sub(sum)));
            }
        });

        let (mask, half) = (constants.mask.get(), constants.half.get());
        let total = sum.add(Column::splat(constants.product.bias[2].get()));
        unrolled!(k < N - 1 => {
            let column = total.add(highs[k].unwrap().get());
            let column = Self::add_reduction_terms(column, &m, &constants.product, N + k, &mut fence).add(carry);
            result.0[k] = i32x4_sub(v128_and(column.low_words(), mask), half);
            carry = column.shr(Self::BITS);
        });
        // The carry's bias lies above its low word.
        result.0[N - 1] = carry.low_words();
        result.debug_assert_weight(1);
    }

    /// Adds the off-diagonal Karatsuba terms of column `k` of `m·p`, but for the pair `(0, k)`.
    #[inline(always)]
    fn add_reduction_terms(
        mut column: Column,
        m: &[v128; N],
        constants: &Constants<N>,
        k: usize,
        fence: &mut [MaybeUninit<v128>; 2],
    ) -> Column {
        // A store has V8 finish the terms so far before it loads the constants of these.
        if (3..2 * N - 2).contains(&k) {
            Parked::new(fence, column);
        }
        each_pair!(i + j = k => if i > 0 {
            column = column.add(Column::product(i32x4_sub(m[i], m[j]), constants.p_differences[i][j].get()));
        });
        column
    }
}
