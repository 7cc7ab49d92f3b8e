//! The memory for fixed-base tables.

#[cfg(any(feature = "full", feature = "edwards"))]
mod request;

#[cfg(any(feature = "full", feature = "edwards"))]
pub use request::Request;

use frumious_work::heap;

/// The plan for `budget` bytes, with the heap grown for it. Where the host has less, it is the plan for what there is,
/// less a margin. `plan` also gives the bytes that its plan takes.
pub fn affordable<P>(budget: f64, plan: impl Fn(u64) -> (P, u64)) -> P {
    let (best, bytes) = plan(budget as u64);
    heap::grow(bytes).map_or_else(|added| plan(added / 8 * 7).0, |()| best)
}
