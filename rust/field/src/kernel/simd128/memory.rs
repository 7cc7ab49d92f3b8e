//! Vector loads and stores.

#![expect(unsafe_code, reason = "unaligned and volatile accesses take raw pointers")]

use core::mem::MaybeUninit;

use super::{Splat, arch::*, product::Column};

#[inline(always)]
pub(super) fn load(words: &[i32], start: usize) -> v128 {
    // SAFETY: the slice has four words, and `v128_load` needs no alignment.
    unsafe { v128_load(words[start..start + 4].as_ptr().cast()) }
}

#[inline(always)]
pub(super) fn store(words: &mut [i32], start: usize, vector: v128) {
    // SAFETY: the slice has four words, and `v128_store` needs no alignment.
    unsafe { v128_store(words[start..start + 4].as_mut_ptr().cast(), vector) }
}

/// Volatile, like [`Splat::get`].
#[cfg(target_feature = "relaxed-simd")]
#[inline(always)]
pub(super) fn read(vector: &v128) -> v128 {
    // SAFETY: the pointer comes from a reference.
    unsafe { core::ptr::from_ref(vector).read_volatile() }
}

/// Volatile, so that the arithmetic before it stays there.
#[cfg(target_feature = "relaxed-simd")]
#[inline(always)]
pub(super) fn write(place: &mut v128, vector: v128) {
    // SAFETY: the pointer comes from a mutable reference.
    unsafe { core::ptr::from_mut(place).write_volatile(vector) }
}

impl Splat {
    /// Volatile, so that a constant is loaded where it is used, and holds no register in between.
    #[inline(always)]
    pub(super) fn get(&self) -> v128 {
        // SAFETY: a `Splat` has the size and the alignment of a vector.
        unsafe { core::ptr::from_ref(self).cast::<v128>().read_volatile() }
    }
}

/// A column that is really written to memory, and really read back.
#[derive(Clone, Copy)]
pub(super) struct Parked<'a>(&'a [MaybeUninit<v128>; 2]);

impl<'a> Parked<'a> {
    #[inline(always)]
    pub fn new(place: &'a mut [MaybeUninit<v128>; 2], column: Column) -> Self {
        // SAFETY: the pointers come from a mutable reference.
        unsafe {
            place[0].as_mut_ptr().write_volatile(column.0);
            place[1].as_mut_ptr().write_volatile(column.1);
        }
        Self(place)
    }

    #[inline(always)]
    pub fn get(self) -> Column {
        // SAFETY: `new` wrote both vectors.
        unsafe { Column(self.0[0].as_ptr().read_volatile(), self.0[1].as_ptr().read_volatile()) }
    }
}
