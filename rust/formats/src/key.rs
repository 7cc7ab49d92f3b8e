//! What the readers of `.zkey` and of arkworks keys share: where each query lies, and which part a shard takes.

use std::ops::Range;

use ark_ec::short_weierstrass::SWCurveConfig;
use frumious_curve::{Affine, Curve};
use frumious_field::{Field, PrimeField};
use frumious_msm::Bases;
use frumious_poly::{Domain, bit_reversed};
use frumious_snark::{
    Matrices, MatricesBuilder, PairingCurve,
    family::ArkPoint,
    groth16::{Basis, Duties, ProvingKey, Quotient, Shape, Verifier, VerifyingKey},
};
use frumious_work::{Shard, Work, heap};

use crate::{
    Code, Error, PIECE, Source,
    container::Container,
    points::{Decoder, ark_points, point_size},
};

/// The offset in the file of each point or run of points.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    pub alpha: u64,
    pub beta: u64,
    pub gamma: u64,
    pub delta: u64,
    pub inputs: u64,
    pub a: u64,
    pub b: u64,
    pub c: u64,
    pub h: u64,
}

/// A key file whose layout has been checked against its size.
pub(crate) struct KeyFile<'a, S: ?Sized> {
    pub file: Container<'a, S>,
    pub offsets: Offsets,
    pub shape: Shape,
    pub basis: Basis,
    /// The roots of unity are powers of this.
    pub non_residue: u64,
    /// At least the number of entries of A and B.
    pub entries: usize,
}

pub(crate) type Decoders<'a, E> =
    (Decoder<'a, Affine<<E as PairingCurve>::G1>>, Decoder<'a, Affine<<E as PairingCurve>::G2>>);

/// Refuses a domain that the field, or 32-bit indices, cannot double.
pub(crate) fn check_domain<F: PrimeField>(size: u64) -> Result<usize, Error> {
    let limit = (Domain::<F>::two_adicity() - 1).min(30);
    if size <= 1 << limit {
        return Ok(size as usize);
    }
    let message = format!("The circuit needs a domain of {size}, and the limit is 2^{limit}. Split the circuit.");
    Err(Error::new(Code::LimitExceeded, message))
}

/// A shard's positions in the queries A, B, C and H.
fn ranges(shape: Shape, basis: Basis, shard: Shard) -> [Range<usize>; 4] {
    let ([a, b], Shape { signals, public, domain }) = (shard.a_and_b(&shape), shape);
    [a, b, shard.even(signals - public - 1), shard.even(domain - usize::from(basis == Basis::Monomial))]
}

/// An upper bound on the bytes that the points of a shard, and proving with them, allocate.
pub(crate) fn bytes<E: PairingCurve>(shape: Shape, basis: Basis, shard: Shard, threads: usize) -> u64 {
    let [a, b, c, h] = ranges(shape, basis, shard).map(|range| range.len() as u64);
    let (g1, g2) = (Bases::<Affine<E::G1>>::BYTES_PER_BASE as u64, Bases::<Affine<E::G2>>::BYTES_PER_BASE as u64);
    let domain = shape.domain as u64 * size_of::<<E::Fr as Field>::Stored>() as u64;
    verifier_bytes::<E>(shape)
        + (a + c + h) * g1
        + b * g2
        + u64::from(basis.needs_domain(shard)) * domain
        + shape.working_bytes::<E>(shard, basis, threads)
        + 3 * PIECE as u64
}

fn verifier_bytes<E: PairingCurve>(shape: Shape) -> u64 {
    (shape.public as u64 + 1) * 8 * point_size::<E::G1>() as u64 + PIECE as u64
}

impl<S: Source + ?Sized> KeyFile<'_, S> {
    /// Refuses at once a key that cannot fit. The matrices take far more to build than to keep, and how much they
    /// keep is known only afterwards, so [`read`](Self::read) reserves again.
    pub fn reserve<E: PairingCurve>(&self, shard: Shard, threads: usize) -> Result<(), Error> {
        let building = MatricesBuilder::<E::Fr>::bytes(2, self.shape.domain, self.entries) + 3 * PIECE as u64;
        Ok(heap::reserve(
            bytes::<E>(self.shape, self.basis, shard, threads).max(u64::from(shard.has_chain()) * building),
        )?)
    }

    async fn bases<G: Curve>(
        &mut self,
        decoder: &Decoder<'_, Affine<G>>,
        (name, offset): (&str, u64),
        range: Range<usize>,
        scalar_of: &dyn Fn(usize) -> usize,
        work: Work<'_>,
    ) -> Result<Bases<Affine<G>>, Error> {
        self.file.seek(offset);
        decoder.read(&mut self.file, name, range, scalar_of, work).await
    }

    async fn points<G: Curve, Ark: SWCurveConfig>(
        &mut self,
        decoder: &Decoder<'_, Affine<G>>,
        place: (&str, u64),
        count: usize,
        work: Work<'_>,
    ) -> Result<Vec<ArkPoint<Ark>>, Error> {
        Ok(ark_points(&self.bases(decoder, place, 0..count, &|i| i, work).await?, count))
    }

    pub async fn read_verifier<E: PairingCurve>(
        &mut self,
        (g1, g2): &Decoders<'_, E>,
        work: Work<'_>,
    ) -> Result<Verifier<E>, Error> {
        heap::reserve(verifier_bytes::<E>(self.shape))?;
        let (at, work) = (self.offsets, work.part(0.0));
        let key = VerifyingKey {
            alpha: self.points(g1, ("alpha", at.alpha), 1, work).await?[0],
            beta: self.points(g2, ("beta", at.beta), 1, work).await?[0],
            gamma: self.points(g2, ("gamma", at.gamma), 1, work).await?[0],
            delta: self.points(g2, ("delta", at.delta), 1, work).await?[0],
            inputs: self.points(g1, ("IC", at.inputs), self.shape.public + 1, work).await?,
        };
        let outside =
            |name| self.file.format.corrupt(format_args!("its point {name} is infinity or outside its subgroup"));
        Verifier::new(key).map_err(outside)
    }

    /// Reads the points of one shard. The matrices come first, so that the bases reuse what building them freed.
    pub async fn read<E: PairingCurve>(
        mut self,
        decoders: &Decoders<'_, E>,
        shard: Shard,
        matrices: Option<Matrices<E::Fr>>,
        work: Work<'_>,
    ) -> Result<ProvingKey<E>, Error> {
        heap::reserve(bytes::<E>(self.shape, self.basis, shard, work.threads()))?;
        let (shape, basis, at, (g1, g2), [a, b, c, h]) =
            (self.shape, self.basis, self.offsets, decoders, ranges(self.shape, self.basis, shard));
        let costs = [a.len(), 2 * b.len(), c.len(), h.len()].map(|points| points as f64);
        let [for_a, for_b, for_c, for_h] = costs.map(|cost| work.part(cost / (1.0 + costs.iter().sum::<f64>())));
        let h_start = h.start;
        let scalar_of_h = |i: usize| if basis == Basis::Lagrange { i - h_start } else { bit_reversed(i, shape.domain) };
        let mut domain = None;
        if basis.needs_domain(shard) {
            domain = Some(Domain::new(shape.domain, self.non_residue, work.part(0.0)).await);
        }
        Ok(ProvingKey {
            verifier: self.read_verifier(decoders, work).await?,
            a: self.bases(g1, ("the A query", at.a), a, &|i| i, for_a).await?,
            b: self.bases(g2, ("the B query", at.b), b, &|i| i, for_b).await?,
            c: self.bases(g1, ("the C query", at.c), c, &|i| shape.public + 1 + i, for_c).await?,
            h: self.bases(g1, ("the H query", at.h), h, &scalar_of_h, for_h).await?,
            quotient: Quotient { basis, size: shape.domain, matrices, domain },
            shape,
            shard,
        })
    }
}
