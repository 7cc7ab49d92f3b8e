//! What an implementation of a curve needs: its subgroup, and how its endomorphism splits a scalar.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

use crate::{Curve, Error, Point, field::Field};

/// A curve's largest subgroup of prime order.
#[derive(Clone, Debug)]
pub struct Subgroup {
    /// `r`.
    pub order: BigInt,
    /// The curve's order over `r`.
    pub cofactor: BigInt,
    /// The cofactor times the point of least positive `x` for which that is finite, with the larger `y`.
    pub generator: Point,
    /// `(s, n)`, where the endomorphism `ψ` of least degree has `ψ² + sψ + n = 0`. Its degree is `n`.
    pub endomorphism: (u32, u32),
    /// `λ`, the larger root of that polynomial modulo `r`. The other belongs to the dual of `ψ`.
    pub eigenvalue: BigInt,
    /// The shortest basis of the pairs `(k₁, k₂)` for which `k₁ + λk₂ ≡ 0`.
    pub basis: [[BigInt; 2]; 2],
}

impl Curve {
    /// The subgroup of the largest prime factor of the order.
    pub fn subgroup(&self) -> Result<Subgroup, Error> {
        let (order, exponent) = self.factors.largest_prime()?;
        if exponent > 1 || order.is_even() {
            return Err(Error::NoSubgroup);
        }
        let (cofactor, equation) = (&self.order / order, &self.equation);
        let generator = equation.points().find_map(|point| equation.multiply(&point, &cofactor));
        let (s, n) = (self.discriminant % 2, self.discriminant.div_ceil(4));
        // `ψ` maps the one subgroup of order `r` to itself, so it multiplies by a root.
        let eigenvalue = Field(order.clone()).roots(&[n.into(), s.into(), 1.into()]).pop().expect("there is a root");
        Ok(Subgroup {
            generator: generator.expect("the subgroup has a finite point"),
            basis: reduce([order.clone(), 0.into()], [-&eigenvalue, 1.into()]),
            order: order.clone(),
            cofactor,
            endomorphism: (s, n),
            eigenvalue,
        })
    }
}

/// Lagrange's reduction. The shorter vector comes first, and neither starts below zero.
fn reduce(mut long: [BigInt; 2], mut short: [BigInt; 2]) -> [[BigInt; 2]; 2] {
    let dot = |u: &[BigInt; 2], v: &[BigInt; 2]| &u[0] * &v[0] + &u[1] * &v[1];
    loop {
        let norm = dot(&short, &short);
        let nearest = (dot(&long, &short) * 2u32 + &norm).div_floor(&(&norm * 2u32));
        let rest = [0, 1].map(|i| &long[i] - &nearest * &short[i]);
        if dot(&rest, &rest) >= norm {
            return [short, rest].map(|[x, y]| if x.is_negative() { [-x, -y] } else { [x, y] });
        }
        (long, short) = (short, rest);
    }
}
