//! NTT chains on their way between shards. Both ends run the same module, so elements travel as bare residues.

use frumious_field::{Integer, PrimeField, Tail};
use frumious_formats::{Error, PIECE, Source};
use frumious_snark::{
    Secret,
    groth16::{Basis, Chains},
};
use frumious_work::{Shard, Work};

/// The elements that one piece of a file holds.
const fn stride<F: PrimeField>() -> usize {
    PIECE / F::Int::BYTES
}

/// The first shard's range is the longest.
fn padded_bytes<F: PrimeField>(basis: Basis, shards: usize, size: usize) -> usize {
    basis.range(Shard { index: 0, count: shards }, size).len() * F::Int::BYTES
}

/// For each shard in turn, its range of each chain that is not empty, padded to one length.
pub async fn encode<F: PrimeField>(chains: &Chains<F>, basis: Basis, shards: usize, work: Work<'_>) -> Vec<u8> {
    let chains: Vec<_> = chains.iter().filter(|chain| !chain.is_empty()).collect();
    let Some(size) = chains.first().map(|chain| chain.len()) else { return Vec::new() };
    let padded = padded_bytes::<F>(basis, shards, size);
    let mut bytes = vec![0; shards * chains.len() * padded];
    for (i, output) in bytes.chunks_exact_mut(padded).enumerate() {
        let elements = &chains[i % chains.len()][basis.range(Shard { index: i / chains.len(), count: shards }, size)];
        for (elements, output) in elements.chunks(stride::<F>()).zip(output.chunks_mut(PIECE)) {
            write_residues::<F>(elements, output);
            work.advance(0.0).await;
        }
    }
    bytes
}

/// Reads one shard's range of all three chains.
pub async fn decode<F: PrimeField>(
    source: &impl Source,
    basis: Basis,
    shard: Shard,
    size: usize,
) -> Result<Chains<F>, Error> {
    let padded = padded_bytes::<F>(basis, shard.count, size) as u64;
    assert_eq!(source.size(), 3 * padded);
    let mut chains = [(); 3].map(|()| Secret::new(F::STORED_ZERO, basis.range(shard, size).len()));
    for (chain, start) in chains.iter_mut().zip([0, padded, 2 * padded]) {
        for (elements, offset) in chain.chunks_mut(stride::<F>()).zip((start..).step_by(PIECE)) {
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
