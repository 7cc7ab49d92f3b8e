//! Subgroup membership by endomorphism: Scott, "A note on group membership tests for G1, G2 and GT on BLS
//! pairing-friendly curves"; El Housni, Guillevic and Piellard, "Co-factor clearing and subgroup membership testing
//! on pairing-friendly curves".

use frumious_field::{Field, Integer, LaneMask, PrimeField};

use crate::{Curve, Xyzz};

/// A map `(X, Y) → (x·X̄, y·Ȳ)`, where the bar is conjugation. It equals `[eigenvalue]` on the subgroup, and nowhere
/// else on the curve.
#[derive(Clone, Copy)]
pub struct Endomorphism {
    /// The factor of the first coordinate.
    pub x: &'static [&'static str],
    /// The factor of the second.
    pub y: &'static [&'static str],
    /// A half or a quarter as long as the order.
    pub eigenvalue: u128,
}

/// A curve's [`Endomorphism`], ready to use.
pub struct SubgroupTest<C: Curve>(Option<(C::Base, C::Base, u128)>);

impl<C: Curve> Default for SubgroupTest<C> {
    fn default() -> Self {
        Self(C::SUBGROUP_TEST.map(|map| (C::Base::from_hex(map.x), C::Base::from_hex(map.y), map.eigenvalue)))
    }
}

impl<C: Curve> SubgroupTest<C> {
    /// The lanes in which a point of the curve is in the subgroup.
    pub fn passes(&self, x: &C::Base, y: &C::Base) -> LaneMask {
        if const { C::TEST_BY_ORDER } {
            let order = C::Scalar::MODULUS;
            let multiple = (0..order.bit_length()).rev().fold(Xyzz::<C>::infinity(), |sum, bit| {
                if order.bits(bit, 1) == 1 { sum.double().add_affine(x, y) } else { sum.double() }
            });
            return multiple.zz.is_zero();
        }
        let Some((x_factor, y_factor, eigenvalue)) = &self.0 else { return C::Base::ALL };
        let mut multiple = Xyzz::<C>::from_affine(x, y);
        for bit in (0..eigenvalue.ilog2()).rev() {
            multiple = multiple.double();
            if eigenvalue >> bit & 1 == 1 {
                multiple = multiple.add_affine(x, y);
            }
        }
        multiple.equals_affine(&(x.conjugate() * x_factor), &(y.conjugate() * y_factor))
    }
}
