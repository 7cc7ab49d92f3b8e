//! What the two phases share: a contributor's randomness, proofs of knowledge, and ratios.

mod blake2b;
mod draws;

use ark_ec::AffineRepr;
pub use blake2b::Blake2b;
pub use draws::{Draws, times};
use frumious_field::Secret;
use frumious_formats::{
    Code, Error,
    ceremony::{Beacon, Hash, Knowledge, Label, PointCodec},
};
use frumious_snark::{
    PairingCurve, draw_secret,
    family::{ArkScalar, G1Point, G2Point, are_valid, pairing_product},
};
use frumious_work::Work;
use sha2::{Digest, Sha256};

use crate::rounds::pause;

/// A beacon may be hashed up to `2^MAX_LOG_ITERATIONS` times, which takes hours, and all of a file's twice as often.
/// A file that claims more would hang its verifier.
pub const MAX_LOG_ITERATIONS: u8 = 36;
/// The hashes of a beacon between two pauses.
const LOG_STRIDE: u8 = 16;

/// Where a contribution's secrets come from.
pub struct Contributor {
    /// Its name, and its beacon if it has one.
    pub label: Label,
    /// Without a beacon, this is mixed with the platform's generator. It may be empty.
    pub entropy: Secret<u8>,
}

impl Contributor {
    pub(crate) async fn draws(&self, work: Work<'_>) -> Result<Draws, Error> {
        let Label { name, beacon } = &self.label;
        if name.len() > 255 || beacon.as_ref().is_some_and(|beacon| !(1..=255).contains(&beacon.value.len())) {
            return Err(Error::new(Code::InvalidArgument, "A name has up to 255 bytes, and a beacon from 1 to 255."));
        }
        if let Some(beacon) = beacon {
            return beacon_draws(beacon, work).await;
        }
        let mut random = Secret::new(0, 64);
        draw_secret(&mut random)?;
        work.advance(1.0).await;
        Ok(Draws::new(&Blake2b::of(&[&random, &self.entropy])))
    }
}

/// For each contribution of a record, the draws of its beacon if it has one.
pub async fn draws_of_beacons(labels: &[&Label], work: Work<'_>) -> Result<Vec<Option<Draws>>, Error> {
    let cost = |beacon: &Beacon| (1u64 << beacon.log_iterations.min(63)) as f64;
    let total: f64 = labels.iter().filter_map(|label| label.beacon.as_ref()).map(cost).sum();
    if total > (2u64 << MAX_LOG_ITERATIONS) as f64 {
        let (claimed, limit) = ((total as u64).ilog2(), MAX_LOG_ITERATIONS + 1);
        let message = format!("Its beacons claim over 2^{limit} iterations, which is the limit: about 2^{claimed}.");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let mut draws = Vec::new();
    for label in labels {
        draws.push(match &label.beacon {
            Some(beacon) => Some(beacon_draws(beacon, work.part(cost(beacon) / total)).await?),
            None => None,
        });
    }
    Ok(draws)
}

/// The delay of many hashes keeps whoever first sees a beacon from trying out others.
async fn beacon_draws(Beacon { value, log_iterations }: &Beacon, work: Work<'_>) -> Result<Draws, Error> {
    if *log_iterations > MAX_LOG_ITERATIONS {
        let message =
            format!("A beacon of 2^{log_iterations} iterations is above the limit of 2^{MAX_LOG_ITERATIONS}.");
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let (mut hash, total) = (Sha256::digest(value), 1u64 << log_iterations);
    for done in 1..total {
        hash = Sha256::digest(hash);
        if done % (1 << LOG_STRIDE) == 0 {
            work.advance(f64::from(1 << LOG_STRIDE) / total as f64).await;
            pause().await;
        }
    }
    Ok(Draws::new(&hash))
}

/// Whether the second point of each pair is the same multiple of the first. Infinity has no ratio. All must be
/// in their subgroups.
#[inline(never)]
pub fn same_ratio<E: PairingCurve>([a, b]: [G1Point<E>; 2], [c, d]: [G2Point<E>; 2]) -> bool {
    !(a.is_zero() || b.is_zero() || c.is_zero() || d.is_zero()) && pairing_product::<E>(&[(a, d), (-b, c)]).is_one()
}

/// Whether points of both curves are all in their subgroups.
pub fn are_members<E: PairingCurve>(in_g1: &[G1Point<E>], in_g2: &[G2Point<E>]) -> bool {
    are_valid::<E::G1, _>(in_g1) && are_valid::<E::G2, _>(in_g2)
}

/// The bytes that are hashed for some points of G1, and then some of G2.
#[inline(never)]
pub fn hashed<E: PairingCurve>(in_g1: &[G1Point<E>], in_g2: &[G2Point<E>]) -> Vec<u8> {
    let (g1, g2) = (PointCodec::<E::G1>::default(), PointCodec::<E::G2>::default());
    let of_g1 = in_g1.iter().flat_map(|point| g1.uncompressed_one(point));
    of_g1.chain(in_g2.iter().flat_map(|point| g2.uncompressed_one(point))).collect()
}

/// The hash that a proof of knowledge answers: of what came before it, and then of its own points in G1.
pub fn challenge<E: PairingCurve>(before: &Blake2b, in_g1: &[G1Point<E>; 2]) -> Hash {
    let mut hash = before.clone();
    hash.update(&hashed::<E>(in_g1, &[]));
    hash.digest()
}

/// Proves knowledge of a secret, in a way that is tied to what came before.
pub fn prove<E: PairingCurve>(secret: &ArkScalar<E>, before: &Blake2b, draws: &mut Draws) -> Knowledge<E> {
    let base = draws.point();
    let in_g1 = [base, times(&base, secret)];
    Knowledge { in_g1, in_g2: times(&Draws::new(&challenge::<E>(before, &in_g1)).point(), secret) }
}

/// If a proof holds, gives a pair of points of G2 whose ratio is its secret.
pub fn proven_ratio<E: PairingCurve>(proof: &Knowledge<E>, before: &Blake2b) -> Option<[G2Point<E>; 2]> {
    let ratio = [Draws::new(&challenge::<E>(before, &proof.in_g1)).point(), proof.in_g2];
    (are_members::<E>(&proof.in_g1, &[proof.in_g2]) && same_ratio::<E>(proof.in_g1, ratio)).then_some(ratio)
}
