//! The choice among the bucket forms.

use frumious_curve::Curve;

/// A [form](frumious_curve::form), chosen at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// Batched affine.
    Affine,
    /// Extended Jacobian.
    Xyzz,
    /// Twisted Edwards, with custom coordinates for the bases.
    Edwards,
}

impl Coordinates {
    /// The fastest for this many bases, as `npm run bench -- msm` measures it.
    pub fn fastest<C: Curve>(bases: usize) -> Self {
        if C::EDWARDS.is_some() && bases < 16 { Self::Edwards } else { Self::Affine }
    }
}
