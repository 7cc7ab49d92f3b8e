//! Pausing, progress and cancellation.

use std::{
    pin::pin,
    sync::{Arc, Mutex},
};

use frumious_work::{Control, Event, block_on, poll_once};

#[test]
fn one_thread_pauses_at_each_advance() {
    let control = Control::new(1);
    let work = control.work();
    let mut job = pin!(work.map(0..4, async |i| {
        work.advance(0.25).await;
        i
    }));
    for fraction in [0.25, 0.5, 0.75, 1.0] {
        assert_eq!((poll_once(job.as_mut()), control.fraction()), (None, fraction));
    }
    assert_eq!(poll_once(job), Some(vec![0, 1, 2, 3]));
}

#[test]
fn a_pool_finishes_in_one_poll() {
    let control = Control::new(2);
    let half = control.work().part(0.5);
    assert_eq!(poll_once(half.join(async || half.advance(1.0).await, async || 7)), Some(((), 7)));
    assert_eq!(control.fraction(), 0.5);
}

#[test]
fn cancelling_ends_tasks_that_would_run_for_ever() {
    let control = Control::new(2);
    let work = control.work();
    let endless = async |_| {
        control.cancel();
        loop {
            work.advance(0.0).await;
        }
    };
    assert!(poll_once(work.map(0..8, endless)).is_none());
}

#[test]
fn an_observer_sees_the_shape() {
    let events = Arc::new(Mutex::new(Vec::new()));
    let seen = events.clone();
    let control = Control::observed(8, move |event| seen.lock().unwrap().push(event));
    block_on(control.work().phase("both").join(async || (), async || ()));
    assert_eq!(
        *events.lock().unwrap(),
        [Event::Phase("both"), Event::Fork, Event::TaskEnd, Event::TaskEnd, Event::Join]
    );
}
