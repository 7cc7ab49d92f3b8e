//! Which tables to build: what each layout costs in bytes and in time, and how to spend a budget.

use frumious_curve::form::Form;
use frumious_field::{Integer, PrimeField};

use super::{BLOCK, Construction, Radix, Recoding, TASK_BUCKETS, arrivals::MOST_POSITIONS};
use crate::plan;

/// The thesis's ways to use a construction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    /// Tables for every window, and one set of buckets.
    I,
    /// Tables for the first window alone, and a set of buckets for each.
    II,
}

/// What the planner may choose from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Any construction on a power of two, with tables for every so many windows, if that beats having none.
    Auto,
    /// Just this, with or without GLV, at a good window.
    Named(Construction, Framework),
}

/// The shape of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The construction and its radix.
    pub radix: Radix,
    /// The table has every `stride`-th window.
    pub stride: usize,
    /// Whether scalars are split in halves, which share a table.
    pub glv: bool,
    /// Whether scalars that are summed faster without the table go without.
    pub is_optional: bool,
}

impl Layout {
    /// The layout for a form's scalars, unless the construction fails for this width, or the form has no GLV.
    /// A stride above the number of windows is cut to that.
    pub fn new<F: Form>(construction: Construction, width: u32, stride: usize, glv: bool) -> Option<Self> {
        let mut bound = F::Scalar::MODULUS.shr(1);
        if glv {
            let half = F::LATTICE?.bound();
            bound = Integer::from_u64(half as u64);
            bound.words_mut()[1] = (half >> 64) as u64;
        }
        let radix = construction.radix(width, &bound)?;
        let layout = Self { radix, stride: stride.min(radix.windows), glv, is_optional: false };
        (layout.points_per_base() * BLOCK <= MOST_POSITIONS).then_some(layout)
    }

    pub(super) fn rows(&self) -> usize {
        self.radix.windows.div_ceil(self.stride)
    }

    /// The multiples of each base that the table holds.
    pub fn points_per_base(&self) -> usize {
        self.rows() * self.radix.construction.multipliers().len()
    }

    fn digits(&self) -> usize {
        self.radix.windows << usize::from(self.glv)
    }

    /// An upper bound on the bytes of a table for `count` bases, with the digits that a sum holds while it runs.
    pub fn bytes<F: Form>(&self, count: usize) -> u64 {
        let per_base = self.points_per_base() * size_of::<F::Base>() + 4 * self.digits() + 8;
        count as u64 * per_base as u64 + Recoding::most_bytes(&self.radix)
    }

    /// The time for this many full scalars, in additions.
    pub(crate) fn cost<F: Form>(&self, terms: f64, threads: usize) -> f64 {
        let (arrivals, sets, buckets) = (terms * self.digits() as f64, self.stride as f64, self.radix.buckets());
        // Sorting an arrival and fetching its point take about the same time in any group, and more in a larger table.
        let fetching = (7.0 + self.points_per_base() as f64 / 16.0) / size_of::<F::Base>().max(64) as f64;
        let tasks = (2.0 * sets * buckets / (TASK_BUCKETS * threads) as f64).ceil() * threads as f64;
        let bits = sets * f64::from(self.radix.value.ilog2());
        sets * plan::bucket_cost(arrivals / sets, buckets, self.glv)
            + arrivals * (1.0 + fetching)
            + TASK_COST * tasks
            + plan::fixed_cost(terms, bits, self.glv, threads)
    }
}

/// What a task spends on small batches, and on the digits of its gaps.
const TASK_COST: f64 = 600.0;
/// A method that is asked for by name may take this much longer than at its best, to fit its budget.
const TOLERANCE: f64 = 1.25;

/// Something to build, or with no layout, nothing.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The tables' shape.
    pub layout: Option<Layout>,
    /// Their bytes.
    pub bytes: u64,
    /// The time of a sum, in additions of points of 72 bytes.
    pub cost: f64,
}

/// The choices for bases that are summed together, on this many threads.
pub struct Planner {
    /// What may be chosen.
    pub method: Method,
    /// The threads of each sum.
    pub threads: usize,
}

impl Planner {
    /// For sets of bases of these sizes: the choices that no other beats in both bytes and time, smallest first.
    pub fn choices<F: Form>(&self, counts: &[usize]) -> Vec<Choice> {
        let (terms, mut front) = (counts.iter().sum::<usize>() as f64, Vec::new());
        let constructions = match self.method {
            Method::Auto => vec![Construction::Bgmw, Construction::I, Construction::II, Construction::III],
            Method::Named(construction, _) => vec![construction],
        };
        if self.method == Method::Auto {
            front.push(Choice { layout: None, bytes: 0, cost: self.cost::<F>(None, terms) });
        }
        for construction in constructions {
            for (width, glv) in (5..=22).flat_map(|width| [(width, false), (width, true)]) {
                let Some(widest) = Layout::new::<F>(construction, width, usize::MAX, glv) else { continue };
                let strides = match self.method {
                    Method::Auto => 1..=widest.stride,
                    Method::Named(_, Framework::I) => 1..=1,
                    Method::Named(_, Framework::II) => widest.stride..=widest.stride,
                };
                for stride in strides {
                    let layout = Layout { stride, is_optional: self.method == Method::Auto, ..widest };
                    let bytes = counts.iter().map(|&count| layout.bytes::<F>(count)).sum();
                    let layout = (layout.points_per_base() * BLOCK <= MOST_POSITIONS).then_some(layout);
                    if layout.is_some() {
                        offer(&mut front, Choice { layout, bytes, cost: self.cost::<F>(layout, terms) });
                    }
                }
            }
        }
        if let (Method::Named(..), Some(&Choice { cost: least, .. })) = (self.method, front.last()) {
            front.retain(|choice| choice.cost <= TOLERANCE * least);
        }
        front
    }

    /// A [`Choice::cost`] for this many full scalars.
    pub fn cost<F: Form>(&self, layout: Option<Layout>, terms: f64) -> f64 {
        let additions = match layout {
            Some(layout) => layout.cost::<F>(terms, self.threads),
            None => plan::cost::<F>(terms, self.threads),
        };
        // As measured from BN254's G1 to the G2 of the BLS curves, an addition's time grows as its bytes to the 1.5.
        let size = size_of::<F::Base>() as f64 / 72.0;
        additions * size * size.sqrt()
    }
}

/// Keeps `front` rising in bytes and falling in time.
fn offer(front: &mut Vec<Choice>, choice: Choice) {
    if front.iter().all(|other| other.bytes > choice.bytes || other.cost > choice.cost) {
        front.retain(|other| other.bytes < choice.bytes || other.cost < choice.cost);
        front.insert(front.partition_point(|other| other.bytes < choice.bytes), choice);
    }
}

/// The fastest of [some choices](Planner::choices) that fits. Where none does, it gives the least bytes that would do.
pub fn best_within(choices: &[Choice], budget: u64) -> Result<Choice, u64> {
    choices.iter().rfind(|choice| choice.bytes <= budget).copied().ok_or_else(|| choices[0].bytes)
}

/// The place of one choice in each list, for the least time in all within the budget. Each list starts with a choice
/// of no bytes.
pub fn spend(lists: &[&[Choice]], budget: u64) -> (Vec<usize>, f64) {
    let Some((last, others)) = lists.split_last() else { return (Vec::new(), 0.0) };
    let plans = last.iter().enumerate().filter(|(_, choice)| choice.bytes <= budget).map(|(place, choice)| {
        let (mut places, cost) = spend(others, budget - choice.bytes);
        places.push(place);
        (places, cost + choice.cost)
    });
    plans.min_by(|a, b| a.1.total_cmp(&b.1)).expect("a choice of no bytes fits")
}
