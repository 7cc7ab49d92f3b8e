//! Checks that a file holds the powers of one secret, to which each contributor of its record added a factor.
//!
//! A run is checked through `Σ zⁱPᵢ` at a random `z`, which needs no more memory than one chunk. Two different runs
//! agree on that sum for fewer than 2^30 of the 2^253 values of `z`.

use ark_ec::{AffineRepr, CurveGroup, short_weierstrass::SWCurveConfig};
use ark_ff::Field as _;
use frumious_curve::Curve;
use frumious_field::{Field, PrimeField, Uint};
use frumious_formats::{
    Code, Error, Source,
    ceremony::{
        Hash, Milestone, Point, PointCodec, PowersContribution, PowersFile, PowersRecord, Run, Sections,
        curve_of_powers,
    },
};
use frumious_poly::Domain;
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, ArkScalar, G1Point, G2Point, integer_from_ark, to_ark},
};
use frumious_work::Work;

use super::{before_proof, draw_secrets, first_challenge, response_hash, share};
use crate::{
    Entry, Verdict,
    group::{are_in_subgroup, integers, progression, weighted_sum},
    rounds::{in_rounds, steps},
    transcript::{Blake2b, Draws, are_members, draws_of_beacons, proven_ratio, same_ratio, times},
    verdict::require,
};

/// The points of one sum.
const CHUNK: usize = 1 << 16;

/// What is wrong with one contribution, if anything. `draws` are its beacon's.
fn fault<E: PairingCurve>(
    (old, challenge): (&Milestone<E>, &Hash),
    PowersContribution { after: new, proofs, .. }: &PowersContribution<E>,
    draws: Option<&Draws>,
) -> Option<&'static str> {
    if let Some(draws) = draws {
        let expected = draw_secrets::<E>(draws.clone(), challenge).1;
        if expected.iter().zip(proofs).any(|(expected, proof)| expected.in_g1 != proof.in_g1) {
            return Some("does not come from its beacon");
        }
    }
    let ratios = [0, 1, 2].map(|which| proven_ratio(&proofs[which], &before_proof(which, challenge)));
    let [Some(tau), Some(alpha), Some(beta)] = ratios else { return Some("has no valid proof of its secrets") };
    let follows = are_members::<E>(&[new.tau.0, new.alpha, new.beta.0], &[new.tau.1, new.beta.1])
        && same_ratio::<E>([old.tau.0, new.tau.0], tau)
        && same_ratio::<E>([old.alpha, new.alpha], alpha)
        && same_ratio::<E>([old.beta.0, new.beta.0], beta)
        && same_ratio::<E>(proofs[0].in_g1, [old.tau.1, new.tau.1])
        && same_ratio::<E>(proofs[2].in_g1, [old.beta.1, new.beta.1]);
    (!follows).then_some("does not follow from the one before")
}

async fn check_record<E: PairingCurve>(
    PowersRecord(contributions): &PowersRecord<E>,
    ceremony_power: u32,
    work: Work<'_>,
) -> Result<Vec<Entry>, Error> {
    let (g1, g2) = (G1Point::<E>::generator(), G2Point::<E>::generator());
    let start = Milestone { tau: (g1, g2), alpha: g1, beta: (g1, g2) };
    let labels: Vec<_> = contributions.iter().map(|contribution| &contribution.label).collect();
    let beacons = draws_of_beacons(&labels, work.part(0.2)).await?;
    let first = first_challenge::<E>(ceremony_power, work.part(0.4)).await;
    let (mut links, mut entries, mut before) = (Vec::new(), Vec::new(), (&start, &first));
    for ((contribution, number), draws) in contributions.iter().zip(1..).zip(beacons) {
        let response = Blake2b::resume(&contribution.response_state);
        require(response.is_some(), format_args!("Contribution {number} has a garbled response hash"))?;
        let hashes = response.map(|response| response_hash(response, &contribution.proofs));
        entries.extend(hashes.map(|hash| Entry { hash, label: contribution.label.clone() }));
        links.push((before, contribution, draws));
        before = (&contribution.after, &contribution.next_challenge);
    }
    let faults = in_rounds(&links, work.part(0.4), async |(before, contribution, draws), work| {
        work.advance(1.0).await;
        fault(*before, contribution, draws.as_ref())
    });
    for (fault, number) in faults.await.into_iter().zip(1..) {
        require(fault.is_none(), format_args!("Contribution {number} {}", fault.unwrap_or_default()))?;
    }
    Ok(entries)
}

/// One pass over the runs.
struct Pass<'a, 'b, E: PairingCurve, S: ?Sized> {
    sections: &'a mut Sections<'b, S>,
    power: u32,
    is_prepared: bool,
    z: ArkScalar<E>,
    /// Of the last response, and of the points so far.
    hash: Blake2b,
    work: Work<'a>,
}

/// The ends of a run, and two points whose ratio is that of each point to the one before, if they all have one.
struct Summary<A: SWCurveConfig> {
    first: ArkPoint<A>,
    ratio: [ArkPoint<A>; 2],
}

impl<E: PairingCurve, S: Source + ?Sized> Pass<'_, '_, E, S> {
    async fn members<C: Curve>(
        &mut self,
        section: u32,
        range: std::ops::Range<usize>,
        work: Work<'_>,
    ) -> Result<Vec<Point<C>>, Error> {
        let points = self.sections.points(section, range, work.part(0.5)).await?;
        let holds = are_in_subgroup(&points, work.part(0.5)).await?;
        require(holds, format_args!("Section {section} has a point outside the subgroup"))?;
        Ok(points)
    }

    /// `Σ zⁱPᵢ` over the first `length` points, from their Lagrange form of the next power of two.
    async fn sum_from_lagrange<C: Curve<Scalar = E::Fr>, A: SWCurveConfig>(
        &mut self,
        run: Run,
        length: usize,
        work: Work<'_>,
    ) -> Result<ArkPoint<A>, Error> {
        let (size, z, one) =
            (length.next_power_of_two(), E::Fr::from_integer(&integer_from_ark(&self.z)), E::Fr::one());
        let root = if size == 1 { one } else { Domain::root_of_unity(size.ilog2(), E::NON_RESIDUE) };
        let (z_to_size, mut sum) = (z.pow(&Uint([size as u64])), ArkPoint::<A>::identity().into_group());
        for range in steps(0..size, CHUNK) {
            let work = work.part(range.len() as f64 / size as f64);
            let place = size - 1 + range.start..size - 1 + range.end;
            let points = self.members::<C>(run.lagrange_section(), place, work.part(0.2)).await?;
            // Pᵢ is Σ ωⁱʲLⱼ, so with t = zωʲ the factor of Lⱼ is Σ tⁱ = (t^length - 1)/(t - 1).
            let ts = progression(&z, &root, range.clone());
            let mut factors: Vec<_> = ts.iter().map(|t| *t * (*t - one)).collect();
            E::Fr::invert_all(&mut factors);
            for (factor, t) in factors.iter_mut().zip(&ts) {
                *factor = *factor * (if length == size { z_to_size * t } else { z_to_size } - t);
            }
            let factors = integers(&factors, range.len());
            sum += to_ark::<C, A>(weighted_sum(&|i| &points[i], &factors, work.part(0.8)).await.as_ref());
        }
        Ok(sum.into_affine())
    }

    /// Hashes and sums a run, and checks its Lagrange forms on the way.
    async fn run<C: Curve<Scalar = E::Fr>, A: SWCurveConfig<ScalarField = ArkScalar<E>>>(
        &mut self,
        run: Run,
    ) -> Result<Summary<A>, Error> {
        let (codec, length, section) = (PointCodec::<C>::default(), run.length(self.power), run.section());
        let (z, has_forms) = (E::Fr::from_integer(&integer_from_ark(&self.z)), self.is_prepared && length > 1);
        let each = self.work.part(share(run, 1, self.power) / if has_forms { 3.0 } else { 1.0 });
        let (mut sum, mut done) = (ArkPoint::<A>::identity().into_group(), 0);
        while done < length {
            let range = done..length.min(done + done.clamp(1, CHUNK));
            let work = each.part(range.len() as f64);
            let points = self.members::<C>(section, range.clone(), work.part(0.2)).await?;
            self.hash.update(&codec.uncompressed(&points));
            let factors = integers(&progression(&E::Fr::one(), &z, range.clone()), range.len());
            sum += to_ark::<C, A>(weighted_sum(&|i| &points[i], &factors, work.part(0.8)).await.as_ref());
            done = range.end;
            if has_forms && (done.is_power_of_two() || done == length) {
                let holds = sum == self.sum_from_lagrange::<C, A>(run, done, each.part(done as f64)).await?;
                let form = run.lagrange_section();
                require(holds, format_args!("Section {form} is not the Lagrange form of section {section}"))?;
            }
        }
        let first = self.sections.point::<C, A>(section, 0, each).await?;
        let last = self.sections.point::<C, A>(section, length - 1, each).await?;
        // z·Σ zⁱPᵢ over all but the last, and Σ zⁱPᵢ over all but the first.
        let lower = times(&(sum - times(&last, &self.z.pow([length as u64 - 1]))).into_affine(), &self.z);
        Ok(Summary { first, ratio: [lower, (sum - first).into_affine()] })
    }
}

async fn check<E: PairingCurve, S: Source + ?Sized>(source: &S, work: Work<'_>) -> Result<Verdict, Error> {
    let mut file = PowersFile::<E, S>::open(source).await?;
    let (record, is_prepared, power) = (file.record().await?, file.is_prepared()?, file.power);
    let Some(PowersContribution { after, next_challenge, .. }) = record.0.last() else {
        return Ok(Verdict::Invalid("The file has no contribution, so its secret is 1 and anyone can forge.".into()));
    };
    // The largest Lagrange form has twice the file's powers.
    if is_prepared && power >= Domain::<E::Fr>::two_adicity() {
        let message = "A prepared file of 2^28 powers on bn128 is above the limit. Verify a truncated one.";
        return Err(Error::new(Code::LimitExceeded, message));
    }
    let contributions = check_record(&record, file.ceremony_power, work.part(0.1)).await?;

    let mut seed = [0; 32];
    getrandom::fill(&mut seed)?;
    let (z, hash, work) = (Draws::new(&seed).element(), Blake2b::default(), work.part(0.9));
    let mut pass = Pass::<E, S> { sections: &mut file.sections, power, is_prepared, z, hash, work };
    pass.hash.update(&contributions[contributions.len() - 1].hash);
    let (g1, g2) = (G1Point::<E>::generator(), G2Point::<E>::generator());
    for run in Run::ALL {
        let holds = if run.is_in_g2() {
            let Summary { first, ratio } = pass.run::<E::G2, E::ArkG2>(run).await?;
            if run == Run::BetaInG2 {
                first == after.beta.1
            } else {
                first == g2 && same_ratio::<E>([g1, after.tau.0], ratio)
            }
        } else {
            let Summary { first, ratio } = pass.run::<E::G1, E::ArkG1>(run).await?;
            let expected = match run {
                Run::Alpha => after.alpha,
                Run::Beta => after.beta.0,
                _ => g1,
            };
            first == expected && same_ratio::<E>(ratio, [g2, after.tau.1])
        };
        require(holds, format_args!("Section {} is not what the last contribution left", run.section()))?;
    }
    // A truncated file lacks most of what that hash covers.
    let hash_holds = power < file.ceremony_power || pass.hash.digest() == *next_challenge;
    require(hash_holds, "The next challenge is not the hash of the last response and its points")?;
    Ok(Verdict::Valid { hash: *next_challenge, is_prepared, contributions })
}

/// Checks every point of a file, and its record. Fails if it is no whole `.ptau` at all.
pub async fn verify<E: PairingCurve, S: Source + ?Sized>(source: &S, work: Work<'_>) -> Result<Verdict, Error> {
    curve_of_powers(source).await?;
    Verdict::of(check::<E, S>(source, work).await)
}
