//! Moves limbs between four elements at rest and the lanes of a pack.

use super::{
    arch::*,
    memory::{load, store},
};
use crate::Uint;

#[inline(always)]
fn transpose([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let (ab_low, ab_high) = (u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b));
    let (cd_low, cd_high) = (u32x4_shuffle::<0, 4, 1, 5>(c, d), u32x4_shuffle::<2, 6, 3, 7>(c, d));
    [
        u64x2_shuffle::<0, 2>(ab_low, cd_low),
        u64x2_shuffle::<1, 3>(ab_low, cd_low),
        u64x2_shuffle::<0, 2>(ab_high, cd_high),
        u64x2_shuffle::<1, 3>(ab_high, cd_high),
    ]
}

/// Limbs move four at a time. The last four overlap those before, unless `N` is a multiple of four.
#[inline(always)]
const fn row_start<const N: usize>(row: usize) -> usize {
    if 4 * row + 4 <= N { 4 * row } else { N - 4 }
}

#[inline(always)]
#[expect(clippy::manual_memcpy, reason = "a slice copy would become `memory.copy`")]
pub(super) fn gather<const N: usize>([a, b, c, d]: [&[i32; N]; 4]) -> [v128; N] {
    let mut limbs = [i32x4_splat(0); N];
    unrolled!(row < N.div_ceil(4) => {
        let start = row_start::<N>(row);
        let vectors = transpose([load(a, start), load(b, start), load(c, start), load(d, start)]);
        for i in 4 * row - start..4 {
            limbs[start + i] = vectors[i];
        }
    });
    limbs
}

#[inline(always)]
pub(super) fn scatter<const N: usize, T: ?Sized>(
    limbs: &[v128; N],
    to: &mut T,
    at: impl Fn(&mut T, usize) -> &mut [i32; N],
) {
    let mut rows = [[i32x4_splat(0); 4]; N];
    unrolled!(row < N.div_ceil(4) => {
        let start = row_start::<N>(row);
        rows[row] = transpose([limbs[start], limbs[start + 1], limbs[start + 2], limbs[start + 3]]);
    });
    store_lane(at(to, 0), &rows, 0);
    store_lane(at(to, 1), &rows, 1);
    store_lane(at(to, 2), &rows, 2);
    store_lane(at(to, 3), &rows, 3);
}

#[inline(always)]
fn store_lane<const N: usize>(element: &mut [i32; N], rows: &[[v128; 4]; N], lane: usize) {
    unrolled!(row < N.div_ceil(4) => store(element, row_start::<N>(row), rows[row][lane]));
}

#[inline(always)]
pub(super) fn negated_if<const N: usize>(limbs: &[i32; N], negate: bool) -> [i32; N] {
    let (flip, mut result) = (-i32::from(negate), [0; N]);
    let flips = i32x4_splat(flip);
    unrolled!(row < N / 4 => store(&mut result, 4 * row, i32x4_sub(v128_xor(load(limbs, 4 * row), flips), flips)));
    unrolled!(i < N % 4 => result[N - 1 - i] = (limbs[N - 1 - i] ^ flip) - flip);
    result
}

/// The low and the high half of each word of four integers.
#[inline(always)]
pub(super) fn words_of<const W: usize>([a, b, c, d]: &[Uint<W>; 4]) -> [[v128; 2]; W] {
    let mut halves = [[i32x4_splat(0); 2]; W];
    unrolled!(j < W => {
        let (ab, cd) = (u64x2(a.0[j], b.0[j]), u64x2(c.0[j], d.0[j]));
        halves[j] = [u32x4_shuffle::<0, 2, 4, 6>(ab, cd), u32x4_shuffle::<1, 3, 5, 7>(ab, cd)];
    });
    halves
}

/// The reverse of [`words_of`].
#[inline(always)]
pub(super) fn integers_of<const W: usize>(halves: &[[v128; 2]; W]) -> [Uint<W>; 4] {
    let [mut a, mut b, mut c, mut d] = [[0; W]; 4];
    unrolled!(j < W => {
        let [low, high] = halves[j];
        let (ab, cd) = (u32x4_shuffle::<0, 4, 1, 5>(low, high), u32x4_shuffle::<2, 6, 3, 7>(low, high));
        (a[j], b[j]) = (u64x2_extract_lane::<0>(ab), u64x2_extract_lane::<1>(ab));
        (c[j], d[j]) = (u64x2_extract_lane::<0>(cd), u64x2_extract_lane::<1>(cd));
    });
    [Uint(a), Uint(b), Uint(c), Uint(d)]
}
