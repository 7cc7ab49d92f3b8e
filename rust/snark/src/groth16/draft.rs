//! The sums of one proof, which grow as a key's bases and the scalars for them come to hand.

use ark_ec::{AffineRepr, short_weierstrass::SWCurveConfig};
use frumious_curve::{
    Curve,
    form::{BatchAffine, FormOf, Scalable},
};
use frumious_field::{Integer, PrimeField};
use frumious_msm::{Bases, Query, Scalar, msm, sum};
use frumious_work::Work;

use super::{Chains, G2_COST, Proof, ProvingKey, Sums};
use crate::{
    PairingCurve, ProveError, Secret, Witness,
    family::{self, ArkPoint, FrInt, to_ark},
};

/// The cost of one element of a chain, in G1 bases with full scalars.
const CHAIN_COST: f64 = 0.15;

type Scalars<E> = Secret<Scalar<FrInt<E>>>;

/// How far one step of [`ProvingKey::advance`] goes.
pub enum Through<F: PrimeField> {
    /// A and B alone. C waits, since it costs less together with H.
    AAndB,
    /// Also C, and H if its scalars are known.
    Known,
    /// Everything, with H's scalars from [joined](Chains::join) chains at their last stage.
    Chains(Chains<F>),
    /// Everything, in a whole key that has its matrices. A and B are summed while it computes the chains.
    OwnChains,
}

/// One shard's part of a proof in the making. It is as secret as the witness.
pub struct Draft<E: PairingCurve> {
    /// Of the queries A, B, and C with H.
    sums: Proof<E>,
    /// How many bases of the queries A, B, C and H are in the sums.
    summed: [usize; 4],
    quotient: Option<Scalars<E>>,
    /// Where the sums began as those of an earlier proof: the witness less that one's.
    witness_changes: Option<Scalars<E>>,
    /// That proof's scalars for H, and once the new ones are known, the new less the old.
    quotient_changes: Option<Scalars<E>>,
}

impl<E: PairingCurve> Default for Draft<E> {
    fn default() -> Self {
        let sums = Proof { a: ArkPoint::zero(), b: ArkPoint::zero(), c: ArkPoint::zero() };
        Self { sums, summed: [0; 4], quotient: None, witness_changes: None, quotient_changes: None }
    }
}

impl<E: PairingCurve> Drop for Draft<E> {
    fn drop(&mut self) {
        self.sums = Proof { a: ArkPoint::zero(), b: ArkPoint::zero(), c: ArkPoint::zero() };
        std::hint::black_box(&self.sums);
    }
}

/// Turns each old scalar into the new one less that.
#[inline(never)]
fn subtract_from<F: PrimeField>(new: &[Scalar<F::Int>], old: &mut [Scalar<F::Int>]) {
    for (new, old) in new.iter().zip(old) {
        let (to, from) = (new.value(&F::MODULUS), old.value(&F::MODULUS));
        let change = if to >= from { to.wrapping_sub(&from) } else { F::MODULUS.wrapping_sub(&from.wrapping_sub(&to)) };
        *old = Scalar::new(&change, &F::MODULUS);
    }
}

/// About what an MSM over these scalars costs.
fn bits<I: Integer>(scalars: &[Scalar<I>]) -> u64 {
    scalars.iter().map(|scalar| u64::from(scalar.bit_length())).sum()
}

impl<E: PairingCurve> Draft<E> {
    /// From the finished draft for `old`, one for `new` that sums only the differences; unless they are the longer.
    pub fn for_changes(mut self, old: Witness<E::Fr>, new: &Witness<E::Fr>) -> Self {
        let mut changes = old.into_scalars();
        subtract_from::<E::Fr>(new.scalars(), &mut changes);
        if bits(&changes) >= bits(new.scalars()) {
            return Self::default();
        }
        (self.summed, self.witness_changes, self.quotient_changes) = ([0; 4], Some(changes), self.quotient.take());
        self
    }

    /// What the shard adds to the proof, once every base is summed.
    pub fn sums(&self) -> Sums<E> {
        Sums(self.sums)
    }

    /// Whether H's scalars are known.
    pub fn has_quotient(&self) -> bool {
        self.quotient.is_some()
    }

    /// For the queries A, B, C and H, how many bases are not summed.
    pub fn unsummed<F: FormOf<E::G1> + Scalable>(&self, key: &ProvingKey<E, F>) -> [usize; 4] {
        let counts = [key.a.points().len(), key.b.points().len(), key.c.points().len(), key.h.points().len()];
        std::array::from_fn(|query| counts[query] - self.summed[query])
    }

    /// For a key that serves one proof: frees the queries that are summed, and what made H's scalars.
    pub fn drop_summed(&mut self, key: &mut ProvingKey<E>) {
        for (query, _) in self.unsummed(key).into_iter().enumerate().filter(|(_, unsummed)| *unsummed == 0) {
            self.summed[query] = 0;
            match [Some(&mut key.a), None, Some(&mut key.c), Some(&mut key.h)].into_iter().nth(query).flatten() {
                Some(bases) => *bases = Bases::with_capacity(0),
                None => key.b = Bases::with_capacity(0),
            }
        }
        if self.has_quotient() {
            (key.quotient.matrices, key.quotient.domain) = (None, None);
        }
    }
}

/// Adds to `total` the bases of each query but the first so many, in one set of buckets.
async fn add_rest<C: Curve, F: FormOf<C> + Scalable, A: SWCurveConfig>(
    total: &mut ArkPoint<A>,
    queries: &[(Query<'_, F>, usize)],
    work: Work<'_>,
) -> Result<(), ProveError> {
    let more = if queries.iter().all(|((bases, _), summed)| *summed == bases.points().len()) {
        return Ok(());
    } else if queries.iter().all(|((bases, _), summed)| *summed == 0 && bases.table_bytes() > 0) {
        sum::<F>(&queries.iter().map(|(query, _)| *query).collect::<Vec<_>>(), work).await
    } else {
        msm::<F>(queries.iter().flat_map(|((bases, scalars), summed)| bases.terms(scalars).skip(*summed)), work).await
    };
    let more = to_ark(more?.as_ref());
    *total = if total.is_zero() { more } else { family::total::<C, _>(&[*total, more]) };
    Ok(())
}

impl<E: PairingCurve, F: FormOf<E::G1> + Scalable> ProvingKey<E, F> {
    /// Adds to `draft` the bases that it lacks. Every step of one draft takes the same witness.
    pub async fn advance(
        &self,
        draft: &mut Draft<E>,
        witness: &Witness<E::Fr>,
        through: Through<E::Fr>,
        work: Work<'_>,
    ) -> Result<(), ProveError> {
        let (with_c, own_chains) = (!matches!(through, Through::AAndB), matches!(through, Through::OwnChains));
        let with_h = with_c && (draft.has_quotient() || !matches!(through, Through::Known));
        let ([a, b, c, h], density) = (draft.unsummed(self), witness.density());
        let costs = [
            density * a as f64,
            density * G2_COST * b as f64,
            f64::from(with_c) * density * c as f64 + f64::from(with_h) * h as f64,
            f64::from(own_chains) * 3.0 * CHAIN_COST * self.shape.domain as f64,
        ];
        let [for_a, for_b, for_c, for_chains] = costs.map(|cost| work.part(cost / (1.0 + costs.iter().sum::<f64>())));

        let Draft { sums, summed, quotient, witness_changes, quotient_changes } = draft;
        let (Proof { a: sum_a, b: sum_b, c: sum_c }, before) = (sums, *summed);
        let scalars = witness_changes.as_deref().unwrap_or(witness.scalars());
        let add_c_and_h = async || {
            let chains = match through {
                Through::AAndB => return Ok(()),
                Through::Known => None,
                Through::Chains(chains) => Some(chains),
                Through::OwnChains => Some(self.quotient.chains(witness, for_chains).await),
            };
            if let Some(chains) = chains {
                let new = quotient.insert(self.quotient.scalars(chains, self.shard, for_c.part(0.01)).await);
                quotient_changes.iter_mut().for_each(|old| subtract_from::<E::Fr>(new, old));
            }
            let mut queries = vec![((&self.c, scalars), before[2])];
            queries.extend(
                quotient.as_deref().map(|new| ((&self.h, quotient_changes.as_deref().unwrap_or(new)), before[3])),
            );
            // C and H share their buckets, unless only H has a table.
            let together = if self.h.table_bytes() > 0 && self.c.table_bytes() == 0 { 1 } else { 2 };
            let work = for_c.phase("msm-c-h").part(0.99 * together as f64 / 2.0);
            for queries in queries.chunks(together) {
                add_rest::<E::G1, F, _>(sum_c, queries, work).await?;
            }
            Ok::<_, ProveError>(())
        };
        let add_b = async || {
            add_rest::<E::G2, BatchAffine<E::G2>, _>(sum_b, &[((&self.b, scalars), before[1])], for_b.phase("msm-b"))
                .await
        };
        let add_a =
            async || add_rest::<E::G1, F, _>(sum_a, &[((&self.a, scalars), before[0])], for_a.phase("msm-a")).await;
        let (added_c, (added_b, added_a)) = work.join(add_c_and_h, async || work.join(add_b, add_a).await).await;
        let added = [a, b, usize::from(with_c) * c, usize::from(with_h) * h];
        summed.iter_mut().zip(added).for_each(|(summed, added)| *summed += added);
        added_a.and(added_b).and(added_c)
    }
}
