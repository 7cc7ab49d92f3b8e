//! The section of a key that holds the matrices A and B.

use std::ops::Range;

use frumious_field::{Integer, PrimeField};
use frumious_snark::{Matrices, MatricesBuilder, groth16::Shape};
use frumious_work::Work;

use crate::{
    Error, Source,
    container::{Container, Framing, u32_at},
    fkey::entries::EntryCodec,
    points::file_radix,
};

/// One entry. Its coefficient is times `R²`.
pub(crate) struct Entry<I> {
    pub matrix: u32,
    pub row: u32,
    pub signal: u32,
    pub coefficient: I,
}

impl<I: Integer> Entry<I> {
    pub fn fits(&self, shape: &Shape, modulus: &I) -> bool {
        self.matrix < 2
            && (self.row as usize) < shape.domain
            && (self.signal as usize) < shape.signals
            && self.coefficient < *modulus
    }
}

/// Takes an entry of a `.zkey` from the front of `bytes`.
#[inline(always)]
pub(crate) fn plain_entry<I: Integer>(bytes: &mut &[u8]) -> Option<Entry<I>> {
    let record = bytes.split_off(..12 + I::BYTES)?;
    let [matrix, row, signal] = [0, 4, 8].map(|offset| u32_at(record, offset));
    Some(Entry { matrix, row, signal, coefficient: I::from_le_bytes(&record[12..]) })
}

/// Reads one shard's range of the entries.
pub(super) struct MatricesReader<F: PrimeField> {
    builder: MatricesBuilder<F>,
    packed: Option<EntryCodec<F::Int>>,
    shape: Shape,
    own: Range<usize>,
    next: usize,
    entries: usize,
}

impl<F: PrimeField> MatricesReader<F> {
    /// The number of entries, which the cursor is at, checked against the section's length.
    pub async fn count<S: Source + ?Sized>(file: &mut Container<'_, S>) -> Result<usize, Error> {
        let entries = file.u32().await? as usize;
        if file.framing != Framing::Checksummed {
            file.expect_items(entries, 12 + F::Int::BYTES)?;
        } else if entries as u64 * EntryCodec::<F::Int>::LEAST_BYTES > file.remaining() {
            return Err(file.format.corrupt(format_args!("its matrices are too short for {entries} entries")));
        }
        Ok(entries)
    }

    /// A packed entry depends on those before it, so there a shard decodes them too.
    pub fn new<S: Source + ?Sized>(
        file: &mut Container<'_, S>,
        shape: Shape,
        own: Range<usize>,
        entries: usize,
    ) -> Result<Self, Error> {
        let builder = MatricesBuilder::new(2, shape.domain, own.len(), &file_radix::<F>().square());
        let packed = (file.framing == Framing::Checksummed).then(EntryCodec::default);
        let next = if packed.is_some() { 0 } else { own.start };
        file.skip(next as u64 * (12 + F::Int::BYTES) as u64)?;
        Ok(Self { builder, packed, shape, own, next, entries })
    }

    /// Reads the entries that lie wholly in the next `length` bytes, and gives whether they were the shard's last.
    pub async fn read<S: Source + ?Sized>(
        &mut self,
        file: &mut Container<'_, S>,
        length: usize,
    ) -> Result<bool, Error> {
        let (format, is_last) = (file.format, length as u64 == file.remaining());
        let mut bytes = file.take(length).await?;
        // Many short calls, so that V8 soon optimises them.
        while self
            .push_some(&mut bytes)
            .ok_or_else(|| format.corrupt(format_args!("entry {} of its matrices is out of range", self.next)))?
        {
        }
        if self.next == self.own.end && self.next < self.entries {
            return Ok(true);
        }
        let unused = bytes.len();
        if unused == length && length > 0 || is_last && (unused > 0 || self.next < self.entries) {
            return Err(format.corrupt(format_args!("entry {} of its matrices is malformed", self.next)));
        }
        file.put_back(unused);
        Ok(is_last)
    }

    /// Whether there may be more in `bytes`; or `None` for an entry that is out of range.
    #[inline(never)]
    fn push_some(&mut self, bytes: &mut &[u8]) -> Option<bool> {
        for _ in 0..(self.own.end - self.next).min(512) {
            let entry = match &mut self.packed {
                Some(codec) => codec.take(bytes),
                None => plain_entry(bytes),
            };
            let Some(entry) = entry else { return Some(false) };
            entry.fits(&self.shape, &F::MODULUS).then_some(())?;
            if self.next >= self.own.start {
                self.builder.push(entry.matrix as usize, entry.row as usize, entry.signal, &entry.coefficient);
            }
            self.next += 1;
        }
        Some(self.next < self.own.end)
    }

    pub async fn finish(self, work: Work<'_>) -> Matrices<F> {
        drop(self.packed);
        self.builder.finish(work).await
    }
}
