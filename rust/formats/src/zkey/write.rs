//! Writes a `.zkey` from first byte to last.

use frumious_curve::{Curve, ScalarInt};
use frumious_field::{Field, Integer, PrimeField, Tail};
use frumious_msm::{Multiples, Scalar};
use frumious_snark::{PairingCurve, family::FrInt, groth16::Setup};
use frumious_work::Work;

use super::{A, B, B_IN_G1, C, CEREMONY, COEFFICIENTS, GROTH16, H, HEADER, INPUTS, PROTOCOL, entry_size};
use crate::{
    Error, Source,
    points::{Codec, file_radix, point_size},
    r1cs::R1csFile,
};

/// The points of one task.
const TASK: usize = 1024;

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u32).to_le_bytes()).collect()
}

fn section_start(id: u32, length: u64) -> Vec<u8> {
    [&id.to_le_bytes()[..], &length.to_le_bytes()].concat()
}

fn section(id: u32, body: &[u8]) -> Vec<u8> {
    [&section_start(id, body.len() as u64), body].concat()
}

fn prime<F: PrimeField>() -> Vec<u8> {
    words(&[F::Int::BYTES]).into_iter().chain(F::MODULUS.le_bytes()).collect()
}

/// Hands the key of a circuit to `write`, piece by piece. The circuit's A and B have `entries` terms, those of the
/// inputs' rows included.
pub async fn write<E: PairingCurve, S: Source + ?Sized>(
    mut circuit: R1csFile<'_, S>,
    entries: usize,
    Setup { header, a, b, inputs_and_c, h, g1, g2 }: Setup<E>,
    write: &impl AsyncFn(Vec<u8>),
    work: Work<'_>,
) -> Result<(), Error> {
    let shape = circuit.shape::<E::Fr>()?;
    let (in_g1, in_g2) = (Codec::montgomery(), Codec::montgomery());
    let one_g1 = |i: usize| in_g1.encode(&g1.times(&header[i..=i]), 1);
    let one_g2 = |i: usize| in_g2.encode(&g2.times(&header[i..=i]), 1);
    let sizes = words(&[shape.signals, shape.public, shape.domain]);
    let header =
        [prime::<E::Fq>(), prime::<E::Fr>(), sizes, one_g1(0), one_g1(1), one_g2(1), one_g2(2), one_g1(3), one_g2(3)];
    let start = [b"zkey".to_vec(), words(&[1, CEREMONY as usize]), section(PROTOCOL, &GROTH16.to_le_bytes())];
    write([start.concat(), section(HEADER, &header.concat())].concat()).await;

    let (inputs, c) = inputs_and_c.split_at(shape.public + 1);
    let each_point = work.part(0.95 / (5.5 * shape.signals as f64 + shape.domain as f64));
    write_points(INPUTS, &g1, inputs, write, each_point).await;

    write([section_start(COEFFICIENTS, 4 + entries as u64 * entry_size::<E>() as u64), words(&[entries])].concat())
        .await;
    let mut terms = circuit.terms::<E::Fr>(true, work.part(0.05))?;
    let factor = file_radix::<E::Fr>().square();
    while let Some(batch) = terms.next().await? {
        let batch: Vec<_> = batch.iter().filter(|term| term.matrix < 2).collect();
        let mut bytes = Vec::with_capacity(batch.len() * entry_size::<E>());
        for pack in batch.chunks(E::Fr::WIDTH) {
            let coefficients = E::Fr::from_residues(|lane| pack.in_lane(lane).coefficient);
            (coefficients * factor).to_residues(|lane, stored: FrInt<E>| {
                if let Some(term) = pack.get(lane) {
                    bytes.extend(
                        words(&[term.matrix, term.row, term.signal as usize]).into_iter().chain(stored.le_bytes()),
                    );
                }
            });
        }
        write(bytes).await;
    }

    write_points(A, &g1, &a, write, each_point).await;
    write_points(B_IN_G1, &g1, &b, write, each_point).await;
    write_points(B, &g2, &b, write, each_point.part(2.5)).await;
    write_points(C, &g1, c, write, each_point).await;
    write_points(H, &g1, &h, write, each_point).await;
    // No circuit hash, and no contributions.
    write(section(CEREMONY, &[0; 64 + 4])).await;
    Ok(())
}

async fn write_points<G: Curve>(
    id: u32,
    generator: &Multiples<G>,
    scalars: &[Scalar<ScalarInt<G>>],
    write: &impl AsyncFn(Vec<u8>),
    each_point: Work<'_>,
) {
    write(section_start(id, scalars.len() as u64 * point_size::<G>() as u64)).await;
    let codec = Codec::<G>::montgomery();
    for scalars in scalars.chunks(4 * TASK * each_point.threads()) {
        let pieces = each_point.map(scalars.chunks(TASK), async |scalars| {
            each_point.advance(scalars.len() as f64).await;
            codec.encode(&generator.times(scalars), scalars.len())
        });
        write(pieces.await.concat()).await;
    }
}
