//! Between the short limbs of [`Lanes`] and the long ones of [`Doubles`].
//!
//! Raised by `2^(B - 1)`, a long limb is unsigned, and is the low `B` bits of its sum with `2^52`. So either way the
//! raised number is only cut at other places, in 32-bit lanes.

use super::{
    super::{Lanes, Splat, arch::*, memory::read},
    Doubles,
};
use crate::Modulus;

/// The high word of `2^52`.
const EXPONENT: i32 = 0x4330_0000;

struct Constants<const N: usize> {
    /// The short limbs of what raises every long one.
    raise: [[Splat; N]; 2],
    /// The limb's bits in the high word of a double.
    high_mask: Splat,
    exponent: Splat,
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const SHORT_BITS: u32 = Lanes::<M, W, N, L>::BITS;

    const SHIFT: u32 = Self::SHORTFALL / 2;
    const CONVERSION: Constants<N> = Constants {
        raise: [Self::raise(Self::SHIFT), Self::raise(0)],
        high_mask: Splat([(1 << Self::BITS.saturating_sub(32)) - 1; 4]),
        exponent: Splat([EXPONENT; 4]),
    };

    const fn raise(shift: u32) -> [Splat; N] {
        let (mut raise, mut j) = ([Splat([0; 4]); N], 0);
        while j < L {
            let bit = Self::word_start(2 * j + 2) - 1 + shift;
            raise[(bit / Self::SHORT_BITS) as usize] = Splat([1 << (bit % Self::SHORT_BITS); 4]);
            j += 1;
        }
        raise
    }

    /// The short limbs whose `raise` is not zero.
    const RAISED: [u32; 2] = {
        let (mut limbs, mut i) = ([0; 2], 0);
        while i < 2 * N {
            limbs[i / N] |= ((Self::CONVERSION.raise[i / N][i % N].0[0] != 0) as u32) << (i % N);
            i += 1;
        }
        limbs
    };

    /// Where the low and the high word of each long limb begin, in a residue of [`Lanes`].
    #[inline(always)]
    const fn word_start(word: usize) -> u32 {
        Self::BITS * (word as u32 / 2) + 32 * (word as u32 % 2)
    }

    /// The bits that begin at `start`, up to `end` and maybe further, of a number cut into unsigned pieces.
    #[inline(always)]
    fn bits<const SHORT: bool>(pieces: &[v128], start: u32, end: u32) -> v128 {
        let mut bits = i32x4_splat(0);
        unrolled!(i < 16 => if i < pieces.len() {
            let (own, next) = match SHORT {
                true => (Self::SHORT_BITS * i as u32, Self::SHORT_BITS * (i as u32 + 1)),
                false => (Self::word_start(i), Self::word_start(i + 1)),
            };
            if own < end && next > start {
                let moved = if own < start { u32x4_shr(pieces[i], start - own) } else { i32x4_shl(pieces[i], own - start) };
                bits = v128_or(bits, moved);
            }
        });
        bits
    }

    /// Accepts weight 2. Where the radix is half, so is the residue: an odd one first takes `p`.
    #[inline(never)]
    pub(super) fn widen(&mut self, pack: &Lanes<M, W, N, L>) {
        pack.debug_assert_weight(2);
        let (own, short) = (core::hint::black_box(const { &Self::CONVERSION }), Lanes::<M, W, N, L>::constants());
        let mask = short.mask.get();
        let m = i32x4_shr(i32x4_shl(i32x4_mul(pack.0[0], short.minus_inverse.get()), Self::SHORT_BITS - Self::SHIFT), 32 - Self::SHIFT);
        let (mut pieces, mut carry) = ([mask; N], i32x4_splat(0));
        unrolled!(i < N => {
            let mut limb = pack.0[i];
            if Self::RAISED[0] >> i & 1 == 1 {
                limb = i32x4_add(limb, own.raise[0][i].get());
            }
            if Self::SHORTFALL > 0 {
                limb = i32x4_add(limb, i32x4_mul(short.p[i].get(), m));
            }
            limb = i32x4_add(limb, carry);
            (pieces[i], carry) = (v128_and(limb, mask), i32x4_shr(limb, Self::SHORT_BITS));
        });
        debug_assert!(!v128_any_true(carry));
        let (high_mask, exponent, centre) = (own.high_mask.get(), own.exponent.get(), read(&Self::constants().centre));
        unrolled!(j < L => {
            let (start, middle, end) = (Self::word_start(2 * j), Self::word_start(2 * j + 1), Self::word_start(2 * j + 2));
            let low = Self::bits::<true>(&pieces, Self::SHIFT + start, Self::SHIFT + middle);
            let high = v128_or(v128_and(Self::bits::<true>(&pieces, Self::SHIFT + middle, Self::SHIFT + end), high_mask), exponent);
            self.0[0][j] = f64x2_sub(u32x4_shuffle::<0, 4, 1, 5>(low, high), centre);
            self.0[1][j] = f64x2_sub(u32x4_shuffle::<2, 6, 3, 7>(low, high), centre);
        });
    }

    /// Each short limb is the difference of two unsigned ones, which is within weight 2.
    #[inline(never)]
    pub(super) fn narrow(&self, pack: &mut Lanes<M, W, N, L>) {
        let (own, centre) = (core::hint::black_box(const { &Self::CONVERSION }), read(&Self::constants().centre));
        let (high_mask, mask) = (own.high_mask.get(), Lanes::<M, W, N, L>::constants().mask.get());
        let mut words = [[mask; 2]; L];
        unrolled!(j < L => {
            let (first, second) = (f64x2_add(self.0[0][j], centre), f64x2_add(self.0[1][j], centre));
            let high = v128_and(u32x4_shuffle::<1, 3, 5, 7>(first, second), high_mask);
            words[j] = [u32x4_shuffle::<0, 2, 4, 6>(first, second), high];
        });
        unrolled!(i < N => {
            let start = Self::SHORT_BITS * i as u32;
            let limb = v128_and(Self::bits::<false>(words.as_flattened(), start, start + Self::SHORT_BITS), mask);
            pack.0[i] = if Self::RAISED[1] >> i & 1 == 1 { i32x4_sub(limb, own.raise[1][i].get()) } else { limb };
        });
        pack.debug_assert_weight(2);
    }
}
