//! Montgomery multiplication and squaring on 64-bit words, after Botrel and El Housni, "Faster Montgomery
//! multiplication and Multi-Scalar-Multiplication for SNARKs". Operands are below `p`, and results below `2p`.

use super::unrolled;
use crate::{Modulus, Uint};

/// Whether the top word of `p` leaves the spare bit that [`mul_no_carry`] needs.
pub const fn allows_no_carry_mul<const W: usize>(p: &Uint<W>) -> bool {
    p.0[W - 1] < u64::MAX / 2
}

/// Whether the top word of `p` leaves the two spare bits that [`square_no_carry`] needs.
pub const fn allows_no_carry_square<const W: usize>(p: &Uint<W>) -> bool {
    p.0[W - 1] < u64::MAX / 4
}

/// Adds the multiple of `p` that clears `t[0]`, and shifts down by a word. Returns the carry into the top word.
#[inline(always)]
fn reduce_word<M: Modulus<W>, const W: usize>(t: &mut [u64; W]) -> u64 {
    let m = t[0].wrapping_mul(const { M::P.word_inverse().wrapping_neg() });
    let (_, mut carry) = m.carrying_mul(M::P.0[0], t[0]);
    for j in 1..W {
        (t[j - 1], carry) = m.carrying_mul_add(M::P.0[j], t[j], carry);
    }
    carry
}

/// `t += a · word`. Returns the word that overflows.
#[inline(always)]
fn add_row<const W: usize>(t: &mut [u64; W], a: &Uint<W>, word: u64) -> u64 {
    let mut carry = 0;
    for j in 0..W {
        (t[j], carry) = a.0[j].carrying_mul_add(word, t[j], carry);
    }
    carry
}

/// Algorithm 1, plain CIOS, for any odd modulus. Also returns the bit above the result.
#[inline(always)]
pub fn mul<M: Modulus<W>, const W: usize>(a: &Uint<W>, b: &Uint<W>) -> (Uint<W>, bool) {
    let (mut t, mut top) = ([0; W], 0u64);
    unrolled!(i < W => {
        let (high, first) = top.overflowing_add(add_row(&mut t, a, b.0[i]));
        let (high, second) = high.overflowing_add(reduce_word::<M, W>(&mut t));
        (t[W - 1], top) = (high, u64::from(first) + u64::from(second));
    });
    (Uint(t), top != 0)
}

/// Algorithm 2: with a spare bit in the modulus, the two carries of a round fit one word together.
#[inline(always)]
pub fn mul_no_carry<M: Modulus<W>, const W: usize>(a: &Uint<W>, b: &Uint<W>) -> Uint<W> {
    let mut t = [0; W];
    unrolled!(i < W => {
        let high = add_row(&mut t, a, b.0[i]);
        t[W - 1] = high + reduce_word::<M, W>(&mut t);
    });
    Uint(t)
}

/// Algorithm 5: round `i` adds `a[i]²` and twice `a[i]` times the words above it. Those words are doubled as an
/// integer, which the spare bits allow, so the paper's second carry word is not needed.
#[inline(always)]
pub fn square_no_carry<M: Modulus<W>, const W: usize>(Uint(a): &Uint<W>) -> Uint<W> {
    let mut t = [0; W];
    unrolled!(i < W => {
        let mut carry;
        (t[i], carry) = a[i].carrying_mul(a[i], t[i]);
        for j in i + 1..W {
            let doubled = a[j] << 1 | if j > i + 1 { a[j - 1] >> 63 } else { 0 };
            (t[j], carry) = doubled.carrying_mul_add(a[i], t[j], carry);
        }
        t[W - 1] = carry + reduce_word::<M, W>(&mut t);
    });
    Uint(t)
}
