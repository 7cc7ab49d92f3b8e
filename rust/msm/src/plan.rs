//! The cost model: which windows suit these scalars, and how to split them among threads.

use std::ops::Range;

use frumious_curve::form::Form;
use frumious_field::Integer;

use crate::{Int, Term, scalar::Window};

/// Terms are sorted by length in steps of this many bits, so a window reads few terms that end below it.
const LENGTH_STEP: usize = 8;
/// Beyond this the buckets miss every cache, and take megabytes for each thread.
const MAX_WIDTH: u32 = 17;
/// A range of fewer terms is not worth buckets of its own.
const LEAST_RANGE: usize = 1024;
/// Cheap windows are grouped into tasks of up to this many additions, so that they share their inversions.
const GROUP_COST: f64 = 30_000.0;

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
}

/// The time of one window, in additions. A bucket costs two to reduce, but its first point is free; an empty one is
/// only cleared and skipped. The sum of a row or column goes to half of its bits.
fn window_cost(terms: usize, width: u32) -> f64 {
    let (terms, buckets) = (terms as f64, f64::from(1 << (width - 1)));
    let filled = terms * buckets / (terms * terms + buckets * buckets).sqrt();
    let lines = (f64::from(width) / 2.0 - 2.0).max(0.0) * buckets.sqrt().min(terms);
    terms + 1.1 * filled + 0.03 * buckets + lines
}

/// An eighth as many buckets as terms is about the best, and more would only take memory.
fn widest_window(terms: usize) -> u32 {
    ((terms + terms / 4).max(32).ilog2() - 2).min(MAX_WIDTH)
}

/// The cheapest windows, given how many terms reach each bit. A scalar of `n` bits reaches bit `n`, by its carry.
fn cheapest_windows(reaching: &[usize]) -> Vec<Window> {
    let end = reaching.iter().take_while(|&&terms| terms > 0).count();
    // The least cost of the bits from each position up, and the width of the window that starts there.
    let mut best = vec![(0.0, 0); end + 1];
    for start in (0..end).rev() {
        let widths = 1..=widest_window(reaching[start]).min((end - start) as u32);
        let choices = widths.map(|width| (window_cost(reaching[start], width) + best[start + width as usize].0, width));
        best[start] = choices.min_by(|a, b| a.0.total_cmp(&b.0)).expect("width 1 always fits");
    }
    let (mut windows, mut start) = (Vec::new(), 0);
    while start < end {
        windows.push(Window { start: start as u32, width: best[start].1 });
        start += best[start].1 as usize;
    }
    windows
}

impl<'a, F: Form> Plan<'a, F> {
    pub fn new(terms: impl Iterator<Item = Term<'a, F>> + Clone, threads: usize) -> Self {
        let bits = 8 * Int::<F>::BYTES;
        let mut reaching = vec![0; bits + LENGTH_STEP];
        terms.clone().for_each(|(_, scalar)| reaching[scalar.bit_length() as usize] += 1);
        reaching[0] = 0;
        (0..bits).rev().for_each(|bit| reaching[bit] += reaching[bit + 1]);

        // A counting sort. Within a step the terms keep their order, and so are read in the order of memory.
        let mut next: Vec<_> = reaching.iter().copied().step_by(LENGTH_STEP).skip(1).collect();
        let mut sorted = terms.clone().next().map_or(Vec::new(), |any| vec![any; reaching[0]]);
        terms.for_each(|term| match term.1.bit_length() as usize {
            0 => {}
            length => {
                sorted[next[length / LENGTH_STEP]] = term;
                next[length / LENGTH_STEP] += 1;
            }
        });
        Self { terms: sorted, tasks: tasks(&reaching, threads) }
    }
}

fn tasks(reaching: &[usize], threads: usize) -> Vec<Task> {
    let windows = cheapest_windows(reaching);
    let cost = |window: &Window| window_cost(reaching[window.start as usize], window.width);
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

fn part_of(range: &Range<usize>, part: usize, parts: usize) -> Range<usize> {
    let edge = |part: usize| range.start + (range.len() as u64 * part as u64 / parts as u64) as usize;
    edge(part)..edge(part + 1)
}

/// No task of a plan for this many terms has more buckets.
pub(crate) fn most_buckets(terms: usize) -> usize {
    (1 << (widest_window(terms) - 1)).max(GROUP_COST as usize / 6)
}
