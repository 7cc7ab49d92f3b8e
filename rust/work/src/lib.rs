//! Parallel work that can pause, report progress and be cancelled.
//!
//! Long computations are `async` functions that take a [`Work`]. Nothing in them waits: `async` only lets one body of
//! code serve two hosts. On a rayon pool, [`Work::map`] and [`Work::join`] fork, and the future finishes in one poll.
//! On a single thread it may pause at each [`Work::advance`], so that its driver can return to an event loop.
//!
//! ```
//! let squares = frumious_work::run(async |work| work.map(0..4, async |i: u32| i * i).await);
//! assert_eq!(squares, [0, 1, 4, 9]);
//! ```

#![cfg_attr(target_arch = "wasm64", feature(simd_wasm64))]

pub mod heap;
mod shard;

use std::{
    future::{pending, poll_fn},
    pin::{Pin, pin},
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

pub use shard::Shard;

/// The units in which a whole job is counted.
const WHOLE: f64 = (1u64 << 48) as f64;

/// A step in the shape of a job, as [`Control::observed`] reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// What follows belongs to the named phase.
    Phase(&'static str),
    /// Tasks that could run at once begin.
    Fork,
    /// One of them has ended.
    TaskEnd,
    /// All of them have ended.
    Join,
}

type Observer = Box<dyn Fn(Event) + Send + Sync>;

/// The driver's side of one job.
pub struct Control {
    threads: usize,
    pooled: bool,
    is_pause_due: fn() -> bool,
    done: AtomicU64,
    cancelled: AtomicBool,
    observer: Option<Observer>,
}

impl Control {
    /// A job for the current rayon pool, which has `threads` threads. With one thread it never touches rayon.
    pub fn new(threads: usize) -> Self {
        Self::paced(threads, || true)
    }

    /// The same, but on one thread it pauses only when that is due.
    pub fn paced(threads: usize, is_pause_due: fn() -> bool) -> Self {
        Self { threads, pooled: threads > 1, is_pause_due, done: 0.into(), cancelled: false.into(), observer: None }
    }

    /// A job that is split as for `threads` threads but runs on one, so that `observer` can time each task.
    pub fn observed(threads: usize, observer: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { pooled: false, observer: Some(Box::new(observer)), ..Self::new(threads) }
    }

    /// The whole job.
    pub fn work(&self) -> Work<'_> {
        Work { control: self, share: 1.0 }
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.done.load(Relaxed) as f64 / WHOLE).min(1.0)
    }

    /// Makes every task stop at its next [`Work::advance`]. The job then never finishes: drop it.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    fn emit(&self, event: Event) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }
}

/// A share of a job, handed down to the code that does it.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    control: &'a Control,
    share: f64,
}

impl Work<'_> {
    /// The number of threads to split work for.
    pub fn threads(self) -> usize {
        self.control.threads
    }

    /// A fraction of this work.
    pub fn part(self, fraction: f64) -> Self {
        Self { share: self.share * fraction, ..self }
    }

    /// Names what follows, for profiles.
    pub fn phase(self, name: &'static str) -> Self {
        self.control.emit(Event::Phase(name));
        self
    }

    /// Counts a fraction of this work as done. The job may pause or end here, so call it every few milliseconds.
    pub async fn advance(self, fraction: f64) {
        self.control.done.fetch_add((self.share * fraction * WHOLE) as u64, Relaxed);
        let mut pause = !self.control.pooled && (self.control.is_pause_due)();
        poll_fn(|_| match std::mem::take(&mut pause) || self.control.cancelled.load(Relaxed) {
            true => Poll::Pending,
            false => Poll::Ready(()),
        })
        .await;
    }

    /// Runs `task` on each item, at once where there is a pool. Tasks start in order, so put long ones first.
    pub async fn map<T: Send, R: Send>(
        self,
        items: impl IntoIterator<Item = T>,
        task: impl AsyncFn(T) -> R + Sync,
    ) -> Vec<R> {
        let cells: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        let run = async |index: usize| {
            let item = cells[index].lock().expect("tasks share no cell").0.take().expect("a task runs once");
            let result = task(item).await;
            cells[index].lock().expect("tasks share no cell").1 = Some(result);
        };
        if self.control.pooled && cells.len() > 1 {
            on_pool(cells.len(), &|index| _ = poll_once(run(index)));
        } else {
            self.control.emit(Event::Fork);
            for index in 0..cells.len() {
                run(index).await;
                self.control.emit(Event::TaskEnd);
            }
            self.control.emit(Event::Join);
        }
        let mut results = Vec::with_capacity(cells.len());
        for cell in cells {
            match cell.into_inner().expect("tasks share no cell").1 {
                Some(result) => results.push(result),
                None => pending().await,
            }
        }
        results
    }

    /// Runs two tasks, at once where there is a pool.
    pub async fn join<A: Send, B: Send>(
        self,
        first: impl AsyncFnOnce() -> A + Send,
        second: impl AsyncFnOnce() -> B + Send,
    ) -> (A, B) {
        let tasks = [(Some(first), None), (None, Some(second))];
        let results = self.map(tasks, async |task| match task {
            (Some(first), _) => (Some(first().await), None),
            (_, Some(second)) => (None, Some(second().await)),
            _ => (None, None),
        });
        let mut results = results.await;
        results[0].0.take().zip(results[1].1.take()).expect("both tasks ran")
    }
}

/// Not generic, so that rayon's machinery is compiled once.
fn on_pool(tasks: usize, run: &(dyn Fn(usize) + Sync)) {
    rayon::scope_fifo(|scope| (0..tasks).for_each(|index| scope.spawn_fifo(move |_| run(index))));
}

/// Keeps a future's code out of the function that awaits it. V8 optimises a function once it has run for long enough,
/// counted in bytes of code, so a long one that is entered often gets compiled again for nothing.
pub fn apart<F: Future>(future: F) -> impl Future<Output = F::Output> {
    #[inline(never)]
    fn poll<F: Future>(future: Pin<&mut F>, context: &mut Context) -> Poll<F::Output> {
        future.poll(context)
    }
    let mut future = Box::pin(future);
    poll_fn(move |context| poll(future.as_mut(), context))
}

/// Polls a future once. On a pool that finishes it, unless it was cancelled.
pub fn poll_once<F: Future>(future: F) -> Option<F::Output> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}

/// Polls a job to its end. It must not be cancelled.
pub fn block_on<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    loop {
        if let Some(output) = poll_once(future.as_mut()) {
            return output;
        }
    }
}

/// Runs a job to its end on the current rayon pool.
pub fn run<R>(job: impl AsyncFnOnce(Work<'_>) -> R) -> R {
    block_on(job(Control::new(rayon::current_num_threads()).work()))
}
