//! Erases every copy of a contribution's secrets: whatever is freed while it runs, and then the stacks.

#![expect(unsafe_code, reason = "it wraps the allocator")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    hint::black_box,
    pin::Pin,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// Every thread's stack has 1 MiB or more, and no job goes this deep.
const STACK_BYTES: usize = 512 << 10;

/// Off otherwise, since reserving memory frees large blocks whose pages must stay untouched.
static IS_ERASING: AtomicBool = AtomicBool::new(false);

struct Erasing;

#[global_allocator]
static ALLOCATOR: Erasing = Erasing;

// SAFETY: the system's allocator does all the work. The default `realloc` goes through these two, so it erases too.
unsafe impl GlobalAlloc for Erasing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if IS_ERASING.load(Relaxed) {
            // SAFETY: the block is still the caller's, with this size.
            unsafe { block.write_bytes(0, layout.size()) };
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(black_box(block), layout) }
    }
}

#[inline(never)]
fn erase_stack() {
    black_box(&mut [0u8; STACK_BYTES]);
}

struct Guard {
    threads: usize,
}

impl Drop for Guard {
    fn drop(&mut self) {
        if self.threads > 1 {
            rayon::broadcast(|_| erase_stack());
        }
        erase_stack();
        IS_ERASING.store(false, Relaxed);
    }
}

/// Runs `body` and erases what it left, also if it fails or is dropped half-way. Behind a pointer its state is on the
/// heap, and its frames are below this one's.
pub async fn erasing<R>(threads: usize, body: Pin<Box<dyn Future<Output = R> + '_>>) -> R {
    IS_ERASING.store(true, Relaxed);
    let _guard = Guard { threads };
    black_box(body).await
}
