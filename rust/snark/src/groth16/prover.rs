//! The prover's three steps.

use ark_ec::CurveGroup;
use frumious_field::{Field, PrimeField};
use frumious_msm::{Scalar, msm};
use frumious_work::Work;

use super::{
    Blinders, Chains, Proof, Quotient, Shape, Shard, Verifier,
    shard::{CHAIN_COST, G2_COST},
};
use crate::{
    Family, ProveError, Query, Witness,
    family::{FrInt, G1Point, G2Point, to_ark},
};

/// One shard of a proving key. There is no query for B in G1: [`Blinders`] need none.
pub struct ProvingKey<E: Family, Q> {
    /// The sizes of the whole circuit.
    pub shape: Shape,
    /// Which part of the key this is.
    pub shard: Shard,
    /// The verifying key, prepared.
    pub verifier: Verifier<E>,
    /// The A query, by signal.
    pub a: Query<E::G1>,
    /// The B query, by signal.
    pub b: Query<E::G2>,
    /// The C query, by signal.
    pub c: Query<E::G1>,
    /// The H query, by position in this shard's range.
    pub h: Query<E::G1>,
    /// The way to H's scalars.
    pub quotient: Q,
}

/// What a shard adds to the three points of a proof. They are not blinded, so they are as secret as the witness.
pub struct Sums<E: Family>(pub Proof<E>);

impl<E: Family, Q: Quotient<E::Fr>> ProvingKey<E, Q> {
    /// A proof from a [whole](Shard::WHOLE) key, for a witness of the key's length.
    /// Unless `verify` is set, a witness that breaks a constraint gives an invalid proof, which depends on it.
    pub async fn prove(
        &self,
        witness: &Witness<E::Fr>,
        blinders: &Blinders<E>,
        verify: bool,
        work: Work<'_>,
    ) -> Result<Proof<E>, ProveError> {
        assert_eq!((self.shard.count, witness.scalars().len()), (1, self.shape.signals));
        let (density, domain) = (witness.density(), self.shape.domain as f64);
        let costs = [
            3.0 * CHAIN_COST * domain,
            density * self.c.len() as f64 + domain,
            density * (self.a.len() as f64 + G2_COST * self.b.len() as f64),
        ];
        let [for_chains, for_c, for_a_and_b] = costs.map(|cost| work.part(cost / costs.iter().sum::<f64>()));
        let sum_c = async || self.sum_c(witness, self.chains(witness, for_chains).await, for_c).await;
        let (c, (a, b)) = work.join(sum_c, async || self.sum_a_and_b(witness, for_a_and_b).await).await;
        self.finish(&[Sums(Proof { a, b, c })], &self.public_signals(witness), blinders, verify, work.part(0.0)).await
    }

    /// The public signals of a witness.
    pub fn public_signals(&self, witness: &Witness<E::Fr>) -> Vec<FrInt<E>> {
        (1..=self.shape.public).map(|signal| witness.get(signal)).collect()
    }

    /// This shard's NTT chains.
    pub async fn chains(&self, witness: &Witness<E::Fr>, work: Work<'_>) -> Chains<E::Fr> {
        self.quotient.chains(witness, self.shard.chains(), work).await
    }

    /// This shard's part of `A` and `B`, which wait for no chain.
    pub async fn sum_a_and_b(&self, witness: &Witness<E::Fr>, work: Work<'_>) -> (G1Point<E>, G2Point<E>) {
        let a_share = (self.a.len() + 1) as f64 / ((self.a.len() + 1) as f64 + G2_COST * self.b.len() as f64);
        let (b, a) = work
            .join(
                async || msm(self.b.terms(witness.scalars()), work.phase("msm-b").part(1.0 - a_share)).await,
                async || msm(self.a.terms(witness.scalars()), work.phase("msm-a").part(a_share)).await,
            )
            .await;
        (to_ark(a.as_ref()), to_ark(b.as_ref()))
    }

    /// This shard's part of `C`, from [its range](Shard::even) of each chain. C and H share their buckets.
    pub async fn sum_c(&self, witness: &Witness<E::Fr>, chains: Chains<E::Fr>, work: Work<'_>) -> G1Point<E> {
        let scalars = self.quotient.scalars(chains, work.part(0.01)).await;
        let terms = self.c.terms(witness.scalars()).chain(self.h.terms(&scalars));
        to_ark(msm(terms, work.phase("msm-c-h").part(0.99)).await.as_ref())
    }

    /// Makes the proof from the sums of all the shards.
    pub async fn finish(
        &self,
        sums: &[Sums<E>],
        public: &[FrInt<E>],
        blinders: &Blinders<E>,
        verify: bool,
        work: Work<'_>,
    ) -> Result<Proof<E>, ProveError> {
        let key = self.verifier.key();
        let start = Proof::<E> { a: key.alpha, b: key.beta, c: G1Point::<E>::identity() };
        let unblinded = sums.iter().fold(start, |Proof { a, b, c }, Sums(more)| Proof {
            a: (a + more.a).into_affine(),
            b: (b + more.b).into_affine(),
            c: (c + more.c).into_affine(),
        });
        let proof = blinders.apply(&unblinded, &key.delta, work.phase("blinding")).await?;
        if verify && !self.verifier.equation_holds(public, &proof, work.phase("verification")).await {
            return Err(ProveError::Invalid);
        }
        Ok(proof)
    }
}

impl Shape {
    /// An upper bound on the bytes that one proof allocates in one shard, the witness included.
    pub fn working_bytes<E: Family>(&self, shard: Shard, threads: usize) -> u64 {
        let [a, b] = shard.a_and_b(self).map(|range| range.len());
        let (c, h) = (shard.even(self.signals).len(), shard.even(self.domain).len());
        let (element, scalar) =
            (size_of::<<E::Fr as Field>::Stored>(), size_of::<Scalar<<E::Fr as PrimeField>::Int>>());
        let (signals, domain) = (self.signals as u64, self.domain as u64);
        // Between shards, chains are also held as bytes, on the way out and on the way in.
        let chain_copies = if shard.count == 1 { 3 } else { 9 };
        let vectors = match shard.chains().contains(&true) {
            true => signals + chain_copies * domain,
            false => chain_copies * h as u64,
        };
        vectors * element as u64
            + (signals + h as u64) * scalar as u64
            + frumious_msm::working_bytes::<E::G1>(a + c + h, threads)
            + frumious_msm::working_bytes::<E::G2>(b, threads)
    }
}
