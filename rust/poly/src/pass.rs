//! The butterflies of a transform, several levels at a time.
//!
//! Level `l` pairs elements `2^l` apart. A pass over levels `low..low + depth` splits the vector into independent
//! *columns*, each of `2^depth` elements that lie `2^low` apart. Each lane takes a column, so a tile of packs is
//! gathered once, goes through every level of the pass in the first-level cache, and is scattered once.

use std::ops::Range;

use frumious_field::PrimeField;
use frumious_work::Work;

use crate::{Area, Domain, On, levels::levels};

/// The most levels in one pass.
pub(crate) const MAX_DEPTH: u32 = 6;
/// The elements of one task.
const TASK: usize = 1 << 12;

/// A direction between values and coefficients.
#[derive(Clone, Copy)]
pub struct Transform {
    /// Whether it goes from the values.
    pub inverse: bool,
    /// Where the values are taken. The coset's shift is folded into the twiddle factors, at no cost.
    pub on: On,
}

/// The levels of a transform that work within the lines of its [grid](Area::whole). An inverse transform takes the
/// columns first, and a forward one the rows.
#[derive(Clone)]
pub enum Along {
    /// Any whole rows.
    Rows,
    /// These whole columns.
    Columns(Range<usize>),
}

#[derive(Clone, Copy)]
struct Pass {
    transform: Transform,
    low: u32,
    depth: u32,
}

/// Some whole columns of a pass: whole blocks of them in one slice, or else a slice for each of their rows.
struct Columns<'a, T> {
    slices: Vec<&'a mut [T]>,
    /// The position of the first column among the `2^low` of its block.
    first: usize,
}

pub(crate) async fn transform<F: PrimeField>(
    domain: &Domain<F>,
    values: &mut [F::Stored],
    transform: Transform,
    along: Along,
    work: Work<'_>,
) {
    let Area { rows, columns: all } = Area::whole(domain.size());
    let (lowest, levels) = match along {
        Along::Rows => (0, all.len().ilog2()),
        Along::Columns(_) => (all.len().ilog2(), rows.len().ilog2()),
    };
    let passes = levels.div_ceil(MAX_DEPTH);
    for step in 0..if values.is_empty() { 0 } else { passes } {
        let index = if transform.inverse { passes - 1 - step } else { step };
        let low = levels * index / passes;
        let pass = Pass { transform, low: lowest + low, depth: levels * (index + 1) / passes - low };
        let tasks = pass.split(values, if let Along::Columns(own) = &along { own.clone() } else { 0..1 << low });
        let share = f64::from(pass.depth) / f64::from(domain.size().ilog2()) / tasks.len() as f64;
        let tasks = work.map(tasks, async |mut columns| {
            pass.run(domain, &mut columns);
            work.advance(share).await;
        });
        tasks.await;
    }
}

impl Pass {
    /// `values` holds these columns of each block.
    fn split<T>(self, values: &mut [T], columns: Range<usize>) -> Vec<Columns<'_, T>> {
        let block = columns.len() << self.depth;
        assert!(values.len().is_multiple_of(block));
        if block <= TASK && columns.len() == 1 << self.low {
            return values.chunks_mut(TASK).map(|blocks| Columns { slices: vec![blocks], first: 0 }).collect();
        }
        let (width, mut tasks) = (TASK >> self.depth, Vec::new());
        for block in values.chunks_mut(block) {
            let start = tasks.len();
            let empty = |first| Columns { slices: Vec::with_capacity(1 << self.depth), first };
            tasks.extend(columns.clone().step_by(width).map(empty));
            for row in block.chunks_mut(columns.len()) {
                tasks[start..].iter_mut().zip(row.chunks_mut(width)).for_each(|(task, slice)| task.slices.push(slice));
            }
        }
        tasks
    }

    #[inline(never)]
    fn run<F: PrimeField>(self, domain: &Domain<F>, Columns { slices, first }: &mut Columns<F::Stored>) {
        let (is_blocks, stride_mask) = (slices.len() == 1, (1 << self.low) - 1);
        let count = (slices.len() * slices[0].len()) >> self.depth;
        let (mut tile, mut levels) = ([F::zero()].repeat(1 << self.depth), levels::<F>(self.depth));
        let (mut places, mut offsets) = (vec![0; F::WIDTH], vec![0; F::WIDTH]);
        let (places, offsets) = (&mut places[..F::WIDTH], &mut offsets[..F::WIDTH]);
        let row_start = |row: usize| if is_blocks { (0, row << self.low) } else { (row, 0) };
        for start in (0..count).step_by(F::WIDTH) {
            for lane in 0..F::WIDTH {
                // Where there are too few columns, spare lanes repeat the last.
                let column = (start + lane).min(count - 1);
                places[lane] = ((column & !stride_mask) << self.depth) + (column & stride_mask);
                offsets[lane] = *first + (column & stride_mask);
            }
            // In the lowest pass all columns have the same twiddle factors.
            if start == 0 || self.low > 0 {
                self.gather_twiddles(domain, offsets, &mut tile);
                levels.set_twiddles(&tile);
            }
            for (row, pack) in tile.iter_mut().enumerate() {
                let (slice, start) = row_start(row);
                let row = &slices[slice][start..];
                *pack = F::gather(|lane| &row[places[lane]]);
            }
            if self.transform.inverse {
                levels.inverse(&mut tile, self.low == 0 && self.transform.on == On::Domain);
            } else {
                levels.forward(&mut tile);
            }
            for (row, pack) in tile.iter().enumerate() {
                let (slice, start) = row_start(row);
                pack.scatter(&mut slices[slice][start..], |row, lane| &mut row[places[lane]]);
            }
        }
    }

    /// The twiddle factor `t` of a butterfly is `wʲ`, or `w^(j + 1/2)` on the coset, where `w` has the order of the
    /// level's block and `j` is the position in it. Writes `t`, or `-1/t` for the inverse, at `2^level + row`.
    #[inline(never)]
    fn gather_twiddles<F: PrimeField>(self, domain: &Domain<F>, offsets: &[usize], twiddles: &mut [F]) {
        let (coset, offsets) = (u32::from(self.transform.on == On::Coset), &offsets[..F::WIDTH]);
        let minus_one = F::stored_neg_if(&domain.roots(1).0[0], true);
        for level in 0..self.depth {
            let (roots, shift) = domain.roots(self.low + level + 1 + coset);
            for (row, twiddle) in twiddles[1 << level..2 << level].iter_mut().enumerate() {
                *twiddle = F::gather(|lane| {
                    let index = (((row << self.low) + offsets[lane]) << coset | coset as usize) << shift;
                    // The table ends just before -1, so reading it backwards gives -1/t.
                    roots.get(if self.transform.inverse { roots.len() - index } else { index }).unwrap_or(&minus_one)
                });
            }
        }
    }
}
