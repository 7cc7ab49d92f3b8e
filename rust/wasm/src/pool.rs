//! Hands a long computation to the rayon pool, so that the thread that drives the job stays free for messages.

use std::{
    future::poll_fn,
    sync::{Arc, Condvar, Mutex},
    task::Poll,
    time::Duration,
};

use frumious_work::{Control, Work, poll_once};

const WAIT: Duration = Duration::from_millis(45);

/// The outer `Option` says whether the computation has ended, and the inner one whether it was not cancelled.
type Ending<R> = (Mutex<Option<Option<R>>>, Condvar);

struct Running<'a, R> {
    control: &'a Control,
    ending: Arc<Ending<R>>,
}

impl<R> Running<'_, R> {
    /// Waits a little, and then gives what there is.
    fn wait<T>(&self, look: impl FnOnce(&mut Option<Option<R>>) -> T) -> T {
        let (state, changed) = &*self.ending;
        let mut state = state.lock().expect("a panic aborts");
        if state.is_none() {
            state = changed.wait_timeout(state, WAIT).expect("a panic aborts").0;
        }
        look(&mut state)
    }
}

impl<R> Drop for Running<'_, R> {
    /// The next job must find the pool idle and the memory free.
    fn drop(&mut self) {
        if self.ending.0.lock().expect("a panic aborts").is_none() {
            self.control.cancel();
        }
        while self.wait(|state| state.is_none()) {}
    }
}

/// Runs `body` on the pool if there is one, and else in place.
pub async fn offload<R: Send + 'static>(
    control: &Arc<Control>,
    body: impl AsyncFnOnce(Work<'_>) -> R + Send + 'static,
) -> R {
    if control.work().threads() == 1 {
        return body(control.work()).await;
    }
    let running = Running { control, ending: Arc::default() };
    let (control, ending) = (control.clone(), running.ending.clone());
    rayon::spawn(move || {
        let result = poll_once(body(control.work()));
        *ending.0.lock().expect("a panic aborts") = Some(result);
        ending.1.notify_one();
    });
    poll_fn(|_| running.wait(|state| state.as_mut().and_then(Option::take)).map_or(Poll::Pending, Poll::Ready)).await
}
