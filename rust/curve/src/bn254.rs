//! BN254, which circom calls `bn128`. Its seed is `z = 4965661367192848881`.

use frumious_field::{Fp2, Modulus, prime_field};

use crate::{
    Curve, Endomorphism, Glv, Lattice,
    pairing::{Series, Twist},
};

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

const SEED: u64 = 4965661367192848881;

/// `u = 6z² + 2z` and `w = 2z + 1`.
const LATTICE: Lattice = Lattice::new(0x6f4d8248eeb859fc8211bbeb7d4f1128, 0x89d3256894d213e3, &FrModulus::P);

/// `y² = x³ + 3`, of prime order.
#[derive(Clone, Copy, Debug)]
pub struct G1;

impl Curve for G1 {
    type Base = Fq;
    type Scalar = Fr;

    const B: &[&str] = &["3"];
    const GLV: Option<Glv> =
        Some(Glv { beta: "30644e72e131a0295e6dd9e7e0acccb0c28f069fbb966e3de4bd44e5607cfd48", lattice: LATTICE });
    const SUBGROUP_TEST: Option<Endomorphism> = None;
}

/// The twist `y² = x³ + 3/(9 + u)`. On its subgroup, the twisted Frobenius map is `[6z²]`.
#[derive(Clone, Copy, Debug)]
pub struct G2;

impl Curve for G2 {
    type Base = Fq2;
    type Scalar = Fr;

    const B: &[&str] = &[
        "2b149d40ceb8aaae81be18991be06ac3b5b4c5e559dbefa33267e6dc24a138e5",
        "9713b03af0fed4cd2cafadeed8fdf4a74fa084e52d1852e4a2bd0685c315d2",
    ];
    const GLV: Option<Glv> = Some(Glv { beta: "59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe", lattice: LATTICE });
    const SUBGROUP_TEST: Option<Endomorphism> = Some(Endomorphism {
        x: &[
            "2fb347984f7911f74c0bec3cf559b143b78cc310c2c3330c99e39557176f553d",
            "16c9e55061ebae204ba4cc8bd75a079432ae2a1d0b7c9dce1665d51c640fcba2",
        ],
        y: &[
            "63cf305489af5dcdc5ec698b6e2f9b9dbaae0eda9c95998dc54014671a0135a",
            "7c03cbcac41049a0704b5a7ec796f2b21807dc98fa25bd282d37f632623b0e3",
        ],
        eigenvalue: 0x6f4d8248eeb859fbf83e9682e87cfd46,
    });
    const BN_SEED: Option<u64> = Some(SEED);
}

impl Twist for G2 {
    const SERIES: Series = Series::Bn;
    const SEED: i128 = SEED as i128;
    const XI_MINUS_U: u32 = 9;
    const DIVIDES: bool = true;
    const FROBENIUS: &[&str] = &[
        "1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470",
        "246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac",
    ];
}
