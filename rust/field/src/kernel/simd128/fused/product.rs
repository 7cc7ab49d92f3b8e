//! The columns of products and of squares.

#![expect(unsafe_code, reason = "walks rows by pointer, and reads back the columns that it wrote")]

use core::slice;

use super::{
    super::{arch::*, memory::read},
    Doubles,
    columns::{Columns, Place, Sums},
};
use crate::Modulus;

/// Runs `body` for each pair of limb numbers that sum to column `k`.
macro_rules! each_term {
    ($i:ident + $j:ident = $k:expr => $body:expr) => {
        unrolled!($i < L => if $i <= $k && $k - $i < L {
            let $j = $k.wrapping_sub($i) % L;
            $body;
        })
    };
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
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
        let (half, addend_step) =
            (size_of::<[v128; L]>() as isize, usize::from(addends.len() > 1) * size_of::<Columns<L>>());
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
                    // A limb of `a` is loaded for its first term, and then stays in a register.
                    if j == if SQUARE { i } else { 0 } {
                        held[i] = if SQUARE { f64x2_mul(read(&a[i]), f64x2_splat(scale)) } else { read(&a[i]) };
                    }
                    let factor = if SQUARE && i < j { f64x2_add(held[i], held[i]) } else { held[i] };
                    sums.add_product(factor, read(&b[j]), splitter);
                });
                // SAFETY: the place has `2L` vectors.
                unsafe { place.as_mut_ptr().cast::<v128>().add(k).write_volatile(sums.0) };
            });
        }
        // SAFETY: every column has been written.
        unsafe { place.assume_init_mut() }
    }
}
