//! Bandersnatch, after Masson, Sanso and Zhang, "Bandersnatch: a fast elliptic curve built over the BLS12-381 scalar
//! field". Its endomorphism on the Edwards model is [`Group::endomorphism`](crate::Group::endomorphism).

use frumious_field::{Field, Uint, prime_field};

use crate::{
    Coefficient, EdwardsCurve, Glv, Sign,
    isogeny::Way,
    models::{Constants, Montgomery, Weierstrass},
};

prime_field!(
    /// The integers modulo the order of Bandersnatch's subgroup.
    Fr, FrModulus, "1cfb69d4ca675f520cce760202687600ff8f87007419047174fd06b52876e7e1"
);

/// `-5x² + y² = 1 + d·x²y²`, with `4r` points. Two of order 2 lie at infinity, so the addition law is complete only
/// within the subgroup. Outside it, the law can give `(0:0:0:0)`, which absorbs whatever is added to it.
#[derive(Clone, Copy, Debug)]
pub struct Bandersnatch;

impl EdwardsCurve for Bandersnatch {
    type Scalar = Fr;

    const A: Coefficient = Coefficient::MinusFive;
    const D: &str = "6389c12633c267cbc66e3bf86be3b6d8cb66677177e54f92b369f2f5188d58e7";
    const GENERATOR: [&str; 2] = [
        "29c132cc2c0b34c5743711777bbe42f32b79c022ad998465e1e71866a252ae18",
        "2a6c669eda123e0f157d8b50badcd586358cad81eee464605e3167b6cc974166",
    ];
    const SIGN: Sign = Sign::Larger;
    /// The Weierstrass model is `y² = x³ - 3763200000x - 78675968000000`, and the shift is 44800.
    const MODELS: Constants = Constants {
        montgomery: [
            "4247698f4e32ad45a293959b4ca17afa4a2d2317e4c6ce5023e1fd63d1b5de98",
            "300c3385d13bedb7c9e229e185c4ce8b1dd3b71366bb97c30855c0aa41d62727",
        ],
        weierstrass: [
            "73eda753299d7d483339d80809a1d80553bda402fffe5bfefffffffe1fb22001",
            "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffb870d2e00001",
        ],
        shift: "af00",
        inverse_b: "53796cca4428c1ce40c760c8027969b181ba4894bce5b48316b23d8c0d06e85",
        kappa: "34df96a0ac7055362bf1674b6811b5ccc89beb1bcc56a6c49549d3aacd2438ae",
    };
    const GLV: Option<Glv> = Some(Glv {
        map: [
            "52c9f28b828426a561f00d3a63511a882ea712770d9af4d6ee0f014d172510b4",
            "6cc624cf865457c3a97c6efd6c17d1078456abcfff36f4e9515c806cdf650b3d",
        ],
        basis: [0x555fe2004be6928e4b02f94a9789181f, 0x814b3eee55e8f5df8e2591a23d61f44],
        reciprocals: [
            Uint::from_hex("2f21df5b0541cf632debac77a3f4747c1"),
            Uint::from_hex("4760f127d8767bde993b75e7547768aa"),
        ],
        twin_d: TWIN_D,
        to_twin: Way {
            isogeny: [
                "2897d989a6a0bb84d5fc036bf14e63cd1ca01b149eb9fe8dd6efea36869e0f31",
                "3c2aba4fc3ee6aae2234d65defea21b88c8c5ef5f1bd475ec2d53ece9cfa1cf2",
            ],
            model: [
                "6ef4f6ede4d8590f4c9160574241a492ce1413769922a61c6848ca354c70b831",
                "33db966d747f6d7f348b6b821ac53aae30e94359825f448a7c92254cb9502ce7",
                "3620b01b2b93c757315d7d24601c367217813f90afe7abaf53ff6f1edf91437a",
            ],
        },
        from_twin: Way {
            isogeny: [TWIN_D, "5fff7d90b2a8c013c97a244ea0e610260ebd3ec645b06e0031f7bfcc0750fba8"],
            model: [
                "4edd5bdaeb2d9696f34edfbb7349b3c5a91fb2adef85f20f399f466901b6ab67",
                "578fc60f70783613a13c569714ebc9dbf8248f4b39dc490aab15e0b7443dd53",
                "24541401b5b62c84795022056ba2d2e83eff78642b6fc38ec88d2ec78f29797a",
            ],
        },
    });
}

const TWIN_D: &str = "67e3e017d642f1cb5a86659ae9d31133365b52e25516205ef7701ce9acdc475d";

/// The paper's `u`, a square root of `-1/2`: the scaling that leads from the 2-isogenous curve back to this one.
const SCALE: &str = "50281ac0f92fc1b20fd897a16bf2b9e132bdcb06721c589296cf82245cf9382d";
/// 2257920000, the term that Vélu's formulas give for the kernel `(-44800, 0)`.
const VELU_TERM: &str = "86952000";

/// The square and the cube of [`SCALE`].
fn scales<F: Field>() -> [F; 2] {
    let scale = F::from_hex(&[SCALE]);
    let square = scale.square();
    [square, square * scale]
}

/// `ψ` on the Weierstrass model: `(s²(x + t/e), s³y(1 - t/e²))`, where `e = x + 44800`.
pub fn weierstrass_endomorphism<F: Field>(Weierstrass { x, y, z }: &Weierstrass<F>) -> Weierstrass<F> {
    let [square, cube] = scales::<F>();
    let e = (*x + *z * F::from_hex(&[Bandersnatch::MODELS.shift])).reduce();
    let (ee, t) = (e.square(), z.square() * F::from_hex(&[VELU_TERM]));
    let y = F::select(e.is_zero(), &F::one(), &(cube * y * (ee - t)));
    Weierstrass { x: square * e * (*x * e + t), y, z: *z * ee }
}

/// `ψ` on the Montgomery model: `(s²(u + A + 1/u), s³v(1 - 1/u²))`. The paper gives only the first coordinate.
pub fn montgomery_endomorphism<F: Field>(Montgomery { u, v, w }: &Montgomery<F>) -> Montgomery<F> {
    let [square, cube] = scales::<F>();
    let (uu, ww, a) = (u.square(), w.square(), F::from_hex(&[Bandersnatch::MODELS.montgomery[0]]));
    let v = F::select(u.is_zero(), &F::one(), &(cube * v * (uu - ww)));
    Montgomery { u: square * u * (uu + ww + a * u * w).reduce(), v, w: uu * w }
}
