//! Between the short limbs of [`Lanes`] and the long ones of [`Doubles`].
//!
//! Raised by `2^(B - 1)`, a long limb is unsigned, and is the low `B` bits of a double just above 2. So either way the
//! raised number is only cut at other places, in 32-bit lanes.

use core::hint::black_box;

use super::{
    super::{
        Lanes, Splat,
        arch::*,
        memory::{read, write},
    },
    Doubles, TWO,
};
use crate::Modulus;

struct Constants<const N: usize> {
    /// The short limbs of what raises every long one: on the way there, and on the way back.
    raises: [[Splat; N]; 2],
    /// A limb's bits in the high word of a double.
    high_mask: Splat,
    high_of_two: Splat,
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const SHORT_BITS: u32 = Lanes::<M, W, N, L>::BITS;
    /// The bits of `σ`.
    const SCALE_BITS: u32 = Self::SHORTFALL / 2;

    const CONVERSION: Constants<N> = Constants {
        raises: [Self::raise(Self::SCALE_BITS), Self::raise(0)],
        high_mask: Splat([(1 << Self::BITS.saturating_sub(32)) - 1; 4]),
        high_of_two: Splat([(TWO >> 32) as i32; 4]),
    };

    /// Sets of the short limbs whose raise is not zero.
    const RAISED: [u32; 2] = {
        let (mut limbs, mut i) = ([0; 2], 0);
        while i < 2 * N {
            limbs[i / N] |= ((Self::CONVERSION.raises[i / N][i % N].0[0] != 0) as u32) << (i % N);
            i += 1;
        }
        limbs
    };

    const fn raise(shift: u32) -> [Splat; N] {
        let (mut raise, mut j) = ([Splat([0; 4]); N], 0);
        while j < L && Self::EXISTS {
            let bit = shift + Self::word_start(2 * j + 2) - 1;
            raise[(bit / Self::SHORT_BITS) as usize] = Splat([1 << (bit % Self::SHORT_BITS); 4]);
            j += 1;
        }
        raise
    }

    /// The first bit of the low and of the high word of each long limb.
    #[inline(always)]
    const fn word_start(word: usize) -> u32 {
        Self::BITS * (word as u32 / 2) + 32 * (word as u32 % 2)
    }

    /// The bits from `start` to `end` and maybe further, of a number in unsigned short limbs or else in words.
    #[inline(always)]
    fn bits<const SHORT: bool>(pieces: &[v128], start: u32, end: u32) -> v128 {
        let mut bits = i32x4_splat(0);
        unrolled!(i < 16 => if let Some(&piece) = pieces.get(i) {
            let own = if SHORT { Self::SHORT_BITS * i as u32 } else { Self::word_start(i) };
            let next = if SHORT { own + Self::SHORT_BITS } else { Self::word_start(i + 1) };
            if own < end && next > start {
                bits = v128_or(bits, if own < start { u32x4_shr(piece, start - own) } else { i32x4_shl(piece, own - start) });
            }
        });
        bits
    }

    /// Divides a residue of weight 2 by `σ`, in one short step of Montgomery's reduction. With its `m·p`, a limb stays
    /// below `(2 + 4 + 1)·H` and a carry.
    #[inline(never)]
    pub(super) fn widen(&mut self, pack: &Lanes<M, W, N, L>) {
        pack.debug_assert_weight(2);
        let (own, short) = (black_box(const { &Self::CONVERSION }), Lanes::<M, W, N, L>::constants());
        let (mask, zero) = (short.mask.get(), i32x4_splat(0));
        let minus_inverse = const { (M::P.word_inverse().wrapping_neg() << (32 - Self::SCALE_BITS)) as i32 };
        let m = i32x4_shr(i32x4_mul(read(&pack.0[0]), i32x4_splat(minus_inverse)), 32 - Self::SCALE_BITS);
        let (high_mask, high_of_two) = (own.high_mask.get(), own.high_of_two.get());
        let (centre, mut pieces, mut carry) = (read(&Self::constants().centre), [zero; N], zero);
        unrolled!(i < N => {
            let mut limb = read(&pack.0[i]);
            if Self::RAISED[0] >> i & 1 == 1 {
                limb = i32x4_add(limb, own.raises[0][i].get());
            }
            if Self::SCALE_BITS > 0 {
                limb = i32x4_add(limb, i32x4_mul(m, short.p[i].get()));
            }
            limb = i32x4_add(limb, carry);
            (pieces[i], carry) = (v128_and(limb, mask), i32x4_shr(limb, Self::SHORT_BITS));
            // The long limb that ends here, if one does.
            let j = ((Self::SHORT_BITS * (i as u32 + 1) - Self::SCALE_BITS) / Self::BITS).saturating_sub(1) as usize % L;
            if Self::RAISED[0] >> i & 1 == 1 {
                let (start, end) = (Self::SCALE_BITS + Self::word_start(2 * j), Self::SCALE_BITS + Self::word_start(2 * j + 2));
                let low = Self::bits::<true>(&pieces, start, start + 32);
                let high = v128_or(v128_and(Self::bits::<true>(&pieces, start + 32, end), high_mask), high_of_two);
                write(&mut self.0[0][j], f64x2_sub(u32x4_shuffle::<0, 4, 1, 5>(low, high), centre));
                write(&mut self.0[1][j], f64x2_sub(u32x4_shuffle::<2, 6, 3, 7>(low, high), centre));
            }
        });
        debug_assert!(!v128_any_true(carry));
    }

    /// Each short limb is the difference of two unsigned ones, which is within weight 2.
    #[inline(never)]
    pub(super) fn narrow(&self, pack: &mut Lanes<M, W, N, L>) {
        let (own, centre) = (black_box(const { &Self::CONVERSION }), read(&Self::constants().centre));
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
            pack.0[i] = if Self::RAISED[1] >> i & 1 == 1 { i32x4_sub(limb, own.raises[1][i].get()) } else { limb };
        });
        pack.debug_assert_weight(2);
    }
}
