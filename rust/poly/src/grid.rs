//! A vector read as the rows of a grid, and rectangles of it. The top levels of a transform work within columns and
//! the others within rows, so workers that share no memory can each take some of either.

use std::ops::Range;

use frumious_field::{Field, Secret};

use crate::pass::MAX_DEPTH;

/// A rectangle of a grid.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Area {
    /// Its rows.
    pub rows: Range<usize>,
    /// Its columns.
    pub columns: Range<usize>,
}

impl Area {
    /// The whole grid of a domain.
    pub fn whole(size: usize) -> Self {
        let rows = 1 << (size.ilog2() / 2).min(MAX_DEPTH);
        Self { rows: 0..rows, columns: 0..size / rows }
    }

    /// The rows of a whole grid that hold some elements.
    pub fn around(&self, elements: &Range<usize>) -> Self {
        let (width, columns) = (self.columns.len(), self.columns.clone());
        Self {
            rows: if elements.is_empty() { 0..0 } else { elements.start / width..elements.end.div_ceil(width) },
            columns,
        }
    }

    /// The number of its elements.
    pub fn size(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    /// What it has in common with another.
    pub fn within(&self, other: &Self) -> Self {
        let common = |a: &Range<usize>, b: &Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        let columns = common(&self.columns, &other.columns);
        Self { rows: if columns.is_empty() { 0..0 } else { common(&self.rows, &other.rows) }, columns }
    }

    /// Where some columns of one of its rows lie among its elements.
    fn place(&self, row: usize, columns: &Range<usize>) -> Range<usize> {
        let start = (row - self.rows.start) * self.columns.len() + (columns.start - self.columns.start);
        start..start + columns.len()
    }
}

/// The elements of an [`Area`], row after row.
pub struct Slab<F: Field> {
    /// Where they lie.
    pub area: Area,
    /// One for each place.
    pub values: Secret<F::Stored>,
}

impl<F: Field> Slab<F> {
    /// Zeros.
    #[inline(never)]
    pub fn new(area: Area) -> Self {
        Self { values: Secret::new(F::STORED_ZERO, area.size()), area }
    }

    /// Its elements in an area that lies within its own, a row at a time.
    pub fn rows_in(&self, area: &Area) -> impl Iterator<Item = &[F::Stored]> {
        area.rows.clone().map(|row| &self.values[self.area.place(row, &area.columns)])
    }

    /// Takes the elements of another area where the two overlap; with `add`, as terms.
    #[inline(never)]
    pub fn merge(&mut self, other: &Area, values: &[F::Stored], add: bool) {
        let Area { rows, columns } = self.area.within(other);
        for row in rows {
            let (own, new) = (&mut self.values[self.area.place(row, &columns)], &values[other.place(row, &columns)]);
            if add {
                let packs = own.chunks_mut(F::WIDTH).zip(new.chunks(F::WIDTH));
                packs.for_each(|(sums, terms)| (F::load(sums) + F::load(terms)).reduce_by_call().store(sums));
            } else {
                own.copy_from_slice(new);
            }
        }
    }
}
