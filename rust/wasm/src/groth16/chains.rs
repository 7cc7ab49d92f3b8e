//! Chains on their way between shards.

use frumious_field::PrimeField;
use frumious_formats::{Error, Source, chains};
use frumious_snark::{
    Secret,
    groth16::{Chains, Quotient, Stage},
};
use frumious_work::{Shard, Work};

use crate::{host::HostPeers, job::Context};

/// Where a shard's part of a stage arrives.
fn slot(stage: Stage, from: Shard) -> u32 {
    (stage as usize * from.count + from.index) as u32
}

/// The first slot that chains leave free.
pub fn free_slot(shards: usize) -> u32 {
    slot(Stage::Combined, Shard { index: shards, count: shards })
}

fn others(shard: Shard) -> impl Iterator<Item = Shard> {
    (0..shard.count).filter(move |&index| index != shard.index).map(move |index| Shard { index, ..shard })
}

/// Sends each other shard its part of the chains, and gives this one's, to which theirs are yet to be joined.
pub async fn send<F: PrimeField>(
    chains: Chains<F>,
    quotient: &Quotient<F>,
    peers: &HostPeers,
    shard: Shard,
    work: Work<'_>,
) -> Chains<F> {
    for other in others(shard) {
        let message = chains::encode(&chains, &quotient.area(chains.stage, other));
        peers.deal(other.index as u32, slot(chains.stage, shard), &message);
        work.advance(0.0).await;
    }
    peers.end_round();
    quotient.regroup(chains, shard)
}

/// Whether the other shards' parts of a stage have come.
pub fn have_arrived(stage: Stage, peers: &HostPeers, shard: Shard) -> bool {
    others(shard).all(|other| peers.received(slot(stage, other)).has_arrived())
}

/// Joins them to this shard's own.
pub async fn receive<F: PrimeField>(
    mut own: Chains<F>,
    peers: &HostPeers,
    shard: Shard,
    job: &Context,
) -> Result<Chains<F>, Error> {
    for other in others(shard) {
        let source = job.open(peers.received(slot(own.stage, other)));
        let message = Secret::from(source.read(0, source.size() as usize).await?);
        chains::join(&mut own, &message);
        job.control.work().advance(0.0).await;
    }
    Ok(own)
}
