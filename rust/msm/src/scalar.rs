//! Scalars as a sign and a magnitude, their halves, and their signed digits.

use frumious_curve::Lattice;
use frumious_field::Integer;

/// A scalar, as the integer nearest zero that it is congruent to. So −1, which witnesses are full of, is short.
/// The sign is the top bit, which the magnitude never reaches.
#[derive(Clone, Copy)]
pub struct Scalar<I>(I);

/// Where a magnitude and its sign lie in a [`Scalar`].
#[derive(Clone, Copy)]
pub(crate) struct Part {
    start: u32,
    pub bits: u32,
    sign: u32,
}

impl Part {
    /// The half that multiplies `λ`.
    pub const HIGH: Self = Self { start: 128, bits: 127, sign: 127 };
    /// The other half. It keeps the whole's sign, so a scalar of up to 127 bits is already in halves.
    pub const LOW: Self = Self { start: 0, bits: 127, sign: 255 };
}

impl<I: Integer> Scalar<I> {
    /// Zero.
    pub const ZERO: Self = Self(I::ZERO);
    const SIGN: u32 = 8 * I::BYTES as u32 - 1;
    pub(crate) const WHOLE: Part = Part { start: 0, bits: Self::SIGN, sign: Self::SIGN };

    /// The scalar of `value`, which is below `modulus`.
    #[inline]
    pub fn new(value: &I, modulus: &I) -> Self {
        // Most values of most witnesses are short.
        if value.words()[I::BYTES / 8 - 1] == 0 {
            return Self(*value);
        }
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
        self.is_negative_in(Self::WHOLE)
    }

    #[inline(always)]
    pub(crate) fn is_negative_in(&self, part: Part) -> bool {
        self.0.words()[part.sign as usize / 64] >> 63 == 1
    }

    /// The scalar without its sign.
    #[inline(always)]
    pub fn magnitude(&self) -> I {
        let mut magnitude = self.0;
        magnitude.words_mut()[I::BYTES / 8 - 1] &= u64::MAX >> 1;
        magnitude
    }

    #[inline(always)]
    pub(crate) fn magnitude_in(&self, part: Part) -> I {
        if part.bits == Self::SIGN {
            return self.magnitude();
        }
        let (words, mut half) = (&self.0.words()[part.start as usize / 64..], I::ZERO);
        (half.words_mut()[0], half.words_mut()[1]) = (words[0], words[1] & u64::MAX >> 1);
        half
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

    /// Rewrites each scalar of more than `longest_kept` bits as [`Part::HIGH`] and [`Part::LOW`].
    #[inline(never)]
    pub(crate) fn split_all(scalars: &mut [Self], lattice: &Lattice, longest_kept: u32) {
        for scalar in scalars.iter_mut().filter(|scalar| scalar.bit_length() > longest_kept) {
            let [low, high] = lattice.split(scalar.magnitude().words());
            let sign = |half: i128| u128::from(half != 0 && (half < 0) != scalar.is_negative()) << 127;
            let (low, high) = (low.unsigned_abs() | sign(high), high.unsigned_abs() | sign(low));
            let words = scalar.0.words_mut();
            (words[0], words[1], words[2], words[3]) =
                (low as u64, (low >> 64) as u64, high as u64, (high >> 64) as u64);
        }
    }

    /// Booth's digit for a window, of size at most `2^(width - 1)`. It is the window's bits as a two's complement
    /// number plus the bit below, so no carry links one window to the next. Windows must cover one bit more than the
    /// magnitude has.
    #[inline(always)]
    pub(crate) fn digit(&self, part: Part, Window { start, width }: Window) -> i32 {
        // Without branches, so that all but three loads and three shifts leave a loop over scalars.
        let (words, from, visible) = (self.0.words(), part.start + start.max(1) - 1, width.min(part.bits - start));
        let word = |index: u32| words[(index as usize / 64).min(words.len() - 1)];
        let bits = word(from) >> (from % 64) | word(from + 64) << 1 << (63 - from % 64);
        let with_bit_below = (bits as i32) << u32::from(start == 0) & ((2 << visible) - 1);
        let digit = (((with_bit_below << (31 - width)) >> (31 - width)) + 1) >> 1;
        let flip = -i32::from(self.is_negative_in(part));
        (digit ^ flip) - flip
    }
}

/// A range of bit positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub start: u32,
    pub width: u32,
}
