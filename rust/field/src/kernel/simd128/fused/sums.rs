//! Sums of doubles, which are exact below `2^53`.

#![expect(unsafe_code, reason = "reads back the limbs that it wrote")]

use core::{hint::black_box, mem::MaybeUninit};

use super::{
    super::{
        arch::*,
        memory::{read, write},
    },
    Doubles, UNIT,
    constants::splat,
};
use crate::Modulus;

/// Added to this, a number is rounded to an integer.
const INTEGER_ROUNDER: f64 = (3u64 << 51) as f64;

struct Constants<const L: usize> {
    p: [v128; L],
    /// `-1` over the top limb of `p`.
    minus_reciprocal: v128,
    integer_rounder: v128,
    /// Added to this, a limb is rounded to a multiple of the radix.
    rounder: v128,
    inverse_radix: v128,
}

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    const SUMS: Constants<L> = Constants {
        p: Self::centred(&M::P),
        minus_reciprocal: splat(-1.0 / (M::P.bits(Self::BITS * (L as u32 - 1), Self::BITS) as f64 * UNIT)),
        integer_rounder: splat(INTEGER_ROUNDER),
        rounder: splat(INTEGER_ROUNDER * Self::RADIX * UNIT),
        inverse_radix: splat(1.0 / Self::RADIX),
    };

    /// `j·a + k·b`, not carried.
    #[inline(always)]
    pub(super) fn combine<'a>([(j, a), (k, b)]: [(f64, &[Self]); 2], place: &'a mut [MaybeUninit<Self>]) -> &'a [Self] {
        let (place, b, j, k) = (&mut place[..a.len()], &b[..a.len()], f64x2_splat(j), f64x2_splat(k));
        for ((sum, a), b) in place.iter_mut().zip(a).zip(b) {
            unrolled!(i < 2 * L => {
                let limb = f64x2_relaxed_madd(read(&a.0[i / L][i % L]), j, f64x2_mul(read(&b.0[i / L][i % L]), k));
                // SAFETY: a pack is `2L` vectors.
                unsafe { sum.as_mut_ptr().cast::<v128>().add(i).write_volatile(limb) };
            });
        }
        // SAFETY: every limb has been written.
        unsafe { place.assume_init_ref() }
    }

    /// Neither is carried.
    #[inline(never)]
    pub(super) fn write_butterfly(a: &Self, b: &Self, [sum, difference]: [&mut Self; 2]) {
        unrolled!(i < 2 * L => {
            let (a, b) = (read(&a.0[i / L][i % L]), read(&b.0[i / L][i % L]));
            write(&mut sum.0[i / L][i % L], f64x2_add(a, b));
            write(&mut difference.0[i / L][i % L], f64x2_sub(a, b));
        });
    }

    /// Takes away the nearest multiple of `p`, which is at most `2p`. Then all limbs carry at once, so one may end up
    /// to 3 beyond `2^(B - 1)`.
    #[inline(never)]
    pub(super) fn reduce_sums(sums: &[Self], reduced: &mut [Self]) {
        let constants = black_box(const { &Self::SUMS });
        let (integer_rounder, rounder) = (read(&constants.integer_rounder), read(&constants.rounder));
        let (minus_reciprocal, inverse_radix) = (read(&constants.minus_reciprocal), read(&constants.inverse_radix));
        for (sum, reduced) in Self::halves(sums).iter().zip(Self::halves_mut(reduced)) {
            let raised = f64x2_relaxed_madd(read(&sum[L - 1]), minus_reciprocal, integer_rounder);
            let (minus_quotient, mut carries) = (f64x2_sub(raised, integer_rounder), [rounder; L]);
            unrolled!(i < L => {
                let mut limb = f64x2_relaxed_madd(read(&constants.p[i]), minus_quotient, read(&sum[i]));
                if i + 1 < L {
                    carries[i] = f64x2_sub(f64x2_add(limb, rounder), rounder);
                    limb = f64x2_sub(limb, carries[i]);
                }
                if let Some(below) = i.checked_sub(1) {
                    limb = f64x2_relaxed_madd(carries[below], inverse_radix, limb);
                }
                write(&mut reduced[i], limb);
            });
        }
    }
}
