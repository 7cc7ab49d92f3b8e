//! The butterflies of a transform, several levels at a time.
//!
//! Level `l` pairs elements `2^l` apart. A pass over levels `low..low + depth` splits the vector into independent
//! *columns*, each of `2^depth` elements that lie `2^low` apart. Each lane takes a column, so a tile of packs is
//! gathered once, goes through every level of the pass in the first-level cache, and is scattered once.

use frumious_field::PrimeField;
use frumious_work::Work;

use crate::Domain;

/// The most levels in one pass.
const MAX_DEPTH: u32 = 6;
/// The elements of one task.
const TASK: usize = 1 << 12;

#[derive(Clone, Copy)]
pub(crate) struct Transform {
    pub inverse: bool,
    /// Whether the values are those on the coset. Its shift is folded into the twiddle factors, at no cost.
    pub coset: bool,
}

#[derive(Clone, Copy)]
struct Pass {
    transform: Transform,
    low: u32,
    depth: u32,
}

/// Some whole columns. The slices, of one length, are read as if they lay end to end.
struct Columns<'a, T> {
    slices: Vec<&'a mut [T]>,
    /// The distance between two elements of a column, in that reading.
    log_stride: u32,
    /// The position of the first column among the `2^low` of its block.
    first: usize,
}

pub(crate) async fn transform<F: PrimeField>(
    domain: &Domain<F>,
    values: &mut [F::Stored],
    transform: Transform,
    work: Work<'_>,
) {
    assert_eq!(values.len(), domain.size());
    let levels = values.len().ilog2();
    let passes = levels.div_ceil(MAX_DEPTH);
    for step in 0..passes {
        let index = if transform.inverse { passes - 1 - step } else { step };
        let low = levels * index / passes;
        let pass = Pass { transform, low, depth: levels * (index + 1) / passes - low };
        let tasks = pass.split(values);
        let share = 1.0 / (passes as usize * tasks.len()) as f64;
        let tasks = work.map(tasks, async |mut columns| {
            pass.run(domain, &mut columns);
            work.advance(share).await;
        });
        tasks.await;
    }
}

impl Pass {
    fn split<T>(self, values: &mut [T]) -> Vec<Columns<'_, T>> {
        let (stride, block) = (1 << self.low, 1 << (self.low + self.depth));
        if block <= TASK {
            return values
                .chunks_mut(TASK)
                .map(|s| Columns { slices: vec![s], log_stride: self.low, first: 0 })
                .collect();
        }
        let (width, mut tasks) = (TASK >> self.depth, Vec::new());
        for block in values.chunks_mut(block) {
            let start = tasks.len();
            let empty =
                |first| Columns { slices: Vec::with_capacity(1 << self.depth), log_stride: width.ilog2(), first };
            tasks.extend((0..stride).step_by(width).map(empty));
            for row in block.chunks_mut(stride) {
                tasks[start..].iter_mut().zip(row.chunks_mut(width)).for_each(|(task, slice)| task.slices.push(slice));
            }
        }
        tasks
    }

    #[inline(never)]
    fn run<F: PrimeField>(self, domain: &Domain<F>, Columns { slices, log_stride, first }: &mut Columns<F::Stored>) {
        let log_length = slices[0].len().ilog2();
        let (length_mask, stride_mask) = ((1 << log_length) - 1, (1 << *log_stride) - 1);
        let count = slices.len() << log_length >> self.depth;
        let mut tile = vec![F::zero(); 1 << self.depth];
        for start in (0..count).step_by(F::WIDTH) {
            // Where there are too few columns, spare lanes repeat the last.
            let column = |lane: usize| (start + lane).min(count - 1);
            let place = |lane: usize, row: usize| {
                let (block, offset) = (column(lane) & !stride_mask, column(lane) & stride_mask);
                let index = (block << self.depth) + (row << *log_stride) + offset;
                (index >> log_length, index & length_mask)
            };
            for (row, pack) in tile.iter_mut().enumerate() {
                *pack = F::gather(|lane| {
                    let (slice, index) = place(lane, row);
                    &slices[slice][index]
                });
            }
            let offset = |lane: usize| *first + (column(lane) & stride_mask);
            if self.transform.inverse {
                self.inverse_levels(domain, &mut tile, offset);
            } else {
                self.forward_levels(domain, &mut tile, offset);
            }
            for (row, pack) in tile.iter().enumerate() {
                pack.scatter(slices.as_mut_slice(), |slices, lane| {
                    let (slice, index) = place(lane, row);
                    &mut slices[slice][index]
                });
            }
        }
    }

    /// The twiddle factor `t` of a butterfly is `wʲ`, or `w^(j + 1/2)` on the coset, where `w` has the order of the
    /// level's block and `j` is the position in it. Gives a table, and the index of `t` in it for a row and an offset.
    #[inline(always)]
    fn twiddles<F: PrimeField>(self, domain: &Domain<F>, level: u32) -> (&[F::Stored], impl Fn(usize, usize) -> usize) {
        let coset = u32::from(self.transform.coset);
        let (roots, shift) = domain.roots(self.low + level + 1 + coset);
        (roots, move |row, offset| (((row << self.low) + offset) << coset | coset as usize) << shift)
    }

    /// `(a, b) → (a + b, (a - b)/t)`.
    #[inline(never)]
    fn inverse_levels<F: PrimeField>(self, domain: &Domain<F>, tile: &mut [F], offset: impl Fn(usize) -> usize) {
        let minus_one = (-F::one()).lane(0);
        for level in (0..self.depth).rev() {
            let (rows, (roots, index)) = (1 << level, self.twiddles(domain, level));
            for row in 0..rows {
                // The table ends just before -1, so reading it backwards gives -1/t.
                let twiddle = F::gather(|lane| roots.get(roots.len() - index(row, offset(lane))).unwrap_or(&minus_one));
                let is_trivial = self.low == 0 && index(row, 0) == 0;
                for i in (row..tile.len()).step_by(2 * rows) {
                    let (sum, difference) = (tile[i] + tile[i + rows], tile[i + rows] - tile[i]);
                    tile[i] = sum.reduce();
                    if is_trivial {
                        tile[i + rows] = (-difference).reduce();
                    } else {
                        tile[i + rows] = difference * twiddle;
                    }
                }
            }
        }
    }

    /// `(a, b) → (a + b·t, a - b·t)`.
    #[inline(never)]
    fn forward_levels<F: PrimeField>(self, domain: &Domain<F>, tile: &mut [F], offset: impl Fn(usize) -> usize) {
        for level in 0..self.depth {
            let (rows, (roots, index)) = (1 << level, self.twiddles(domain, level));
            // Weights go from 1 to 2 to 3, so every other level reduces; so must the last.
            let reduces = level % 2 == 1 || level + 1 == self.depth;
            for row in 0..rows {
                let twiddle = F::gather(|lane| &roots[index(row, offset(lane))]);
                for i in (row..tile.len()).step_by(2 * rows) {
                    let turned = tile[i + rows] * twiddle;
                    if reduces {
                        tile[i + rows] = (tile[i] - turned).reduce();
                        tile[i] = (tile[i] + turned).reduce();
                    } else {
                        tile[i + rows] = tile[i] - turned;
                        tile[i] = tile[i] + turned;
                    }
                }
            }
        }
    }
}
