//! The container that `.zkey`, `.wtns` and `.r1cs` files share: a magic word, a version, then numbered sections.

use std::{fmt::Display, ops::Range};

use frumious_field::{Integer, PrimeField, erase};
use frumious_snark::{
    PairingCurve,
    family::{Bls12_377, Bls12_381, Bn254},
};

use crate::{Code, Error, PIECE, Source};

/// The largest format has 15 sections.
const MAX_SECTIONS: u32 = 256;
/// Headers are small and close together, so one read takes this much beyond the bytes wanted.
const READ_AHEAD: usize = 1 << 12;
/// No prime in use is wider, in bytes.
const MAX_PRIME_WIDTH: u32 = 128;

/// One kind of file.
pub(crate) struct Format {
    pub magic: &'static str,
    pub latest_version: u32,
    /// What messages call it.
    pub noun: &'static str,
    /// What to do about a damaged one.
    pub remedy: &'static str,
    pub code: Code,
    /// Whether its bytes must be erased after use.
    pub is_secret: bool,
}

impl Format {
    pub fn corrupt(&self, cause: impl Display) -> Error {
        Error::new(self.code, format!("The {} is corrupt: {cause}. {}", self.noun, self.remedy))
    }
}

/// A file whose sections have been found, with a cursor in one of them.
pub(crate) struct Container<'a, S: ?Sized> {
    source: &'a S,
    pub format: &'static Format,
    sections: Vec<(u32, Range<u64>)>,
    /// The section under the cursor, and what is left of it.
    section: u32,
    unread: Range<u64>,
    buffer: Vec<u8>,
    buffer_start: u64,
}

impl<'a, S: Source + ?Sized> Container<'a, S> {
    /// A file without sections, with the cursor at its start.
    pub fn whole(source: &'a S, format: &'static Format) -> Self {
        let unread = 0..source.size();
        Self { source, format, sections: Vec::new(), section: 0, unread, buffer: Vec::new(), buffer_start: 0 }
    }

    pub async fn open(source: &'a S, format: &'static Format) -> Result<Self, Error> {
        let (size, Format { magic, noun, remedy, .. }) = (source.size(), format);
        let mut file = Self::whole(source, format);
        if size < 4 || file.take(4).await? != magic.as_bytes() {
            let message =
                format!("This is no {noun}: a .{magic} file starts with \"{magic}\". Check that it is the right file.");
            return Err(Error::new(format.code, message));
        }
        let cut_short = |needed: u64| {
            let message =
                format!("The {noun} is truncated: it has {size} bytes, and needs at least {needed}. {remedy}");
            Error::new(format.code, message)
        };
        if size < 12 {
            return Err(cut_short(12));
        }
        let (version, count) = (file.u32().await?, file.u32().await?);
        if !(1..=format.latest_version).contains(&version) {
            return Err(format.corrupt(format_args!("its format version, {version}, is not a known one")));
        }
        if count > MAX_SECTIONS {
            return Err(format.corrupt(format_args!("it claims {count} sections, and the limit is {MAX_SECTIONS}")));
        }
        for _ in 0..count {
            if file.remaining() < 12 {
                return Err(cut_short(file.unread.start + 12));
            }
            let (id, length) = (file.u32().await?, file.u64().await?);
            let body = file.unread.start..file.unread.start.saturating_add(length);
            if body.end > size {
                return Err(cut_short(body.end));
            }
            file.unread.start = body.end;
            file.sections.push((id, body));
        }
        Ok(file)
    }

    /// Puts the cursor at the start of a section.
    pub fn enter(&mut self, id: u32) -> Result<(), Error> {
        let mut bodies = self.sections.iter().filter(|(found, _)| *found == id);
        match (bodies.next(), bodies.next()) {
            (Some((_, body)), None) => (self.section, self.unread) = (id, body.clone()),
            (None, _) => return Err(self.format.corrupt(format_args!("section {id} is missing"))),
            _ => return Err(self.format.corrupt(format_args!("section {id} comes twice"))),
        }
        Ok(())
    }

    /// The offset of the cursor in the file.
    pub fn position(&self) -> u64 {
        self.unread.start
    }

    /// Puts the cursor at an offset within the file, free of any section.
    pub fn seek(&mut self, offset: u64) {
        self.unread = offset..self.source.size();
    }

    /// The bytes of the section that lie beyond the cursor.
    pub fn remaining(&self) -> u64 {
        self.unread.end - self.unread.start
    }

    /// Checks that the rest of the section is exactly `count` items of `size` bytes.
    pub fn expect_items(&self, count: usize, size: usize) -> Result<(), Error> {
        let (section, found, expected) = (self.section, self.remaining(), count as u64 * size as u64);
        if found == expected {
            return Ok(());
        }
        Err(self
            .format
            .corrupt(format_args!("section {section} has {found} bytes where its header implies {expected}")))
    }

    fn ends_early(&self) -> Error {
        self.format.corrupt(format_args!("section {} ends too early", self.section))
    }

    pub fn skip(&mut self, length: u64) -> Result<(), Error> {
        if length > self.remaining() {
            return Err(self.ends_early());
        }
        self.unread.start += length;
        Ok(())
    }

    /// The next `length` bytes, at most [`PIECE`].
    pub async fn take(&mut self, length: usize) -> Result<&[u8], Error> {
        self.take_reading_ahead(length, READ_AHEAD).await
    }

    /// [`take`](Self::take), for a section that is read in many small steps.
    pub async fn take_reading_ahead(&mut self, length: usize, ahead: usize) -> Result<&[u8], Error> {
        let start = self.unread.start;
        self.skip(length as u64)?;
        if start < self.buffer_start || self.unread.start > self.buffer_start + self.buffer.len() as u64 {
            let wanted = ((length + ahead).min(PIECE) as u64).min(self.source.size() - start);
            self.release_buffer();
            (self.buffer, self.buffer_start) = (self.source.read(start, wanted as usize).await?, start);
        }
        Ok(&self.buffer[(start - self.buffer_start) as usize..][..length])
    }

    /// The next of `left` items of `size` bytes: as many as fit in a piece.
    pub async fn take_items(&mut self, left: usize, size: usize) -> Result<&[u8], Error> {
        self.take(left.min(PIECE / size) * size).await
    }

    pub async fn u32(&mut self) -> Result<u32, Error> {
        Ok(u32_at(self.take(4).await?, 0))
    }

    pub async fn u64(&mut self) -> Result<u64, Error> {
        Ok(u64::from(self.u32().await?) | u64::from(self.u32().await?) << 32)
    }

    /// A prime: its width in bytes, then its value.
    pub async fn prime(&mut self) -> Result<Vec<u8>, Error> {
        let width = self.u32().await?;
        if !(1..=MAX_PRIME_WIDTH).contains(&width) {
            return Err(self.format.corrupt(format_args!("it claims a prime of {width} bytes")));
        }
        Ok(self.take(width as usize).await?.to_vec())
    }
}

impl<S: ?Sized> Container<'_, S> {
    fn release_buffer(&mut self) {
        if self.format.is_secret {
            erase(&mut self.buffer, 0);
        }
        self.buffer = Vec::new();
    }
}

impl<S: ?Sized> Drop for Container<'_, S> {
    fn drop(&mut self) {
        self.release_buffer();
    }
}

#[inline]
pub(crate) fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..offset + 4].try_into().expect("four bytes"))
}

/// Whether `prime` is the modulus of `F`.
pub(crate) fn is_modulus<F: PrimeField>(prime: &[u8]) -> bool {
    F::MODULUS.le_bytes().eq(prime.iter().copied())
}

/// The refusal of a file whose scalar field is not the reader's.
pub(crate) fn other_curve(format: &Format, prime: &[u8]) -> Error {
    fn named<E: PairingCurve>(prime: &[u8]) -> Option<&'static str> {
        is_modulus::<E::Fr>(prime).then_some(E::NAME)
    }
    let noun = format.noun;
    match named::<Bn254>(prime).or(named::<Bls12_381>(prime)).or(named::<Bls12_377>(prime)) {
        Some(name) => Error::new(Code::OtherCurve(name), format!("The {noun} is for {name}. Read it for that curve.")),
        None => Error::new(
            Code::UnsupportedKey,
            format!(
                "The {noun} is over an unsupported field. Compile the circuit with --prime bn128, bls12381 or bls12377."
            ),
        ),
    }
}
