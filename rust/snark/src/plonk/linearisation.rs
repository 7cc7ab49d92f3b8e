//! The one polynomial that is opened at `ξ`. The prover sums it from coefficients, and the verifier from commitments.

use ark_ff::{Field, Zero};

use super::{Proof, Verifier, transcript::Challenges};
use crate::{PairingCurve, family::ArkScalar};

pub(super) struct Linearisation<E: PairingCurve> {
    /// The factors of the eight fixed polynomials, then of `a`, `b`, `c`, `z`, `t₁`, `t₂` and `t₃`.
    pub factors: [ArkScalar<E>; 15],
    /// The value that their sum has at `ξ`, if the proof is right.
    pub value: ArkScalar<E>,
}

impl<E: PairingCurve> Linearisation<E> {
    /// `None` if `ξ` is in the domain, which no one can bring about.
    pub fn new(
        verifier: &Verifier<E>,
        public: &[ArkScalar<E>],
        proof: &Proof<E>,
        &Challenges { beta, gamma, alpha, xi, v }: &Challenges<E>,
    ) -> Option<Self> {
        let (key, one, [a, b, c, s1, s2, z_next]) = (verifier.key(), ArkScalar::<E>::ONE, proof.values);
        let size = 1u64 << key.log_size;
        let xi_n = xi.pow([size]);
        let vanishing = Some(xi_n - one).filter(|value| !value.is_zero())?;

        // `Lᵢ(ξ)` is `scale·ωⁱ / (ξ - ωⁱ)`. Their sum is kept as a fraction, for one inversion.
        let scale = vanishing * ArkScalar::<E>::from(size).inverse()?;
        let (mut numerator, mut denominator, mut root) = (ArkScalar::<E>::zero(), one, one);
        for signal in public {
            numerator = numerator * (xi - root) + root * signal * denominator;
            denominator *= xi - root;
            root *= verifier.root();
        }
        let inputs = scale * numerator * denominator.inverse()?;
        let start = alpha * alpha * scale * (xi - one).inverse()?;

        let [k1, k2] = key.shifts;
        let own = alpha * (a + beta * xi + gamma) * (b + beta * k1 * xi + gamma) * (c + beta * k2 * xi + gamma);
        let permuted = alpha * (a + beta * s1 + gamma) * (b + beta * s2 + gamma) * z_next;
        let [v1, v2, v3, v4, v5] = [1, 2, 3, 4, 5].map(|power| v.pow([power]));
        let [t1, t2, t3] = [-vanishing, -vanishing * xi_n, -vanishing * xi_n * xi_n];
        Some(Self {
            factors: [a * b, a, b, c, one, v4, v5, -permuted * beta, v1, v2, v3, own + start, t1, t2, t3],
            value: inputs + start + permuted * (c + gamma) + v1 * a + v2 * b + v3 * c + v4 * s1 + v5 * s2,
        })
    }
}
