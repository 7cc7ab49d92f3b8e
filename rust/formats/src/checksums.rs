//! The outer layer of a packed key: blocks of [`BLOCK`] bytes, of which the last may be shorter. Each is followed by
//! its XXH32, seeded with its number. So any range can be checked without the rest of the file.

use xxhash_rust::xxh32::xxh32;

use crate::{Error, Source, container::Format};

const BLOCK: usize = (1 << 14) - SUM;
const SUM: usize = 4;
const STRIDE: u64 = (BLOCK + SUM) as u64;

fn checksum(block: &[u8], number: u64) -> [u8; SUM] {
    xxh32(block, number as u32).to_le_bytes()
}

/// The bytes inside a file of this size.
pub fn inner_size(size: u64) -> u64 {
    size / STRIDE * BLOCK as u64 + (size % STRIDE).saturating_sub(SUM as u64)
}

/// [`Source::landed`], for the bytes inside.
pub fn landed<S: Source + ?Sized>(source: &S, wanted: u64) -> u64 {
    source.landed(wanted.div_ceil(BLOCK as u64) * STRIDE) / STRIDE * BLOCK as u64
}

/// [`Source::read`], for the bytes inside.
pub async fn read<S: Source + ?Sized>(
    source: &S,
    format: &Format,
    offset: u64,
    length: usize,
) -> Result<Vec<u8>, Error> {
    let (first, end) = (offset / BLOCK as u64, (offset + length as u64).div_ceil(BLOCK as u64));
    let outer = source.read(first * STRIDE, ((end * STRIDE).min(source.size()) - first * STRIDE) as usize).await?;
    let (mut inner, mut skipped) = (Vec::with_capacity(outer.len()), (offset % BLOCK as u64) as usize);
    for (number, framed) in (first..).zip(outer.chunks(STRIDE as usize)) {
        let block = framed.split_last_chunk().filter(|(block, sum)| checksum(block, number) == **sum);
        let cause = || format.corrupt(format_args!("it is cut or changed in the 16 KiB from byte {}", number * STRIDE));
        inner.extend_from_slice(block.ok_or_else(cause)?.0.get(std::mem::take(&mut skipped)..).unwrap_or_default());
    }
    inner.truncate(length);
    Ok(inner)
}

/// Adds the checksums to bytes that come in any pieces.
#[derive(Default)]
pub struct Framer {
    unframed: Vec<u8>,
    blocks: u64,
}

impl Framer {
    /// The blocks that these bytes complete; or, if they are the last, all that is left.
    pub fn frame(&mut self, bytes: &[u8], are_last: bool) -> Vec<u8> {
        self.unframed.extend_from_slice(bytes);
        let ready = self.unframed.len() - if are_last { 0 } else { self.unframed.len() % BLOCK };
        let mut framed = Vec::with_capacity(ready + ready.div_ceil(BLOCK) * SUM);
        for block in self.unframed[..ready].chunks(BLOCK) {
            framed.extend_from_slice(block);
            framed.extend(checksum(block, self.blocks));
            self.blocks += 1;
        }
        self.unframed.drain(..ready);
        framed
    }
}
