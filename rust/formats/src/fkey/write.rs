//! Packs a `.zkey`. The result depends on its sections' content alone.

use std::collections::HashMap;

use frumious_curve::Curve;
use frumious_field::{Integer, PrimeField};
use frumious_snark::{PairingCurve, family::FrInt, groth16::Shape};
use frumious_work::{Work, heap};

use super::{FORMAT, compressed, entries::EntryCodec};
use crate::{
    Code, Error, PIECE, Source,
    checksums::Framer,
    container::{Container, Framing},
    key::{KeyFile, lengths, plain_entry},
    points::{Codec, point_size},
    zkey::{A, B, C, COEFFICIENTS, H, HEADER, INPUTS, PROTOCOL},
};

const SECTIONS: [u32; 8] = [PROTOCOL, HEADER, INPUTS, COEFFICIENTS, H, C, B, A];

struct Packer<'a, 'f, S: ?Sized, W> {
    file: &'a mut Container<'f, S>,
    framer: Framer,
    write: &'a W,
}

/// Hands the packed key to `write` piece by piece. Every number and point that it keeps is checked as a prover would.
pub async fn pack<E: PairingCurve, S: Source + ?Sized>(
    source: &S,
    compress: bool,
    write: &impl AsyncFn(Vec<u8>),
    work: Work<'_>,
) -> Result<(), Error> {
    KeyFile::<E, _>::open(source).await?.read_verifier(work).await?;
    let KeyFile { mut file, shape, basis, .. } = KeyFile::<E, _>::open(source).await?;
    if file.framing == Framing::Checksummed {
        return Err(Error::new(Code::InvalidKey, "The key is packed already. Give the .zkey that it was packed from."));
    }
    while file.find_next().await? {}

    let mut packer = Packer { file: &mut file, framer: Framer::default(), write };
    let counts = [FORMAT.latest_version, SECTIONS.len() as u32].map(u32::to_le_bytes);
    packer.put(&[FORMAT.magic.as_bytes(), counts.as_flattened()].concat()).await;
    let ([a, b, c, h], part) = (lengths(shape, basis), work.part(0.2));
    for section in SECTIONS {
        packer.file.enter(section)?;
        match section {
            COEFFICIENTS => packer.matrices::<E>(&shape, part).await?,
            A => packer.query::<E::G1>(A, a, compress, part).await?,
            B => packer.query::<E::G2>(B, b, compress, part).await?,
            C => packer.query::<E::G1>(C, c, compress, part).await?,
            H => packer.query::<E::G1>(H, h, compress, part).await?,
            _ => packer.copy(section).await?,
        }
    }
    write(packer.framer.frame(&[], true)).await;
    Ok(())
}

impl<S: Source + ?Sized, W: AsyncFn(Vec<u8>)> Packer<'_, '_, S, W> {
    async fn put(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(PIECE) {
            let framed = self.framer.frame(piece, false);
            if !framed.is_empty() {
                (self.write)(framed).await;
            }
        }
    }

    async fn begin_section(&mut self, id: u32, length: u64) {
        self.put(&[&id.to_le_bytes()[..], &length.to_le_bytes()].concat()).await;
    }

    async fn copy(&mut self, id: u32) -> Result<(), Error> {
        self.begin_section(id, self.file.remaining()).await;
        while self.file.remaining() > 0 {
            let piece = self.file.take(self.file.remaining().min(PIECE as u64) as usize).await?.to_vec();
            self.put(&piece).await;
        }
        Ok(())
    }

    async fn matrices<E: PairingCurve>(&mut self, shape: &Shape, work: Work<'_>) -> Result<(), Error> {
        let (entries, size, format) = (self.file.u32().await?, 12 + FrInt::<E>::BYTES, self.file.format);
        self.file.expect_items(entries as usize, size)?;
        let (mut codec, mut numbers, mut next) = (EntryCodec::default(), HashMap::new(), 0);
        let mut pieces = vec![entries.to_le_bytes().to_vec()];
        while next < entries as usize {
            // Enough for this piece, and for the table of coefficients to double.
            heap::reserve(4 * PIECE as u64 + 5 * numbers.capacity() as u64 * size as u64)?;
            let (mut records, mut bytes) = (self.file.take_items(entries as usize - next, size).await?, Vec::new());
            let share = (records.len() / size) as f64 / f64::from(entries);
            while let Some(entry) = plain_entry::<FrInt<E>>(&mut records) {
                if !entry.fits(shape, &E::Fr::MODULUS) {
                    return Err(format.corrupt(format_args!("entry {next} of its matrices is out of range")));
                }
                codec.put(&entry, &mut numbers, &mut bytes);
                next += 1;
            }
            pieces.push(bytes);
            work.advance(share).await;
        }
        self.begin_section(COEFFICIENTS, pieces.iter().map(|piece| piece.len() as u64).sum()).await;
        for piece in pieces {
            self.put(&piece).await;
        }
        Ok(())
    }

    async fn query<G: Curve>(&mut self, id: u32, length: usize, compress: bool, work: Work<'_>) -> Result<(), Error> {
        let (size, codec, format) = (point_size::<G>(), Codec::<G>::montgomery(), self.file.format);
        self.file.expect_items(length, size)?;
        let (mut bits, mut finite) = (vec![0u8; length.div_ceil(8)], 0);
        for first in (0..length).step_by(PIECE / size) {
            for (position, record) in (first..).zip(self.file.take_items(length - first, size).await?.chunks(size)) {
                let is_finite = record.iter().any(|&byte| byte != 0);
                bits[position / 8] |= u8::from(is_finite) << (position % 8);
                finite += u64::from(is_finite);
            }
        }
        let stored_size = if compress { size / 2 } else { size };
        self.begin_section(id, 4 + bits.len() as u64 + finite * stored_size as u64).await;
        self.put(&[&(stored_size as u32).to_le_bytes()[..], &bits].concat()).await;

        self.file.enter(id)?;
        for first in (0..length).step_by(PIECE / size) {
            let (records, mut bytes) = (self.file.take_items(length - first, size).await?, Vec::new());
            let written = codec.decode(records).and_then(|bases| {
                if compress {
                    return compressed::encode(&bases, records, &mut bytes);
                }
                bases.iter().for_each(|(index, _)| bytes.extend_from_slice(&records[index * size..][..size]));
                Ok(())
            });
            written
                .map_err(|(i, cause)| format.corrupt(format_args!("point {} of section {id} {cause}", first + i)))?;
            let share = (records.len() / size) as f64 / length as f64;
            self.put(&bytes).await;
            work.advance(share).await;
        }
        Ok(())
    }
}
