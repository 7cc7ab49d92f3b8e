//! Fixed-width unsigned integers: the form in which field elements enter and leave.

use core::{cmp::Ordering, fmt::Debug};

/// An unsigned integer of `W` 64-bit words, least significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Uint<const W: usize>(pub [u64; W]);

impl<const W: usize> Uint<W> {
    /// Parses hexadecimal digits, without a prefix. For constants: it panics on anything else.
    pub const fn from_hex(hex: &str) -> Self {
        let (digits, mut words, mut i) = (hex.as_bytes(), [0; W], 0);
        while i < digits.len() {
            let digit = (digits[digits.len() - 1 - i] as char).to_digit(16).expect("a hexadecimal digit");
            words[i / 16] |= (digit as u64) << (4 * (i % 16));
            i += 1;
        }
        Self(words)
    }

    /// The position of the highest set bit, plus one.
    pub const fn bit_length(&self) -> u32 {
        let mut top = W;
        while top > 0 && self.0[top - 1] == 0 {
            top -= 1;
        }
        if top == 0 { 0 } else { 64 * top as u32 - self.0[top - 1].leading_zeros() }
    }

    /// The `count` bits from position `start` up, with `count < 64`. Bits past the end are zero.
    #[inline(always)]
    pub const fn bits(&self, start: u32, count: u32) -> u64 {
        let (word, shift) = (start as usize / 64, start % 64);
        let low = if word < W { self.0[word] >> shift } else { 0 };
        // Two shifts, because one by 64 would overflow.
        let high = if word + 1 < W { self.0[word + 1] << 1 << (63 - shift) } else { 0 };
        (low | high) & ((1 << count) - 1)
    }

    /// Sets bits from position `start` up that are zero so far. Bits past the end are dropped.
    #[inline(always)]
    pub const fn deposit(&mut self, start: u32, bits: u64) {
        let (word, shift) = (start as usize / 64, start % 64);
        if word < W {
            self.0[word] |= bits << shift;
        }
        if word + 1 < W {
            self.0[word + 1] |= bits >> 1 >> (63 - shift);
        }
    }

    /// The sum modulo `2^(64·W)`, and the carry.
    #[inline(always)]
    pub const fn overflowing_add(&self, other: &Self) -> (Self, bool) {
        let (mut sum, mut carry, mut i) = ([0; W], false, 0);
        while i < W {
            let (word, first) = self.0[i].overflowing_add(other.0[i]);
            let (word, second) = word.overflowing_add(carry as u64);
            (sum[i], carry) = (word, first | second);
            i += 1;
        }
        (Self(sum), carry)
    }

    /// The difference modulo `2^(64·W)`, and the borrow.
    #[inline(always)]
    pub const fn overflowing_sub(&self, other: &Self) -> (Self, bool) {
        let (mut difference, mut borrow, mut i) = ([0; W], false, 0);
        while i < W {
            let (word, first) = self.0[i].overflowing_sub(other.0[i]);
            let (word, second) = word.overflowing_sub(borrow as u64);
            (difference[i], borrow) = (word, first | second);
            i += 1;
        }
        (Self(difference), borrow)
    }

    /// `2^exponent mod self`, for deriving constants.
    pub(crate) const fn power_of_two(&self, mut exponent: u32) -> Self {
        let mut power = Self::from_hex("1");
        while exponent > 0 {
            let (twice, carry) = power.overflowing_add(&power);
            let (reduced, borrow) = twice.overflowing_sub(self);
            power = if carry || !borrow { reduced } else { twice };
            exponent -= 1;
        }
        power
    }

    /// `value / 2 mod self`, for deriving constants.
    #[cfg(target_feature = "relaxed-simd")]
    pub(crate) const fn half_of(&self, value: &Self) -> Self {
        let (even, carry) = if value.0[0] % 2 == 1 { value.overflowing_add(self) } else { (*value, false) };
        let (mut half, mut i) = ([0; W], 0);
        while i < W {
            half[i] = even.0[i] >> 1 | (if i + 1 < W { even.0[i + 1] } else { carry as u64 }) << 63;
            i += 1;
        }
        Self(half)
    }

    /// `1 / self mod 2^64`, for odd `self`. Each Newton step doubles the correct bits.
    pub(crate) const fn word_inverse(&self) -> u64 {
        let mut inverse = 1u64;
        while self.0[0].wrapping_mul(inverse) != 1 {
            inverse = inverse.wrapping_mul(2u64.wrapping_sub(self.0[0].wrapping_mul(inverse)));
        }
        inverse
    }
}

impl<const W: usize> Ord for Uint<W> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        for i in (1..W).rev() {
            if self.0[i] != other.0[i] {
                return self.0[i].cmp(&other.0[i]);
            }
        }
        self.0[0].cmp(&other.0[0])
    }
}

impl<const W: usize> PartialOrd for Uint<W> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A [`Uint`] of any width, for code that is generic over fields.
pub trait Integer: Copy + Ord + Debug + core::hash::Hash + Send + Sync + 'static {
    /// Zero.
    const ZERO: Self;
    /// The width in bytes.
    const BYTES: usize;

    /// See [`Uint::from_hex`].
    fn from_hex(hex: &str) -> Self;
    /// The words, least significant first.
    fn words(&self) -> &[u64];
    /// The words, to change.
    fn words_mut(&mut self) -> &mut [u64];
    /// See [`Uint::bit_length`].
    fn bit_length(&self) -> u32;
    /// See [`Uint::bits`].
    fn bits(&self, start: u32, count: u32) -> u64;
    /// The difference modulo the width.
    fn wrapping_sub(&self, other: &Self) -> Self;

    /// A small integer.
    #[inline]
    fn from_u64(value: u64) -> Self {
        let mut integer = Self::ZERO;
        integer.words_mut()[0] = value;
        integer
    }

    /// Reads the first [`Self::BYTES`] bytes, little-endian.
    #[inline]
    fn from_le_bytes(bytes: &[u8]) -> Self {
        let mut integer = Self::ZERO;
        for (word, bytes) in integer.words_mut().iter_mut().zip(bytes[..Self::BYTES].as_chunks().0) {
            *word = u64::from_le_bytes(*bytes);
        }
        integer
    }

    /// The [`Self::BYTES`] bytes, little-endian.
    #[inline]
    fn le_bytes(&self) -> impl Iterator<Item = u8> {
        self.words().iter().flat_map(|word| word.to_le_bytes())
    }

    /// Writes the first [`Self::BYTES`] bytes, little-endian.
    #[inline]
    fn write_le_bytes(&self, bytes: &mut [u8]) {
        for (word, bytes) in self.words().iter().zip(bytes[..Self::BYTES].as_chunks_mut().0) {
            *bytes = word.to_le_bytes();
        }
    }

    /// `self / 2^shift`, rounded down.
    fn shr(&self, shift: u32) -> Self {
        let mut quotient = Self::ZERO;
        for (word, start) in quotient.words_mut().iter_mut().zip((shift..).step_by(64)) {
            *word = self.bits(start, 32) | self.bits(start + 32, 32) << 32;
        }
        quotient
    }
}

impl<const W: usize> Integer for Uint<W> {
    const ZERO: Self = Self([0; W]);
    const BYTES: usize = 8 * W;

    fn from_hex(hex: &str) -> Self {
        Self::from_hex(hex)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    #[inline(always)]
    fn bit_length(&self) -> u32 {
        Self::bit_length(self)
    }

    #[inline(always)]
    fn bits(&self, start: u32, count: u32) -> u64 {
        Self::bits(self, start, count)
    }

    #[inline(always)]
    fn wrapping_sub(&self, other: &Self) -> Self {
        self.overflowing_sub(other).0
    }
}
