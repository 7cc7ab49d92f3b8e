//! Points from untrusted input, and their encoding: `y` in 32 little-endian bytes, with the sign of `x` in the top bit.

use frumious_field::{Field, Integer, PrimeField, SquareRoots, Uint};

use crate::{EdwardsCurve, Group, Law};

/// When the top bit of an encoding is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// `x > (p - 1)/2`, as in arkworks.
    Larger,
    /// `x` is odd, as in Zcash.
    Odd,
}

/// Why an input is no point of the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    /// A coordinate is not below the modulus, or `x` is zero and has a sign.
    NotCanonical = 1,
    /// It does not satisfy the equation.
    OffCurve,
    /// Its order is not `r`.
    OutsideSubgroup,
}

impl<L: Law<Field: PrimeField<Int = Uint<4>>>> Group<L> {
    fn has_sign(x: &Uint<4>) -> bool {
        match L::Curve::SIGN {
            Sign::Larger => L::Field::MODULUS.shr(1).overflowing_sub(x).1,
            Sign::Odd => x.0[0] & 1 == 1,
        }
    }

    fn element(integer: &Uint<4>) -> Result<L::Field, Invalid> {
        if *integer < L::Field::MODULUS { Ok(L::Field::from_integer(integer)) } else { Err(Invalid::NotCanonical) }
    }

    fn member(&self, x: &L::Field, y: &L::Field) -> Result<L::Point, Invalid> {
        let point = self.point(x, y);
        if self.in_subgroup(&point) == 0 { Err(Invalid::OutsideSubgroup) } else { Ok(point) }
    }

    /// The point `(x, y)`, with every check.
    pub fn checked_point(&self, x: &Uint<4>, y: &Uint<4>) -> Result<L::Point, Invalid> {
        let (x, y) = (Self::element(x)?, Self::element(y)?);
        if self.on_curve(&x, &y) == 0 { Err(Invalid::OffCurve) } else { self.member(&x, &y) }
    }

    /// The point of an encoding, with every check.
    pub fn decode(&self, bytes: &[u8; 32]) -> Result<L::Point, Invalid> {
        let (mut y, sign) = (Uint::<4>::from_le_bytes(bytes), bytes[31] >> 7 == 1);
        y.0[3] &= u64::MAX >> 1;
        let ([a, d], y) = (&self.coefficients, Self::element(&y)?);
        // x² = (1 - y²)/(a - dy²). Where the divisor is zero, the point lies at infinity.
        let (dividend, divisor) = (L::Field::one() - y.square(), *a - *d * y.square());
        let (x, squares) = self.square_roots.get_or_init(SquareRoots::default).of(&(dividend * divisor.invert()));
        if squares == 0 || divisor.is_zero() != 0 {
            return Err(Invalid::OffCurve);
        }
        if sign && x.is_zero() != 0 {
            return Err(Invalid::NotCanonical);
        }
        self.member(&if Self::has_sign(&x.to_integer()) == sign { x } else { -x }, &y)
    }

    /// The encoding of the point `(x, y)`.
    pub fn encode([x, y]: &[L::Field; 2]) -> [u8; 32] {
        let mut bytes = [0; 32];
        y.to_integer().write_le_bytes(&mut bytes);
        bytes[31] |= u8::from(Self::has_sign(&x.to_integer())) << 7;
        bytes
    }
}
