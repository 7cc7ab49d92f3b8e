//! Long work in rounds, between which a job can report progress or end.

use std::{future::poll_fn, ops::Range, task::Poll};

use frumious_work::Work;

/// The tasks of a round for each thread. A task takes some tens of milliseconds.
const TASKS: usize = 16;

/// Returns to the job's driver once. On a pool nothing else does, between two reads. A task must not call it.
pub async fn pause() {
    let mut first = true;
    poll_fn(|_| if std::mem::take(&mut first) { Poll::Pending } else { Poll::Ready(()) }).await;
}

/// The tasks of one round.
pub fn round(work: Work<'_>) -> usize {
    TASKS * work.threads()
}

/// `range` in steps of `step`.
pub fn steps(range: Range<usize>, step: usize) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(step).map(move |start| start..range.end.min(start + step))
}

/// Runs `task` on each item, with an even share of the work.
pub async fn in_rounds<T: Sync, R: Send>(
    items: &[T],
    work: Work<'_>,
    task: impl AsyncFn(&T, Work<'_>) -> R + Sync,
) -> Vec<R> {
    let (each, mut results) = (work.part(1.0 / items.len() as f64), Vec::with_capacity(items.len()));
    for items in items.chunks(round(work)) {
        results.extend(work.map(items, async |item| task(item, each).await).await);
        pause().await;
    }
    results
}

/// An upper bound on the bytes that the tasks of a round and the pieces of files take.
pub fn scratch_bytes(work: Work<'_>) -> u64 {
    (32 + 48 * work.threads() as u64) << 20
}
