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
    Doubles, TWO, UNIT,
    constants::splat,
};
use crate::Modulus;

struct Constants<const N: usize> {
    /// The short limbs of what raises every long one, for each [`Way`].
    raises: [[Splat; N]; 3],
    /// A limb's bits in the high word of a double, and those with one more.
    high_masks: [Splat; 2],
    high_of_two: Splat,
    /// `2`, raised by `2^B`.
    wide_centre: v128,
}

#[derive(Clone, Copy)]
enum Way {
    Read,
    Set,
    Write,
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const SHORT_BITS: u32 = Lanes::<M, W, N, L>::BITS;

    const CONVERSION: Constants<N> = Constants {
        raises: [Self::raise(0), Self::raise(Self::SCALE_BITS), Self::raise(1)],
        high_masks: [
            Splat([(((1u64 << Self::BITS) - 1) >> 32) as i32; 4]),
            Splat([(((2u64 << Self::BITS) - 1) >> 32) as i32; 4]),
        ],
        high_of_two: Splat([(TWO >> 32) as i32; 4]),
        wide_centre: splat(2.0 + Self::RADIX * UNIT),
    };

    /// For each way, the set of short limbs whose raise is not zero.
    const RAISED: [u32; 3] = {
        let (mut limbs, mut i) = ([0; 3], 0);
        while i < 3 * N {
            limbs[i / N] |= ((Self::CONVERSION.raises[i / N][i % N].0[0] != 0) as u32) << (i % N);
            i += 1;
        }
        limbs
    };

    /// The top bit of each long limb, moved up by `shift`.
    const fn raise(shift: u32) -> [Splat; N] {
        let (mut raise, mut j) = ([Splat([0; 4]); N], 1);
        while j <= L as u32 && Self::EXISTS {
            let bit = Self::BITS * j - 1 + shift;
            let limb = if bit / Self::SHORT_BITS < N as u32 { bit / Self::SHORT_BITS } else { N as u32 - 1 };
            raise[limb as usize] = Splat([1 << (bit - limb * Self::SHORT_BITS); 4]);
            j += 1;
        }
        raise
    }

    #[inline(always)]
    fn raise_of(constants: &Constants<N>, way: Way, limb: usize) -> Option<v128> {
        if Self::RAISED[way as usize] >> limb & 1 == 1 {
            Some(constants.raises[way as usize][limb].get())
        } else {
            None
        }
    }

    /// The bits from `start` to `end`, and maybe further, of a number in unsigned short limbs.
    #[inline(always)]
    fn bits(limbs: &[v128; N], start: u32, end: u32) -> v128 {
        let mut bits = i32x4_splat(0);
        unrolled!(i < N => {
            let own = Self::SHORT_BITS * i as u32;
            if own < end && own + Self::SHORT_BITS > start {
                bits = v128_or(bits, moved(limbs[i], own, start));
            }
        });
        bits
    }

    /// Takes a residue of weight 2. With `DIVIDE` it divides that by `σ`, in one short step of Montgomery's reduction:
    /// a limb then stays below `(2 + 4 + 1)·H` and a carry.
    #[inline(never)]
    pub(super) fn widen<const DIVIDE: bool>(&mut self, pack: &Lanes<M, W, N, L>) {
        pack.debug_assert_weight(2);
        let (way, shift) = if DIVIDE { (Way::Set, Self::SCALE_BITS) } else { (Way::Read, 0) };
        let (own, short) = (black_box(const { &Self::CONVERSION }), Lanes::<M, W, N, L>::constants());
        let (mask, zero) = (short.mask.get(), i32x4_splat(0));
        let minus_inverse = const { (M::P.word_inverse().wrapping_neg() << (32 - Self::SCALE_BITS)) as i32 };
        let m = i32x4_shr(i32x4_mul(pack.0[0], i32x4_splat(minus_inverse)), 32 - shift);
        let (high_mask, high_of_two) = (own.high_masks[0].get(), own.high_of_two.get());
        let (centre, mut unsigned, mut carry) = (read(&Self::constants().centre), [zero; N], zero);
        unrolled!(i < N => {
            let (mut limb, raise) = (read(&pack.0[i]), Self::raise_of(own, way, i));
            if shift > 0 {
                limb = i32x4_add(limb, i32x4_mul(m, short.p[i].get()));
            }
            limb = i32x4_add(i32x4_add(limb, raise.unwrap_or(zero)), carry);
            (unsigned[i], carry) = (v128_and(limb, mask), i32x4_shr(limb, Self::SHORT_BITS));
            // A long limb ends here. Written at once, it holds no register.
            if raise.is_some() {
                let j = (Self::RAISED[way as usize] % (1 << i)).count_ones();
                let start = shift + Self::BITS * j;
                let low = Self::bits(&unsigned, start, start + 32);
                let high = v128_and(Self::bits(&unsigned, start + 32, start + Self::BITS), high_mask);
                let high = v128_or(high, high_of_two);
                write(&mut self.0[0][j as usize], f64x2_sub(u32x4_shuffle::<0, 4, 1, 5>(low, high), centre));
                write(&mut self.0[1][j as usize], f64x2_sub(u32x4_shuffle::<2, 6, 3, 7>(low, high), centre));
            }
        });
        debug_assert!(!v128_any_true(carry));
    }

    /// Accepts limbs below `2^B`, and so raises them by that. They then overlap by one bit, which is the raise's own:
    /// a short limb ends within weight 2.
    #[inline(never)]
    pub(super) fn narrow(&self, pack: &mut Lanes<M, W, N, L>) {
        let (own, mask) = (black_box(const { &Self::CONVERSION }), Lanes::<M, W, N, L>::constants().mask.get());
        let (high_mask, centre, mut words) = (own.high_masks[1].get(), read(&own.wide_centre), [[mask; 2]; L]);
        unrolled!(j < L => {
            let (first, second) = (f64x2_add(self.0[0][j], centre), f64x2_add(self.0[1][j], centre));
            let high = v128_and(u32x4_shuffle::<1, 3, 5, 7>(first, second), high_mask);
            words[j] = [u32x4_shuffle::<0, 2, 4, 6>(first, second), high];
        });
        unrolled!(i < N => {
            let (start, mut limb) = (Self::SHORT_BITS * i as u32, i32x4_splat(0));
            let end = if i + 1 < N { start + Self::SHORT_BITS } else { u32::MAX };
            unrolled!(word < 2 * L => {
                let first = Self::BITS * (word as u32 / 2);
                let edges = [first, first + 32, first + Self::BITS + 1];
                let (from, to) = (edges[word % 2], edges[word % 2 + 1]);
                if from < end && to > start {
                    let bits = moved(words[word / 2][word % 2], from, start);
                    limb = i32x4_add(limb, if to > end { v128_and(bits, mask) } else { bits });
                }
            });
            pack.0[i] = i32x4_sub(limb, Self::raise_of(own, Way::Write, i).unwrap_or(i32x4_splat(0)));
        });
        pack.debug_assert_weight(2);
    }
}

/// Bits that begin at `from`, in a word that begins at `to`.
#[inline(always)]
fn moved(bits: v128, from: u32, to: u32) -> v128 {
    if from < to { u32x4_shr(bits, to - from) } else { i32x4_shl(bits, from - to) }
}
