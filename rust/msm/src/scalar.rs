//! Scalars as a sign and a magnitude, and their signed digits.

use frumious_field::Integer;

/// A scalar, as the integer nearest zero that it is congruent to. So −1, which witnesses are full of, is short.
/// The sign is the top bit, which the magnitude never reaches.
#[derive(Clone, Copy)]
pub struct Scalar<I>(I);

impl<I: Integer> Scalar<I> {
    /// Zero.
    pub const ZERO: Self = Self(I::ZERO);
    const SIGN: u32 = 8 * I::BYTES as u32 - 1;

    /// The scalar of `value`, which is below `modulus`.
    #[inline]
    pub fn new(value: &I, modulus: &I) -> Self {
        let mut opposite = modulus.wrapping_sub(value);
        if *value < opposite {
            return Self(*value);
        }
        opposite.words_mut()[I::BYTES / 8 - 1] |= 1 << 63;
        Self(opposite)
    }

    /// Whether the scalar is below zero.
    #[inline(always)]
    pub fn is_negative(&self) -> bool {
        self.0.bits(Self::SIGN, 1) == 1
    }

    #[inline(always)]
    fn magnitude(&self) -> I {
        let mut magnitude = self.0;
        magnitude.words_mut()[I::BYTES / 8 - 1] &= u64::MAX >> 1;
        magnitude
    }

    /// The reverse of [`new`](Self::new).
    #[inline]
    pub fn value(&self, modulus: &I) -> I {
        if self.is_negative() { modulus.wrapping_sub(&self.magnitude()) } else { self.0 }
    }

    /// The bits of the magnitude.
    #[inline]
    pub fn bit_length(&self) -> u32 {
        self.magnitude().bit_length()
    }

    /// Booth's digit for a window, of size at most `2^(width - 1)`. It is the window's bits as a two's complement
    /// number plus the bit below, so no carry links one window to the next. Windows must cover one bit more than the
    /// magnitude has.
    #[inline(always)]
    pub(crate) fn digit(&self, Window { start, width }: Window) -> i32 {
        // Without branches, so that all but two loads and three shifts leave a loop over scalars.
        let (words, from, visible) = (self.0.words(), start.max(1) - 1, width.min(Self::SIGN - start));
        let word = |index: u32| words[(index as usize / 64).min(words.len() - 1)];
        let bits = word(from) >> (from % 64) | word(from + 64) << 1 << (63 - from % 64);
        let with_bit_below = (bits as i32) << (from + 1 - start) & ((2 << visible) - 1);
        let digit = (((with_bit_below << (31 - width)) >> (31 - width)) + 1) >> 1;
        if self.is_negative() { -digit } else { digit }
    }
}

/// A range of bit positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub start: u32,
    pub width: u32,
}
