//! The cost model: which windows suit these scalars, and how to split them among threads.

use std::ops::Range;

use frumious_curve::form::Form;
use frumious_field::{Integer, PrimeField};

use crate::{
    Int, STRIDE, Term,
    scalar::{Part, Window},
};

/// Terms are sorted by length in steps of this many bits, so a window reads few terms that end below it.
const LENGTH_STEP: usize = 8;
/// Beyond this the buckets miss every cache, and take megabytes for each thread.
const MAX_WIDTH: u32 = 17;
/// A range of fewer terms is not worth buckets of its own.
const LEAST_RANGE: usize = 1024;
/// Cheap windows are grouped into tasks of up to this many additions, so that they share their inversions.
const GROUP_COST: f64 = 30_000.0;

/// Scalars are split in a copy. Beyond this many, GLV saves too little to be worth that memory.
pub(crate) const MOST_COPIES: usize = 1 << 18;

/// What the terms' scalars hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scalars {
    Whole,
    /// Halves, where they are long and the form has a lattice.
    Split,
}

/// Some windows, each over a range of the terms.
#[derive(Default)]
pub(crate) struct Task {
    pub windows: Vec<(Window, Range<usize>)>,
    /// Its part of the whole cost.
    pub share: f64,
}

pub(crate) struct Plan<'a, F: Form> {
    /// The terms that are not zero, longest first.
    pub terms: Vec<Term<'a, F>>,
    /// Dearest first.
    pub tasks: Vec<Task>,
    /// How many of the first terms are summed by halves.
    pub halved: usize,
    pub scalars: Scalars,
}

/// The time of a set of buckets beyond that of its arrivals, in additions. A bucket costs two to reduce, and GLV one
/// multiplication, but its first point is free; an empty one is only cleared and skipped.
pub(crate) fn bucket_cost(arrivals: f64, buckets: f64, glv: bool) -> f64 {
    let filled = arrivals * buckets / (arrivals * arrivals + buckets * buckets).sqrt();
    (if glv { 1.3 } else { 1.1 }) * filled + 0.03 * buckets + filled.sqrt()
}

/// The time of splitting the scalars and of Horner's rule, in additions. The second keeps one lane of one thread busy.
pub(crate) fn fixed_cost(terms: f64, bits: f64, glv: bool, threads: usize) -> f64 {
    (if glv { 0.2 * terms } else { 0.0 }) + 10.0 * bits * threads as f64
}

/// The time of one window, in additions. Above 13 bits its buckets leave the second-level cache.
fn window_cost(arrivals: f64, width: u32, glv: bool) -> f64 {
    let misses = 0.015 * f64::from(width.saturating_sub(13));
    arrivals * (1.0 + misses) + bucket_cost(arrivals, f64::from(1 << (width - 1)), glv)
}

/// About the time of an MSM with this many full scalars, in additions.
pub(crate) fn cost<F: Form>(terms: f64, threads: usize) -> f64 {
    let glv = F::LATTICE.is_some();
    let (bits, arrivals) =
        (F::Scalar::MODULUS.bit_length().div_ceil(1 << u32::from(glv)), terms * f64::from(1 << u32::from(glv)));
    let with_windows = |windows: u32| {
        let cost = |width: u32, count: u32| f64::from(count) * window_cost(arrivals, width, glv);
        cost(bits / windows + 1, bits % windows) + cost(bits / windows, windows - bits % windows)
    };
    let least = (bits.div_ceil(MAX_WIDTH)..bits / 2).map(with_windows).fold(f64::INFINITY, f64::min);
    least + fixed_cost(terms, bits.into(), glv, threads)
}

/// An eighth as many buckets as terms is about the best, and more would only take memory.
fn widest_window(terms: usize) -> u32 {
    ((terms + terms / 4).max(32).ilog2() - 2).min(MAX_WIDTH)
}

/// The cheapest windows, given how many digits each bit has. A scalar of `n` bits reaches bit `n`, by its carry.
fn cheapest_windows(reaching: &[usize], glv: bool) -> Vec<Window> {
    let end = reaching.iter().take_while(|&&terms| terms > 0).count();
    // The least cost of the bits from each position up, and the width of the window that starts there.
    let mut best = vec![(0.0, 0); end + 1];
    for start in (0..end).rev() {
        let widths = 1..=widest_window(reaching[start]).min((end - start) as u32);
        let choices = widths
            .map(|width| (window_cost(reaching[start] as f64, width, glv) + best[start + width as usize].0, width));
        best[start] = choices.min_by(|a, b| a.0.total_cmp(&b.0)).expect("width 1 always fits");
    }
    let (mut windows, mut start) = (Vec::new(), 0);
    while start < end {
        windows.push(Window { start: start as u32, width: best[start].1 });
        start += best[start].1 as usize;
    }
    windows
}

/// In many calls, since V8 optimises a function only for its next one.
fn each_term<'a, F: Form>(mut terms: impl Iterator<Item = Term<'a, F>>, mut visit: impl FnMut(Term<'a, F>)) {
    #[inline(never)]
    fn visit_some<T>(items: &mut impl Iterator<Item = T>, visit: &mut impl FnMut(T)) -> bool {
        items.take(STRIDE).map(visit).count() == STRIDE
    }
    while visit_some(&mut terms, &mut visit) {}
}

impl<'a, F: Form> Plan<'a, F> {
    #[inline(never)]
    pub fn new(terms: impl Iterator<Item = Term<'a, F>> + Clone, scalars: Scalars, threads: usize) -> Self {
        let bits = 8 * Int::<F>::BYTES;
        let mut reaching = vec![0; bits + LENGTH_STEP];
        each_term::<F>(terms.clone(), |(_, scalar)| reaching[scalar.bit_length() as usize] += 1);
        reaching[0] = 0;
        (0..bits).rev().for_each(|bit| reaching[bit] += reaching[bit + 1]);

        // A counting sort. Within a step the terms keep their order, and so are read in the order of memory.
        let mut next: Vec<_> = reaching.iter().copied().step_by(LENGTH_STEP).skip(1).collect();
        let mut sorted = terms.clone().next().map_or(Vec::new(), |any| vec![any; reaching[0]]);
        each_term::<F>(terms, |term| match term.1.bit_length() as usize {
            0 => {}
            length => {
                sorted[next[length / LENGTH_STEP]] = term;
                next[length / LENGTH_STEP] += 1;
            }
        });

        let (mut digits, mut halved) = (reaching.clone(), 0);
        if let Some(lattice) = F::LATTICE {
            let long = reaching[Part::LOW.bits as usize + 1];
            halved = if long <= MOST_COPIES || scalars == Scalars::Split { long } else { 0 };
            let half_bits = lattice.bound().ilog2() as usize + 1;
            digits[..=half_bits].iter_mut().for_each(|digits| *digits += halved);
            digits[half_bits + 1..].iter_mut().for_each(|digits| *digits = digits.saturating_sub(halved));
        }
        Self { terms: sorted, tasks: tasks(&reaching, &digits, halved > 0, threads), halved, scalars }
    }
}

fn tasks(reaching: &[usize], digits: &[usize], glv: bool, threads: usize) -> Vec<Task> {
    let windows = cheapest_windows(digits, glv);
    let cost = |window: &Window| window_cost(digits[window.start as usize] as f64, window.width, glv);
    let total: f64 = windows.iter().map(cost).sum();
    let group_share = if threads > 1 { (GROUP_COST / total).min(0.25 / threads as f64) } else { GROUP_COST / total };
    let mut tasks = Vec::<Task>::new();
    for window in windows {
        // Each range pays for its own buckets, so split only a window that is more than one thread's share.
        let terms = reaching[window.start as usize / LENGTH_STEP * LENGTH_STEP];
        let ranges = ((cost(&window) / total * threads as f64).ceil() as usize).min(terms.div_ceil(LEAST_RANGE));

        let share = cost(&window) / total / ranges as f64;
        for range in 0..ranges {
            if tasks.last().is_none_or(|task| task.share + share > group_share) {
                tasks.push(Task::default());
            }
            let task = tasks.last_mut().expect("one was just pushed");
            task.windows.push((window, part_of(&(0..terms), range, ranges)));
            task.share += share;
        }
    }
    // Few enough for an insertion sort, which saves the download of a general one.
    let mut tasks = tasks.into_iter().fold(Vec::new(), |mut sorted: Vec<Task>, task| {
        sorted.insert(sorted.partition_point(|other| other.share >= task.share), task);
        sorted
    });
    // The last round of tasks may leave threads idle: split it among them.
    let last_round = tasks.split_off(tasks.len() - tasks.len() % threads);
    for Task { windows, share } in &last_round {
        let parts = (threads / last_round.len()).min(windows[0].1.len().div_ceil(LEAST_RANGE));
        tasks.extend((0..parts).map(|part| Task {
            windows: windows.iter().map(|(window, range)| (*window, part_of(range, part, parts))).collect(),
            share: share / parts as f64,
        }));
    }
    tasks
}

pub(crate) fn part_of(range: &Range<usize>, part: usize, parts: usize) -> Range<usize> {
    let edge = |part: usize| range.start + (range.len() as u64 * part as u64 / parts as u64) as usize;
    edge(part)..edge(part + 1)
}

/// No task of a plan for this many terms has more buckets.
pub(crate) fn most_buckets<F: Form>(terms: usize) -> usize {
    (1 << (widest_window(terms << usize::from(F::LATTICE.is_some())) - 1)).max(GROUP_COST as usize / 6)
}
