//! BLS12-381. Its seed is `z = -0xd201000000010000`.

use frumious_field::{Fp2, Modulus, prime_field};

use crate::{
    Curve, Endomorphism, Glv, Lattice,
    pairing::{Series, Twist},
};

prime_field!(
    /// The base field.
    Fq, FqModulus, "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab"
);
prime_field!(
    /// The scalar field.
    Fr, FrModulus, "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"
);
/// The field of [`G2`], with `u² = -1`.
pub type Fq2 = Fp2<Fq, 1>;

/// `u = z² - 1` and `w = 1`.
const LATTICE: Lattice = Lattice::new(0xac45a4010001a40200000000ffffffff, 1, &FrModulus::P);

/// `y² = x³ + 4`. On its subgroup, `(βx, -y)` is `[z²]`, for a cube root of unity `β`.
#[derive(Clone, Copy, Debug)]
pub struct G1;

impl Curve for G1 {
    type Base = Fq;
    type Scalar = Fr;

    const B: &[&str] = &["4"];
    const GLV: Option<Glv> = Some(Glv {
        beta: "1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4897d29650fb85f9b409427eb4f49fffd8bfd00000000aaac",
        lattice: LATTICE,
    });
    const SUBGROUP_TEST: Option<Endomorphism> = Some(Endomorphism {
        x: &["5f19672fdf76ce51ba69c6076a0f77eaddb3a93be6f89688de17d813620a00022e01fffffffefffe"],
        y: &["1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaaa"],
        eigenvalue: 0xac45a4010001a4020000000100000000,
    });
}

/// The twist `y² = x³ + 4(1 + u)`. On its subgroup, the twisted Frobenius map is `[z]`.
#[derive(Clone, Copy, Debug)]
pub struct G2;

impl Curve for G2 {
    type Base = Fq2;
    type Scalar = Fr;

    const B: &[&str] = &["4", "4"];
    const GLV: Option<Glv> = Some(Glv {
        beta: "5f19672fdf76ce51ba69c6076a0f77eaddb3a93be6f89688de17d813620a00022e01fffffffefffe",
        lattice: LATTICE,
    });
    const SUBGROUP_TEST: Option<Endomorphism> = Some(Endomorphism {
        x: &["0", "1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4897d29650fb85f9b409427eb4f49fffd8bfd00000000aaad"],
        y: &[
            "6af0e0437ff400b6831e36d6bd17ffe48395dabc2d3435e77f76e17009241c5ee67992f72ec05f4c81084fbede3cc09",
            "135203e60180a68ee2e9c448d77a2cd91c3dedd930b1cf60ef396489f61eb45e304466cf3e67fa0af1ee7b04121bdea2",
        ],
        eigenvalue: 0xd201000000010000,
    });
}

impl Twist for G2 {
    const SERIES: Series = Series::Bls12;
    const SEED: i128 = -0xd201000000010000;
    const XI_MINUS_U: u32 = 1;
    const DIVIDES: bool = false;
    const FROBENIUS: &[&str] = &[
        "1904d3bf02bb0667c231beb4202c0d1f0fd603fd3cbd5f4f7b2443d784bab9c4f67ea53d63e7813d8d0775ed92235fb8",
        "fc3e2b36c4e03288e9e902231f9fb854a14787b6c7b36fec0c8ec971f63c5f282d5ac14d6c7ec22cf78a126ddc4af3",
    ];
}
