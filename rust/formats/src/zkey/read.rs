//! Reads a `.zkey`.

use std::marker::PhantomData;

use frumious_field::{Field, Integer, PrimeField};
use frumious_snark::{
    Matrices, MatricesBuilder, PairingCurve,
    family::FrInt,
    groth16::{Basis, Duties, ProvingKey, Shape, Verifier},
};
use frumious_work::{Shard, Work};

use super::{A, B, B_IN_G1, C, COEFFICIENTS, GROTH16, H, HEADER, INPUTS, PLONK, PROTOCOL, entry_size};
use crate::{
    Code, Error, Source,
    container::{Container, Format, is_modulus, other_curve, u32_at},
    key::{self, Decoders, KeyFile, Offsets, check_domain},
    points::{Codec, Decoder, file_radix, point_size},
};

const FORMAT: Format = Format {
    magic: "zkey",
    latest_version: 1,
    noun: "proving key",
    remedy: "Download or generate it again.",
    code: Code::InvalidKey,
    is_secret: false,
};

/// A key file whose header has been read, and checked against the size of every section.
pub struct ZkeyFile<'a, E, S: ?Sized> {
    key: KeyFile<'a, S>,
    curve: PhantomData<E>,
}

/// What [`ZkeyFile::read`] reserves for a key of this shape, apart from its matrices.
pub fn least_bytes<E: PairingCurve>(shape: Shape, shard: Shard, threads: usize) -> u64 {
    key::bytes::<E>(shape, Basis::Lagrange, shard, threads)
}

/// Opens a key for this protocol and curve, with the cursor after the primes of its header.
pub(super) async fn open_header<E: PairingCurve, S: Source + ?Sized>(
    source: &S,
    protocol: u32,
) -> Result<Container<'_, S>, Error> {
    let mut file = Container::open(source, &FORMAT).await?;
    file.enter(PROTOCOL)?;
    let unsupported = |what: &str| Err(Error::new(Code::UnsupportedKey, format!("The proving key is for {what}.")));
    match file.u32().await? {
        found if found == protocol => {}
        GROTH16 | PLONK => return unsupported("the other of Groth16 and PLONK. Read it for that protocol"),
        10 => return unsupported("FFLONK, which frumious does not prove. Use snarkjs's fflonk for it"),
        other => return Err(FORMAT.corrupt(format_args!("its protocol, {other}, is not a known one"))),
    }
    file.enter(HEADER)?;
    let (q, r) = (file.prime().await?, file.prime().await?);
    match (is_modulus::<E::Fq>(&q), is_modulus::<E::Fr>(&r)) {
        (true, true) => Ok(file),
        (false, false) => Err(other_curve(&FORMAT, &r)),
        _ => Err(FORMAT.corrupt("its two primes do not belong to one curve")),
    }
}

async fn with_decoders<E: PairingCurve, R>(read: impl AsyncFnOnce(&Decoders<'_, E>) -> R) -> R {
    let (g1, g2) = (Codec::<E::G1>::montgomery(), Codec::<E::G2>::montgomery());
    let g1 = Decoder { size: point_size::<E::G1>(), decode: &|bytes| g1.decode(bytes) };
    read(&(g1, Decoder { size: point_size::<E::G2>(), decode: &|bytes| g2.decode(bytes) })).await
}

impl<'a, E: PairingCurve, S: Source + ?Sized> ZkeyFile<'a, E, S> {
    /// Reads the header.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = open_header::<E, _>(source, GROTH16).await?;
        let (signals, public, domain) = (file.u32().await? as usize, file.u32().await? as usize, file.u32().await?);
        if public >= signals || !domain.is_power_of_two() {
            let cause =
                format_args!("{public} public signals among {signals}, on a domain of {domain}, describe no circuit");
            return Err(FORMAT.corrupt(cause));
        }

        // The header ends with α₁, β₁, β₂, γ₂, δ₁ and δ₂.
        let (g1, g2) = (point_size::<E::G1>(), point_size::<E::G2>());
        file.expect_items(3, g1 + g2)?;
        let alpha = file.position();
        let [beta, gamma, delta] = [2 * g1, 2 * g1 + g2, 3 * g1 + 2 * g2].map(|offset| alpha + offset as u64);
        let mut run = |section: u32, count: usize, size: usize| {
            file.enter(section).and_then(|()| file.expect_items(count, size)).map(|()| file.position())
        };
        run(B_IN_G1, signals, g1)?;
        let (inputs, a, b) = (run(INPUTS, public + 1, g1)?, run(A, signals, g1)?, run(B, signals, g2)?);
        let (c, h) = (run(C, signals - public - 1, g1)?, run(H, domain as usize, g1)?);
        file.enter(COEFFICIENTS)?;
        let entries = file.u32().await? as usize;
        file.expect_items(entries, entry_size::<E>())?;

        let offsets = Offsets { alpha, beta, gamma, delta, inputs, a, b, c, h };
        let shape = Shape { signals, public, domain: check_domain::<E::Fr>(domain.into())? };
        let key = KeyFile { file, offsets, shape, basis: Basis::Lagrange, non_residue: E::NON_RESIDUE, entries };
        Ok(Self { key, curve: PhantomData })
    }

    /// Reads and checks the verifying key.
    pub async fn read_verifier(mut self, work: Work<'_>) -> Result<Verifier<E>, Error> {
        with_decoders::<E, _>(async |decoders| self.key.read_verifier(decoders, work).await).await
    }

    /// Reads one shard of the key. Every base is checked to be on its curve.
    pub async fn read(mut self, shard: Shard, work: Work<'_>) -> Result<ProvingKey<E>, Error> {
        self.key.reserve::<E>(shard, work.threads())?;
        let (mut matrices, mut share) = (None, 0.0);
        if shard.has_chain() {
            let entries = self.key.entries as f64;
            share = entries / (entries + 10.0 * self.key.shape.signals as f64 / shard.count as f64);
            matrices = Some(self.read_matrices(work.part(share)).await?);
        }
        with_decoders::<E, _>(async |decoders| self.key.read(decoders, shard, matrices, work.part(1.0 - share)).await)
            .await
    }

    async fn read_matrices(&mut self, work: Work<'_>) -> Result<Matrices<E::Fr>, Error> {
        let (KeyFile { file, shape, entries, .. }, size) = (&mut self.key, entry_size::<E>());
        file.enter(COEFFICIENTS)?;
        file.skip(4)?;
        let mut builder = MatricesBuilder::new(2, shape.domain, *entries, &file_radix::<E::Fr>().square());
        let mut next = 0;
        while next < *entries {
            let piece = file.take_items(*entries - next, size).await?;
            // Many short calls, so that V8 soon optimises them.
            for records in piece.chunks(512 * size) {
                push_entries::<E>(&mut builder, shape, records, next)?;
                next += records.len() / size;
            }
            work.advance(0.8 * (piece.len() / size) as f64 / *entries as f64).await;
        }
        Ok(builder.finish(work.part(0.2)).await)
    }
}

#[inline(never)]
fn push_entries<E: PairingCurve>(
    builder: &mut MatricesBuilder<E::Fr>,
    shape: &Shape,
    records: &[u8],
    first: usize,
) -> Result<(), Error> {
    for (index, record) in (first..).zip(records.chunks_exact(entry_size::<E>())) {
        let (matrix, row, signal) = (u32_at(record, 0) as usize, u32_at(record, 4) as usize, u32_at(record, 8));
        let coefficient = FrInt::<E>::from_le_bytes(&record[12..]);
        if matrix > 1 || row >= shape.domain || signal as usize >= shape.signals || coefficient >= E::Fr::MODULUS {
            return Err(FORMAT.corrupt(format_args!("entry {index} of its matrices is out of range")));
        }
        builder.push(matrix, row, signal, &coefficient);
    }
    Ok(())
}
