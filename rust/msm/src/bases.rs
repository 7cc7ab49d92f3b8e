//! The bases of an MSM.

use std::sync::OnceLock;

use frumious_curve::{
    Affine, Curve,
    edwards::{Custom, Maps},
    form::{Degenerate, Scalable, Summand},
};
use frumious_work::Work;

use crate::{
    Int, Scalar, Sum, pippenger,
    plan::{Plan, Scalars},
    table::{self, Layout, Table},
};

/// Some bases, and the scalars that their indices point to. A scalar that is missing is zero.
pub type Query<'a, F> = (&'a Bases<<F as frumious_curve::form::Form>::Base>, &'a [Scalar<Int<F>>]);

/// The finite bases, each with the index of its scalar. In real keys many are infinity, and those are left out.
/// They may have a table, which any change to them drops.
pub struct Bases<B: Summand> {
    bases: Vec<B>,
    indices: Vec<u32>,
    table: OnceLock<Table<B>>,
}

impl<B: Summand> Bases<B> {
    /// The bytes that one base takes.
    pub const BYTES_PER_BASE: usize = size_of::<B>() + size_of::<u32>();

    /// No bases yet, but room for `count`.
    pub fn with_capacity(count: usize) -> Self {
        Self { bases: Vec::with_capacity(count), indices: Vec::with_capacity(count), table: OnceLock::new() }
    }

    /// Adds the base of scalar `index`.
    #[inline]
    pub fn push(&mut self, index: usize, base: &B) {
        self.table.take();
        self.bases.push(*base);
        self.indices.push(index as u32);
    }

    /// Adds more bases, each for the scalar that `renumber` makes of its present one.
    pub fn append(&mut self, more: &Self, renumber: impl Fn(usize) -> usize) {
        self.table.take();
        self.bases.extend_from_slice(&more.bases);
        self.indices.extend(more.indices.iter().map(|&index| renumber(index as usize) as u32));
    }

    /// The bases.
    pub fn points(&self) -> &[B] {
        &self.bases
    }

    /// The bases, to fill in.
    pub fn points_mut(&mut self) -> (&mut [B], &[u32]) {
        self.table.take();
        (&mut self.bases, &self.indices)
    }

    /// Each base with the index of its scalar.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &B)> + Clone {
        self.indices.iter().map(|&index| index as usize).zip(&self.bases)
    }

    /// The index of the scalar of base number `position`.
    pub fn index(&self, position: usize) -> usize {
        self.indices[position] as usize
    }

    pub(crate) fn table(&self) -> Option<&Table<B>> {
        self.table.get()
    }

    pub(crate) fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Each base that has a scalar, with that.
    pub fn terms<'a, I>(&'a self, scalars: &'a [Scalar<I>]) -> impl Iterator<Item = (&'a B, &'a Scalar<I>)> + Clone {
        self.iter().filter_map(|(index, base)| Some((base, scalars.get(index)?)))
    }

    /// Builds a table for later sums in this form, unless there is one. It fails on some bases outside the subgroup.
    pub async fn precompute<F: Scalable<Base = B>>(&self, layout: Layout, work: Work<'_>) -> Result<(), Degenerate> {
        _ = self.table.set(Table::new::<F>(&self.bases, layout, work).await?);
        Ok(())
    }

    /// The bytes of the table.
    pub fn table_bytes(&self) -> u64 {
        self.table.get().map_or(0, Table::bytes)
    }

    /// The sum of each base times its scalar, from the table if there is one.
    pub async fn sum<F: Scalable<Base = B>>(&self, scalars: &[Scalar<Int<F>>], work: Work<'_>) -> Sum<F> {
        sum::<F>(&[(self, scalars)], work).await
    }

    /// The same in less memory. It leaves the scalars meaningless.
    pub async fn sum_overwriting<F: Scalable<Base = B>>(
        &self,
        scalars: &mut [Scalar<Int<F>>],
        work: Work<'_>,
    ) -> Sum<F> {
        if let Some(sum) = table::sum::<F>(&[(self, scalars)], work).await {
            return sum;
        }
        pippenger::split::<F>(scalars, work).await;
        pippenger::sum(Plan::<F>::new(terms::<F>(&[(self, scalars)]), Scalars::Split, work.threads()), work).await
    }
}

/// The sum of several queries, which share their buckets. Tables serve only if all have them, with one layout.
pub async fn sum<F: Scalable>(queries: &[Query<'_, F>], work: Work<'_>) -> Sum<F> {
    match table::sum::<F>(queries, work).await {
        Some(sum) => sum,
        None => crate::msm::<F>(terms::<F>(queries), work).await,
    }
}

pub(crate) fn terms<'a, F: Scalable>(queries: &[Query<'a, F>]) -> impl Iterator<Item = crate::Term<'a, F>> + Clone {
    queries.iter().flat_map(|(bases, scalars)| bases.terms(scalars))
}

impl<C: Curve> Bases<Affine<C>> {
    /// The same bases on the Edwards model. Fails with the index of one that has no image there.
    pub fn to_edwards(&self, maps: &Maps<C>) -> Result<Bases<Custom<C>>, usize> {
        let bases = maps.to_edwards(&self.bases).map_err(|position| self.index(position))?;
        Ok(Bases { bases, indices: self.indices.clone(), table: OnceLock::new() })
    }
}

/// Takes one base for each scalar, from the first; `None` is infinity.
impl<B: Summand> FromIterator<Option<B>> for Bases<B> {
    fn from_iter<I: IntoIterator<Item = Option<B>>>(bases: I) -> Self {
        let (bases, indices) = bases.into_iter().zip(0u32..).filter_map(|(base, index)| Some((base?, index))).unzip();
        Self { bases, indices, table: OnceLock::new() }
    }
}
