//! The container that `.zkey`, `.wtns` and `.r1cs` files share: a magic word, a version, then numbered sections.

use std::{fmt::Display, ops::Range};

use frumious_field::{Integer, PrimeField, erase};
use frumious_snark::family::CURVES;

use crate::{Code, Error, PIECE, Source, checksums};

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

/// How a file holds its sections.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Framing {
    /// After a magic word, a version and their count, each with its number and its length.
    Numbered,
    /// The same, inside [`checksums`].
    Checksummed,
    /// Each as a file of its own, as zk-email serves them: `zky` and a letter (`b` for 1), a version, a count of 1, and
    /// its length.
    Lettered,
}

/// A file whose sections are found in turn, with a cursor in one of them.
pub(crate) struct Container<'a, S: ?Sized> {
    source: &'a S,
    pub format: &'static Format,
    pub framing: Framing,
    sections: Vec<(u32, Range<u64>)>,
    /// How many sections are still to be found at most, and where the next begins.
    unfound: u32,
    frontier: u64,
    /// The section under the cursor, and what is left of it.
    section: u32,
    unread: Range<u64>,
    buffer: Vec<u8>,
    buffer_start: u64,
}

impl<'a, S: Source + ?Sized> Container<'a, S> {
    /// A file without sections, with the cursor at its start.
    pub fn whole(source: &'a S, format: &'static Format) -> Self {
        Self {
            source,
            format,
            framing: Framing::Numbered,
            sections: Vec::new(),
            unfound: 0,
            frontier: 0,
            section: 0,
            unread: 0..source.size(),
            buffer: Vec::new(),
            buffer_start: 0,
        }
    }

    /// Finds every section.
    pub async fn open(source: &'a S, format: &'static Format) -> Result<Self, Error> {
        let mut file = Self::begin(source, format, Framing::Numbered).await?;
        while file.find_next().await? {}
        Ok(file)
    }

    /// Reads no further than the first section.
    pub async fn begin(source: &'a S, format: &'static Format, framing: Framing) -> Result<Self, Error> {
        let (mut file, Format { magic, noun, .. }) = (Self::whole(source, format), format);
        (file.framing, file.unfound, file.unread) = (framing, MAX_SECTIONS, 0..u64::MAX);
        if framing == Framing::Lettered {
            return Ok(file);
        }
        if source.size() < 4 || file.take(4).await? != magic.as_bytes() {
            let message =
                format!("This is no {noun}: a .{magic} file starts with \"{magic}\". Check that it is the right file.");
            return Err(Error::new(format.code, message));
        }
        let (version, count) = (file.u32().await?, file.u32().await?);
        if !(1..=format.latest_version).contains(&version) {
            return Err(format.corrupt(format_args!("its format version, {version}, is not a known one")));
        }
        if count > MAX_SECTIONS {
            return Err(format.corrupt(format_args!("it claims {count} sections, and the limit is {MAX_SECTIONS}")));
        }
        (file.unfound, file.frontier) = (count, file.position());
        Ok(file)
    }

    /// Finds one more section, and leaves the cursor nowhere. Gives false after the last, once all of that has landed.
    pub async fn find_next(&mut self) -> Result<bool, Error> {
        let is_lettered = self.framing == Framing::Lettered;
        if self.unfound == 0 || is_lettered {
            self.expect_bytes(self.frontier, 1).await?;
            // Looking one byte further shows whether the file ends here.
            if !is_lettered || self.fetch(self.frontier, 1).await?.is_empty() {
                self.unfound = 0;
                return Ok(false);
            }
        }
        self.unread = self.frontier..u64::MAX;
        let mut id = self.u32().await?;
        if is_lettered {
            let ([z, k, y, letter], _version, count) = (id.to_le_bytes(), self.u32().await?, self.u32().await?);
            if [z, k, y] != *b"zky" || count != 1 || self.unfound == 0 {
                return Err(self.format.corrupt("one of its parts is no section, or is cut"));
            }
            id = letter.wrapping_sub(b'a').into();
        }
        let length = self.u64().await?;
        let body = self.unread.start..self.unread.start.saturating_add(length).min(u64::MAX / 2);
        if body.end > self.size() {
            return Err(self.truncated(body.end));
        }
        (self.unfound, self.frontier) = (self.unfound - 1, body.end);
        self.sections.push((id, body));
        Ok(true)
    }

    /// [`enter`](Self::enter), for a section that may not have been found yet.
    pub async fn find(&mut self, id: u32) -> Result<(), Error> {
        while self.sections.iter().all(|(found, _)| *found != id) && self.find_next().await? {}
        self.enter(id)
    }

    /// The numbers of the sections that have been found, in the file's order.
    pub fn found(&self) -> impl ExactSizeIterator<Item = u32> {
        self.sections.iter().map(|(id, _)| *id)
    }

    /// Declares a section, in a file that has none of its own.
    pub fn add_section(&mut self, id: u32, body: Range<u64>) {
        self.sections.push((id, body));
    }

    /// Where the next section to be found begins.
    pub fn frontier(&self) -> u64 {
        self.frontier
    }

    /// [`Source::size`], of what is inside any checksums.
    pub fn size(&self) -> u64 {
        match (self.framing, self.source.size()) {
            (Framing::Checksummed, size) if size < u64::MAX => checksums::inner_size(size),
            (_, size) => size,
        }
    }

    /// [`Source::landed`], of what is inside any checksums, less what a read takes ahead.
    pub fn landed(&self, wanted: u64) -> u64 {
        let wanted = wanted + READ_AHEAD as u64;
        let landed = match self.framing {
            _ if self.source.size() < u64::MAX => return u64::MAX,
            Framing::Checksummed => checksums::landed(self.source, wanted),
            _ => self.source.landed(wanted),
        };
        landed.saturating_sub(READ_AHEAD as u64)
    }

    /// Checks that the file has `claimed` bytes; or, while its size is unknown, one in `share` of them.
    pub async fn expect_bytes(&mut self, claimed: u64, share: u64) -> Result<(), Error> {
        if self.size() == u64::MAX && claimed >= share {
            self.fetch(claimed / share - 1, 1).await?;
        }
        if claimed > self.size() { Err(self.truncated(claimed)) } else { Ok(()) }
    }

    fn truncated(&self, needed: u64) -> Error {
        let (size, Format { noun, remedy, code, .. }) = (self.size(), self.format);
        Error::new(
            *code,
            format!("The {noun} is truncated: it has {size} bytes, and needs at least {needed}. {remedy}"),
        )
    }

    /// Up to `length` bytes: fewer only at the end of the file.
    async fn fetch(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        match (length as u64).min(self.size().saturating_sub(offset)) as usize {
            0 => Ok(Vec::new()),
            length if self.framing == Framing::Checksummed => {
                checksums::read(self.source, self.format, offset, length).await
            }
            length => self.source.read(offset, length).await,
        }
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
        self.unread = offset..self.size();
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
            self.release_buffer();
            (self.buffer, self.buffer_start) = (self.fetch(start, (length + ahead).min(PIECE)).await?, start);
            if self.buffer.len() < length {
                return Err(self.truncated(self.unread.start));
            }
        }
        Ok(&self.buffer[(start - self.buffer_start) as usize..][..length])
    }

    /// Steps back over bytes that were taken and not used.
    pub fn put_back(&mut self, length: usize) {
        self.unread.start -= length as u64;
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

/// The name of the curve that has this prime as the modulus of its scalars, or else of its coordinates.
pub(crate) fn curve_with(prime: &[u8], of_scalars: bool) -> Option<&'static str> {
    let is_prime = |words: &[u64]| words.iter().flat_map(|word| word.to_le_bytes()).eq(prime.iter().copied());
    CURVES.iter().find(|(_, primes)| is_prime(primes[usize::from(of_scalars)])).map(|(name, _)| *name)
}

/// The refusal of a file whose scalar field is not the reader's.
pub(crate) fn other_curve(format: &Format, prime: &[u8]) -> Error {
    let noun = format.noun;
    match curve_with(prime, true) {
        Some(name) => Error::new(Code::OtherCurve(name), format!("The {noun} is for {name}. Read it for that curve.")),
        None => Error::new(
            Code::UnsupportedKey,
            format!(
                "The {noun} is over an unsupported field. Compile the circuit with --prime bn128, bls12381 or bls12377."
            ),
        ),
    }
}
