//! The bases of an MSM.

use frumious_curve::{
    Affine, Curve,
    edwards::{Custom, Maps},
};

use crate::Scalar;

/// The finite bases, each with the index of its scalar. In real keys many are infinity, and those are left out.
pub struct Bases<B> {
    bases: Vec<B>,
    indices: Vec<u32>,
}

impl<B: Copy> Bases<B> {
    /// The bytes that one base takes.
    pub const BYTES_PER_BASE: usize = size_of::<B>() + size_of::<u32>();

    /// No bases yet, but room for `count`.
    pub fn with_capacity(count: usize) -> Self {
        Self { bases: Vec::with_capacity(count), indices: Vec::with_capacity(count) }
    }

    /// Adds the base of scalar `index`.
    #[inline]
    pub fn push(&mut self, index: usize, base: &B) {
        self.bases.push(*base);
        self.indices.push(index as u32);
    }

    /// Adds more bases, each for the scalar that `renumber` makes of its present one.
    pub fn append(&mut self, more: &Self, renumber: impl Fn(usize) -> usize) {
        self.bases.extend_from_slice(&more.bases);
        self.indices.extend(more.indices.iter().map(|&index| renumber(index as usize) as u32));
    }

    /// The bases.
    pub fn points(&self) -> &[B] {
        &self.bases
    }

    /// The bases, to fill in.
    pub fn points_mut(&mut self) -> (&mut [B], &[u32]) {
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

    /// Each base with its scalar.
    pub fn terms<'a, I>(&'a self, scalars: &'a [Scalar<I>]) -> impl Iterator<Item = (&'a B, &'a Scalar<I>)> + Clone {
        self.iter().map(|(index, base)| (base, &scalars[index]))
    }
}

impl<C: Curve> Bases<Affine<C>> {
    /// The same bases on the Edwards model. Fails with the index of one that has no image there.
    pub fn to_edwards(&self, maps: &Maps<C>) -> Result<Bases<Custom<C>>, usize> {
        let bases = maps.to_edwards(&self.bases).map_err(|position| self.index(position))?;
        Ok(Bases { bases, indices: self.indices.clone() })
    }
}

/// Takes one base for each scalar, from the first; `None` is infinity.
impl<B> FromIterator<Option<B>> for Bases<B> {
    fn from_iter<I: IntoIterator<Item = Option<B>>>(bases: I) -> Self {
        let (bases, indices) = bases.into_iter().zip(0u32..).filter_map(|(base, index)| Some((base?, index))).unzip();
        Self { bases, indices }
    }
}
