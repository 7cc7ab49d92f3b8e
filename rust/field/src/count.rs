//! Counts the two halves of a multiplication, on this thread. Without the feature `count` it compiles to nothing.

#[cfg(feature = "count")]
thread_local! {
    static COUNTS: core::cell::Cell<[u64; 2]> = const { core::cell::Cell::new([0; 2]) };
}

#[inline(always)]
pub(crate) fn add(_products: usize, _reductions: usize) {
    #[cfg(feature = "count")]
    COUNTS.with(|counts| counts.update(|[p, r]| [p + _products as u64, r + _reductions as u64]));
}

/// The products and the Montgomery reductions since the last call, lane by lane.
#[cfg(feature = "count")]
pub fn take() -> [u64; 2] {
    COUNTS.take()
}
