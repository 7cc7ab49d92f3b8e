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
    /// The image of a point under the map, which the curve must have.
    #[inline(never)]
    pub(crate) fn image(&self, [x, y]: [&C::Base; 2]) -> [C::Base; 2] {
        let (x_factor, y_factor, _) = self.0.as_ref().expect("the curve has a map");
        [x.conjugate() * x_factor, y.conjugate() * y_factor]
    }

    /// The lanes in which a point of the curve is in the subgroup.
    pub fn passes(&self, x: &C::Base, y: &C::Base) -> LaneMask {
        if const { C::TEST_BY_ORDER } {
            let order = C::Scalar::MODULUS;
            let multiple = (0..order.bit_length()).rev().fold(Xyzz::<C>::infinity(), |sum, bit| {
                if order.bits(bit, 1) == 1 { sum.double().add_affine(x, y) } else { sum.double() }
            });
            return multiple.zz.is_zero();
        }
        let Some((.., eigenvalue)) = &self.0 else { return C::Base::ALL };
        let Some(seed) = (const { C::BN_SEED }) else {
            let [x_image, y_image] = &self.image([x, y]);
            return times::<C>(x, y, *eigenvalue).equals_affine(x_image, y_image);
        };
        // With R = [z]Q, the test is Q + R + ψ(R) + ψ²(R) - ψ³(R) = ψ³(R).
        let multiple = times::<C>(x, y, seed.into());
        let (mut sum, mut image) = (Xyzz::<C>::from_affine(x, y), multiple.divided(&multiple.zzz.invert()).into());
        for _ in 0..3 {
            let [x, y]: &[C::Base; 2] = &image;
            (sum, image) = (sum.add_affine(x, y), self.image([x, y]));
        }
        sum.add_affine(&image[0], &-image[1]).equals_affine(&image[0], &image[1]) & !multiple.zz.is_zero()
    }
}

#[inline(never)]
fn times<C: Curve>(x: &C::Base, y: &C::Base, factor: u128) -> Xyzz<C> {
    let (mut multiple, minus_y) = (Xyzz::<C>::from_affine(x, y), -*y);
    for digit in signed_digits(factor) {
        multiple = multiple.double();
        if digit != 0 {
            multiple = multiple.add_affine(x, if digit < 0 { &minus_y } else { y });
        }
    }
    multiple
}

/// The digits of a number's non-adjacent form, from the highest, but for the leading 1.
pub(crate) fn signed_digits(number: u128) -> impl Iterator<Item = i8> {
    // They are the bits of 3n/2 less those of n/2. The first may need one bit more than a number has.
    let (half, (three_halves, carry)) = (number >> 1, number.overflowing_add(number >> 1));
    let bit = |number: u128, place: u32| (number >> place & 1) as i8;
    (0..if carry { 128 } else { three_halves.ilog2() })
        .rev()
        .map(move |place| bit(three_halves, place) - bit(half, place))
}
