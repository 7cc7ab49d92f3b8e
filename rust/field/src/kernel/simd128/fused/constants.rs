//! What the [columns](super::columns) need of a modulus.

use core::hint::black_box;

use super::{
    super::{arch::*, memory::read},
    Doubles, TWO, UNIT,
    columns::{Columns, Splitter},
};
use crate::{Modulus, Uint};

/// The middle of the doubles whose last place is that of a product of limbs.
const MIDDLE: f64 = 3.0 * UNIT;
/// x86-64 has no signed shift of 64-bit lanes, so each column is raised by this. It then always has the bit of 2.
const RAISE: u64 = TWO + TWO / 2;

pub(super) struct Constants<const L: usize> {
    /// `MIDDLE·2^B`, whose last place is `2^B`.
    rounder: v128,
    /// `rounder + MIDDLE`.
    unrounder: v128,
    /// A limb's bits, and that of 2.
    pub mask: v128,
    /// The double that the mask leaves of a limb of zero.
    pub centre: v128,
    /// `-1/p` and `p` modulo the radix, as plain integers; and the rounder for their products with a limb.
    pub minus_inverse: v128,
    pub p0: v128,
    pub limb_rounder: v128,
    pub p: [v128; L],
    /// What column `i` is worth in units of column `L - 2`.
    pub folds: [[v128; L]; L],
    /// For one product and for two; then for squares.
    starts: [[Columns<L>; 2]; 2],
}

pub(super) const fn splat(value: f64) -> v128 {
    f64x2(value, value)
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    /// The low columns that are folded, and not cleared by a step of their own.
    pub(super) const FOLDED: usize = L.saturating_sub(2);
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
        let (folds, steps) =
            (first <= k && k < first + L, [first < k && k < first + L, first + 1 < k && k <= first + L]);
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
}

impl<const L: usize> Constants<L> {
    #[inline(always)]
    pub fn splitter(&self) -> Splitter {
        Splitter { rounder: read(&self.rounder), unrounder: read(&self.unrounder) }
    }
}
