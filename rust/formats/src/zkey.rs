//! `.zkey`: a Groth16 proving key.

use std::{marker::PhantomData, ops::Range};

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::Curve;
use frumious_field::{Field, Integer, PrimeField};
use frumious_poly::Domain;
use frumious_snark::{
    Family, Matrices, MatricesBuilder, Query,
    family::{ArkPoint, FrInt, to_ark},
    groth16::{OddCoset, ProvingKey, Shape, Shard, Verifier, VerifyingKey},
};
use frumious_work::Work;

use crate::{
    Code, Error, PIECE, Source,
    container::{Container, Format, is_modulus, u32_at},
    points::{file_radix, point_size, read_points},
};

const FORMAT: Format = Format {
    magic: "zkey",
    latest_version: 1,
    noun: "proving key",
    remedy: "Download or generate it again.",
    code: Code::InvalidKey,
};

const PROTOCOL: u32 = 1;
const HEADER: u32 = 2;
const INPUTS: u32 = 3;
const COEFFICIENTS: u32 = 4;
const A: u32 = 5;
const B_IN_G1: u32 = 6;
const B: u32 = 7;
const C: u32 = 8;
const H: u32 = 9;

/// A key as snarkjs makes it.
pub type Zkey<E> = ProvingKey<E, OddCoset<<E as Family>::Fr>>;

/// A key file whose header has been read, and checked against the size of every section.
pub struct ZkeyFile<'a, E, S: ?Sized> {
    file: Container<'a, S>,
    /// The sizes of the circuit.
    pub shape: Shape,
    entries: usize,
    family: PhantomData<E>,
}

fn unsupported(what: &str) -> Error {
    Error::new(
        Code::UnsupportedKey,
        format!("The proving key is for {what}, which frumious does not prove. Use snarkjs for it."),
    )
}

impl<'a, E: Family, S: Source + ?Sized> ZkeyFile<'a, E, S> {
    const ENTRY_SIZE: usize = 12 + FrInt::<E>::BYTES;

    /// Reads the header.
    pub async fn open(source: &'a S) -> Result<Self, Error> {
        let mut file = Container::open(source, &FORMAT).await?;
        file.enter(PROTOCOL)?;
        match file.u32().await? {
            1 => {}
            2 => return Err(unsupported("PLONK")),
            10 => return Err(unsupported("fflonk")),
            other => return Err(FORMAT.corrupt(format_args!("its protocol, {other}, is not a known one"))),
        }
        file.enter(HEADER)?;
        let (q, r) = (file.prime().await?, file.prime().await?);
        match (is_modulus::<E::Fq>(&q), is_modulus::<E::Fr>(&r)) {
            (true, true) => {}
            (false, false) => return Err(unsupported(&format!("another curve than {}", E::NAME))),
            _ => return Err(FORMAT.corrupt("its two primes do not belong to one curve")),
        }
        let (signals, public, domain) =
            (file.u32().await? as usize, file.u32().await? as usize, file.u32().await? as usize);
        if public >= signals || !domain.is_power_of_two() {
            let cause =
                format_args!("{public} public signals among {signals}, on a domain of {domain}, describe no circuit");
            return Err(FORMAT.corrupt(cause));
        }
        let (g1, g2) = (point_size::<E::G1>(), point_size::<E::G2>());
        file.expect_items(3, g1 + g2)?;
        let queries = [(A, signals, g1), (B_IN_G1, signals, g1), (B, signals, g2), (C, signals - public - 1, g1)];
        for (section, count, size) in queries.into_iter().chain([(INPUTS, public + 1, g1), (H, domain, g1)]) {
            file.enter(section)?;
            file.expect_items(count, size)?;
        }
        file.enter(COEFFICIENTS)?;
        let entries = file.u32().await? as usize;
        file.expect_items(entries, Self::ENTRY_SIZE)?;
        let limit = (Domain::<E::Fr>::two_adicity() - 1).min(30);
        if domain.ilog2() > limit {
            let message =
                format!("The proving key has a domain of {domain}, and the limit is 2^{limit}. Split the circuit.");
            return Err(Error::new(Code::LimitExceeded, message));
        }
        Ok(Self { file, shape: Shape { signals, public, domain }, entries, family: PhantomData })
    }

    /// This shard's signals of the queries A and B, and its positions in C and H.
    fn ranges(&self, shard: Shard) -> [Range<usize>; 4] {
        let [a, b] = shard.a_and_b(&self.shape);
        [a, b, shard.even(self.shape.signals - self.shape.public - 1), shard.even(self.shape.domain)]
    }

    /// An upper bound on the bytes that [`read_verifier`](Self::read_verifier) allocates.
    pub fn verifier_bytes(&self) -> u64 {
        (self.shape.public as u64 + 1) * 8 * point_size::<E::G1>() as u64 + 4 * PIECE as u64
    }

    /// An upper bound on the bytes that loading a shard and proving with it allocate.
    pub fn bytes(&self, shard: Shard, threads: usize) -> u64 {
        let [a, b, c, h] = self.ranges(shard).map(|range| range.len() as u64);
        let bases = (a + c + h) * Query::<E::G1>::BYTES_PER_BASE as u64 + b * Query::<E::G2>::BYTES_PER_BASE as u64;
        let domain = self.shape.domain as u64 * size_of::<<E::Fr as Field>::Stored>() as u64;
        let tables = domain + MatricesBuilder::<E::Fr>::bytes(2, self.shape.domain, self.entries);
        let has_tables = u64::from(shard.chains().contains(&true));
        self.verifier_bytes() + bases + has_tables * tables + self.shape.working_bytes::<E>(shard, threads)
    }

    /// Reads and checks the verifying key.
    pub async fn read_verifier(&mut self, work: Work<'_>) -> Result<Verifier<E>, Error> {
        let (g1, work) = (point_size::<E::G1>() as u64, work.part(0.0));
        let file = &mut self.file;
        file.enter(HEADER)?;
        file.skip(file.remaining() - 3 * (g1 + point_size::<E::G2>() as u64))?;
        let alpha = ark_points::<E::G1, _, _>(file, "alpha", 1, work).await?[0];
        file.skip(g1)?;
        let beta = ark_points::<E::G2, _, _>(file, "beta", 1, work).await?[0];
        let gamma = ark_points::<E::G2, _, _>(file, "gamma", 1, work).await?[0];
        file.skip(g1)?;
        let delta = ark_points::<E::G2, _, _>(file, "delta", 1, work).await?[0];
        file.enter(INPUTS)?;
        let inputs = ark_points::<E::G1, _, _>(file, "IC", self.shape.public + 1, work).await?;
        Verifier::new(VerifyingKey { alpha, beta, gamma, delta, inputs })
            .map_err(|name| FORMAT.corrupt(format_args!("its point {name} is infinity or outside its subgroup")))
    }

    /// Reads one shard of the key. Every base is checked to be on its curve.
    pub async fn read(mut self, shard: Shard, work: Work<'_>) -> Result<Zkey<E>, Error> {
        let (shape, [a, b, c, h]) = (self.shape, self.ranges(shard));
        let verifier = self.read_verifier(work).await?;
        let has_tables = shard.chains().contains(&true);
        let costs =
            [a.len(), 2 * b.len(), c.len(), h.len(), usize::from(has_tables) * self.entries / 2].map(|n| n as f64);
        let [for_a, for_b, for_c, for_h, for_tables] =
            costs.map(|cost| work.part(cost / (1.0 + costs.iter().sum::<f64>())));
        // The matrices come first, so that the bases reuse the memory that building them frees.
        let mut tables = None;
        if has_tables {
            let matrices = self.read_matrices(for_tables.part(0.9)).await?;
            tables = Some((matrices, Domain::new(shape.domain, E::NON_RESIDUE, for_tables.part(0.1)).await));
        }
        Ok(ProvingKey {
            a: self.read_query(A, "the A query", a.start, a, for_a).await?,
            b: self.read_query(B, "the B query", b.start, b, for_b).await?,
            c: self.read_query(C, "the C query", shape.public + 1 + c.start, c, for_c).await?,
            h: self.read_query(H, "the H query", 0, h, for_h).await?,
            quotient: OddCoset::new(shape.domain, tables),
            shape,
            shard,
            verifier,
        })
    }

    /// Reads the bases `range` of a section. The first of them belongs to scalar `first_scalar`.
    async fn read_query<G: Curve>(
        &mut self,
        section: u32,
        name: &str,
        first_scalar: usize,
        range: Range<usize>,
        work: Work<'_>,
    ) -> Result<Query<G>, Error> {
        self.file.enter(section)?;
        let (mut query, start) = (Query::with_capacity(range.len()), range.start);
        read_points(&mut self.file, name, range, work, &mut |i, base| query.push(first_scalar + i - start, base))
            .await?;
        Ok(query)
    }

    async fn read_matrices(&mut self, work: Work<'_>) -> Result<Matrices<E::Fr>, Error> {
        self.file.enter(COEFFICIENTS)?;
        self.file.skip(4)?;
        let mut builder = MatricesBuilder::new(2, self.shape.domain, self.entries, &file_radix::<E::Fr>().square());
        let mut next = 0;
        while next < self.entries {
            let piece = self.file.take_items(self.entries - next, Self::ENTRY_SIZE).await?;
            // Many short calls, so that V8 soon optimises them.
            for records in piece.chunks(512 * Self::ENTRY_SIZE) {
                Self::push_entries(&mut builder, &self.shape, records, next)?;
                next += records.len() / Self::ENTRY_SIZE;
            }
            work.advance(0.8 * (piece.len() / Self::ENTRY_SIZE) as f64 / self.entries as f64).await;
        }
        Ok(builder.finish(work.part(0.2)).await)
    }

    #[inline(never)]
    fn push_entries(
        builder: &mut MatricesBuilder<E::Fr>,
        shape: &Shape,
        records: &[u8],
        first: usize,
    ) -> Result<(), Error> {
        for (index, record) in (first..).zip(records.chunks_exact(Self::ENTRY_SIZE)) {
            let (matrix, row, signal) = (u32_at(record, 0) as usize, u32_at(record, 4) as usize, u32_at(record, 8));
            let coefficient = FrInt::<E>::from_le_bytes(&record[12..]);
            if matrix > 1 || row >= shape.domain || signal as usize >= shape.signals || coefficient >= E::Fr::MODULUS {
                return Err(FORMAT.corrupt(format_args!("entry {index} of its matrices is out of range")));
            }
            builder.push(matrix, row, signal, &coefficient);
        }
        Ok(())
    }
}

async fn ark_points<G: Curve, Ark: SWCurveConfig, S: Source + ?Sized>(
    file: &mut Container<'_, S>,
    name: &str,
    count: usize,
    work: Work<'_>,
) -> Result<Vec<ArkPoint<Ark>>, Error> {
    let mut points = vec![ArkPoint::identity(); count];
    read_points::<G, S>(file, name, 0..count, work, &mut |index, point| points[index] = to_ark(Some(point))).await?;
    Ok(points)
}
