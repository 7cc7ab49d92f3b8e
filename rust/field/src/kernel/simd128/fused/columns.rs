//! Montgomery multiplication of doubles, after Emmart, Zheng and Weems, "Faster Modular Exponentiation Using Double
//! Precision Floating Point Arithmetic on the GPU".
//!
//! Added to a number whose last place is `2^B`, a product of limbs is rounded to its high part, and a second fused
//! operation gives what the rounding lost. Both land where a double's bits are a constant plus an integer. So columns
//! sum those bits as 64-bit integers, and start from minus all the constants that they will be given.
//!
//! # Bounds
//!
//! A product of limbs must be at most `2^(51 + B)`. Each part is then at most `2^51`, and a column far below `2^62`.

use core::mem::MaybeUninit;

use super::super::{arch::*, memory::read};

/// The packs that go through each stage together.
pub(super) const GROUP: usize = 8;

/// The `2L` columns of half a pack.
pub(super) type Columns<const L: usize> = [[v128; L]; 2];
/// Room for those of a group.
pub(super) type Place<const L: usize> = [MaybeUninit<Columns<L>>; 2 * GROUP];

/// It is not cleared, because V8 would call C to do it.
pub(super) const fn place<const L: usize>() -> Place<L> {
    [MaybeUninit::uninit(); 2 * GROUP]
}

/// The constants that every product of limbs needs, which stay in registers.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    pub rounder: v128,
    pub unrounder: v128,
}

/// One column, and what has been carried into the next.
pub(super) struct Sums(pub v128, pub v128);

impl Sums {
    /// Moves on to the next column, of which this much is in memory.
    #[inline(always)]
    pub fn next(&mut self, column: &v128) {
        *self = Self(i64x2_add(read(column), self.1), i64x2_splat(0));
    }

    #[inline(always)]
    pub fn add_product(&mut self, a: v128, b: v128, Splitter { rounder, unrounder }: Splitter) {
        let high = f64x2_relaxed_madd(a, b, rounder);
        let low = f64x2_relaxed_madd(a, b, f64x2_sub(unrounder, high));
        (self.0, self.1) = (i64x2_add(self.0, low), i64x2_add(self.1, high));
    }
}
