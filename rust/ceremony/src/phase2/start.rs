//! The key of a circuit before any contribution. It follows from the circuit and the powers, so anyone can check it.

use std::ops::Range;

use ark_ec::AffineRepr;
use frumious_curve::Curve;
use frumious_formats::{
    Error, Output, PIECE, Source,
    ceremony::{Groth16Header, Hash, KeyRecord, Point, PointCodec, PowersFile, Run, Sections},
    r1cs::R1csFile,
    zkey::{self, A, B, B_IN_G1, C, CEREMONY, H, INPUTS},
};
use frumious_snark::{
    PairingCurve,
    family::{G1Point, G2Point},
    groth16::Shape,
};
use frumious_work::{Work, heap};

use super::{
    columns::{Columns, Query},
    overrun,
};
use crate::{
    group::sums_and_differences,
    limits::{expect_allocation, expect_curve},
    rounds::{round, scratch_bytes, steps},
    transcript::{Blake2b, hashed},
};

/// The largest domain for which the circuit hash has the number of differences that it announces: see [`overrun`].
const EXACT: usize = 1 << 14;
/// The differences of one task.
const TASK: usize = 512;

/// A key that is being written, with the hash of its points.
struct Writer<'a, E: PairingCurve, O> {
    output: &'a mut O,
    columns: Columns<E::Fr>,
    hash: Blake2b,
}

impl<E: PairingCurve, O: Output> Writer<'_, E, O> {
    async fn query<G: Curve<Scalar = E::Fr>>(
        &mut self,
        (section, signals): (u32, Range<usize>),
        query: (&Query, &[Point<G>]),
        work: Work<'_>,
    ) -> Result<(), Error> {
        self.hash.update(&(signals.len() as u32).to_be_bytes());
        self.output.begin(section, signals.len() as u64 * PointCodec::<G>::SIZE as u64).await?;
        let (codec, columns) = (PointCodec::<G>::default(), &self.columns);
        let tasks = columns.tasks(query.0, signals);
        let total: usize = tasks.iter().map(|task| task.terms + 1).sum();
        for tasks in tasks.chunks(round(work) / 4) {
            let encoded = work.map(tasks, async |task| {
                let points = columns.apply(query, task, work.part((task.terms + 1) as f64 / total as f64)).await;
                (codec.stored(&points), codec.uncompressed(&points))
            });
            let (stored, hashed): (Vec<_>, Vec<_>) = encoded.await.into_iter().unzip();
            hashed.iter().for_each(|bytes| self.hash.update(bytes));
            self.output.write(stored.concat()).await?;
        }
        Ok(())
    }

    /// The key holds the odd Lagrange points of the doubled domain, but the hash is of `τⁿ⁺ⁱ - τⁱ`.
    async fn quotient<S: Source + ?Sized>(
        &mut self,
        powers: &mut PowersFile<'_, E, S>,
        size: usize,
        work: Work<'_>,
    ) -> Result<(), Error> {
        let (codec, point_size, tau) = (PointCodec::<E::G1>::default(), PointCodec::<E::G1>::SIZE, Run::Tau.section());
        let (available, sections) = (Run::Tau.length(powers.power) - size, &mut powers.sections);
        self.output.begin(H, size as u64 * point_size as u64).await?;
        for range in steps(0..size, PIECE / point_size) {
            let work = work.part(0.3 * range.len() as f64 / size as f64);
            self.output.write(codec.stored(&odd_lagrange::<E, S>(sections, size, range, work).await?)).await?;
        }

        self.hash.update(&(size as u32 - 1).to_be_bytes());
        let count = if size <= EXACT { size - 1 } else { size };
        for range in steps(0..count.min(available), PIECE / point_size) {
            let work = work.part(0.7 * range.len() as f64 / count as f64);
            let low = sections.points::<E::G1>(tau, range.clone(), work.part(0.5)).await?;
            let high = sections.points(tau, size + range.start..size + range.end, work.part(0.5)).await?;
            let differences = work.map(high.chunks(TASK).zip(low.chunks(TASK)), async |(high, low)| {
                codec.uncompressed(&sums_and_differences(high, low)[1])
            });
            differences.await.iter().for_each(|bytes| self.hash.update(bytes));
        }
        if count > available {
            let low = sections.bytes(tau, available as u64 * point_size as u64, point_size).await?;
            self.hash.update(&overrun::hashed_difference::<E::Fq>(&sections.bytes_after(tau, point_size).await?, &low));
        }
        Ok(())
    }
}

/// Some points of the H query of a key with `δ = 1` and a domain of this size.
pub(super) async fn odd_lagrange<E: PairingCurve, S: Source + ?Sized>(
    powers: &mut Sections<'_, S>,
    size: usize,
    range: Range<usize>,
    work: Work<'_>,
) -> Result<Vec<Point<E::G1>>, Error> {
    let mut points = [None].repeat(range.len());
    powers.fill((Run::Tau.lagrange_section(), 2 * size + 2 * range.start, 2), &mut points, work).await?;
    Ok(points)
}

/// Writes the key with `γ = δ = 1`, under which anyone can forge until it has had a contribution. Gives its hash.
/// Of the powers it reads only those of the circuit's size.
pub async fn start<E: PairingCurve, S: Source + ?Sized, O: Output>(
    mut circuit: R1csFile<'_, S>,
    powers: &mut PowersFile<'_, E, S>,
    output: &mut O,
    work: Work<'_>,
) -> Result<Hash, Error> {
    expect_curve::<E, S>(&circuit)?;
    let shape = circuit.shape::<E::Fr>()?;
    let shape @ Shape { signals, public, domain: size } = Shape { domain: shape.domain.max(2), ..shape };
    powers.expect_domain(size)?;
    let bases = 3 * size as u64 * size_of::<Point<E::G1>>() as u64;
    expect_allocation(bases.max(Columns::<E::Fr>::bytes(circuit.entries_with_inputs()) / 3))?;
    heap::reserve(bases + Columns::<E::Fr>::bytes(circuit.entries_with_inputs()) + scratch_bytes(work))?;
    let columns = Columns::read(&mut circuit, work.part(0.04)).await?;

    let (g1, g2, sections) = (G1Point::<E>::generator(), G2Point::<E>::generator(), &mut powers.sections);
    let alpha = sections.point::<E::G1, _>(Run::Alpha.section(), 0, work).await?;
    let beta = (
        sections.point::<E::G1, _>(Run::Beta.section(), 0, work).await?,
        sections.point::<E::G2, _>(Run::BetaInG2.section(), 0, work).await?,
    );
    Groth16Header::<E> { shape, alpha, beta, gamma: g2, delta: (g1, g2) }.write(output).await?;
    zkey::write_coefficients::<E, S>(&mut circuit, columns.stored_entries(), output, work.part(0.04)).await?;
    let mut key = Writer::<E, O> { output, columns, hash: Blake2b::default() };
    key.hash.update(&[hashed::<E>(&[alpha, beta.0], &[beta.1, g2]), hashed::<E>(&[g1], &[g2])].concat());

    let mut bases = [None].repeat(3 * size);
    for (run, basis) in [Run::Tau, Run::Alpha, Run::Beta].into_iter().zip(bases.chunks_mut(size)) {
        sections.fill::<E::G1>((run.lagrange_section(), size - 1, 1), basis, work.part(0.02)).await?;
    }
    // βA + αB + C.
    let (mixed, a, b) = ([Some(2 * size), Some(size), Some(0)], [Some(0), None, None], [None, Some(0), None]);
    key.query((INPUTS, 0..public + 1), (&mixed, &bases), work.part(0.03)).await?;
    key.quotient(powers, size, work.part(0.08)).await?;
    key.query((C, public + 1..signals), (&mixed, &bases), work.part(0.25)).await?;
    key.query((A, 0..signals), (&a, &bases), work.part(0.11)).await?;
    key.query((B_IN_G1, 0..signals), (&b, &bases), work.part(0.11)).await?;
    drop(bases);
    let basis = Run::TauInG2.lagrange_section();
    let bases = powers.sections.points::<E::G2>(basis, size - 1..2 * size - 1, work.part(0.04)).await?;
    key.query((B, 0..signals), (&b, &bases), work.part(0.24)).await?;

    let record = KeyRecord::<E> { circuit_hash: key.hash.digest(), contributions: Vec::new() };
    output.section(CEREMONY, record.encode()).await?;
    Ok(record.circuit_hash)
}
