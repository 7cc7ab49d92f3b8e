//! Files that are written from first byte to last.

use frumious_field::{Integer, PrimeField};

use crate::Error;

/// A file of numbered sections that is being written.
#[expect(async_fn_in_trait, reason = "a future is polled on the thread that makes it, so it need not be Send")]
pub trait Output {
    /// Appends bytes.
    async fn write(&mut self, bytes: Vec<u8>) -> Result<(), Error>;

    /// Starts the file, in version 1 of its format.
    async fn start(&mut self, magic: &str, sections: usize) -> Result<(), Error> {
        self.write([magic.as_bytes(), &words(&[1, sections])].concat()).await
    }

    /// Starts a section, whose `length` bytes follow.
    async fn begin(&mut self, section: u32, length: u64) -> Result<(), Error> {
        self.write([&section.to_le_bytes()[..], &length.to_le_bytes()].concat()).await
    }

    /// Appends a whole section.
    async fn section(&mut self, section: u32, body: Vec<u8>) -> Result<(), Error> {
        self.begin(section, body.len() as u64).await?;
        self.write(body).await
    }
}

/// An [`Output`] that gives back what has been written to it.
#[expect(async_fn_in_trait, reason = "as for `Output`")]
pub trait Rereadable: Output {
    /// Exactly `length` bytes, at most [`PIECE`](crate::PIECE).
    async fn reread(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Error>;
}

impl Output for Vec<u8> {
    async fn write(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.extend(bytes);
        Ok(())
    }
}

impl Rereadable for Vec<u8> {
    async fn reread(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        Ok(self[offset as usize..][..length].to_vec())
    }
}

/// Hands each piece to a function.
pub(crate) struct Pieces<F>(pub F);

impl<F: AsyncFn(Vec<u8>)> Output for Pieces<F> {
    async fn write(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        self.0(bytes).await;
        Ok(())
    }
}

/// Numbers of 32 bits.
pub(crate) fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

/// The modulus of `F`, after its width in bytes.
pub(crate) fn prime<F: PrimeField>() -> Vec<u8> {
    words(&[F::Int::BYTES]).into_iter().chain(F::MODULUS.le_bytes()).collect()
}
