//! The sparse matrices of a constraint system, laid out so that each lane sums a row.

use std::{
    collections::{BinaryHeap, HashMap},
    ops::Range,
};

use frumious_field::{Integer, LaneMask, PrimeField, Tail};
use frumious_work::Work;

use crate::{Secret, Witness};

/// The rows of one task. They are sorted by length, so that the rows of a pack end at about the same step.
const BLOCK: usize = 4096;
/// Circuits repeat a few coefficients. This many are remembered while building; later ones are stored each time.
const REMEMBERED: usize = 1 << 14;

/// The items of one call of a hot loop. V8 optimises a function only for its next call.
const CALL: usize = 4096;

/// The first three coefficients of every table. They need no multiplication.
const ZERO: u32 = 0;
const ONE: u32 = 1;
const MINUS_ONE: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Entry {
    signal: u32,
    coefficient: u32,
}

struct Block {
    /// The rows that are not empty, longest first.
    rows: Vec<u16>,
    /// For each pack of rows, the entries of its longest.
    lengths: Vec<u32>,
    /// For each pack and step, an entry for each lane. Short rows are padded with zeros.
    entries: Vec<Entry>,
}

/// What a matrix multiplies.
pub(crate) trait Vector<F>: Sync {
    /// The element that `index` gives for each lane.
    fn pack(&self, index: impl Fn(usize) -> usize) -> F;
}

impl<F: PrimeField> Vector<F> for [F::Stored] {
    #[inline(always)]
    fn pack(&self, index: impl Fn(usize) -> usize) -> F {
        F::gather(|lane| &self[index(lane)])
    }
}

/// Some matrices with the same rows and signals, and one table of coefficients.
pub struct Matrices<F: PrimeField> {
    rows: usize,
    /// For each matrix, the rows from its first entry to its last, and their blocks.
    used: Vec<(Range<usize>, Vec<Block>)>,
    coefficients: Vec<F::Stored>,
}

/// Collects the entries of [`Matrices`], in any order.
pub struct MatricesBuilder<F: PrimeField> {
    matrices: usize,
    rows: usize,
    /// Each entry with its row, counted through all the matrices.
    entries: Vec<(u32, Entry)>,
    numbers: HashMap<F::Int, u32, foldhash::fast::RandomState>,
    coefficients: Vec<F::Stored>,
    /// Coefficients that wait for a full pack to be converted.
    unconverted: Vec<F::Int>,
    factor: F,
}

impl<F: PrimeField> MatricesBuilder<F> {
    /// A builder for up to `entries` entries. A coefficient will be given as its integer times `scale`.
    pub fn new(matrices: usize, rows: usize, entries: usize, scale: &F) -> Self {
        let mut builder = Self {
            matrices,
            rows,
            entries: Vec::with_capacity(entries),
            numbers: HashMap::default(),
            coefficients: Vec::with_capacity(entries + 3),
            unconverted: Vec::new(),
            factor: F::radix() * scale.invert(),
        };
        for unit in [F::Int::ZERO, scale.to_integer(), (-*scale).to_integer()] {
            builder.number(&unit);
        }
        builder
    }

    /// An upper bound on the bytes that building takes.
    pub fn bytes(matrices: usize, rows: usize, entries: usize) -> u64 {
        let per_entry = size_of::<(u32, Entry)>() + size_of::<F::Stored>() + (1 + F::WIDTH) * size_of::<Entry>();
        let remembered = 4 * REMEMBERED * size_of::<(F::Int, u32)>();
        entries as u64 * per_entry as u64 + 12 * matrices as u64 * rows as u64 + remembered as u64
    }

    /// Adds an entry. The caller has checked every index, and that the coefficient is below the modulus.
    #[inline]
    pub fn push(&mut self, matrix: usize, row: usize, signal: u32, coefficient: &F::Int) {
        let entry = Entry { signal, coefficient: self.number(coefficient) };
        self.entries.push(((matrix * self.rows + row) as u32, entry));
    }

    fn number(&mut self, coefficient: &F::Int) -> u32 {
        if let Some(&number) = self.numbers.get(coefficient) {
            return number;
        }
        let number = (self.coefficients.len() + self.unconverted.len()) as u32;
        if self.numbers.len() < REMEMBERED {
            self.numbers.insert(*coefficient, number);
        }
        self.unconverted.push(*coefficient);
        if self.unconverted.len() == F::WIDTH {
            self.convert();
        }
        number
    }

    fn convert(&mut self) {
        let (start, count) = (self.coefficients.len(), self.unconverted.len());
        if count > 0 {
            self.coefficients.resize(start + count, F::STORED_ZERO);
            let residues = F::from_residues(|lane| *self.unconverted.in_lane(lane));
            (residues * self.factor).store(&mut self.coefficients[start..]);
            self.unconverted.clear();
        }
    }

    /// Lays the entries out.
    pub async fn finish(mut self, work: Work<'_>) -> Matrices<F> {
        self.convert();
        self.coefficients.shrink_to_fit();
        // A counting sort by row, which leaves each row's start in `starts`.
        let mut starts = vec![0u32; self.matrices * self.rows + 1];
        self.entries.chunks(CALL).for_each(|entries| count_rows(entries, &mut starts));
        starts.chunks_mut(CALL).fold(0, accumulate);
        let mut sorted = vec![Entry::default(); self.entries.len()];
        // Products first in each row, so that the lanes of a pack reach their units together.
        for units in [true, false] {
            for entries in self.entries.chunks(CALL) {
                place(entries, units, &mut starts, &mut sorted);
                work.advance(0.0).await;
            }
        }
        drop(self.entries);

        let mut used = Vec::with_capacity(self.matrices);
        for starts in (0..self.matrices).map(|matrix| &starts[matrix * self.rows..][..=self.rows]) {
            let end = starts.partition_point(|&start| start < starts[self.rows]);
            let rows = (starts.partition_point(|&start| start == starts[0]) - 1).min(end)..end;
            let share = 1.0 / (self.matrices * rows.len().div_ceil(BLOCK)) as f64;
            let blocks = work.map(rows.clone().step_by(BLOCK), async |row| {
                work.advance(share).await;
                Block::new(&starts[row..=end.min(row + BLOCK)], &sorted, F::WIDTH)
            });
            used.push((rows, blocks.await));
        }
        Matrices { rows: self.rows, used, coefficients: self.coefficients }
    }
}

#[inline(never)]
fn count_rows(entries: &[(u32, Entry)], counts: &mut [u32]) {
    entries.iter().for_each(|(row, _)| counts[*row as usize] += 1);
}

/// Turns counts into their running sum, which starts from `before`. Gives its end.
#[inline(never)]
fn accumulate(mut before: u32, counts: &mut [u32]) -> u32 {
    for count in counts {
        before += *count;
        *count = before;
    }
    before
}

/// Puts the entries whose coefficients are units, or else the others, before the ends of their rows.
#[inline(never)]
fn place(entries: &[(u32, Entry)], units: bool, ends: &mut [u32], sorted: &mut [Entry]) {
    for (row, entry) in entries.iter().filter(|(_, entry)| (entry.coefficient <= MINUS_ONE) == units) {
        ends[*row as usize] -= 1;
        sorted[ends[*row as usize] as usize] = *entry;
    }
}

impl Block {
    #[inline(never)]
    fn new(starts: &[u32], sorted: &[Entry], width: usize) -> Self {
        let row = |row: u16| &sorted[starts[usize::from(row)] as usize..starts[usize::from(row) + 1] as usize];
        let lengths = (0..(starts.len() - 1) as u16).map(|i| (row(i).len() as u64) << 16 | u64::from(!i));
        let mut longest: BinaryHeap<_> = lengths.filter(|key| key >> 16 != 0).collect();
        let rows: Vec<_> = std::iter::from_fn(|| longest.pop()).map(|key| !(key as u16)).collect();
        let lengths: Vec<u32> = rows.iter().step_by(width).map(|&i| row(i).len() as u32).collect();
        let mut entries = Vec::with_capacity(width * lengths.iter().sum::<u32>() as usize);
        for (pack, &length) in rows.chunks(width).zip(&lengths) {
            for step in 0..length as usize {
                let entry = |lane: usize| row(*pack.in_lane(lane)).get(step).copied().unwrap_or_default();
                entries.extend((0..width).map(entry));
            }
        }
        Self { rows, lengths, entries }
    }
}

impl<F: PrimeField> Matrices<F> {
    /// The rows from a matrix's first entry to its last.
    pub fn used_rows(&self, matrix: usize) -> &Range<usize> {
        &self.used[matrix].0
    }

    /// Writes the product of one matrix and `signals` into `output`, which holds zeros and begins at row `first`.
    pub(crate) async fn apply(
        &self,
        matrix: usize,
        signals: &(impl Vector<F> + ?Sized),
        (output, first): (&mut [F::Stored], usize),
        work: Work<'_>,
    ) {
        let (rows, blocks) = &self.used[matrix];
        let count = blocks.len();
        let tasks =
            work.map(blocks.iter().zip(output[rows.start - first..].chunks_mut(BLOCK)), async |(block, output)| {
                let mut entries = block.entries.as_slice();
                for (rows, &length) in block.rows.chunks(F::WIDTH).zip(&block.lengths) {
                    let steps = entries.split_off(..length as usize * F::WIDTH).expect("lengths count the entries");
                    let sums = self.sum_rows(steps, signals);
                    sums.scatter(output, |output, lane| &mut output[usize::from(*rows.in_lane(lane))]);
                }
                work.advance(1.0 / count as f64).await;
            });
        tasks.await;
    }

    /// The first row in which the first matrix's product times the second's is not the third's.
    pub async fn first_broken_row(&self, witness: &Witness<F>, work: Work<'_>) -> Option<usize> {
        let mut products = [(); 3].map(|()| Secret::new(F::STORED_ZERO, self.rows));
        for (matrix, product) in products.iter_mut().enumerate() {
            self.apply(matrix, witness, (product, 0), work.part(1.0 / 3.0)).await;
        }
        (0..self.rows).step_by(F::WIDTH).find_map(|row| {
            let [a, b, c] = products.each_ref().map(|product| F::load(&product[row..]));
            let holding = (a * b * F::radix() - c).is_zero();
            (holding != F::ALL).then(|| row + holding.trailing_ones() as usize)
        })
    }

    #[inline(never)]
    fn sum_rows(&self, mut steps: &[Entry], signals: &(impl Vector<F> + ?Sized)) -> F {
        let values = |step: &[Entry]| signals.pack(|lane| step[lane].signal as usize);
        let factors = |step: &[Entry]| F::gather(|lane| &self.coefficients[step[lane].coefficient as usize]);
        let lanes_with = |step: &[Entry], coefficient: u32| -> LaneMask {
            (0..F::WIDTH).map(|lane| LaneMask::from(step[lane].coefficient == coefficient) << lane).sum()
        };
        let has_product = |step: &[Entry]| step[..F::WIDTH].iter().any(|entry| entry.coefficient > MINUS_ONE);

        let mut sum = F::zero();
        while let Some(step) = steps.split_off(..F::WIDTH) {
            let term = if !has_product(step) {
                let values = F::select(lanes_with(step, ZERO), &F::zero(), &values(step));
                F::select(lanes_with(step, ONE), &values, &-values)
            } else if let Some(next) = steps.split_off(..F::WIDTH) {
                F::sum_of_products(&values(step), &factors(step), &values(next), &factors(next))
            } else {
                values(step) * factors(step)
            };
            sum = (sum + term).reduce();
        }
        sum
    }
}
