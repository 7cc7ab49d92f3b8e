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

    fn within(&self, other: &Self) -> Self {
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

    /// A copy of what it has of an area.
    pub fn part(&self, area: &Area) -> Self {
        let mut part = Self::new(self.area.within(area));
        part.copy_from(self);
        part
    }

    /// Takes the elements of `other` where the two overlap.
    pub fn copy_from(&mut self, other: &Self) {
        self.merge(other, <[_]>::copy_from_slice);
    }

    /// Adds the elements of `other` where the two overlap.
    pub fn add(&mut self, other: &Self) {
        self.merge(other, |sums, terms| {
            for (sums, terms) in sums.chunks_mut(F::WIDTH).zip(terms.chunks(F::WIDTH)) {
                (F::load(sums) + F::load(terms)).reduce().store(sums);
            }
        });
    }

    #[inline(never)]
    fn merge(&mut self, other: &Self, merge_row: fn(&mut [F::Stored], &[F::Stored])) {
        let Area { rows, columns } = self.area.within(&other.area);
        for row in rows {
            merge_row(&mut self.values[self.area.place(row, &columns)], &other.values[other.area.place(row, &columns)]);
        }
    }
}
