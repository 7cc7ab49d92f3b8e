//! BN254, which circom calls `bn128`.

use frumious_field::{Field, Fp2, PrimeField, prime_field};

use crate::Curve;

prime_field!(
    /// The base field.
    Fq, FqModulus, "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47"
);
prime_field!(
    /// The scalar field.
    Fr, FrModulus, "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001"
);
/// The field of [`G2`], with `u² = -1`.
pub type Fq2 = Fp2<Fq, 1>;

/// `y² = x³ + 3`, of prime order.
#[derive(Clone, Copy, Debug)]
pub struct G1;

impl Curve for G1 {
    type Base = Fq;
    type Scalar = Fr;

    fn b() -> Fq {
        Fq::from_u64(3)
    }
}

/// The twist `y² = x³ + 3/(9 + u)`.
#[derive(Clone, Copy, Debug)]
pub struct G2;

impl Curve for G2 {
    type Base = Fq2;
    type Scalar = Fr;

    fn b() -> Fq2 {
        let small = |parts: [u64; 2]| Fq2::from_parts(|i| Fq::from_u64(parts[i]));
        small([3, 0]).mul(&small([9, 1]).invert())
    }
}
