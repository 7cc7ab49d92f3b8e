//! Number-theoretic transforms and polynomial arithmetic over packs, in parallel.
//!
//! The inverse transform decimates in frequency and the forward one in time. Coefficients therefore stand in
//! bit-reversed order between the two, and nothing is permuted.

mod arithmetic;
mod domain;
mod grid;
mod levels;
mod pass;

pub use arithmetic::{divide, evaluate_at, fill_packs, running_product, sum_of_lanes};
pub use domain::{Domain, On};
use frumious_field::{Field, Uint};
use frumious_work::Work;
pub use grid::{Area, Slab};
pub use pass::{Along, Transform};

/// The elements of one task of an element-wise operation: well under a millisecond for each multiplication.
const CHUNK: usize = 1 << 13;

/// Calls `fill` on the chunks of `output`, in parallel, each with the index at which it starts.
pub async fn for_chunks<T: Send>(output: &mut [T], work: Work<'_>, fill: &(dyn Fn(usize, &mut [T]) + Sync)) {
    let share = 1.0 / output.len().div_ceil(CHUNK) as f64;
    let chunks = work.map(output.chunks_mut(CHUNK).enumerate(), async |(i, chunk)| {
        fill(i * CHUNK, chunk);
        work.advance(share).await;
    });
    chunks.await;
}

/// Where a transform of `size` elements keeps coefficient `index`.
pub fn bit_reversed(index: usize, size: usize) -> usize {
    index.reverse_bits().checked_shr(usize::BITS - size.ilog2()).unwrap_or(0)
}

/// Fills `output` with the powers of `ratio`, which is the same in every lane.
pub async fn fill_powers<F: Field>(output: &mut [F::Stored], ratio: &F, work: Work<'_>) {
    fill_scaled_powers(output, &F::one(), ratio, work).await;
}

async fn fill_scaled_powers<F: Field>(output: &mut [F::Stored], first: &F, ratio: &F, work: Work<'_>) {
    for_chunks(output, work, &|start, chunk| fill_from(chunk, &(ratio.pow(&Uint([start as u64])) * first), ratio))
        .await;
}

fn fill_from<F: Field>(output: &mut [F::Stored], first: &F, ratio: &F) {
    let (mut pack, mut step) = (*first, F::one());
    for lane in 0..F::WIDTH {
        pack = F::select(1 << lane, &(*first * step), &pack);
        step = step * ratio;
    }
    let mut packs = output.chunks_exact_mut(F::WIDTH);
    for elements in &mut packs {
        pack.store(elements);
        pack = pack * step;
    }
    for (lane, element) in packs.into_remainder().iter_mut().enumerate() {
        *element = pack.lane(lane);
    }
}
