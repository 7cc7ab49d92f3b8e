//! The bases that polynomials are committed over.

use std::{ops::Range, pin::Pin};

use frumious_curve::{
    Affine,
    form::{BatchAffine, Degenerate},
};
use frumious_field::{PrimeField, Tail};
use frumious_msm::{
    Bases, Scalar,
    table::{Choice, Layout, Method, Planner, best_within},
};
use frumious_poly::for_chunks;
use frumious_work::{Shard, Work};

use crate::{
    PairingCurve, Secret,
    family::{FrInt, FrStored, G1Point, to_ark},
};

/// One point for each polynomial, when they are ready.
pub type Commitments<'a, E> = Pin<Box<dyn Future<Output = Vec<G1Point<E>>> + 'a>>;

/// Whoever sums polynomials over a key. It is used as an object, so that each protocol is compiled once.
pub trait Committer<E: PairingCurve> {
    /// Commits to each polynomial. Coefficients beyond the key's length must be zero.
    fn commit<'a>(&'a self, polynomials: &'a [&'a [FrStored<E>]], work: Work<'a>) -> Commitments<'a, E>;
}

/// One shard's range of the bases.
pub struct CommitKey<E: PairingCurve> {
    /// Which part of the key this is.
    pub shard: Shard,
    /// The bases of the whole key.
    pub length: usize,
    bases: Bases<Affine<E::G1>>,
}

impl<E: PairingCurve> CommitKey<E> {
    /// From the bases of the shard's [even range](Shard::even) of `length`, numbered from the start of that range.
    pub fn new(bases: Bases<Affine<E::G1>>, shard: Shard, length: usize) -> Self {
        Self { shard, length, bases }
    }

    /// An upper bound on the bytes of a shard, and of its work on `polynomials` at once.
    pub fn bytes(shard: Shard, length: usize, polynomials: usize, threads: usize) -> u64 {
        let (own, scalar) = (length.div_ceil(shard.count), size_of::<FrInt<E>>() as u64);
        let sent = if shard.index == 0 { (shard.count as u64 - 1) * own as u64 } else { 0 };
        own as u64 * Bases::<Affine<E::G1>>::BYTES_PER_BASE as u64
            + polynomials as u64 * (own as u64 + sent) * scalar
            + frumious_msm::working_bytes::<BatchAffine<E::G1>>(own.saturating_mul(polynomials), threads)
    }

    /// The coefficients that shard `index` sums, of a polynomial that has `length`.
    pub fn range_of(&self, index: usize, length: usize) -> Range<usize> {
        let range = Shard { index, ..self.shard }.even(self.length);
        range.start.min(length)..range.end.min(length)
    }

    /// This shard's part of a commitment, from the coefficients of its range.
    pub async fn sum(&self, scalars: &[Scalar<FrInt<E>>], work: Work<'_>) -> G1Point<E> {
        to_ark(self.bases.sum::<BatchAffine<E::G1>>(scalars, work).await.expect("affine sums cannot fail").as_ref())
    }

    /// The table within `budget` bytes that saves the most time, if any does.
    pub fn plan_table(&self, budget: u64, threads: usize) -> Choice {
        let choices =
            Planner { method: Method::Auto, threads }.choices::<BatchAffine<E::G1>>(&[self.bases.points().len()]);
        best_within(&choices, budget).expect("having no table fits")
    }

    /// Builds a table, which every later commitment uses. It fails on some bases outside the subgroup.
    pub async fn precompute(&self, layout: Layout, work: Work<'_>) -> Result<(), Degenerate> {
        self.bases.precompute::<BatchAffine<E::G1>>(layout, work).await
    }
}

/// Sums the key's own range, which is all there is to do for a [whole](Shard::WHOLE) key.
impl<E: PairingCurve> Committer<E> for CommitKey<E> {
    fn commit<'a>(&'a self, polynomials: &'a [&'a [FrStored<E>]], work: Work<'a>) -> Commitments<'a, E> {
        let each = work.part(1.0 / polynomials.len() as f64);
        Box::pin(work.map(polynomials, async move |polynomial| {
            let elements = &polynomial[self.range_of(self.shard.index, polynomial.len())];
            let mut scalars = Secret::new(Scalar::ZERO, elements.len());
            let convert = |start: usize, chunk: &mut [_]| to_scalars::<E::Fr>(&elements[start..], chunk);
            for_chunks(&mut scalars, each.part(0.0), &convert).await;
            self.sum(&scalars, each).await
        }))
    }
}

#[inline(never)]
fn to_scalars<F: PrimeField>(elements: &[F::Stored], scalars: &mut [Scalar<F::Int>]) {
    for (pack, elements) in scalars.chunks_mut(F::WIDTH).zip(elements.chunks(F::WIDTH)) {
        F::load(elements).to_integers(|lane, value| *pack.in_lane_mut(lane) = Scalar::new(&value, &F::MODULUS));
    }
}
