//! Grows a WebAssembly memory ahead of a job. Lack of memory is then a refusal and not a trap, the memory keeps one size from
//! proof to proof, and it never grows under running threads. Pages that are never touched cost the host nothing.

use std::fmt;

/// One allocation cannot pass 2 GiB in a 32-bit memory.
const BLOCK: u64 = 1 << 28;

const LIMIT: &str = if usize::BITS == 32 {
    "32-bit WebAssembly has at most 4096 MiB"
} else {
    "64-bit WebAssembly has at most 16384 MiB"
};

const PAGE: u64 = 1 << 16;

/// The refusal of something that needs this many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory(pub u64);

impl fmt::Display for OutOfMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "This needs {} MiB of memory, which the host does not give; {LIMIT}. Dispose of other provers, use fewer \
             threads, or use a smaller circuit.",
            self.0.div_ceil(1 << 20)
        )
    }
}

impl std::error::Error for OutOfMemory {}

fn block(bytes: u64) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    block.try_reserve_exact(bytes as usize).ok()?;
    Some(std::hint::black_box(block))
}

/// Makes sure that `bytes` more can be allocated. A native heap needs no such care.
pub fn reserve(bytes: u64) -> Result<(), OutOfMemory> {
    if cfg!(not(target_family = "wasm")) {
        return Ok(());
    }
    if bytes > usize::MAX as u64 {
        return Err(OutOfMemory(bytes));
    }
    let mut blocks = Vec::with_capacity(bytes.div_ceil(BLOCK) as usize);
    for start in (0..bytes).step_by(BLOCK as usize) {
        blocks.push(block((bytes - start).min(BLOCK)).ok_or(OutOfMemory(bytes))?);
    }
    Ok(())
}

/// Adds `bytes` to what has been reserved, in whole pages and never more. Fails with the bytes that it could add.
pub fn grow(bytes: u64) -> Result<(), u64> {
    let pages = || {
        cfg_select! {
            target_arch = "wasm32" => { Some(core::arch::wasm32::memory_size::<0>() as u64) }
            target_arch = "wasm64" => { Some(core::arch::wasm64::memory_size::<0>() as u64) }
            _ => { None::<u64> }
        }
    };
    let (Some(start), mut blocks) = (pages(), Vec::new()) else { return Ok(()) };
    // The first blocks may come from what is free. Each leaves the allocator room for its own records.
    while let Some(now) = pages().filter(|now| now - start < bytes / PAGE) {
        let missing = (start + bytes / PAGE - now) * PAGE;
        blocks.push(block(missing.min(BLOCK) - 1024).ok_or((now - start) * PAGE)?);
    }
    Ok(())
}
