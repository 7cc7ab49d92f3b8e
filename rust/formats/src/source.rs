//! Files that can be read at any offset.

use crate::Error;

/// The most bytes that a reader asks for at once.
pub const PIECE: usize = 1 << 20;

/// A file. Sections come in any order, so it must allow random access.
#[expect(async_fn_in_trait, reason = "a future is polled on the thread that makes it, so it need not be Send")]
pub trait Source {
    /// Its length in bytes.
    fn size(&self) -> u64;

    /// Exactly `length` bytes, at most [`PIECE`], all within the size.
    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error>;
}

impl Source for [u8] {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        Ok(self[offset as usize..][..length].to_vec())
    }
}
