//! NTT chains on their way between shards. Both ends run the same module, so elements travel as bare residues.

use frumious_field::{Integer, PrimeField, Tail};
use frumious_formats::{Error, PIECE, Source};
use frumious_snark::{
    Secret,
    groth16::{Basis, Chains, Duties},
};
use frumious_work::{Shard, Work};

use crate::{host::HostPeers, job::Context};

/// Each chain arrives in the slot of its number.
pub const SLOTS: u32 = 3;

/// The elements that one piece of a file holds.
const fn stride<F: PrimeField>() -> usize {
    PIECE / F::Int::BYTES
}

/// Sends each other shard its range of the chains that are not empty, and gives this one's.
pub async fn send<F: PrimeField>(
    mut chains: Chains<F>,
    peers: &HostPeers,
    basis: Basis,
    shard: Shard,
    work: Work<'_>,
) -> Chains<F> {
    for (slot, chain) in (0..).zip(&mut chains).filter(|(_, chain)| !chain.is_empty()) {
        for index in (0..shard.count).filter(|&index| index != shard.index) {
            let elements = &chain[basis.range(Shard { index, ..shard }, chain.len())];
            let mut bytes = Secret::new(0, elements.len() * F::Int::BYTES);
            for (elements, output) in elements.chunks(stride::<F>()).zip(bytes.chunks_mut(PIECE)) {
                write_residues::<F>(elements, output);
                work.advance(0.0).await;
            }
            peers.send(index as u32, slot, &bytes);
        }
        let range = basis.range(shard, chain.len());
        let mut own = Secret::new(F::STORED_ZERO, range.len());
        own.copy_from_slice(&chain[range]);
        *chain = own;
    }
    chains
}

/// Whether the chains that other shards compute have all come.
pub fn have_arrived(peers: &HostPeers, shard: Shard) -> bool {
    (0..SLOTS).zip(shard.chains()).all(|(slot, is_own)| is_own || peers.received(slot).has_arrived())
}

/// Completes this shard's range of all three chains.
pub async fn receive<F: PrimeField>(
    mut chains: Chains<F>,
    peers: &HostPeers,
    job: &Context,
    basis: Basis,
    shard: Shard,
    size: usize,
) -> Result<Chains<F>, Error> {
    for ((slot, chain), _) in (0..).zip(&mut chains).zip(shard.chains()).filter(|(_, is_own)| !is_own) {
        let source = job.open(peers.received(slot));
        *chain = Secret::new(F::STORED_ZERO, basis.range(shard, size).len());
        for (elements, offset) in chain.chunks_mut(stride::<F>()).zip((0..).step_by(PIECE)) {
            let bytes = Secret::from(source.read(offset, elements.len() * F::Int::BYTES).await?);
            read_residues::<F>(&bytes, elements);
        }
    }
    Ok(chains)
}

#[inline(never)]
fn write_residues<F: PrimeField>(elements: &[F::Stored], output: &mut [u8]) {
    for (pack, output) in elements.chunks(F::WIDTH).zip(output.chunks_mut(F::WIDTH * F::Int::BYTES)) {
        F::load(pack).to_residues(|lane, residue| {
            residue.write_le_bytes(&mut output[pack.index_of_lane(lane) * F::Int::BYTES..]);
        });
    }
}

#[inline(never)]
fn read_residues<F: PrimeField>(bytes: &[u8], elements: &mut [F::Stored]) {
    for (pack, bytes) in elements.chunks_mut(F::WIDTH).zip(bytes.chunks(F::WIDTH * F::Int::BYTES)) {
        F::from_residues(|lane| F::Int::from_le_bytes(&bytes[pack.index_of_lane(lane) * F::Int::BYTES..])).store(pack);
    }
}
