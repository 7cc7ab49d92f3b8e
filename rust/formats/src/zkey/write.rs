//! Writes a Groth16 `.zkey` from first byte to last.

use frumious_curve::{Curve, ScalarInt};
use frumious_field::{Field, Integer, PrimeField, Tail};
use frumious_msm::{Multiples, Scalar};
use frumious_snark::{PairingCurve, family::FrInt, groth16::Setup};
use frumious_work::Work;

use super::{A, B, B_IN_G1, C, CEREMONY, COEFFICIENTS, FORMAT, GROTH16, H, HEADER, INPUTS, PROTOCOL, entry_size};
use crate::{
    Error, Output, Source,
    output::{Pieces, prime, words},
    points::{Codec, file_radix, point_size},
    r1cs::R1csFile,
};

/// The points of one task.
const TASK: usize = 1024;

/// Hands the key of a circuit to `write`, piece by piece. The circuit's A and B have `entries` terms, those of the
/// inputs' rows included.
pub async fn write<E: PairingCurve, S: Source + ?Sized>(
    mut circuit: R1csFile<'_, S>,
    entries: usize,
    Setup { header, a, b, inputs_and_c, h, g1, g2 }: Setup<E>,
    write: &impl AsyncFn(Vec<u8>),
    work: Work<'_>,
) -> Result<(), Error> {
    let (shape, output) = (circuit.shape::<E::Fr>()?, &mut Pieces(write));
    let (in_g1, in_g2) = (Codec::montgomery(), Codec::montgomery());
    let one_g1 = |i: usize| in_g1.encode(&g1.times(&header[i..=i]), 1);
    let one_g2 = |i: usize| in_g2.encode(&g2.times(&header[i..=i]), 1);
    let sizes = words(&[shape.signals, shape.public, shape.domain]);
    let header =
        [prime::<E::Fq>(), prime::<E::Fr>(), sizes, one_g1(0), one_g1(1), one_g2(1), one_g2(2), one_g1(3), one_g2(3)];
    output.start(FORMAT.magic, CEREMONY as usize).await?;
    output.section(PROTOCOL, GROTH16.to_le_bytes().into()).await?;
    output.section(HEADER, header.concat()).await?;

    let (inputs, c) = inputs_and_c.split_at(shape.public + 1);
    let each_point = work.part(0.95 / (5.5 * shape.signals as f64 + shape.domain as f64));
    write_points(INPUTS, &g1, inputs, output, each_point).await?;
    write_coefficients::<E, S>(&mut circuit, entries, output, work.part(0.05)).await?;
    write_points(A, &g1, &a, output, each_point).await?;
    write_points(B_IN_G1, &g1, &b, output, each_point).await?;
    write_points(B, &g2, &b, output, each_point.part(2.5)).await?;
    write_points(C, &g1, c, output, each_point).await?;
    write_points(H, &g1, &h, output, each_point).await?;
    // No circuit hash, and no contributions.
    output.section(CEREMONY, vec![0; 64 + 4]).await
}

/// Writes the section of a circuit's A and B, which have `entries` terms with those of the inputs' rows.
pub async fn write_coefficients<E: PairingCurve, S: Source + ?Sized>(
    circuit: &mut R1csFile<'_, S>,
    entries: usize,
    output: &mut impl Output,
    work: Work<'_>,
) -> Result<(), Error> {
    output.begin(COEFFICIENTS, 4 + entries as u64 * entry_size::<E>() as u64).await?;
    output.write(words(&[entries])).await?;
    let (mut terms, factor) = (circuit.terms::<E::Fr>(true, work)?, file_radix::<E::Fr>().square());
    while let Some(batch) = terms.next().await? {
        let batch: Vec<_> = batch.iter().filter(|term| term.matrix < 2).collect();
        let mut bytes = vec![0; batch.len() * entry_size::<E>()];
        for (pack, bytes) in batch.chunks(E::Fr::WIDTH).zip(bytes.chunks_mut(E::Fr::WIDTH * entry_size::<E>())) {
            let coefficients = E::Fr::from_residues(|lane| pack.in_lane(lane).coefficient);
            (coefficients * factor).to_residues(|lane, stored: FrInt<E>| {
                let (term, entry) = (pack.in_lane(lane), &mut bytes[pack.index_of_lane(lane) * entry_size::<E>()..]);
                let place = [term.matrix as u32, term.row as u32, term.signal].map(u32::to_le_bytes);
                entry[..12].copy_from_slice(place.as_flattened());
                stored.write_le_bytes(&mut entry[12..]);
            });
        }
        output.write(bytes).await?;
    }
    Ok(())
}

async fn write_points<G: Curve>(
    section: u32,
    generator: &Multiples<G>,
    scalars: &[Scalar<ScalarInt<G>>],
    output: &mut impl Output,
    each_point: Work<'_>,
) -> Result<(), Error> {
    output.begin(section, scalars.len() as u64 * point_size::<G>() as u64).await?;
    let codec = Codec::<G>::montgomery();
    for scalars in scalars.chunks(4 * TASK * each_point.threads()) {
        let pieces = each_point.map(scalars.chunks(TASK), async |scalars| {
            each_point.advance(scalars.len() as f64).await;
            codec.encode(&generator.times(scalars), scalars.len())
        });
        output.write(pieces.await.concat()).await?;
    }
    Ok(())
}
