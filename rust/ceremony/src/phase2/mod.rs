//! A Groth16 key for one circuit. It starts with `δ = 1`, and each contribution multiplies a factor into that.

mod columns;
mod contribute;
mod overrun;
mod start;
mod verify;

pub use contribute::{Receipt, contribute};
use frumious_formats::ceremony::{KeyContribution, KeyRecord};
use frumious_snark::PairingCurve;
pub use start::start;
pub use verify::{Origin, verify};

use crate::transcript::{Blake2b, hashed};

/// The bytes of a contribution that are hashed: alone for its contributor, and in the transcript of each later one.
fn hashed_contribution<E: PairingCurve>(
    KeyContribution { delta, proof, transcript, .. }: &KeyContribution<E>,
) -> Vec<u8> {
    [&hashed::<E>(&[*delta, proof.in_g1[0], proof.in_g1[1]], &[proof.in_g2]), &transcript[..]].concat()
}

/// What each contribution's proof is tied to, and lastly what the next one's will be.
fn transcripts<E: PairingCurve>(record: &KeyRecord<E>) -> Vec<Blake2b> {
    let mut hash = Blake2b::default();
    let parts =
        std::iter::once(record.circuit_hash.to_vec()).chain(record.contributions.iter().map(hashed_contribution));
    let after = |part: Vec<u8>| {
        hash.update(&part);
        hash.clone()
    };
    parts.map(after).collect()
}
