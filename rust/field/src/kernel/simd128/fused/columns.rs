//! Montgomery multiplication of doubles, after Emmart, Zheng and Weems, "Faster Modular Exponentiation Using Double
//! Precision Floating Point Arithmetic on the GPU".
//!
//! Added to a number whose last place is `2^B`, a product of limbs is rounded to its high part, and a second fused
//! operation gives what the rounding lost. Both land where a double's bits are a constant plus an integer. So columns
//! sum those bits as 64-bit integers, and start from minus all the constants that they will be given.
//!
//! Each step of Montgomery's reduction waits for the one before. So all but the last two low limbs are instead
//! multiplied by powers of `2^-B`, and each stage runs on a group of packs before the next begins.
//!
//! # Bounds
//!
//! A product of limbs must be at most `2^(51 + B)`. Each part is then at most `2^51`, and a column far below `2^62`.

#![expect(unsafe_code, reason = "reads back the columns that it wrote")]

use core::{hint::black_box, mem::MaybeUninit, slice};

use super::{
    super::{
        arch::*,
        memory::{read, write},
    },
    Doubles, TWO, UNIT,
};
use crate::{Modulus, Uint};

/// The packs that go through each stage together.
pub(super) const GROUP: usize = 8;

/// The `2L` columns of half a pack.
pub(super) type Columns<const L: usize> = [[v128; L]; 2];
/// Room for those of a group.
pub(super) type Place<const L: usize> = [MaybeUninit<Columns<L>>; 2 * GROUP];

/// The middle of the doubles whose last place is that of a product of limbs.
const MIDDLE: f64 = 3.0 * UNIT;
/// x86-64 has no signed shift of 64-bit lanes, so each column is raised by this. It then always has the bit of 2.
const RAISE: u64 = TWO + TWO / 2;

/// It is not cleared, because V8 would call C to do it.
pub(super) const fn place<const L: usize>() -> Place<L> {
    [MaybeUninit::uninit(); 2 * GROUP]
}

pub(super) struct Constants<const L: usize> {
    /// `MIDDLE·2^B`, whose last place is `2^B`.
    rounder: v128,
    /// `rounder + MIDDLE`.
    unrounder: v128,
    /// A limb's bits, and that of 2.
    mask: v128,
    /// The double that the mask leaves of a limb of zero.
    pub centre: v128,
    /// `-1/p` and `p` modulo the radix, as plain integers; and the rounder for their products with a limb.
    minus_inverse: v128,
    p0: v128,
    limb_rounder: v128,
    p: [v128; L],
    /// What column `i` is worth in units of column `L - 2`.
    folds: [[v128; L]; L],
    /// For one product and for two; then for squares.
    starts: [[Columns<L>; 2]; 2],
}

/// The constants that every product of limbs needs, which stay in registers.
#[derive(Clone, Copy)]
struct Splitter {
    rounder: v128,
    unrounder: v128,
}

/// One column, and what has been carried into the next.
struct Sums(v128, v128);

impl Sums {
    /// Moves on to the next column, of which this much is in memory.
    #[inline(always)]
    fn next(&mut self, column: &v128) {
        *self = Self(i64x2_add(read(column), self.1), i64x2_splat(0));
    }

    #[inline(always)]
    fn add_product(&mut self, a: v128, b: v128, Splitter { rounder, unrounder }: Splitter) {
        let high = f64x2_relaxed_madd(a, b, rounder);
        let low = f64x2_relaxed_madd(a, b, f64x2_sub(unrounder, high));
        (self.0, self.1) = (i64x2_add(self.0, low), i64x2_add(self.1, high));
    }
}

/// Runs `body` for each pair of limb numbers that sum to column `k`.
macro_rules! each_term {
    ($i:ident + $j:ident = $k:expr => $body:expr) => {
        unrolled!($i < L => if $i <= $k && $k - $i < L {
            let $j = $k.wrapping_sub($i) % L;
            $body;
        })
    };
}

pub(super) const fn splat(value: f64) -> v128 {
    f64x2(value, value)
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const FOLDED: usize = L.saturating_sub(2);
    pub(super) const RADIX: f64 = (1u64 << Self::BITS) as f64;

    const CONSTANTS: Constants<L> = {
        let (mut folds, mut power, mut halvings) = ([[splat(0.0); L]; L], Uint::from_hex("1"), 0);
        while halvings < Self::BITS as usize * Self::FOLDED {
            (power, halvings) = (M::P.half_of(&power), halvings + 1);
            if halvings % Self::BITS as usize == 0 {
                folds[Self::FOLDED - halvings / Self::BITS as usize] = Self::centred(&power);
            }
        }
        let (mask, spare) = (TWO + (1 << Self::BITS) - 1, 64 - Self::BITS);
        Constants {
            rounder: splat(MIDDLE * Self::RADIX),
            unrounder: splat(MIDDLE * Self::RADIX + MIDDLE),
            mask: u64x2(mask, mask),
            centre: splat(2.0 + Self::RADIX / 2.0 * UNIT),
            minus_inverse: splat(((M::P.word_inverse().wrapping_neg() as i64) << spare >> spare) as f64),
            p0: splat(((M::P.0[0] as i64) << spare >> spare) as f64),
            limb_rounder: splat(MIDDLE * Self::RADIX / UNIT),
            p: Self::centred(&M::P),
            folds,
            starts: [[Self::start(1, false), Self::start(2, false)], [Self::start(1, true), Self::start(2, true)]],
        }
    };

    pub(super) const fn centred(value: &Uint<W>) -> [v128; L] {
        let (mut limbs, mut carry, mut i) = ([splat(0.0); L], 0, 0);
        while i < L {
            let limb = value.bits(Self::BITS * i as u32, Self::BITS) as i64 + carry;
            carry = (limb + (1 << (Self::BITS - 1))) >> Self::BITS;
            limbs[i] = splat((limb - (carry << Self::BITS)) as f64 * UNIT);
            i += 1;
        }
        limbs
    }

    /// The products of limbs that are split at column `k`, in this many products or squares and their reduction.
    const fn terms(k: usize, count: usize, squares: bool) -> u64 {
        let pairs = if k < L { k + 1 } else { (2 * L - 1).saturating_sub(k) };
        let (own, first) = (if squares { pairs.div_ceil(2) } else { pairs }, Self::FOLDED);
        let (folds, steps) = (first <= k && k < first + L, [first < k && k < first + L, first + 1 < k && k <= first + L]);
        (count * own + folds as usize * first + steps[0] as usize + steps[1] as usize) as u64
    }

    /// Each column also gets half the radix, which centres its limb and rounds its carry.
    const fn start(count: usize, squares: bool) -> Columns<L> {
        let (mut columns, mut from_below, mut k) = ([[splat(0.0); L]; 2], 0u64, 0);
        while k < 2 * L {
            let (terms, is_cleared) = (Self::terms(k, count, squares), Self::FOLDED <= k && k < L);
            let given = terms.wrapping_mul(MIDDLE.to_bits()).wrapping_add(from_below);
            let start = (RAISE + (1 << (Self::BITS - 1))).wrapping_sub(given);
            columns[k / L][k % L] = u64x2(start, start);
            from_below = terms.wrapping_mul((MIDDLE * Self::RADIX).to_bits()).wrapping_add(RAISE >> Self::BITS);
            from_below = from_below.wrapping_add(if is_cleared { (MIDDLE * Self::RADIX / UNIT).to_bits() } else { 0 });
            k += 1;
        }
        columns
    }

    /// Hidden from the optimiser, like those of the integer kernel.
    #[inline(always)]
    pub(super) fn constants() -> &'static Constants<L> {
        black_box(const { &Self::CONSTANTS })
    }

    /// What a sum of one or two products starts from.
    #[inline(always)]
    pub(super) fn start_of_products(count: usize) -> &'static [Columns<L>] {
        &const { &Self::CONSTANTS }.starts[0][count - 1..count]
    }

    /// The same for squares.
    #[inline(always)]
    pub(super) fn start_of_squares(count: usize) -> &'static [Columns<L>] {
        &const { &Self::CONSTANTS }.starts[1][count - 1..count]
    }

    #[inline(always)]
    pub(super) fn halves(packs: &[Self]) -> &[[v128; L]] {
        // SAFETY: a pack is transparently two halves.
        unsafe { slice::from_raw_parts(packs.as_ptr().cast(), 2 * packs.len()) }
    }

    #[inline(always)]
    pub(super) fn halves_mut(packs: &mut [Self]) -> &mut [[v128; L]] {
        // SAFETY: a pack is transparently two halves.
        unsafe { slice::from_raw_parts_mut(packs.as_mut_ptr().cast(), 2 * packs.len()) }
    }

    /// `addends + a·b`. A lone addend, or a lone pack of `b`, serves for all.
    #[inline(never)]
    pub(super) fn add_products<'a>(
        a: &[Self],
        b: &[Self],
        addends: &[Columns<L>],
        place: &'a mut Place<L>,
    ) -> &'a mut [Columns<L>] {
        Self::add_terms::<false>(a, b, 1.0, addends, place)
    }

    /// `addends + k·a²`.
    #[inline(never)]
    pub(super) fn add_squares<'a>(
        a: &[Self],
        k: f64,
        addends: &[Columns<L>],
        place: &'a mut Place<L>,
    ) -> &'a mut [Columns<L>] {
        Self::add_terms::<true>(a, a, k, addends, place)
    }

    #[inline(always)]
    fn add_terms<'a, const SQUARE: bool>(
        a: &[Self],
        b: &[Self],
        scale: f64,
        addends: &[Columns<L>],
        place: &'a mut Place<L>,
    ) -> &'a mut [Columns<L>] {
        let (splitter, zero, place) = (Self::constants().splitter(), i64x2_splat(0), &mut place[..2 * a.len()]);
        assert!((b.len() == 1 || b.len() == a.len()) && (addends.len() == 1 || addends.len() == place.len()));
        // Steps in bytes, for V8 would spend a twentieth of the loop on indices.
        let (half, addend_step) = (size_of::<[v128; L]>() as isize, usize::from(addends.len() > 1) * size_of::<Columns<L>>());
        let (mut b_step, two_b_steps) = (half, if b.len() > 1 { 2 * half } else { 0 });
        let (mut next_b, mut next_addend) = (Self::halves(b).as_ptr(), addends.as_ptr());
        for (place, a) in place.iter_mut().zip(Self::halves(a)) {
            // SAFETY: each pointer walks a slice of the right length, or else stays within its one element.
            let (b, addend) = unsafe { (if SQUARE { a } else { &*next_b }, (*next_addend).as_flattened()) };
            (next_b, b_step) = (next_b.wrapping_byte_offset(b_step), two_b_steps - b_step);
            next_addend = next_addend.wrapping_byte_add(addend_step);
            let (mut held, mut sums) = ([zero; L], Sums(zero, zero));
            unrolled!(k < 2 * L => {
                sums.next(&addend[k]);
                each_term!(i + j = k => if !SQUARE || i <= j {
                    if j == if SQUARE { i } else { 0 } {
                        held[i] = if SQUARE { f64x2_mul(read(&a[i]), f64x2_splat(scale)) } else { read(&a[i]) };
                    }
                    sums.add_product(if SQUARE && i < j { f64x2_add(held[i], held[i]) } else { held[i] }, read(&b[j]), splitter);
                });
                // SAFETY: the place has `2L` vectors.
                unsafe { place.as_mut_ptr().cast::<v128>().add(k).write_volatile(sums.0) };
            });
        }
        // SAFETY: every column has been written.
        unsafe { place.assume_init_mut() }
    }

    /// `columns / R`.
    #[inline(never)]
    pub(super) fn reduce(columns: &mut [Columns<L>], results: &mut [Self]) {
        let constants = Self::constants();
        let (splitter, zero) = (constants.splitter(), i64x2_splat(0));
        for columns in &mut *columns {
            let (columns, mut limbs, mut sums) = (columns.as_flattened_mut(), [zero; L], Sums(zero, zero));
            unrolled!(i < L => if i < Self::FOLDED {
                sums.next(&columns[i]);
                limbs[i] = Self::take_limb(&mut sums, constants);
            });
            unrolled!(j < L + 1 => {
                sums.next(&columns[Self::FOLDED + j]);
                unrolled!(i < L => if i < Self::FOLDED && j < L {
                    sums.add_product(limbs[i], read(&constants.folds[i][j % L]), splitter);
                });
                write(&mut columns[Self::FOLDED + j], if j == 0 { Self::take_m(&mut sums, constants) } else { sums.0 });
            });
        }
        for [low, high] in &mut *columns {
            let (m, mut sums) = (read(&low[Self::FOLDED]), Sums(zero, zero));
            unrolled!(j < L => {
                let column = if j == 0 { &mut low[L - 1] } else { &mut high[j.saturating_sub(1)] };
                sums.next(column);
                if let Some(limb) = constants.p.get(j + 1) {
                    sums.add_product(m, read(limb), splitter);
                }
                write(column, if j == 0 { Self::take_m(&mut sums, constants) } else { sums.0 });
            });
        }
        for ([low, high], limbs) in columns.iter().zip(Self::halves_mut(results)) {
            let (m, mut sums) = (read(&low[L - 1]), Sums(zero, zero));
            unrolled!(j < L => {
                sums.next(&high[j]);
                if let Some(limb) = constants.p.get(j + 1) {
                    sums.add_product(m, read(limb), splitter);
                }
                write(&mut limbs[j], Self::take_limb(&mut sums, constants));
            });
        }
    }

    /// The limb of a finished column, whose rest is carried.
    #[inline(always)]
    fn take_limb(sums: &mut Sums, constants: &Constants<L>) -> v128 {
        sums.1 = i64x2_add(sums.1, u64x2_shr(sums.0, Self::BITS));
        f64x2_sub(v128_and(sums.0, read(&constants.mask)), read(&constants.centre))
    }

    /// The `m` that clears a finished column, which is carried with `m·p₀`.
    #[inline(always)]
    fn take_m(sums: &mut Sums, constants: &Constants<L>) -> v128 {
        let rounder = read(&constants.limb_rounder);
        let (limb, minus_inverse) = (Self::take_limb(sums, constants), read(&constants.minus_inverse));
        let minus_high = f64x2_sub(rounder, f64x2_relaxed_madd(limb, minus_inverse, rounder));
        let m = f64x2_relaxed_madd(limb, minus_inverse, minus_high);
        // A multiple of the radix, and so exact.
        let cleared = f64x2_relaxed_madd(m, read(&constants.p0), limb);
        sums.1 = i64x2_add(sums.1, f64x2_add(cleared, rounder));
        m
    }
}

impl<const L: usize> Constants<L> {
    #[inline(always)]
    fn splitter(&self) -> Splitter {
        Splitter { rounder: read(&self.rounder), unrounder: read(&self.unrounder) }
    }
}
