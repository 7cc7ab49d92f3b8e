//! The one polynomial that is opened at `ξ`. The prover sums it from coefficients, and the verifier from commitments.

use ark_ff::{Field, Zero};

use super::{Gate, Proof, Verifier, transcript::Challenges};
use crate::{PairingCurve, family::ArkScalar};

pub(super) struct Linearisation<E: PairingCurve> {
    /// The factors of the fixed polynomials, then of the wires, of `z`, and of the parts of `t`.
    pub factors: Vec<ArkScalar<E>>,
    /// The value that their sum has at `ξ`, if the proof is right.
    pub value: ArkScalar<E>,
}

impl<E: PairingCurve> Linearisation<E> {
    /// `None` if `ξ` is in the domain, which no one can bring about.
    pub fn new<G: Gate>(
        verifier: &Verifier<E, G>,
        public: &[ArkScalar<E>],
        proof: &Proof<E, G>,
        &Challenges { beta, gamma, alpha, xi, v }: &Challenges<E>,
    ) -> Option<Self> {
        let (key, one, values) = (verifier.key(), ArkScalar::<E>::ONE, proof.values.as_ref());
        let (z_next, at_xi) = values.split_last()?;
        let (wires, sigmas) = at_xi.split_at(G::WIRES);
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

        // The last `S` has no value in the proof, so its factor of the permutation's term stays a polynomial.
        let (mut own, mut permuted) = (alpha, alpha * z_next);
        for (wire, shift) in wires.iter().zip(key.all_shifts()) {
            own *= beta * shift * xi + gamma + wire;
        }
        for (wire, sigma) in wires.iter().zip(sigmas) {
            permuted *= beta * sigma + gamma + wire;
        }

        // Each value at `ξ` is proved along with the rest, under a power of `v` of its own.
        let (mut weights, mut value) = (vec![one], inputs + start + permuted * (wires[G::WIRES - 1] + gamma));
        for (i, claimed) in at_xi.iter().enumerate() {
            weights.push(weights[i] * v);
            value += weights[i + 1] * claimed;
        }
        let (wire_weights, sigma_weights) = weights[1..].split_at(G::WIRES);

        let selectors: Vec<_> = G::TERMS.iter().map(|term| term.iter().map(|&wire| wires[wire]).product()).collect();
        let mut factors =
            [&selectors, &[one][..], sigma_weights, &[-permuted * beta], wire_weights, &[own + start, -vanishing]]
                .concat();
        for _ in 1..G::WIRES {
            factors.push(factors[factors.len() - 1] * xi_n);
        }
        Some(Self { factors, value })
    }
}
