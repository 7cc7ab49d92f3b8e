//! Sums on their way to the first shard. They go twice, so that it can blind A and B while the others still sum C.

use frumious_formats::{Error, Source, plain};
use frumious_snark::{PairingCurve, Secret, groth16::Sums};
use frumious_work::Shard;

use super::chains;
use crate::{host::HostPeers, job::Context};

/// What is whole in some sums.
#[derive(Clone, Copy)]
pub enum Whole {
    AAndB,
    All,
}

fn slot(whole: Whole, from: Shard) -> u32 {
    chains::free_slot(from.count) + (whole as usize * from.count + from.index) as u32
}

/// The first shard keeps its own.
pub fn send<E: PairingCurve>(Sums(sums): &Sums<E>, whole: Whole, peers: &HostPeers, shard: Shard) {
    if shard.index > 0 {
        peers.send(0, slot(whole, shard), &Secret::from(plain::encode_proof(sums)));
    }
}

/// Waits for those of every other shard.
pub async fn receive<E: PairingCurve>(
    own: Sums<E>,
    whole: Whole,
    peers: &HostPeers,
    shard: Shard,
    job: &Context,
) -> Result<Vec<Sums<E>>, Error> {
    let mut all = vec![own];
    for index in 1..shard.count {
        let message = job.open(peers.received(slot(whole, Shard { index, ..shard }))).arrived().await;
        let bytes = Secret::from(message.read(0, message.size() as usize).await?);
        all.push(Sums(plain::take_proof(&mut &*bytes).expect("a shard gives its sums")));
    }
    job.blame_nothing();
    Ok(all)
}
