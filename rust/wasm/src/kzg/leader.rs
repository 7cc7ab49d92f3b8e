//! The leader's side of a job that commits.

use std::{cell::Cell, sync::Arc};

use frumious_field::{Field, Integer, PrimeField, Secret, Tail};
use frumious_formats::{Source, plain};
use frumious_snark::{
    PairingCurve,
    family::{FrInt, FrStored, G1Point},
    kzg::{CommitKey, Commitments, Committer},
};
use frumious_work::Work;

use crate::{Curve, Fr, job::Context, pool::offload};

const SCALAR_BYTES: usize = FrInt::<Curve>::BYTES;
const POINT_BYTES: usize = 2 * <<Curve as PairingCurve>::Fq as PrimeField>::Int::BYTES;
/// The elements between two pauses.
const STRIDE: usize = 1 << 14;

struct Leader<'a> {
    key: &'a CommitKey<Curve>,
    job: &'a Context,
    /// File 0 is the job's input, and each further one has the sums of a round.
    round: Cell<u32>,
}

impl Leader<'_> {
    /// For each other shard in turn, its range of each polynomial, padded with zeros to one length.
    async fn pieces(&self, polynomials: &[&[FrStored<Curve>]], work: Work<'_>) -> Vec<u8> {
        let ranges = (1..self.key.shard.count)
            .flat_map(|shard| polynomials.iter().map(move |all| &all[self.key.range_of(shard, all.len())]));
        let padded = ranges.clone().map(<[_]>::len).max().unwrap_or(0).max(1) * SCALAR_BYTES;
        let mut bytes = Secret::new(0, ranges.clone().count() * padded);
        for (elements, output) in ranges.zip(bytes.chunks_mut(padded)) {
            for (elements, output) in elements.chunks(STRIDE).zip(output.chunks_mut(STRIDE * SCALAR_BYTES)) {
                write_integers(elements, output);
                work.advance(0.0).await;
            }
        }
        bytes.release()
    }
}

#[inline(never)]
fn write_integers(elements: &[FrStored<Curve>], output: &mut [u8]) {
    for (pack, output) in elements.chunks(Fr::WIDTH).zip(output.chunks_mut(Fr::WIDTH * SCALAR_BYTES)) {
        Fr::load(pack)
            .to_integers(|lane, value| value.write_le_bytes(&mut output[pack.index_of_lane(lane) * SCALAR_BYTES..]));
    }
}

impl Committer<Curve> for Leader<'_> {
    fn commit<'a>(&'a self, polynomials: &'a [&'a [FrStored<Curve>]], work: Work<'a>) -> Commitments<'a, Curve> {
        Box::pin(async move {
            self.job.write(self.pieces(polynomials, work).await).await;
            let mut totals = self.key.commit(polynomials, work).await;
            let count = (self.key.shard.count - 1) * polynomials.len();
            self.round.update(|round| round + 1);
            let file = self.job.file(self.round.get(), (count * POINT_BYTES) as f64);
            let sums = Secret::from(file.read(0, count * POINT_BYTES).await.expect("each shard gives its sums"));
            for (index, mut bytes) in sums.chunks(POINT_BYTES).enumerate() {
                let sum: G1Point<Curve> = plain::take_point(&mut bytes).expect("a shard gives a point");
                totals[index % polynomials.len()] = (totals[index % polynomials.len()] + sum).into();
            }
            // Later errors are about the input again.
            self.job.file(0, 0.0);
            totals
        })
    }
}

/// Runs `body` with every thread or shard at its service. It must be the last thing that its job does.
pub async fn lead<R: Send + 'static>(
    job: &Context,
    key: Arc<CommitKey<Curve>>,
    body: impl AsyncFnOnce(&dyn Committer<Curve>, Work<'_>) -> R + Send + 'static,
) -> R {
    if key.shard.count == 1 {
        return offload(&job.control, async move |work| body(&*key, work).await).await;
    }
    body(&Leader { key: &key, job, round: Cell::new(0) }, job.control.work()).await
}
