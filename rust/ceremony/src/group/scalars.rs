//! Vectors of scalars.

use std::ops::Range;

use frumious_field::{Integer, PrimeField, Uint};
use frumious_formats::Error;

/// `first · ratio^i` for each `i` of a range, in packs. The last pack may go on beyond it.
#[inline(never)]
pub fn progression<F: PrimeField>(first: &F, ratio: &F, range: Range<usize>) -> Vec<F> {
    let start = *first * ratio.pow(&Uint([range.start as u64]));
    let (mut pack, mut step) = (start, F::one());
    for lane in 0..F::WIDTH {
        (pack, step) = (F::select(1 << lane, &(start * step), &pack), step * ratio);
    }
    let next = |_| {
        let following = pack * step;
        std::mem::replace(&mut pack, following)
    };
    (0..range.len().div_ceil(F::WIDTH)).map(next).collect()
}

/// The first `count` elements of some packs.
#[inline(never)]
pub fn integers<F: PrimeField>(packs: &[F], count: usize) -> Vec<F::Int> {
    let mut integers = [F::Int::ZERO].repeat(packs.len() * F::WIDTH);
    for (pack, integers) in packs.iter().zip(integers.chunks_mut(F::WIDTH)) {
        pack.to_integers(|lane, integer| integers[lane] = integer);
    }
    integers.truncate(count);
    integers
}

/// Weights for a random combination of equations. A false one survives it once in 2^64 tries, and a forger has one try
/// for each verification, since the weights come from the platform's generator.
pub fn random_weights<I: Integer>(count: usize) -> Result<Vec<I>, Error> {
    let mut bytes = vec![0; 8 * count];
    getrandom::fill(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|word| I::from_u64(u64::from_le_bytes(*word))).collect())
}
