//! Points at rest.

use frumious_field::{Field, LaneMask, Tail};

use crate::{Coordinate, Curve};

/// One finite point. Where infinity can occur, it is `None`.
#[derive(Clone, Copy)]
pub struct Affine<C: Curve> {
    /// The first coordinate.
    pub x: Coordinate<C>,
    /// The second coordinate.
    pub y: Coordinate<C>,
}

impl<C: Curve> Affine<C> {
    /// `(0, 0)`, which is on no curve: something to fill memory with.
    pub const BLANK: Self = Self { x: C::Base::STORED_ZERO, y: C::Base::STORED_ZERO };

    /// `-self` if `negate`, else `self`. Hot loops also copy points this way: in WebAssembly a plain copy becomes
    /// `memory.copy`, for which V8 calls C.
    #[inline(always)]
    pub fn neg_if(&self, negate: bool) -> Self {
        Self { x: C::Base::stored_neg_if(&self.x, false), y: C::Base::stored_neg_if(&self.y, negate) }
    }

    /// The coordinates of the first points of a slice, as for [`Field::load`].
    #[inline(always)]
    pub fn gather(points: &[Self]) -> [C::Base; 2] {
        let at = |lane: usize| points.in_lane(lane);
        [C::Base::gather(|lane| &at(lane).x), C::Base::gather(|lane| &at(lane).y)]
    }

    /// The lanes in which `(x, y)` satisfies the equation, given [`Curve::b`].
    #[inline]
    pub fn on_curve(x: &C::Base, y: &C::Base, b: &C::Base) -> LaneMask {
        (C::plus_a_times(x.square(), C::Base::one) * x + b - y.square()).is_zero()
    }
}
