//! A subgroup of the roots of unity, its odd coset, and the transforms between them and coefficients.

use frumious_field::{Integer, PrimeField, factor::squared_scale};
use frumious_work::Work;

use crate::{Along, Area, Transform, fill_scaled_powers, pass};

/// Roots of this order and below have a table of their own, which stays in cache.
const COMPACT_LOG_ORDER: u32 = 12;

/// Where the values of a polynomial are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum On {
    /// At the powers of `ω`.
    Domain,
    /// At the odd powers of `√ω`.
    Coset,
}

/// The `n` powers of a root of unity `ω`, where `n` is a power of two; and their coset by `√ω`.
pub struct Domain<F: PrimeField> {
    /// The first `n` powers of `√ω`. The other `n` are their negatives. They are divided by the `σ²` that a
    /// transform [reads](frumious_field::factor::Factor::read) them with.
    powers: Vec<F::Stored>,
    /// Evenly spaced entries of `powers`.
    compact: Vec<F::Stored>,
    /// `σ²`, if it may differ from 1.
    scale: Option<F::Stored>,
}

impl<F: PrimeField> Domain<F> {
    /// The largest `k` for which the field has a root of unity of order `2^k`.
    pub fn two_adicity() -> u32 {
        (1..).find(|&bit| F::MODULUS.bits(bit, 1) == 1).expect("an odd prime exceeds 1")
    }

    /// The root of unity of order `2^log_order` that is a power of `non_residue`. Libraries differ in that choice.
    pub fn root_of_unity(log_order: u32, non_residue: u64) -> F {
        assert!((1..=Self::two_adicity()).contains(&log_order));
        F::from_u64(non_residue).pow(&F::MODULUS.shr(log_order))
    }

    /// The domain of `size` elements. `size` is a power of two, and below `2^`[`two_adicity`](Self::two_adicity).
    pub async fn new(size: usize, non_residue: u64, work: Work<'_>) -> Self {
        assert!(size.is_power_of_two());
        let (root, scale) = (Self::root_of_unity(size.ilog2() + 1, non_residue), squared_scale::<F>());
        let mut powers = vec![F::STORED_ZERO; size];
        fill_scaled_powers(&mut powers, &scale.invert(), &root, work).await;
        let compact = powers.iter().step_by((size >> (COMPACT_LOG_ORDER - 1)).max(1)).copied().collect();
        Self { powers, compact, scale: F::fuses().then(|| scale.lane(0)) }
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.powers.len()
    }

    /// The powers of `ω` from `first` up, one in each lane. Both `first` and half the size are multiples of the width.
    #[inline]
    pub fn elements(&self, first: usize) -> F {
        let size = self.size();
        let pack = F::gather(|lane| &self.powers[(2 * (first + lane)) & (size - 1)]);
        let pack = self.scale.as_ref().map_or(pack, |scale| pack * F::splat(scale));
        if 2 * first < size { pack } else { -pack }
    }

    /// A table whose entry `j << shift` is power `j` of the root of order `2^log_order`, over `σ²`, for `j` below
    /// half of that.
    pub(crate) fn roots(&self, log_order: u32) -> (&[F::Stored], u32) {
        let table = if log_order <= COMPACT_LOG_ORDER { &self.compact } else { &self.powers };
        (table, table.len().ilog2() + 1 - log_order)
    }

    /// From values to `n` times the coefficients, in bit-reversed order.
    pub async fn interpolate(&self, values: &mut [F::Stored], on: On, work: Work<'_>) {
        for along in [self.all_columns(values), Along::Rows] {
            self.transform(values, Transform { inverse: true, on }, along, work).await;
        }
    }

    /// From coefficients in bit-reversed order to values.
    pub async fn evaluate(&self, coefficients: &mut [F::Stored], on: On, work: Work<'_>) {
        for along in [Along::Rows, self.all_columns(coefficients)] {
            self.transform(coefficients, Transform { inverse: false, on }, along, work).await;
        }
    }

    /// One half of either, on a part of the vector. `work` stands for both halves.
    pub async fn transform(&self, values: &mut [F::Stored], transform: Transform, along: Along, work: Work<'_>) {
        pass::transform(self, values, transform, along, work).await;
    }

    fn all_columns(&self, values: &[F::Stored]) -> Along {
        assert_eq!(values.len(), self.size());
        Along::Columns(Area::whole(self.size()).columns)
    }
}
