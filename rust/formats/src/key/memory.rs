//! The memory for one shard of a key.

use frumious_curve::Affine;
use frumious_field::{Field, Integer};
use frumious_msm::Bases;
use frumious_snark::{
    PairingCurve,
    family::FrInt,
    groth16::{Basis, Shape},
};
use frumious_work::Shard;

use super::Stripes;
use crate::{PIECE, points::point_size};

/// What outlasts a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeping {
    /// Bases are dropped once they are summed.
    Nothing,
    /// The key.
    Key,
    /// The key, and the scalars of the last proof.
    LastProof,
}

/// The bases that a key for one proof holds before it sums them. An MSM of a fraction of this costs more for each.
pub(super) const HELD_BYTES: u64 = 24 << 20;

/// The bytes of one base, in each of the queries A, B, C and H.
pub(super) const fn base_bytes<E: PairingCurve>() -> [u64; 4] {
    let (g1, g2) = (Bases::<Affine<E::G1>>::BYTES_PER_BASE as u64, Bases::<Affine<E::G2>>::BYTES_PER_BASE as u64);
    [g1, g2, g1, g1]
}

pub(super) fn verifier_bytes<E: PairingCurve>(shape: Shape) -> u64 {
    (shape.public as u64 + 1) * 8 * point_size::<E::G1>() as u64 + PIECE as u64
}

/// An upper bound on what a shard allocates besides its queries and its matrices.
pub(super) fn other_bytes<E: PairingCurve>(
    shape: Shape,
    basis: Basis,
    shard: Shard,
    keeping: Keeping,
    threads: usize,
) -> u64 {
    let domain = shape.domain as u64 * size_of::<<E::Fr as Field>::Stored>() as u64;
    let last_proof = (shape.signals as u64 + basis.range(shard, shape.domain).len() as u64) * FrInt::<E>::BYTES as u64;
    verifier_bytes::<E>(shape)
        + domain
        + u64::from(keeping == Keeping::LastProof) * 2 * last_proof
        + shape.working_bytes::<E>(shard, basis, Stripes::of(shape, basis, shard)[0].most(), threads)
        + 3 * PIECE as u64
}
