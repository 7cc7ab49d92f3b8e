//! From the powers of `τ` to its Lagrange bases: the inverse Fourier transform of a vector of points.
//!
//! It decimates in time with split radix (Duhamel and Hollmann, "Split radix FFT algorithm"). A butterfly then needs
//! `u = wP + w³Q` and `v = i(wP - w³Q)`: two chains of doublings where radix 2 spends three. The factor `1/n` goes into
//! the twiddles of the blocks that start a vector, so it is nearly free.

use std::ops::RangeInclusive;

use frumious_curve::Curve;
use frumious_field::{Field, PrimeField, Tail};
use frumious_formats::ceremony::Point;
use frumious_poly::{Domain, bit_reversed, fill_powers};
use frumious_work::Work;

use super::{Term, combine, integers, ladder::ROWS, sums_and_differences};
use crate::rounds::{pause, round, steps};

type Stored<C> = <<C as Curve>::Scalar as Field>::Stored;

/// A run of points that becomes the transform of a part of a vector.
#[derive(Clone, Copy)]
struct Block {
    start: u32,
    /// It is also divided by `2^halvings`.
    halvings: u8,
}

/// For each `k`, the blocks of `2^k` points in vectors of these sizes that lie end to end.
fn blocks_by_size(log_sizes: &RangeInclusive<u32>) -> Vec<Vec<Block>> {
    let mut blocks = vec![Vec::new(); *log_sizes.end() as usize + 1];
    for log in (1..blocks.len()).rev() {
        if log_sizes.contains(&(log as u32)) {
            blocks[log].push(Block { start: (1 << log) - (1 << log_sizes.start()), halvings: log as u8 });
        }
        let (smaller, [own, ..]) = blocks.split_at_mut(log) else { unreachable!() };
        if log > 1 {
            smaller[log - 1].extend(&*own);
        }
        if log > 2 {
            let quarter = |block: &Block, which: u32| Block { start: block.start + (which << (log - 2)), halvings: 0 };
            smaller[log - 2].extend(own.iter().flat_map(|block| [quarter(block, 2), quarter(block, 3)]));
        }
    }
    blocks
}

/// The factors of the butterflies.
struct Twiddles<C: Curve> {
    /// The first quarter of the powers of the inverse root of the largest size.
    powers: Vec<Stored<C>>,
    /// The next of them, whose square is -1.
    quarter_turn: C::Scalar,
    /// The powers of one half.
    halves: Vec<Stored<C>>,
}

impl<C: Curve> Twiddles<C> {
    async fn new(log_size: u32, non_residue: u64, work: Work<'_>) -> Self {
        let inverse_root = |log| Domain::<C::Scalar>::root_of_unity(log, non_residue).invert();
        let [mut powers, mut halves] =
            [1 << (log_size.max(2) - 2), 32].map(|size| [C::Scalar::STORED_ZERO].repeat(size));
        fill_powers(&mut powers, &inverse_root(log_size.max(2)), work).await;
        fill_powers(&mut halves, &C::Scalar::from_u64(2).invert(), work).await;
        Self { powers, quarter_turn: inverse_root(2), halves }
    }

    /// For butterfly `k` of each block, whose quarters have this length: the terms of its `u`, then of its `v`.
    #[inline(never)]
    fn terms(&self, butterflies: &[(Block, u32)], quarter: u32) -> Vec<Term<C>> {
        let (stride, mut terms) = (self.powers.len() / quarter as usize, Vec::with_capacity(4 * butterflies.len()));
        for pack in butterflies.chunks(C::Scalar::WIDTH) {
            let w = C::Scalar::gather(|lane| &self.powers[pack.in_lane(lane).1 as usize * stride]);
            let first = w * C::Scalar::gather(|lane| &self.halves[usize::from(pack.in_lane(lane).0.halvings)]);
            let second = first * w.square();
            let packs = [first, second, first * self.quarter_turn, -(second * self.quarter_turn)];
            let factors = integers(&packs, 4 * C::Scalar::WIDTH);
            for (lane, (block, k)) in pack.iter().enumerate() {
                for which in 0..4 {
                    let (output, base) = (terms.len() as u32 / 2, block.start + k + (2 + which as u32 % 2) * quarter);
                    terms.push(Term { output, base, factor: factors[which * C::Scalar::WIDTH + lane] });
                }
            }
        }
        terms
    }

    /// For each block of two points: the terms of their sum and of their difference.
    fn terms_of_pairs(&self, pairs: &[(Block, u32)]) -> Vec<Term<C>> {
        let signed = |half| [C::Scalar::splat(half), -C::Scalar::splat(half)].map(|factor| factor.to_integer());
        let (factors, mut terms): (Vec<_>, _) = (self.halves.iter().map(signed).collect(), Vec::new());
        for (&(Block { start, halvings }, _), sum) in pairs.iter().zip((0..).step_by(2)) {
            let [plus, minus] = factors[usize::from(halvings)];
            let four =
                [(sum, start, plus), (sum, start + 1, plus), (sum + 1, start, plus), (sum + 1, start + 1, minus)];
            terms.extend(four.map(|(output, base, factor)| Term { output, base, factor }));
        }
        terms
    }

    /// Gives each point that some butterflies of blocks of `2^log` points change, with its place.
    async fn apply(
        &self,
        points: &[Point<C>],
        butterflies: &[(Block, u32)],
        log: usize,
        work: Work<'_>,
    ) -> (Vec<u32>, Vec<Point<C>>) {
        let (count, quarter) = (2 * butterflies.len(), (1 << log >> 2).max(1));
        let low: Vec<_> =
            butterflies.iter().flat_map(|(block, k)| [block.start + k, block.start + k + quarter]).collect();
        if log == 1 {
            return (low, combine(points, &self.terms_of_pairs(butterflies), count, work).await);
        }
        let odd = combine(points, &self.terms(butterflies, quarter), count, work).await;
        let even: Vec<_> = low.iter().map(|&place| points[place as usize]).collect();
        let high = low.iter().map(|place| place + 2 * quarter);
        (low.iter().copied().chain(high).collect(), sums_and_differences(&even, &odd).concat())
    }
}

/// An upper bound on the bytes that vectors of this many points take while they are transformed.
pub fn lagrange_bytes<C: Curve>(points: usize) -> u64 {
    points as u64 * (size_of::<Point<C>>() + 2 * size_of::<Block>() + size_of::<Stored<C>>() / 4) as u64
}

/// Transforms vectors of each size `2^k` of a range, which lie end to end. Small ones together fill batches.
pub async fn to_lagrange<C: Curve>(
    points: &mut [Point<C>],
    log_sizes: RangeInclusive<u32>,
    non_residue: u64,
    work: Work<'_>,
) {
    for log in log_sizes.clone() {
        let vector = &mut points[(1 << log) - (1 << log_sizes.start())..][..1 << log];
        for (index, partner) in (0..1 << log).map(|index| (index, bit_reversed(index, 1 << log))) {
            if index < partner {
                vector.swap(index, partner);
            }
        }
    }
    let twiddles = Twiddles::<C>::new(*log_sizes.end(), non_residue, work.part(0.0)).await;
    let blocks = blocks_by_size(&log_sizes);
    let total: usize = blocks.iter().enumerate().skip(2).map(|(log, blocks)| blocks.len() << (log - 2)).sum();
    for (log, blocks) in blocks.iter().enumerate().skip(1) {
        let each = (1 << log >> 2).max(1);
        // Equal tasks, and as many for each thread.
        let count = blocks.len() * each;
        let task = count.div_ceil(count.div_ceil(ROWS / 2).next_multiple_of(work.threads()));
        for range in steps(0..count, task * round(work)) {
            let results = work.map(steps(range, task), async |range| {
                let butterflies: Vec<_> = range.map(|i| (blocks[i / each], (i % each) as u32)).collect();
                let share = if log == 1 { 0.0 } else { butterflies.len() as f64 / total as f64 };
                twiddles.apply(points, &butterflies, log, work.part(share)).await
            });
            for (places, results) in results.await {
                places.into_iter().zip(results).for_each(|(place, point)| points[place as usize] = point);
            }
            pause().await;
        }
    }
}
