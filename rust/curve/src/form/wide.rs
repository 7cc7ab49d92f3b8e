//! The point at rest of the forms that need no inversion.

use frumious_field::{Field, LaneMask};

use super::Pair;
use crate::{Coordinate, Curve};

/// The pairs of a batch. A bucket that is away in one makes the next arrivals dearer, so batches are short.
pub(super) const BATCH: usize = 8;

/// Four coordinates, whose meaning is the form's. A base uses only the first ones.
#[derive(Clone, Copy)]
pub struct Wide<C: Curve> {
    coordinates: [Coordinate<C>; 4],
    pub(super) is_base: bool,
}

impl<C: Curve> Wide<C> {
    pub(super) const BLANK: Self = Self { coordinates: [C::Base::STORED_ZERO; 4], is_base: false };

    #[inline(always)]
    pub(super) fn base(first: Coordinate<C>, second: Coordinate<C>, third: Coordinate<C>) -> Self {
        Self { coordinates: [first, second, third, C::Base::STORED_ZERO], is_base: true }
    }

    #[inline(always)]
    pub(super) fn copy(&self) -> Self {
        let ([a, b, c, d], copy) = (&self.coordinates, C::Base::stored_neg_if);
        Self { coordinates: [copy(a, false), copy(b, false), copy(c, false), copy(d, false)], is_base: self.is_base }
    }

    /// One coordinate of the point that `at` gives for each lane.
    #[inline(always)]
    pub(super) fn gather<'a>(at: impl Fn(usize) -> &'a Self, coordinate: usize) -> C::Base {
        C::Base::gather(|lane| &at(lane).coordinates[coordinate])
    }

    /// The lanes for which `at` gives a base.
    pub(super) fn base_lanes<'a>(at: impl Fn(usize) -> &'a Self) -> LaneMask {
        (0..C::Base::WIDTH).map(|lane| LaneMask::from(at(lane).is_base) << lane).sum()
    }

    /// Makes the first point of each pair a sum with these coordinates.
    #[inline(always)]
    pub(super) fn scatter(coordinates: [&C::Base; 4], points: &mut [Self], pack: &[Pair]) {
        for (i, coordinate) in coordinates.into_iter().enumerate() {
            coordinate.scatter(points, |points, lane| &mut points[pack[lane][0] as usize].coordinates[i]);
        }
        pack.iter().for_each(|&[sum, _]| points[sum as usize].is_base = false);
    }
}
