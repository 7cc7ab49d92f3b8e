//! NTT chains on their way between shards. Both ends run the same module, so elements travel as bare residues.

use frumious_field::{Field, Integer, PrimeField};
use frumious_formats::{Error, PIECE, Source};
use frumious_snark::{
    Secret,
    groth16::{Basis, Chains, Shard},
};
use frumious_work::Work;

use crate::Fr;

type Int = <Fr as PrimeField>::Int;
type Stored = <Fr as Field>::Stored;

/// The elements that one piece of a file holds.
const STRIDE: usize = PIECE / Int::BYTES;

/// The first shard's range is the longest.
fn padded_bytes(basis: Basis, shards: usize, size: usize) -> usize {
    basis.range(Shard { index: 0, count: shards }, size).len() * Int::BYTES
}

/// For each shard in turn, its range of each chain that is not empty, padded to one length.
pub async fn encode(chains: &Chains<Fr>, basis: Basis, shards: usize, work: Work<'_>) -> Vec<u8> {
    let chains: Vec<_> = chains.iter().filter(|chain| !chain.is_empty()).collect();
    let Some(size) = chains.first().map(|chain| chain.len()) else { return Vec::new() };
    let padded = padded_bytes(basis, shards, size);
    let mut bytes = vec![0; shards * chains.len() * padded];
    for (i, output) in bytes.chunks_exact_mut(padded).enumerate() {
        let elements = &chains[i % chains.len()][basis.range(Shard { index: i / chains.len(), count: shards }, size)];
        for (elements, output) in elements.chunks(STRIDE).zip(output.chunks_mut(PIECE)) {
            write_residues(elements, output);
            work.advance(0.0).await;
        }
    }
    bytes
}

/// Reads one shard's range of all three chains.
pub async fn decode(source: &impl Source, basis: Basis, shard: Shard, size: usize) -> Result<Chains<Fr>, Error> {
    let padded = padded_bytes(basis, shard.count, size) as u64;
    assert_eq!(source.size(), 3 * padded);
    let mut chains = [(); 3].map(|()| Secret::new(Fr::STORED_ZERO, basis.range(shard, size).len()));
    for (chain, start) in chains.iter_mut().zip([0, padded, 2 * padded]) {
        for (elements, offset) in chain.chunks_mut(STRIDE).zip((start..).step_by(PIECE)) {
            let mut bytes = source.read(offset, elements.len() * Int::BYTES).await?;
            read_residues(&bytes, elements);
            bytes.fill(0);
            std::hint::black_box(bytes);
        }
    }
    Ok(chains)
}

#[inline(never)]
fn write_residues(elements: &[Stored], output: &mut [u8]) {
    for (pack, output) in elements.chunks(Fr::WIDTH).zip(output.chunks_mut(Fr::WIDTH * Int::BYTES)) {
        Fr::load(pack).to_residues(|lane, residue| {
            residue.write_le_bytes(&mut output[lane.min(pack.len() - 1) * Int::BYTES..]);
        });
    }
}

#[inline(never)]
fn read_residues(bytes: &[u8], elements: &mut [Stored]) {
    for (pack, bytes) in elements.chunks_mut(Fr::WIDTH).zip(bytes.chunks(Fr::WIDTH * Int::BYTES)) {
        Fr::from_residues(|lane| Int::from_le_bytes(&bytes[lane.min(pack.len() - 1) * Int::BYTES..])).store(pack);
    }
}
