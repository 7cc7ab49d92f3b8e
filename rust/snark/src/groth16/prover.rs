//! A proving key, and the first and last of the prover's steps.

use frumious_curve::{
    Affine,
    edwards::Maps,
    form::{BatchAffine, Edwards, Form, FormOf, Scalable},
};
use frumious_field::{Field, PrimeField};
use frumious_msm::{Bases, Scalar};
use frumious_poly::Area;
use frumious_work::{Shard, Work};

use super::{Basis, Blinders, Draft, Proof, Quotient, Shape, Through, Verifier, blinding::Blinded};
use crate::{
    PairingCurve, ProveError, Witness,
    family::{FrInt, G1Point, total},
};

/// One shard of a proving key, whose G1 buckets take the form `F`. There is no query for B in G1: [`Blinders`] need none.
/// A key may be filled while a [`Draft`] is summed from it.
pub struct ProvingKey<E: PairingCurve, F: Form = BatchAffine<<E as PairingCurve>::G1>> {
    /// The sizes of the whole circuit.
    pub shape: Shape,
    /// Which part of the key this is.
    pub shard: Shard,
    /// The verifying key, prepared. Only the first shard needs it.
    pub verifier: Option<Verifier<E>>,
    /// The A query, by signal.
    pub a: Bases<F::Base>,
    /// The B query, by signal.
    pub b: Bases<Affine<E::G2>>,
    /// The C query, by signal.
    pub c: Bases<F::Base>,
    /// The H query, by position in this shard's [range](Basis::range).
    pub h: Bases<F::Base>,
    /// The way to H's scalars.
    pub quotient: Quotient<E::Fr>,
}

/// What a shard adds to the three points of a proof. They are not blinded, so they are as secret as the witness.
pub struct Sums<E: PairingCurve>(pub Proof<E>);

/// What can be done for a proof before its `C` is known.
pub struct Prepared<E: PairingCurve> {
    blinded: Blinded<E>,
    /// The public signals' point, if the proof is to be verified.
    inputs: Option<G1Point<E>>,
}

impl<E: PairingCurve> ProvingKey<E> {
    /// The same key with G1 on the Edwards model, for a curve that has one. It refuses a base that has no image there.
    pub fn into_edwards(self) -> Result<ProvingKey<E, Edwards<E::G1>>, ProveError> {
        let Self { shape, shard, verifier, a, b, c, h, quotient } = self;
        let maps = Maps::default();
        let convert = |bases: Bases<Affine<E::G1>>| bases.to_edwards(&maps).map_err(|_| ProveError::Unsafe);
        Ok(ProvingKey { shape, shard, verifier, a: convert(a)?, b, c: convert(c)?, h: convert(h)?, quotient })
    }
}

impl<E: PairingCurve, F: FormOf<E::G1> + Scalable> ProvingKey<E, F> {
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
        let mut draft = Draft::default();
        self.advance(&mut draft, witness, Through::OwnChains, work).await?;
        self.finish(&[draft.sums()], &self.public_signals(witness), blinders, verify, work.part(0.0)).await
    }

    /// The verifying key, of the first shard of a key that has been read.
    pub fn verifier(&self) -> &Verifier<E> {
        self.verifier.as_ref().expect("the first shard has the verifying key")
    }

    /// The public signals of a witness.
    pub fn public_signals(&self, witness: &Witness<E::Fr>) -> Vec<FrInt<E>> {
        (1..=self.shape.public).map(|signal| witness.get(signal)).collect()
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
        self.complete(self.prepare(sums, public, blinders, verify, work).await?, sums, work)
    }

    /// The first half of [`finish`](Self::finish), which reads only A and B of the sums.
    pub async fn prepare(
        &self,
        sums: &[Sums<E>],
        public: &[FrInt<E>],
        blinders: &Blinders<E>,
        verify: bool,
        work: Work<'_>,
    ) -> Result<Prepared<E>, ProveError> {
        let key = self.verifier().key();
        let a = total::<E::G1, _>(&sums.iter().map(|Sums(sum)| sum.a).chain([key.alpha]).collect::<Vec<_>>());
        let b = total::<E::G2, _>(&sums.iter().map(|Sums(sum)| sum.b).chain([key.beta]).collect::<Vec<_>>());
        let blinded = blinders.apply(&a, &b, &key.delta, work.phase("blinding")).await?;
        let inputs =
            if verify { Some(self.verifier().sum_of_inputs(public, work.phase("verification")).await) } else { None };
        Ok(Prepared { blinded, inputs })
    }

    /// The second half, which reads only C.
    pub fn complete(
        &self,
        Prepared { blinded, inputs }: Prepared<E>,
        sums: &[Sums<E>],
        work: Work<'_>,
    ) -> Result<Proof<E>, ProveError> {
        work.phase("blinding");
        let proof = blinded.with_c(total::<E::G1, _>(&sums.iter().map(|Sums(sum)| sum.c).collect::<Vec<_>>()))?;
        work.phase("verification");
        inputs
            .is_none_or(|inputs| self.verifier().equation_holds(inputs, &proof))
            .then_some(proof)
            .ok_or(ProveError::Invalid)
    }
}

impl Shape {
    /// An upper bound on the bytes that one proof allocates in a shard with `own` signals, the witness included.
    pub fn working_bytes<E: PairingCurve>(&self, shard: Shard, basis: Basis, own: usize, threads: usize) -> u64 {
        let h = basis.range(shard, self.domain).len();
        let (element, scalar) =
            (size_of::<<E::Fr as Field>::Stored>(), size_of::<Scalar<<E::Fr as PrimeField>::Int>>());
        let Area { rows, columns } = Area::whole(self.domain);
        let slab = rows.len().div_ceil(shard.count) as u64 * columns.len() as u64;
        // While it regroups, a shard holds a fourth slab or a message, and the last slab may be the whole vector.
        let regrouping = if shard.count == 1 { 0 } else { 2 * slab + h as u64 };
        (3 * slab + regrouping) * element as u64
            + (self.signals + h) as u64 * scalar as u64
            + frumious_msm::working_bytes::<BatchAffine<E::G1>>(2 * own + h, threads)
            + frumious_msm::working_bytes::<BatchAffine<E::G2>>(own, threads)
    }
}
