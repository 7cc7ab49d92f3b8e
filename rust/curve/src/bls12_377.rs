//! BLS12-377. Its seed is `z = 0x8508c00000000001`.

use frumious_field::{Fp2, Modulus, prime_field};

use crate::{
    Curve, EdwardsModel, Endomorphism, Glv, Lattice,
    pairing::{Series, Twist},
};

prime_field!(
    /// The base field.
    Fq, FqModulus, "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001"
);
prime_field!(
    /// The scalar field.
    Fr, FrModulus, "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001"
);
/// The field of [`G2`], with `u² = -5`.
pub type Fq2 = Fp2<Fq, 5>;

/// `u = z² - 1` and `w = 1`.
const LATTICE: Lattice = Lattice::new(0x452217cc900000010a11800000000000, 1, &FrModulus::P);

/// `y² = x³ + 1`. On its subgroup, `(βx, -y)` is `[z²]`, for a cube root of unity `β`.
#[derive(Clone, Copy, Debug)]
pub struct G1;

impl Curve for G1 {
    type Base = Fq;
    type Scalar = Fr;

    const B: &[&str] = &["1"];
    const GLV: Option<Glv> = Some(Glv {
        beta: "9b3af05dd14f6ec619aaf7d34594aabc5ed1347970dec00452217cc900000008508c00000000001",
        lattice: LATTICE,
    });
    const SUBGROUP_TEST: Option<Endomorphism> = Some(Endomorphism {
        x: &["1ae3a4617c510eabc8756ba8f8c524eb8882a75cc9bc8e359064ee822fb5bffd1e945779fffffffffffffffffffffff"],
        y: &["1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000000"],
        eigenvalue: 0x452217cc900000010a11800000000001,
    });
    const EDWARDS: Option<EdwardsModel> = Some(EdwardsModel {
        shift: "1",
        s: "32d756062d349e59416ece15ccbf8e86ef0d33183465a42fe2cb65fc1664272e6bb28f0e1c7a7c9c05824ad09adc01",
        f: "272fd56ac5c6690cec22e65036018380d743e1f6c15c7cab82b31405cf8a307af39509df5027b6450ae9206343e6e4",
        d: "cb5d5818b4d2796505bb385732fe3a1bbc34cc60d19690bf8b2d97f059909cb9aeca3c3871e9f27016092b426b700b",
    });
}

/// The twist `y² = x³ + 1/u`. On its subgroup, the twisted Frobenius map is `[z]`.
#[derive(Clone, Copy, Debug)]
pub struct G2;

impl Curve for G2 {
    type Base = Fq2;
    type Scalar = Fr;

    const B: &[&str] =
        &["0", "10222f6db0fd6f343bd03737460c589dc7b4f91cd5fd889129207b63c6bf8000dd39e5c1ccccccd1c9ed9999999999a"];
    const GLV: Option<Glv> = Some(Glv {
        beta: "1ae3a4617c510eabc8756ba8f8c524eb8882a75cc9bc8e359064ee822fb5bffd1e945779fffffffffffffffffffffff",
        lattice: LATTICE,
    });
    const SUBGROUP_TEST: Option<Endomorphism> = Some(Endomorphism {
        x: &["9b3af05dd14f6ec619aaf7d34594aabc5ed1347970dec00452217cc900000008508c00000000002"],
        y: &["1680a40796537cac0c534db1a79beb1400398f50ad1dec1bce649cf436b0f6299588459bff27d8e6e76d5ecf1391c63"],
        eigenvalue: 0x8508c00000000001,
    });
}

impl Twist for G2 {
    const SERIES: Series = Series::Bls12;
    const SEED: i128 = 0x8508c00000000001;
    const XI_MINUS_U: u32 = 0;
    const DIVIDES: bool = true;
    const FROBENIUS: &[&str] =
        &["9a9975399c019633c1e30682567f915c8a45e0f94ebc8ec681bf34a3aa559db57668e558eb0188e938a9d1104f2031", "0"];
}
