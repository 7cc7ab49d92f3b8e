//! Arithmetic on vectors, and on polynomials by their coefficients from the lowest.

use frumious_field::{Field, Uint};
use frumious_work::Work;

/// The elements of one task of [`fill_packs`], whose callers take tens of multiplications for each.
const TASK: usize = 1 << 10;
/// The packs between two pauses of a chain of dependent steps: about a millisecond.
const STRIDE: usize = 1 << 12;

/// Fills `output` in parallel. `pack_at` gives the pack that starts at an index, as for [`Field::store`].
pub async fn fill_packs<F: Field>(output: &mut [F::Stored], work: Work<'_>, pack_at: &(dyn Fn(usize) -> F + Sync)) {
    let share = 1.0 / output.len().div_ceil(TASK) as f64;
    let tasks = work.map(output.chunks_mut(TASK).enumerate(), async |(task, chunk)| {
        fill_chunk(chunk, task * TASK, pack_at);
        work.advance(share).await;
    });
    tasks.await;
}

#[inline(never)]
fn fill_chunk<F: Field>(chunk: &mut [F::Stored], start: usize, pack_at: &dyn Fn(usize) -> F) {
    for (pack, index) in chunk.chunks_mut(F::WIDTH).zip((start..).step_by(F::WIDTH)) {
        pack_at(index).store(pack);
    }
}

/// The sum of the lanes, in every lane. Accepts weight 1.
#[inline(never)]
pub fn sum_of_lanes<F: Field>(pack: &F) -> F {
    (0..F::WIDTH).fold(F::zero(), |sum, lane| (sum + F::splat(&pack.lane(lane))).reduce())
}

/// The value of a polynomial at `point`, which is the same in every lane.
pub async fn evaluate_at<F: Field>(coefficients: &[F::Stored], point: &F, work: Work<'_>) -> F {
    // Lane `l` runs Horner's rule on the coefficients `l`, `l + WIDTH`, and so on.
    let (step, mut sums) = (point.pow(&Uint([F::WIDTH as u64])), F::zero());
    for chunk in coefficients.chunks(STRIDE * F::WIDTH).rev() {
        sums = horner(sums, chunk, &step);
        work.advance(chunk.len() as f64 / coefficients.len() as f64).await;
    }
    (0..F::WIDTH).rev().fold(F::zero(), |value, lane| (value * point + F::splat(&sums.lane(lane))).reduce())
}

#[inline(never)]
fn horner<F: Field>(mut sums: F, coefficients: &[F::Stored], step: &F) -> F {
    let zero = F::STORED_ZERO;
    for pack in coefficients.chunks(F::WIDTH).rev() {
        sums = sums * step + F::gather(|lane| pack.get(lane).unwrap_or(&zero));
    }
    sums.reduce()
}

/// Long division in place, by a monic polynomial whose other `k ≥ 1` coefficients are `divisor`.
/// It leaves the remainder in the first `k` places, and the quotient in the rest.
pub async fn divide<F: Field>(coefficients: &mut [F::Stored], divisor: &[F::Stored], work: Work<'_>) {
    let packs: Vec<_> = divisor.chunks(F::WIDTH).map(F::load).collect();
    let steps = coefficients.len().saturating_sub(divisor.len());
    let stride = STRIDE.div_ceil(packs.len());
    for start in (0..steps).step_by(stride).rev() {
        let end = steps.min(start + stride);
        eliminate(&mut coefficients[start..end + divisor.len()], &packs, divisor.len());
        work.advance((end - start) as f64 / steps as f64).await;
    }
}

#[inline(never)]
fn eliminate<F: Field>(coefficients: &mut [F::Stored], divisor: &[F], degree: usize) {
    for top in (degree..coefficients.len()).rev() {
        let leading = F::splat(&coefficients[top]);
        for (pack, factor) in coefficients[top - degree..top].chunks_mut(F::WIDTH).zip(divisor) {
            (F::load(pack) - leading * factor).reduce().store(pack);
        }
    }
}

/// Replaces each element by the product of those before it, and gives the product of all.
pub async fn running_product<F: Field>(elements: &mut [F::Stored], work: Work<'_>) -> F {
    let (mut product, share) = (F::one(), 1.0 / elements.len().div_ceil(STRIDE) as f64);
    for chunk in elements.chunks_mut(STRIDE) {
        product = multiply_through(product, chunk);
        work.advance(share).await;
    }
    product
}

#[inline(never)]
fn multiply_through<F: Field>(mut product: F, elements: &mut [F::Stored]) -> F {
    for element in elements.chunks_mut(1) {
        let factor = F::load(element);
        product.store(element);
        product = product * factor;
    }
    product
}
