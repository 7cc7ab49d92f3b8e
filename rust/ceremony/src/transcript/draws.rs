//! Scalars and points from a seed, drawn as every tool of these ceremonies has drawn them since Zcash's.

use ark_ec::{AffineRepr, CurveGroup, PrimeGroup, short_weierstrass::SWCurveConfig};
use ark_ff::{BitIteratorBE, Field, PrimeField};
use frumious_snark::family::ArkPoint;
use rand_chacha::{
    ChaCha20Rng,
    rand_core::{RngCore, SeedableRng},
};

/// The words of ChaCha20, under a key.
#[derive(Clone)]
pub struct Draws(ChaCha20Rng);

impl Draws {
    /// The key is the first eight big-endian words of a hash.
    pub fn new(hash: &[u8]) -> Self {
        Self(ChaCha20Rng::from_seed(std::array::from_fn(|byte| hash[byte ^ 3])))
    }

    /// By rejection. The integer that is drawn is the element's Montgomery form.
    pub fn element<F: PrimeField>(&mut self) -> F {
        loop {
            let mut integer = F::BigInt::default();
            let words = integer.as_mut();
            words.fill_with(|| u64::from(self.0.next_u32()) << 32 | u64::from(self.0.next_u32()));
            let bits = 64 * words.len() as u32;
            words[words.len() - 1] &= u64::MAX >> (bits - F::MODULUS_BIT_SIZE);
            if let Some(stored) = F::from_bigint(integer) {
                return stored / F::from(2u8).pow([u64::from(bits)]);
            }
        }
    }

    /// A point of the subgroup whose logarithm nobody knows: an `x` and a sign until they are on the curve, times the
    /// cofactor.
    pub fn point<A: SWCurveConfig>(&mut self) -> ArkPoint<A> {
        loop {
            let parts: Vec<_> = (0..A::BaseField::extension_degree()).map(|_| self.element()).collect();
            let x = A::BaseField::from_base_prime_field_elems(parts).expect("it has that degree");
            if let Some(point) = ArkPoint::get_point_from_x_unchecked(x, self.0.next_u32() & 1 == 1) {
                return times_integer(&point, A::COFACTOR);
            }
        }
    }
}

/// By doubling and adding, which is right outside the subgroup too.
#[inline(never)]
fn times_integer<A: SWCurveConfig>(point: &ArkPoint<A>, words: &[u64]) -> ArkPoint<A> {
    point.into_group().mul_bits_be(BitIteratorBE::new(words)).into_affine()
}

/// One point times one scalar.
pub fn times<A: SWCurveConfig>(point: &ArkPoint<A>, scalar: &A::ScalarField) -> ArkPoint<A> {
    times_integer(point, scalar.into_bigint().as_ref())
}
