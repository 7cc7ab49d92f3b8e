//! Multiplies fresh secrets into the powers.

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::Curve;
use frumious_field::Field;
use frumious_formats::{
    Code, Error, Output, PIECE, Rereadable, Source,
    ceremony::{
        Hash, Milestone, PointCodec, PowersContribution, PowersFile, PowersRecord, Run, Sections, compressed,
        start_powers,
    },
};
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, scalar_from_ark, to_ark},
};
use frumious_work::Work;

use super::{draw_secrets, first_challenge, response_hash, share};
use crate::{
    Contributor,
    group::{are_in_subgroup, scale},
    rounds::steps,
    transcript::Blake2b,
};

/// The pieces that are multiplied together: enough points for their subgroup test to cost little.
const PIECES: usize = 8;
/// The points that one task converts.
const TASK: usize = 512;

/// The hashes of a contribution.
pub struct Response {
    /// What its contributor publishes, and later finds in the record.
    pub hash: Hash,
    /// What the next contribution answers.
    pub next_challenge: Hash,
    /// Whether the old file had Lagrange forms, which the new one lacks.
    pub was_prepared: bool,
}

/// One pass from the old runs to the new.
struct Pass<'a, 'b, S: ?Sized, O> {
    old: &'a mut Sections<'b, S>,
    output: &'a mut O,
    power: u32,
    response: Blake2b,
    work: Work<'a>,
}

impl<S: Source + ?Sized, O: Output> Pass<'_, '_, S, O> {
    /// Multiplies point `i` of a run by `first · ratio^i`, and gives the new point number `kept`.
    async fn run<C: Curve, A: SWCurveConfig>(
        &mut self,
        run: Run,
        factors: [&C::Scalar; 2],
        kept: usize,
    ) -> Result<ArkPoint<A>, Error> {
        let (codec, size, length) = (PointCodec::<C>::default(), PointCodec::<C>::SIZE, run.length(self.power));
        let mut kept_point = [None];
        self.output.begin(run.section(), length as u64 * size as u64).await?;
        for range in steps(0..length, PIECE / size * PIECES) {
            let work = self.work.part(share(run, range.len(), self.power));
            let points = self.old.points::<C>(run.section(), range.clone(), work.part(0.01)).await?;
            // The multiples of a point of small order would give away a little of the secret, each.
            if points.iter().any(Option::is_none) || !are_in_subgroup(&points, work.part(0.04)).await? {
                let section = run.section();
                return Err(self
                    .old
                    .corrupt(format_args!("section {section} has infinity or a point outside the subgroup")));
            }
            let encode = |new: &[_]| (codec.stored(new), compressed::<C>(&codec.uncompressed(new)));
            let encoded = scale(&points, (factors, range.start), &encode, work.part(0.95)).await;
            let (stored, hashed): (Vec<_>, Vec<_>) = encoded.into_iter().unzip();
            if range.start == 0 {
                codec.decode(&stored[0][kept * size..][..size], &mut kept_point).expect("it is a multiple of a point");
            }
            // The recorded state shows where these pieces end: see `Blake2b::update`.
            hashed.concat().chunks(PIECE / size * size / 2).for_each(|piece| self.response.update(piece));
            for piece in stored.chunks(16) {
                self.output.write(piece.concat()).await?;
            }
        }
        Ok(to_ark(kept_point[0].as_ref()))
    }
}

/// Hashes `count` points that the output holds from `offset` on.
async fn hash_written<C: Curve>(
    output: &mut impl Rereadable,
    (offset, count): (u64, usize),
    hash: &mut Blake2b,
    work: Work<'_>,
) -> Result<(), Error> {
    let (codec, size) = (PointCodec::<C>::default(), PointCodec::<C>::SIZE);
    for range in steps(0..count, PIECE / size) {
        let piece = output.reread(offset + range.start as u64 * size as u64, range.len() * size).await?;
        let converted = work.map(piece.chunks(TASK * size), async |bytes| {
            let mut points = [None].repeat(bytes.len() / size);
            work.advance(points.len() as f64 / count as f64).await;
            codec.decode(bytes, &mut points).map(|()| codec.uncompressed(&points))
        });
        for bytes in converted.await {
            hash.update(
                &bytes.map_err(|_| Error::new(Code::Host, "The output changed while it was written. Try again."))?,
            );
        }
    }
    Ok(())
}

/// Writes the powers after one more contribution. The next challenge hashes the response before the points, and the
/// response is only known after them, so the output is read once more.
///
/// The secrets pass through the stack and the heap: a caller that outlives the call must erase both.
pub async fn contribute<E: PairingCurve, S: Source + ?Sized>(
    mut file: PowersFile<'_, E, S>,
    contributor: Contributor,
    output: &mut impl Rereadable,
    work: Work<'_>,
) -> Result<Response, Error> {
    let power = file.power;
    if power != file.ceremony_power {
        let message = "The powers-of-tau file has been truncated, so it takes no contribution. Use the whole file.";
        return Err(Error::new(Code::InvalidArgument, message));
    }
    let (mut record, was_prepared) = (file.record().await?, file.is_prepared().unwrap_or(true));
    let challenge = match record.0.last() {
        Some(last) => last.next_challenge,
        None => first_challenge::<E>(power, work.part(0.01)).await,
    };
    let (secrets, proofs) = draw_secrets::<E>(contributor.draws(work.part(0.01)).await?, &challenge);
    let ([tau, alpha, beta], one) = (secrets.map(scalar_from_ark::<E>), E::Fr::one());

    let mut offset = start_powers::<E>(output, [power; 2], false).await?;
    let mut pass = Pass { old: &mut file.sections, output, power, response: Blake2b::default(), work: work.part(0.95) };
    pass.response.update(&challenge);
    let after = Milestone {
        tau: (
            pass.run::<E::G1, _>(Run::Tau, [&one, &tau], 1).await?,
            pass.run::<E::G2, _>(Run::TauInG2, [&one, &tau], 1).await?,
        ),
        alpha: pass.run::<E::G1, _>(Run::Alpha, [&alpha, &tau], 0).await?,
        beta: (
            pass.run::<E::G1, _>(Run::Beta, [&beta, &tau], 0).await?,
            pass.run::<E::G2, _>(Run::BetaInG2, [&beta, &tau], 0).await?,
        ),
    };
    let (response_state, hash) = (pass.response.state(), response_hash(pass.response, &proofs));

    let mut next = Blake2b::default();
    next.update(&hash);
    for run in Run::ALL {
        // Twelve bytes start each section.
        let (place, work) = ((offset + 12, run.length(power)), work.part(0.03 * share(run, run.length(power), power)));
        match run.is_in_g2() {
            false => hash_written::<E::G1>(output, place, &mut next, work).await?,
            true => hash_written::<E::G2>(output, place, &mut next, work).await?,
        }
        offset = place.0 + place.1 as u64 * run.point_size::<E>() as u64;
    }
    let next_challenge = next.digest();
    record.0.push(PowersContribution { after, proofs, response_state, next_challenge, label: contributor.label });
    output.section(PowersRecord::<E>::SECTION, record.encode()).await?;
    Ok(Response { hash, next_challenge, was_prepared })
}
