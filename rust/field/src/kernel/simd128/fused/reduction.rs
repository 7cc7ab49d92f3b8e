//! From columns to limbs.
//!
//! Each step of Montgomery's reduction waits for the one before. So all but the last two low limbs are instead
//! multiplied by powers of `2^-B`, and each stage runs on a group of packs before the next begins.

use super::{
    super::{
        arch::*,
        memory::{read, write},
    },
    Doubles,
    columns::{Columns, Sums},
    constants::Constants,
};
use crate::Modulus;

impl<M: Modulus<W>, const W: usize, const N: usize, const L: usize> Doubles<M, W, N, L> {
    /// `columns / R`.
    #[inline(never)]
    pub(super) fn reduce(columns: &mut [Columns<L>], results: &mut [Self]) {
        let constants = Self::constants();
        let (splitter, zero) = (constants.splitter(), i64x2_splat(0));
        for columns in &mut *columns {
            let (columns, mut limbs, mut sums) = (columns.as_flattened_mut(), [zero; L], Sums(zero, zero));
            unrolled!(i < L => if i < Self::FOLDED {
                sums.next(&columns[i]);
                limbs[i] = Self::take_limb(&mut sums, constants);
            });
            unrolled!(j < 2 * L => if j <= L {
                let column = &mut columns[Self::FOLDED + j];
                sums.next(column);
                unrolled!(i < L => if i < Self::FOLDED && j < L {
                    sums.add_product(limbs[i], read(&constants.folds[i][j % L]), splitter);
                });
                write(column, if j == 0 { Self::take_m(&mut sums, constants) } else { sums.0 });
            });
        }
        for [low, high] in &mut *columns {
            let (m, mut sums) = (read(&low[Self::FOLDED]), Sums(zero, zero));
            unrolled!(j < L => {
                let column = if j == 0 { &mut low[L - 1] } else { &mut high[j.saturating_sub(1)] };
                sums.next(column);
                if let Some(limb) = constants.p.get(j + 1) {
                    sums.add_product(m, read(limb), splitter);
                }
                write(column, if j == 0 { Self::take_m(&mut sums, constants) } else { sums.0 });
            });
        }
        for ([low, high], limbs) in columns.iter().zip(Self::halves_mut(results)) {
            let (m, mut sums) = (read(&low[L - 1]), Sums(zero, zero));
            unrolled!(j < L => {
                sums.next(&high[j]);
                if let Some(limb) = constants.p.get(j + 1) {
                    sums.add_product(m, read(limb), splitter);
                }
                write(&mut limbs[j], Self::take_limb(&mut sums, constants));
            });
        }
    }

    /// The limb of a finished column, whose rest is carried.
    #[inline(always)]
    fn take_limb(sums: &mut Sums, constants: &Constants<L>) -> v128 {
        sums.1 = i64x2_add(sums.1, u64x2_shr(sums.0, Self::BITS));
        f64x2_sub(v128_and(sums.0, read(&constants.mask)), read(&constants.centre))
    }

    /// The `m` that clears a finished column, which is carried with `m·p₀`.
    #[inline(always)]
    fn take_m(sums: &mut Sums, constants: &Constants<L>) -> v128 {
        let rounder = read(&constants.limb_rounder);
        let (limb, minus_inverse) = (Self::take_limb(sums, constants), read(&constants.minus_inverse));
        let minus_high = f64x2_sub(rounder, f64x2_relaxed_madd(limb, minus_inverse, rounder));
        let m = f64x2_relaxed_madd(limb, minus_inverse, minus_high);
        // A multiple of the radix, and so exact.
        let cleared = f64x2_relaxed_madd(m, read(&constants.p0), limb);
        sums.1 = i64x2_add(sums.1, f64x2_add(cleared, rounder));
        m
    }
}
