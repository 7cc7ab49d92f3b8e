//! The powers of `τ`, which serve every circuit up to their size.

mod contribute;
mod prepare;
mod verify;

use ark_ec::AffineRepr;
pub use contribute::{Response, contribute};
use frumious_formats::{
    Code, Error, Output, PIECE,
    ceremony::{Hash, Knowledge, MAX_POWER, PointCodec, PowersRecord, Run, start_powers},
};
use frumious_snark::{
    PairingCurve,
    family::{ArkScalar, G1Point, G2Point},
};
use frumious_work::Work;
pub use prepare::{prepare, truncate};
pub use verify::verify;

use crate::{
    rounds::{pause, steps},
    transcript::{Blake2b, Draws, hashed, prove},
};

/// Writes the powers of `τ = α = β = 1`, and gives the challenge of the first contribution.
pub async fn start<E: PairingCurve>(power: u32, output: &mut impl Output, work: Work<'_>) -> Result<Hash, Error> {
    if !(1..=MAX_POWER).contains(&power) {
        return Err(Error::new(Code::InvalidArgument, format!("The power must be from 1 to {MAX_POWER}.")));
    }
    start_powers::<E>(output, [power; 2], false).await?;
    for run in Run::ALL {
        let generator = match run.is_in_g2() {
            false => PointCodec::<E::G1>::default().stored_one(&G1Point::<E>::generator()),
            true => PointCodec::<E::G2>::default().stored_one(&G2Point::<E>::generator()),
        };
        output.begin(run.section(), run.length(power) as u64 * generator.len() as u64).await?;
        for range in steps(0..run.length(power), PIECE / generator.len()) {
            output.write(generator.repeat(range.len())).await?;
            work.advance(0.5 * share(run, range.len(), power)).await;
        }
    }
    output.section(PowersRecord::<E>::SECTION, PowersRecord::<E>(Vec::new()).encode()).await?;
    Ok(first_challenge::<E>(power, work.part(0.5)).await)
}

/// The part of the work on all the runs that falls to some points of one. A point of G2 costs 2.5 of G1.
fn share(run: Run, points: usize, power: u32) -> f64 {
    let cost = |run: Run, points: usize| if run.is_in_g2() { 2.5 } else { 1.0 } * points as f64;
    cost(run, points) / Run::ALL.map(|run| cost(run, run.length(power))).iter().sum::<f64>()
}

/// The hash of a blank response, and of powers that are all generators.
async fn first_challenge<E: PairingCurve>(power: u32, work: Work<'_>) -> Hash {
    let generators = [hashed::<E>(&[G1Point::<E>::generator()], &[]), hashed::<E>(&[], &[G2Point::<E>::generator()])];
    let mut hash = Blake2b::default();
    hash.update(&Blake2b::of(&[]));
    for run in Run::ALL {
        let generator = &generators[usize::from(run.is_in_g2())];
        let piece = generator.repeat(run.length(power).min(PIECE / generator.len()));
        for range in steps(0..run.length(power), PIECE / generator.len()) {
            hash.update(&piece[..range.len() * generator.len()]);
            work.advance(share(run, range.len(), power)).await;
            pause().await;
        }
    }
    hash.digest()
}

/// What the proof of a contribution's secret number `which` is tied to.
fn before_proof(which: usize, challenge: &Hash) -> Blake2b {
    let mut hash = Blake2b::default();
    hash.update(&[which as u8]);
    hash.update(challenge);
    hash
}

/// The factors of `τ`, `α` and `β`, and the proofs that they are known.
fn draw_secrets<E: PairingCurve>(mut draws: Draws, challenge: &Hash) -> ([ArkScalar<E>; 3], [Knowledge<E>; 3]) {
    let secrets = [(); 3].map(|()| draws.element());
    (secrets, [0, 1, 2].map(|which| prove(&secrets[which], &before_proof(which, challenge), &mut draws)))
}

/// The hash of a whole response, from its state before the proofs.
fn response_hash<E: PairingCurve>(mut response: Blake2b, proofs: &[Knowledge<E>; 3]) -> Hash {
    response.update(&hashed::<E>(proofs.map(|proof| proof.in_g1).as_flattened(), &proofs.map(|proof| proof.in_g2)));
    response.digest()
}
