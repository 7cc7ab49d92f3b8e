//! A job that commits, among shards. In each round the leader sends every other shard the number of polynomials and
//! its range of each, and gets their sums back. An empty message ends the job.

use std::{cell::Cell, sync::Arc};

use frumious_field::{Field, Integer, PrimeField, Secret, Tail};
use frumious_formats::{Error, Source, plain, scalars::read_scalars};
use frumious_snark::{
    PairingCurve,
    family::{FrInt, FrStored, G1Point},
    kzg::{CommitKey, Commitments, Committer},
};
use frumious_work::Work;

use crate::{Curve, Fr, host::HostPeers, job::Context, pool::offload};

const SCALAR_BYTES: usize = FrInt::<Curve>::BYTES;
const POINT_BYTES: usize = 2 * <<Curve as PairingCurve>::Fq as PrimeField>::Int::BYTES;
/// The elements between two pauses.
const STRIDE: usize = 1 << 14;

struct Leader<'a> {
    key: &'a CommitKey<Curve>,
    job: &'a Context,
    peers: &'a HostPeers,
    round: Cell<u32>,
}

impl Leader<'_> {
    /// Sends a shard its range of each polynomial, padded with zeros to one length.
    async fn send(&self, shard: usize, polynomials: &[&[FrStored<Curve>]], work: Work<'_>) {
        let ranges = polynomials.iter().map(|all| &all[self.key.range_of(shard, all.len())]);
        let padded = ranges.clone().map(<[_]>::len).max().unwrap_or(0).max(1) * SCALAR_BYTES;
        let mut bytes = Secret::new(0, polynomials.len() * padded);
        for (elements, output) in ranges.zip(bytes.chunks_mut(padded)) {
            for (elements, output) in elements.chunks(STRIDE).zip(output.chunks_mut(STRIDE * SCALAR_BYTES)) {
                write_integers(elements, output);
                work.advance(0.0).await;
            }
        }
        self.peers.send(shard as u32, 2 * self.round.get() + 1, &bytes);
        self.peers.send(shard as u32, 2 * self.round.get(), &(polynomials.len() as u32).to_le_bytes());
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
            let (shards, blamed) = (self.key.shard.count, self.job.status.blamed.get());
            for shard in 1..shards {
                self.send(shard, polynomials, work).await;
            }
            let mut totals = self.key.commit(polynomials, work).await;
            for shard in 1..shards as u32 {
                let message =
                    self.job.open(self.peers.received(self.round.get() * shards as u32 + shard)).arrived().await;
                let sums = Secret::from(message.read(0, message.size() as usize).await.expect("a message is whole"));
                for (total, mut bytes) in totals.iter_mut().zip(sums.chunks(POINT_BYTES)) {
                    let sum: G1Point<Curve> = plain::take_point(&mut bytes).expect("a shard gives a point");
                    *total = (*total + sum).into();
                }
            }
            self.round.update(|round| round + 1);
            self.job.status.blamed.set(blamed);
            totals
        })
    }
}

/// Runs `body` with every thread or shard at its service. A job leads only once.
pub async fn lead<R: Send + 'static>(
    job: &Context,
    peers: &HostPeers,
    key: Arc<CommitKey<Curve>>,
    body: impl AsyncFnOnce(&dyn Committer<Curve>, Work<'_>) -> R + Send + 'static,
) -> R {
    if key.shard.count == 1 {
        return offload(&job.control, async move |work| body(&*key, work).await).await;
    }
    let leader = Leader { key: &key, job, peers, round: Cell::new(0) };
    let result = body(&leader, job.control.work()).await;
    (1..key.shard.count as u32).for_each(|shard| peers.send(shard, 2 * leader.round.get(), &[]));
    result
}

/// The other shards' side of [`lead`].
pub async fn follow(job: &Context, peers: &HostPeers, key: &CommitKey<Curve>) -> Result<(), Error> {
    for round in 0.. {
        let header = job.open(peers.received(2 * round)).arrived().await;
        let Ok(polynomials) = header.read(0, header.size() as usize).await?.try_into().map(u32::from_le_bytes) else {
            break;
        };
        let source = job.open(peers.received(2 * round + 1)).arrived().await;
        let scalars =
            read_scalars::<<Curve as PairingCurve>::G1>(&source, source.size() as usize / SCALAR_BYTES).await?;
        let mut sums = Vec::with_capacity(polynomials as usize * POINT_BYTES);
        for scalars in scalars.chunks(scalars.len() / polynomials as usize) {
            plain::write_point(&mut sums, &key.sum(scalars, job.control.work().part(0.0)).await);
        }
        peers.send(0, round * key.shard.count as u32 + key.shard.index as u32, &Secret::from(sums));
    }
    Ok(())
}
