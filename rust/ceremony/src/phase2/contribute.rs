//! Multiplies a fresh secret into `δ`, and divides the two queries that are over `δ` by it.

use frumious_field::{Field, PrimeField};
use frumious_formats::{
    Error, Output, Source,
    ceremony::{Groth16File, Groth16Header, Hash, KeyContribution, PointCodec},
    zkey::{A, B, B_IN_G1, C, CEREMONY, COEFFICIENTS, H, INPUTS},
};
use frumious_snark::{PairingCurve, family::scalar_from_ark, groth16::Shape};
use frumious_work::Work;

use super::{hashed_contribution, transcripts};
use crate::{
    Contributor,
    group::{are_in_subgroup, uniform},
    rounds::{in_rounds, steps},
    transcript::{Blake2b, are_members, challenge, prove, times},
};

/// Enough points for their subgroup test to cost little.
const CHUNK: usize = 1 << 16;

/// The hashes of a contribution.
pub struct Receipt {
    /// What its contributor publishes, and later finds in the record.
    pub hash: Hash,
    /// The hash of the key before any contribution.
    pub circuit_hash: Hash,
}

/// Writes the key after one more contribution.
///
/// The secret passes through the stack and the heap: a caller that outlives the call must erase both.
pub async fn contribute<E: PairingCurve, S: Source + ?Sized>(
    mut key: Groth16File<'_, E, S>,
    contributor: Contributor,
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<Receipt, Error> {
    let (mut record, Groth16File { mut sections, header }) = (key.record().await?, key);
    // The multiples of a point of small order would give away a little of the secret.
    if !are_members::<E>(&[header.delta.0], &[header.delta.1]) {
        return Err(sections.corrupt("its delta is outside the subgroup"));
    }
    let (mut draws, before) =
        (contributor.draws(work.part(0.01)).await?, transcripts(&record).pop().unwrap_or_default());
    let secret = draws.element();
    let proof = prove::<E>(&secret, &before, &mut draws);
    let delta = (times(&header.delta.0, &secret), times(&header.delta.1, &secret));
    Groth16Header { delta, ..header }.write(output).await?;
    for section in [INPUTS, COEFFICIENTS, A, B_IN_G1, B] {
        sections.copy(section, None, output, work.part(0.004)).await?;
    }

    let (Shape { signals, public, domain }, codec) = (header.shape, PointCodec::<E::G1>::default());
    let inverse = scalar_from_ark::<E>(secret).invert().to_integer();
    let each = work.part(0.97 / (signals - public - 1 + domain) as f64);
    for (section, count) in [(C, signals - public - 1), (H, domain)] {
        output.begin(section, count as u64 * PointCodec::<E::G1>::SIZE as u64).await?;
        for range in steps(0..count, CHUNK) {
            let work = each.part(range.len() as f64);
            let points = sections.points::<E::G1>(section, range, work.part(0.01)).await?;
            if !are_in_subgroup(&points, work.part(0.02)).await? {
                return Err(sections.corrupt(format_args!("section {section} has a point outside the subgroup")));
            }
            // Equal tasks, and as many for each thread.
            let tasks = points.len().div_ceil(uniform::POINTS).next_multiple_of(work.threads());
            let tasks: Vec<_> = points.chunks(points.len().div_ceil(tasks)).collect();
            let products = in_rounds(&tasks, work.part(0.97), async |points, work| {
                codec.stored(&uniform::times(points, &inverse, work).await)
            });
            for piece in products.await.chunks(8) {
                output.write(piece.concat()).await?;
            }
        }
    }

    let transcript = challenge::<E>(&before, &proof.in_g1);
    let contribution = KeyContribution { delta: delta.0, proof, transcript, label: contributor.label };
    let hash = Blake2b::of(&[&hashed_contribution(&contribution)]);
    record.contributions.push(contribution);
    output.section(CEREMONY, record.encode()).await?;
    Ok(Receipt { hash, circuit_hash: record.circuit_hash })
}
