//! The integers modulo a prime that is known only at run time.

use frumious_pmns::generator::roots;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

/// An odd prime.
#[derive(Clone, Debug)]
pub(crate) struct Field(pub BigInt);

impl Field {
    pub fn reduce(&self, value: BigInt) -> BigInt {
        value.mod_floor(&self.0)
    }

    /// The residue nearest to zero.
    pub fn centred(&self, value: BigInt) -> BigInt {
        let half = &self.0 >> 1;
        self.reduce(value + &half) - half
    }

    /// `value^((p - 1)/degree)`, which names its class modulo the powers of that degree.
    pub fn character(&self, value: &BigInt, degree: usize) -> BigInt {
        value.modpow(&(&self.0 / degree), &self.0)
    }

    pub fn is_nonzero_square(&self, value: &BigInt) -> bool {
        self.character(value, 2).is_one()
    }

    /// The distinct roots of a monic polynomial, in rising order. The constant term comes first.
    pub fn roots(&self, coefficients: &[BigInt]) -> Vec<BigInt> {
        let reduced: Vec<_> = coefficients.iter().map(|term| term.mod_floor(&self.0).into_parts().1).collect();
        roots(&reduced, self.0.magnitude()).into_iter().map(BigInt::from).collect()
    }

    /// The square roots, in rising order.
    pub fn square_roots(&self, value: &BigInt) -> Vec<BigInt> {
        self.roots(&[-value, 0.into(), 1.into()])
    }
}
