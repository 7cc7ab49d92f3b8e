//! A circuit's matrices by signal, applied to Lagrange bases.

use std::{collections::HashMap, ops::Range};

use frumious_curve::Curve;
use frumious_field::PrimeField;
use frumious_formats::{Error, Source, ceremony::Point, r1cs::R1csFile};
use frumious_work::Work;

use crate::group::{Term, combine, weighted_sum};

/// The terms, and the signals, of one task.
const TASK: usize = 4096;
/// From this many terms up, a signal's sum costs less by buckets.
const CROWDED: usize = 1024;
/// The distinct coefficients that are remembered. Real circuits have a few thousand.
const REMEMBERED: usize = 1 << 16;
const ROW_BITS: u32 = 30;

#[derive(Clone, Copy)]
struct Entry {
    signal: u32,
    /// The row, below the number of the matrix.
    place: u32,
    coefficient: u32,
}

/// For A, B and C: where the points that the matrix is applied to start, if it is.
pub type Query = [Option<usize>; 3];

/// The entries of A, B and C, in the order of their signals.
pub struct Columns<F: PrimeField> {
    entries: Vec<Entry>,
    coefficients: Vec<F::Int>,
}

/// Some signals, and their entries.
pub struct Task {
    pub signals: Range<usize>,
    entries: Range<usize>,
    /// Those of them that the query uses.
    pub terms: usize,
}

impl<F: PrimeField> Columns<F> {
    /// An upper bound on the bytes that this many entries take. Few circuits touch a third of that.
    pub fn bytes(entries: usize) -> u64 {
        entries as u64 * (size_of::<Entry>() + size_of::<F::Int>()) as u64
    }

    /// Reads the constraints, with the rows of the public signals.
    pub async fn read<S: Source + ?Sized>(circuit: &mut R1csFile<'_, S>, work: Work<'_>) -> Result<Self, Error> {
        let (mut entries, mut coefficients) = (Vec::with_capacity(circuit.entries_with_inputs()), Vec::new());
        let mut numbers = HashMap::<_, _, foldhash::fast::RandomState>::default();
        let mut terms = circuit.terms::<F>(true, work)?;
        while let Some(batch) = terms.next().await? {
            if numbers.len() > REMEMBERED {
                numbers.clear();
            }
            for term in batch {
                let coefficient = *numbers.entry(term.coefficient).or_insert_with(|| {
                    coefficients.push(term.coefficient);
                    coefficients.len() as u32 - 1
                });
                let place = (term.matrix << ROW_BITS | term.row) as u32;
                entries.push(Entry { signal: term.signal, place, coefficient });
            }
        }
        entries.sort_unstable_by_key(|entry| entry.signal);
        Ok(Self { entries, coefficients })
    }

    /// The entries of A and B.
    pub fn stored_entries(&self) -> usize {
        self.entries.iter().filter(|entry| entry.place >> ROW_BITS < 2).count()
    }

    /// The number of the point that an entry multiplies.
    fn base(entry: &Entry, query: &Query) -> Option<usize> {
        Some(query[(entry.place >> ROW_BITS) as usize]? + (entry.place % (1 << ROW_BITS)) as usize)
    }

    /// Splits some signals of a query into tasks. A crowded signal has one to itself.
    pub fn tasks(&self, query: &Query, signals: Range<usize>) -> Vec<Task> {
        let mut next = self.entries.partition_point(|entry| (entry.signal as usize) < signals.start);
        let (mut tasks, mut is_open) = (Vec::<Task>::new(), false);
        for signal in signals {
            let count = self.entries[next..].iter().take_while(|entry| entry.signal as usize == signal).count();
            let terms = self.entries[next..][..count].iter().filter_map(|entry| Self::base(entry, query)).count();
            match tasks.last_mut() {
                Some(task) if is_open && terms < CROWDED && task.terms + terms <= TASK && task.signals.len() < TASK => {
                    (task.signals.end, task.entries.end, task.terms) = (signal + 1, next + count, task.terms + terms);
                }
                _ => tasks.push(Task { signals: signal..signal + 1, entries: next..next + count, terms }),
            }
            (next, is_open) = (next + count, terms < CROWDED);
        }
        tasks
    }

    /// The query's point for each signal of a task.
    pub async fn apply<C: Curve<Scalar = F>>(
        &self,
        (query, points): (&Query, &[Point<C>]),
        task: &Task,
        work: Work<'_>,
    ) -> Vec<Point<C>> {
        let term = |entry: &Entry| {
            let (output, base) = (entry.signal - task.signals.start as u32, Self::base(entry, query)? as u32);
            Some(Term::<C> { output, base, factor: self.coefficients[entry.coefficient as usize] })
        };
        let terms = self.entries[task.entries.clone()].iter().filter_map(term);
        if task.signals.len() > 1 || task.terms < CROWDED {
            return combine(points, &terms.collect::<Vec<_>>(), task.signals.len(), work).await;
        }
        let (bases, factors): (Vec<_>, Vec<_>) = terms.map(|term| (term.base, term.factor)).unzip();
        vec![weighted_sum(&|i| &points[bases[i] as usize], &factors, work).await]
    }
}
