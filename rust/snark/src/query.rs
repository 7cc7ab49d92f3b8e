//! The bases of one MSM of a key.

use frumious_curve::{Affine, Curve, ScalarInt};
use frumious_msm::{Scalar, Term};

/// The finite bases of a query, each with the index of its scalar. In real keys many are infinity, and are left out.
pub struct Query<C: Curve> {
    bases: Vec<(Affine<C>, u32)>,
}

impl<C: Curve> Query<C> {
    /// The bytes that one base takes.
    pub const BYTES_PER_BASE: usize = size_of::<(Affine<C>, u32)>();

    /// An empty query with room for `bases` bases.
    pub fn with_capacity(bases: usize) -> Self {
        Self { bases: Vec::with_capacity(bases) }
    }

    /// Adds the base of scalar `index`.
    #[inline]
    pub fn push(&mut self, index: usize, base: &Affine<C>) {
        self.bases.push((*base, index as u32));
    }

    /// The number of finite bases.
    pub(crate) fn len(&self) -> usize {
        self.bases.len()
    }

    /// Each base with its scalar.
    pub(crate) fn terms<'a>(
        &'a self,
        scalars: &'a [Scalar<ScalarInt<C>>],
    ) -> impl Iterator<Item = Term<'a, C>> + Clone {
        self.bases.iter().map(|(base, index)| (base, &scalars[*index as usize]))
    }
}

/// Takes one base for each scalar, from the first.
impl<C: Curve> FromIterator<Option<Affine<C>>> for Query<C> {
    fn from_iter<I: IntoIterator<Item = Option<Affine<C>>>>(bases: I) -> Self {
        Self { bases: bases.into_iter().zip(0..).filter_map(|(base, index)| Some((base?, index))).collect() }
    }
}
