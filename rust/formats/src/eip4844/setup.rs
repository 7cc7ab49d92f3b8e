//! Ethereum's `trusted_setup.txt`: two counts, then compressed points in hexadecimal. They are the Lagrange basis in
//! G1, the powers of `τ` in G2 and, in newer files, the powers in G1.

use std::ops::Range;

use ark_ec::AffineRepr;
use ark_serialize::CanonicalDeserialize;
use frumious_curve::bls12_381::{Fq, G2};
use frumious_field::Field;
use frumious_snark::{
    family::{Bls12_381, G1Point, G2Point, are_valid},
    kzg::{CommitKey, Verifier},
};
use frumious_work::{Shard, Work, heap};

use super::{BLOB_BYTES, ELEMENTS, POINT_BYTES, compressed};
use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format},
    points::Decoder,
};

const FORMAT: Format = Format {
    magic: "",
    latest_version: 0,
    noun: "trusted setup",
    remedy: "Use trusted_setup.txt from c-kzg-4844.",
    code: Code::InvalidKey,
    is_secret: false,
};

const G2_POINTS: usize = 65;
/// The real file has 0.8 MB.
const MAX_BYTES: u64 = 4 << 20;

/// A setup whose text has been read.
pub struct SetupFile {
    lagrange: Vec<u8>,
    in_g2: Vec<u8>,
    /// They are checked, and never used.
    powers: Vec<u8>,
}

fn unhex(words: &[&str], range: Range<usize>, size: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; range.len() * size];
    for (index, record) in range.zip(bytes.chunks_mut(size)) {
        hex::decode_to_slice(words[index].strip_prefix("0x").unwrap_or(words[index]), record).map_err(|_| {
            FORMAT.corrupt(format_args!("its entry {} is not {} hexadecimal digits", index + 1, 2 * size))
        })?;
    }
    Ok(bytes)
}

impl SetupFile {
    /// Reads the text, and reserves the memory of every later job.
    pub async fn open(source: &(impl Source + ?Sized), shard: Shard, threads: usize) -> Result<Self, Error> {
        if source.size() > MAX_BYTES {
            return Err(FORMAT.corrupt("it is over 4 MiB"));
        }
        let jobs = CommitKey::<Bls12_381>::bytes(shard, ELEMENTS, 1, threads) + 8 * BLOB_BYTES as u64;
        heap::reserve(jobs + 2 * source.size() + 4 * PIECE as u64)?;
        let (mut file, mut bytes) = (Container::whole(source, &FORMAT), Vec::with_capacity(source.size() as usize));
        while file.remaining() > 0 {
            bytes.extend(file.take_items(file.remaining() as usize, 1).await?);
        }
        let text = str::from_utf8(&bytes).map_err(|_| FORMAT.corrupt("it is not UTF-8 text"))?;
        let [lagrange_end, g2_end, end] = [2 + ELEMENTS, 2 + ELEMENTS + G2_POINTS, 2 + 2 * ELEMENTS + G2_POINTS];
        let words: Vec<_> = text.trim_start_matches('\u{feff}').split_ascii_whitespace().take(end + 1).collect();
        if !words.iter().take(2).map(|count| count.parse().ok()).eq([Some(ELEMENTS), Some(G2_POINTS)]) {
            return Err(FORMAT.corrupt(format_args!("it does not start with the counts {ELEMENTS} and {G2_POINTS}")));
        }
        if words.len() != g2_end && words.len() != end {
            let amount = if words.len() < end { "fewer" } else { "more" };
            return Err(FORMAT.corrupt(format_args!("it has {amount} points than its counts say")));
        }
        Ok(Self {
            lagrange: unhex(&words, 2..lagrange_end, POINT_BYTES)?,
            in_g2: unhex(&words, lagrange_end..g2_end, 2 * POINT_BYTES)?,
            powers: unhex(&words, g2_end..words.len(), POINT_BYTES)?,
        })
    }

    /// Reads one shard of the Lagrange basis. Each point of G1 in that shard is checked to be in the subgroup.
    pub async fn read_key(&self, shard: Shard, work: Work<'_>) -> Result<CommitKey<Bls12_381>, Error> {
        let read = async |bytes: &[u8], name: &str| {
            let (range, mut file) = (shard.even(bytes.len() / POINT_BYTES), Container::whole(bytes, &FORMAT));
            let decoder = Decoder { size: POINT_BYTES, decode: &compressed::decode };
            decoder.read(&mut file, name, range.clone(), &|i| i - range.start, work.part(0.5)).await
        };
        let bases = read(&self.lagrange, "the Lagrange basis").await?;
        read(&self.powers, "the powers in G1").await?;
        Ok(CommitKey::new(bases, shard, ELEMENTS))
    }

    /// Checks the points of G2, and keeps the two that verify.
    pub async fn read_verifier(&self, work: Work<'_>) -> Result<Verifier<Bls12_381>, Error> {
        let packs = work.map(self.in_g2.chunks(Fq::WIDTH * 2 * POINT_BYTES), async |bytes| {
            work.advance(bytes.len() as f64 / self.in_g2.len() as f64).await;
            let points = bytes.chunks(2 * POINT_BYTES).map(G2Point::<Bls12_381>::deserialize_compressed_unchecked);
            let points: Vec<_> = points.collect::<Result<_, _>>().ok()?;
            (!points.iter().any(AffineRepr::is_zero) && are_valid::<G2, _>(&points)).then_some(points)
        });
        let Some(packs) = packs.await.into_iter().collect::<Option<Vec<_>>>() else {
            return Err(
                FORMAT.corrupt("a point in G2 is badly encoded, infinity, off the curve or outside the subgroup")
            );
        };
        let powers = packs.concat();
        if powers[0] != G2Point::<Bls12_381>::generator() {
            return Err(FORMAT.corrupt("its first point in G2 is not the generator"));
        }
        Ok(Verifier::new(G1Point::<Bls12_381>::generator(), powers[0], powers[1]))
    }

    /// The refusal of a setup that proves to be corrupt in use.
    pub fn corrupt(cause: &str) -> Error {
        FORMAT.corrupt(cause)
    }
}
