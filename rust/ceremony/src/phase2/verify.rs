//! Checks that a key is its circuit's first key, with a factor of `δ` from each contributor of its record.

use ark_ec::{AffineRepr, CurveGroup};
use frumious_field::{Field, Integer, PrimeField};
use frumious_formats::{
    Code, Error, Output, Source,
    ceremony::{
        Groth16File, Groth16Header, KeyContribution, KeyRecord, Point, PointCodec, PowersFile, Sections, curve_of_key,
    },
    r1cs::R1csFile,
    zkey::{A, B, B_IN_G1, C, CEREMONY, COEFFICIENTS, H, HEADER, INPUTS},
};
use frumious_poly::{Domain, sum_of_lanes};
use frumious_snark::{
    PairingCurve,
    family::{FrInt, G1Point, G2Point, to_ark},
};
use frumious_work::Work;

use super::{hashed_contribution, start, start::odd_lagrange, transcripts};
use crate::{
    Entry, Verdict,
    group::{are_in_subgroup, progression, random_weights, weighted_sum},
    rounds::{in_rounds, steps},
    transcript::{Blake2b, Draws, are_members, challenge, draws_of_beacons, proven_ratio, same_ratio, times},
    verdict::require,
};

/// The points of one sum.
const CHUNK: usize = 1 << 16;

/// What a key's ceremony started from.
pub enum Origin<'a, S: ?Sized> {
    /// A `.r1cs`.
    Circuit(&'a S),
    /// The key before any contribution, which is trusted.
    Key(&'a S),
}

/// What is wrong with one contribution, if anything. `draws` are its beacon's.
fn fault<E: PairingCurve>(
    (old, before): (&G1Point<E>, &Blake2b),
    KeyContribution { delta, proof, transcript, .. }: &KeyContribution<E>,
    draws: Option<Draws>,
) -> Option<&'static str> {
    if challenge::<E>(before, &proof.in_g1) != *transcript {
        return Some("has the hash of another transcript");
    }
    if let Some(mut draws) = draws {
        let (secret, base) = (draws.element(), draws.point());
        if proof.in_g1 != [base, times(&base, &secret)] {
            return Some("does not come from its beacon");
        }
    }
    let Some(ratio) = proven_ratio(proof, before) else { return Some("has no valid proof of its secret") };
    (!(are_members::<E>(&[*delta], &[]) && same_ratio::<E>([*old, *delta], ratio)))
        .then_some("does not follow from the one before")
}

/// Checks that a key's record leads from 1 to its `δ`. That says nothing of the key's other points.
async fn check_record<E: PairingCurve>(
    record: &KeyRecord<E>,
    delta: &(G1Point<E>, G2Point<E>),
    work: Work<'_>,
) -> Result<Vec<Entry>, Error> {
    let (g1, g2) = (G1Point::<E>::generator(), G2Point::<E>::generator());
    let (mut links, mut reached) = (Vec::new(), g1);
    let labels: Vec<_> = record.contributions.iter().map(|contribution| &contribution.label).collect();
    let beacons = draws_of_beacons(&labels, work.part(0.5)).await?;
    for ((contribution, before), draws) in record.contributions.iter().zip(transcripts(record)).zip(beacons) {
        links.push((std::mem::replace(&mut reached, contribution.delta), before, contribution, draws));
    }
    let faults = in_rounds(&links, work.part(0.5), async |(old, before, contribution, draws), work| {
        work.advance(1.0).await;
        fault((old, before), contribution, draws.clone())
    });
    for (fault, number) in faults.await.into_iter().zip(1..) {
        require(fault.is_none(), format_args!("Contribution {number} {}", fault.unwrap_or_default()))?;
    }
    let holds =
        delta.0 == reached && are_members::<E>(&[], &[delta.1]) && same_ratio::<E>([g1, reached], [g2, delta.1]);
    require(holds, "The key's delta is not what its last contribution left")?;
    let entry = |contribution: &KeyContribution<E>| Entry {
        hash: Blake2b::of(&[&hashed_contribution(contribution)]),
        label: contribution.label.clone(),
    };
    Ok(record.contributions.iter().map(entry).collect())
}

/// One random combination of a query of the key, and the same of the first key.
struct Combination<E: PairingCurve>([G1Point<E>; 2]);

impl<E: PairingCurve> Combination<E> {
    /// Adds some points of the first key, and those of the key that start at point `start` of a section.
    async fn add<S: Source + ?Sized>(
        &mut self,
        (key, section, start): (&mut Sections<'_, S>, u32, usize),
        first: &[Point<E::G1>],
        weights: &[FrInt<E>],
        work: Work<'_>,
    ) -> Result<(), Error> {
        let own = key.points::<E::G1>(section, start..start + first.len(), work.part(0.1)).await?;
        let holds = are_in_subgroup(&own, work.part(0.1)).await?;
        require(holds, format_args!("Section {section} has a point outside the subgroup"))?;
        for (sum, points) in self.0.iter_mut().zip([&own[..], first]) {
            let more: G1Point<E> = to_ark(weighted_sum(&|i| &points[i], weights, work.part(0.4)).await.as_ref());
            *sum = (*sum + more).into_affine();
        }
        Ok(())
    }

    /// Requires that the key's points are the first key's over `δ`.
    fn require(&self, section: u32, delta: G2Point<E>) -> Result<(), Error> {
        let holds =
            self.0.iter().all(AffineRepr::is_zero) || same_ratio::<E>(self.0, [G2Point::<E>::generator(), delta]);
        require(holds, format_args!("Section {section} is not the circuit's, divided by delta"))
    }
}

/// Takes the first key as it is written, and compares it with the key.
struct Comparison<'a, 'b, E: PairingCurve, S: ?Sized> {
    key: &'a mut Groth16File<'b, E, S>,
    /// The header and the record that the first key must have.
    expected: [Vec<u8>; 2],
    section: u32,
    offset: u64,
    /// The points of the first key's C query that are not yet in the combination, and the number of those that are.
    pending: (Vec<u8>, usize),
    c: Combination<E>,
    /// For each point of that query.
    work: Work<'a>,
}

impl<E: PairingCurve, S: Source + ?Sized> Comparison<'_, '_, E, S> {
    async fn combine_pending(&mut self) -> Result<(), Error> {
        let (bytes, start) = (std::mem::take(&mut self.pending.0), self.pending.1);
        let mut first = [None].repeat(bytes.len() / PointCodec::<E::G1>::SIZE);
        let work = self.work.part(first.len() as f64);
        let decoded = work
            .map(first.chunks_mut(4096).zip(bytes.chunks(4096 * PointCodec::<E::G1>::SIZE)), async |task| {
                PointCodec::default().decode(task.1, task.0).is_ok()
            });
        require(!decoded.await.contains(&false), "The initial key has a point that is not on the curve")?;
        self.pending.1 += first.len();
        self.c.add((&mut self.key.sections, C, start), &first, &random_weights(first.len())?, work).await
    }
}

impl<E: PairingCurve, S: Source + ?Sized> Output for Comparison<'_, '_, E, S> {
    async fn start(&mut self, _: &str, _: usize) -> Result<(), Error> {
        Ok(())
    }

    async fn begin(&mut self, section: u32, length: u64) -> Result<(), Error> {
        if !self.pending.0.is_empty() {
            self.combine_pending().await?;
        }
        (self.section, self.offset) = (section, 0);
        let holds = section == CEREMONY || self.key.sections.length(section)? == length;
        require(holds, format_args!("Section {section} has another length than the circuit's"))
    }

    async fn write(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        let (section, offset) = (self.section, self.offset);
        self.offset += bytes.len() as u64;
        match section {
            HEADER => require(bytes == self.expected[0], "The key is of another circuit, or of other powers of tau"),
            CEREMONY => require(bytes == self.expected[1], "The key's circuit hash is not the circuit's"),
            // It is compared with the powers.
            H => Ok(()),
            C => {
                self.pending.0.extend(bytes);
                let is_full = self.pending.0.len() >= CHUNK * PointCodec::<E::G1>::SIZE;
                if is_full { self.combine_pending().await } else { Ok(()) }
            }
            _ => {
                let holds = self.key.sections.bytes(section, offset, bytes.len()).await? == bytes;
                require(holds, format_args!("Section {section} is not the circuit's"))
            }
        }
    }
}

/// Compares the H query with the powers, up to the term of `τ²ⁿ⁻¹`. No proof has that term, and tools differ in it: a
/// whole `.ptau` lacks it, a truncated one has it, and bellman drops it. It adds `ωⁱ` times one point to point `i`, so
/// the last weight is chosen to make `Σ weightᵢ·ωⁱ` zero.
async fn check_quotient<E: PairingCurve, S: Source + ?Sized>(
    key: &mut Groth16File<'_, E, S>,
    powers: &mut Sections<'_, S>,
    work: Work<'_>,
) -> Result<(), Error> {
    let (size, mut sums) = (key.header.shape.domain, Combination::<E>(Default::default()));
    let (root, mut weighted) = (Domain::<E::Fr>::root_of_unity(size.ilog2(), E::NON_RESIDUE), E::Fr::zero());
    for range in steps(0..size, CHUNK) {
        let (work, mut weights) = (work.part(range.len() as f64 / size as f64), random_weights(range.len())?);
        let free = &weights[..range.len() - usize::from(range.end == size)];
        for (weights, roots) in free.chunks(E::Fr::WIDTH).zip(progression(&E::Fr::one(), &root, range.clone())) {
            let weights = E::Fr::from_integers(|lane| *weights.get(lane).unwrap_or(&FrInt::<E>::ZERO));
            weighted = (weighted + weights * roots).reduce();
        }
        if range.end == size {
            weights[range.len() - 1] = (-sum_of_lanes(&weighted) * root).to_integer();
        }
        let first = odd_lagrange::<E, S>(powers, size, range.clone(), work.part(0.1)).await?;
        sums.add((&mut key.sections, H, range.start), &first, &weights, work.part(0.9)).await?;
    }
    sums.require(H, key.header.delta.1)
}

async fn check<E: PairingCurve, S: Source + ?Sized>(
    origin: Origin<'_, S>,
    mut powers: PowersFile<'_, E, S>,
    source: &S,
    work: Work<'_>,
) -> Result<Verdict, Error> {
    require(curve_of_key(source).await? == E::NAME, "The key and the powers of tau are for different curves")?;
    let mut key = Groth16File::<E, S>::open(source).await?;
    let (header, record) = (key.header, key.record().await?);
    let contributions = check_record(&record, &header.delta, work.part(0.1)).await?;

    let delta = (G1Point::<E>::generator(), G2Point::<E>::generator());
    let blank = KeyRecord::<E> { circuit_hash: record.circuit_hash, contributions: Vec::new() };
    let (share, private) =
        (if let Origin::Key(_) = origin { 0.4 } else { 0.1 }, header.shape.signals - header.shape.public);
    let mut comparison = Comparison {
        key: &mut key,
        expected: [Groth16Header { delta, ..header }.encode(), blank.encode()],
        section: 0,
        offset: 0,
        pending: (Vec::new(), 0),
        c: Combination(Default::default()),
        work: work.part(share / private as f64),
    };
    match origin {
        Origin::Circuit(circuit) => {
            start(R1csFile::open(circuit).await?, &mut powers, &mut comparison, work.part(0.7)).await?;
        }
        Origin::Key(first) => {
            require(curve_of_key(first).await? == E::NAME, "The two keys are for different curves")?;
            let mut first = Groth16File::<E, S>::open(first).await?;
            if first.header.delta != delta {
                let message = "The initial key has had a contribution. Give the one that `zkey new` made.";
                return Err(Error::new(Code::InvalidArgument, message));
            }
            for section in [HEADER, INPUTS, COEFFICIENTS, A, B_IN_G1, B, C, CEREMONY] {
                first.sections.copy(section, None, &mut comparison, work.part(0.1 / 8.0)).await?;
            }
            require(header.shape.domain > 1, "The key's domain is too small")?;
            powers.expect_domain(header.shape.domain)?;
        }
    }
    comparison.c.require(C, header.delta.1)?;
    check_quotient(&mut key, &mut powers.sections, work.part(share)).await?;
    Ok(Verdict::Valid { hash: record.circuit_hash, is_prepared: true, contributions })
}

/// Checks every point of a key, and its record. The powers are trusted: [verify](crate::phase1::verify) them once.
/// Fails if a file is not of its kind at all. A key without contributions is valid, and anyone can forge under it.
pub async fn verify<E: PairingCurve, S: Source + ?Sized>(
    origin: Origin<'_, S>,
    powers: PowersFile<'_, E, S>,
    key: &S,
    work: Work<'_>,
) -> Result<Verdict, Error> {
    Groth16File::<E, S>::expect_protocol(key).await?;
    if let Origin::Key(first) = origin {
        Groth16File::<E, S>::expect_protocol(first).await?;
    }
    Verdict::of(check(origin, powers, key, work).await)
}
