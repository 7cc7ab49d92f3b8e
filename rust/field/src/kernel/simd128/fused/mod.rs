//! Four elements as doubles, which relaxed SIMD's fused multiply-add multiplies 51 bits at a time.
//!
//! A host may round the product of that instruction, and the package turns it into another where the host lacks it.
//! So nothing here may run unless [`is_fastest`] has seen it fuse.
//!
//! # Bounds
//!
//! Limbs have `B` bits and a sign, and but for a butterfly's they are carried: at most `2^(B - 1)` in size. A product
//! is `(T + m·p) / R` with `|m|` about `R/2`. Values must go back within weight 2, which is `1.2p`.
//!
//! With 377 or 381 bits, `R` is the radix of [`Lanes`], which is at least `64p`, and `σ` is 1. Then `T` may be nine
//! products of values of weight 2, for a result below `0.71p`.
//!
//! With 254 bits, `R` is a 64th of that radix and at least `2.64p`. A residue comes in divided by 8, so `σ` is 8, and
//! for these sizes of the factors a result is at most:
//!
//! | Factors | One product | The sum of two |
//! | --- | --- | --- |
//! | Both set: `0.65p` | `0.66p` | `0.83p` |
//! | One set, and one of `0.81p` | `0.70p` | `0.90p` |
//! | Both `0.90p` | `0.81p` | `1.12p` |
//! | One read: `0.6p`, and a butterfly's result: `1.85p` | `0.92p` | |

mod columns;
mod constants;
mod convert;
mod product;
mod reduction;
mod sums;

use core::{hint::black_box, marker::PhantomData, mem::MaybeUninit, ops::Range};

use columns::{Columns, GROUP, Place, place};

use super::{Lanes, arch::*};
use crate::{Fp, Modulus, count, factor::Factor};

/// What a limb's integer is multiplied by: the last place of the doubles just above 2.
const UNIT: f64 = 2.0 * f64::EPSILON;
/// The double 2 has a single bit set, so a mask that keeps that bit turns a column into such a double.
const TWO: u64 = 2f64.to_bits();

/// Limb `i` of two elements in each vector, for each half of a pack.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Doubles<M, const W: usize, const N: usize, const L: usize>([[v128; L]; 2], PhantomData<M>);

/// Whether this host fuses, and is an x86-64, which gives a new NaN a minus sign where arm64 does not. There an
/// extending multiplication of integers is one instruction and not three, so [`Lanes`] takes fewer.
#[inline(never)]
pub fn is_fastest() -> bool {
    // (2^27 + 1)² = 2^54 + 2^28 + 1, whose last bit a rounded product would lose.
    let (root, rounded) = ((1u64 << 27) as f64 + 1.0, ((1u64 << 54) + (1 << 28)) as f64);
    let [root, minus_rounded, zero] = black_box([f64x2_splat(root), f64x2_splat(-rounded), f64x2_splat(0.0)]);
    f64x2_extract_lane::<0>(f64x2_relaxed_madd(root, root, minus_rounded)) == 1.0
        && i64x2_extract_lane::<0>(f64x2_div(zero, zero)) < 0
}

fn groups(length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length.div_ceil(GROUP)).map(move |group| group * GROUP..length.min(group * GROUP + GROUP))
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const LANES_RADIX_BITS: u32 = Lanes::<M, W, N, L>::BITS * N as u32;
    /// `B`.
    const BITS: u32 = if Self::LANES_RADIX_BITS > 51 * L as u32 { 51 } else { Self::LANES_RADIX_BITS / L as u32 };
    /// The bits by which the radix falls short of that of [`Lanes`].
    const SHORTFALL: u32 = Self::LANES_RADIX_BITS - Self::BITS * L as u32;
    const SCALE_BITS: u32 = Self::SHORTFALL / 2;
    /// Whether the bounds hold for this modulus. `1551 / 2^12` is just below `1 / 2.64`.
    pub(super) const EXISTS: bool = L > 2
        && L <= 8
        && Self::BITS > 32
        && (Self::SHORTFALL == 0 || Self::SHORTFALL == 6 && M::P.bits(Self::BITS * L as u32 - 12, 20) < 1551);

    /// `(a₀² + k·a₁²) / R`.
    #[inline(never)]
    fn sums_of_squares(k: f64, [a0, a1]: [&[Self]; 2], sums: &mut [Self]) {
        count::add(8 * sums.len(), 4 * sums.len());
        let (mut first, mut both) = (place(), place());
        for group in groups(sums.len()) {
            let first = Self::add_squares(&a0[group.clone()], 1.0, Self::start_of_squares(2), &mut first);
            Self::reduce(Self::add_squares(&a1[group.clone()], k, first, &mut both), &mut sums[group]);
        }
    }

    /// `(j·a + k·b)·c + addends`.
    #[inline(never)]
    fn add_products_of_sums<'a>(
        [(j, a), (k, b)]: [(f64, &[Self]); 2],
        c: &[Self],
        addends: &[Columns<L>],
        place: &'a mut Place<L>,
    ) -> &'a mut [Columns<L>] {
        let mut sums = [MaybeUninit::uninit(); GROUP];
        Self::add_products(Self::combine([(j, a), (k, b)], &mut sums), c, addends, place)
    }
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Factor<Fp<Lanes<M, W, N, L>>>
    for Doubles<M, W, N, L>
{
    /// No product of limbs below exceeds `2k` times that of two carried ones, and `2^(53 - B)` times is exact.
    const MOST_K: u32 = if Self::BITS <= 49 && Self::SHORTFALL == 0 { 8 } else { 1 };
    const SCALE: u64 = 1 << Self::SCALE_BITS;

    #[inline(always)]
    fn blank() -> Self {
        Self([[f64x2_splat(0.0); L]; 2], PhantomData)
    }

    #[inline(always)]
    fn set(&mut self, pack: &Fp<Lanes<M, W, N, L>>) {
        self.widen::<true>(pack.weighing_at_most(2));
    }

    #[inline(always)]
    fn write(&self, pack: &mut Fp<Lanes<M, W, N, L>>) {
        self.narrow(pack.overwritten_with_weight_two());
    }

    #[inline(always)]
    fn read(&mut self, pack: &Fp<Lanes<M, W, N, L>>) {
        self.widen::<false>(pack.weighing_at_most(1));
    }

    #[inline(always)]
    fn butterfly(a: &Self, b: &Self, results: [&mut Self; 2]) {
        Self::write_butterfly(a, b, results);
    }

    #[inline(always)]
    fn reduce_all(sums: &[Self], reduced: &mut [Self]) {
        Self::reduce_sums(sums, reduced);
    }

    #[inline(never)]
    fn products(a: &[Self], b: &[Self], products: &mut [Self]) {
        count::add(4 * a.len(), 4 * a.len());
        let mut place = place();
        for group in groups(a.len()) {
            let (a, b) = (&a[group.clone()], if b.len() == 1 { b } else { &b[group.clone()] });
            Self::reduce(Self::add_products(a, b, Self::start_of_products(1), &mut place), &mut products[group]);
        }
    }

    #[inline(never)]
    fn squares(a: &[Self], squares: &mut [Self]) {
        count::add(4 * a.len(), 4 * a.len());
        let mut place = place();
        for (a, squares) in a.chunks(GROUP).zip(squares.chunks_mut(GROUP)) {
            Self::reduce(Self::add_squares(a, 1.0, Self::start_of_squares(1), &mut place), squares);
        }
    }

    /// Three products and two reductions.
    #[inline(never)]
    fn quadratic_products(k: u32, a: [&[Self]; 2], b: [&[Self]; 2], [c0, c1]: [&mut [Self]; 2]) {
        count::add(12 * c0.len(), 8 * c0.len());
        let (mut common, mut own) = (place(), place());
        for group in groups(c0.len()) {
            let [a0, a1, b0, b1] =
                [&a[0][group.clone()], &a[1][group.clone()], &b[0][group.clone()], &b[1][group.clone()]];
            let common =
                Self::add_products_of_sums([(1.0, b0), (1.0, b1)], a0, Self::start_of_products(2), &mut common);
            let real = Self::add_products_of_sums([(-1.0, a0), (-f64::from(k), a1)], b1, common, &mut own);
            Self::reduce(real, &mut c0[group.clone()]);
            Self::reduce(Self::add_products_of_sums([(-1.0, a0), (1.0, a1)], b0, common, &mut own), &mut c1[group]);
        }
    }

    #[inline(never)]
    fn quadratic_squares(k: u32, [a0, a1]: [&[Self]; 2], [c0, c1]: [&mut [Self]; 2]) {
        Self::sums_of_squares(-f64::from(k), [a0, a1], c0);
        count::add(4 * c1.len(), 4 * c1.len());
        let mut place = place();
        for group in groups(c1.len()) {
            let (a0, a1) = (&a0[group.clone()], &a1[group.clone()]);
            let twice = Self::add_products_of_sums([(1.0, a0), (1.0, a0)], a1, Self::start_of_products(1), &mut place);
            Self::reduce(twice, &mut c1[group]);
        }
    }

    #[inline(always)]
    fn norms(k: u32, a: [&[Self]; 2], norms: &mut [Self]) {
        Self::sums_of_squares(k.into(), a, norms);
    }
}
