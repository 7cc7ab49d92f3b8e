//! From columns to limbs.
//!
//! Each step of Montgomery's reduction waits for the one before. So all but the last two low limbs are instead
//! multiplied by powers of `2^-B`, and each stage runs on a group of packs before the next begins. A long chain has a
//! short loop to itself, so that the processor can overlap several: a Zen 3 stalls on one in a long loop.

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
        let limb_of = Self::limb_of(constants);
        for [low, _] in &mut *columns {
            let mut column = read(&low[0]);
            unrolled!(i < L => if i < Self::FOLDED {
                write(&mut low[i], limb_of(column));
                column = i64x2_add(read(&low[(i + 1) % L]), u64x2_shr(column, Self::BITS));
            });
            write(&mut low[Self::FOLDED], column);
        }
        for columns in &mut *columns {
            let (columns, mut limbs, mut sums) = (columns.as_flattened_mut(), [zero; L], Sums(zero, zero));
            unrolled!(i < L => if i < Self::FOLDED {
                limbs[i] = read(&columns[i]);
            });
            unrolled!(j < 2 * L => if j <= L {
                let column = &mut columns[Self::FOLDED + j];
                sums.next(column);
                unrolled!(i < L => if i < Self::FOLDED && j < L {
                    sums.add_product(limbs[i], read(&constants.folds[i][j % L]), splitter);
                });
                write(column, sums.0);
            });
        }
        Self::take_ms(columns, Self::FOLDED, constants);
        let mut p = [zero; L];
        unrolled!(j < L => if j > 0 { p[j] = read(&constants.p[j]) });
        for [low, high] in &mut *columns {
            let (m, mut sums) = (read(&low[Self::FOLDED]), Sums(zero, zero));
            unrolled!(j < L => {
                let column = if j == 0 { &mut low[L - 1] } else { &mut high[j.saturating_sub(1)] };
                sums.next(column);
                if let Some(&limb) = p.get(j + 1) {
                    sums.add_product(m, limb, splitter);
                }
                write(column, sums.0);
            });
        }
        Self::take_ms(columns, L - 1, constants);
        unrolled!(j < L => if j > 0 { p[j] = read(&constants.p[j]) });
        let limb_of = Self::limb_of(constants);
        for ([low, high], limbs) in columns.iter().zip(Self::halves_mut(results)) {
            let (m, mut sums) = (read(&low[L - 1]), Sums(zero, zero));
            unrolled!(j < L => {
                sums.next(&high[j]);
                if let Some(&limb) = p.get(j + 1) {
                    sums.add_product(m, limb, splitter);
                }
                sums.1 = i64x2_add(sums.1, u64x2_shr(sums.0, Self::BITS));
                write(&mut limbs[j], limb_of(sums.0));
            });
        }
    }

    /// Gives the limb of a finished column. Its constants are loaded once, for one loop.
    #[inline(always)]
    fn limb_of(constants: &Constants<L>) -> impl Fn(v128) -> v128 {
        let (mask, centre) = (read(&constants.mask), read(&constants.centre));
        move |column| f64x2_sub(v128_and(column, mask), centre)
    }

    /// Replaces the finished column `k` by the `m` that clears it, and carries it with `m·p₀`.
    #[inline(always)]
    fn take_ms(columns: &mut [Columns<L>], k: usize, constants: &Constants<L>) {
        let (rounder, minus_inverse, p0) =
            (read(&constants.limb_rounder), read(&constants.minus_inverse), read(&constants.p0));
        let limb_of = Self::limb_of(constants);
        for columns in columns {
            let columns = columns.as_flattened_mut();
            let column = read(&columns[k]);
            let limb = limb_of(column);
            let minus_high = f64x2_sub(rounder, f64x2_relaxed_madd(limb, minus_inverse, rounder));
            let m = f64x2_relaxed_madd(limb, minus_inverse, minus_high);
            write(&mut columns[k], m);
            // A multiple of the radix, and so exact.
            let cleared = f64x2_relaxed_madd(m, p0, limb);
            let next = i64x2_add(read(&columns[k + 1]), u64x2_shr(column, Self::BITS));
            write(&mut columns[k + 1], i64x2_add(next, f64x2_add(cleared, rounder)));
        }
    }
}
