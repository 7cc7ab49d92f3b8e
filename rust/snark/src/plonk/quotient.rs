//! The quotient `t`, from three cosets where it is usual to take four.
//!
//! `t` has `3n + 6` coefficients. The top six follow from the top six of each factor of the permutation's term, and
//! the values on three cosets then fix the rest. Two terms need no coset: `Qc + PI` is of degree below `n`, so it is
//! added as coefficients, and `L₁·(z - 1) / (Xⁿ - 1)` is `(z - 1) / (n·(X - 1))`, a long division.

use ark_ff::Field as _;
use frumious_field::{Field, PrimeField};
use frumious_poly::{divide, fill_packs};
use frumious_work::Work;

use super::{
    EXTRA_POWERS, LEAST_SIZE, ProvingKey, S1,
    cosets::{Coset, SHIFTED, Vector, add_to},
    transcript::Challenges,
};
use crate::{
    PairingCurve, Secret,
    family::{ArkScalar, FrStored, scalar_from_ark, scalar_to_ark},
};

/// The top coefficients of a polynomial, from the highest.
type Top<E> = [ArkScalar<E>; EXTRA_POWERS];

/// `Qm·a·b + Ql·a + Qr·b + Qo·c`, of weight 2, for the pack at `i`.
#[inline(never)]
pub(super) fn gate<F: Field>(selectors: [&[F::Stored]; 4], wires: [&[F::Stored]; 3], i: usize) -> F {
    let at = |values: &[F::Stored]| F::load(&values[i..]);
    let ([qm, ql, qr, qo], b) = (selectors, at(wires[1]));
    let with_a = (at(qm) * b + at(ql)) * at(wires[0]);
    with_a + F::sum_of_products(&at(qr), &b, &at(qo), &at(wires[2]))
}

/// What `t` is made of: the coefficients of `a`, `b`, `c` and `z`, blinded, and of `Qc + PI`.
pub(super) struct Quotient<'a, E: PairingCurve> {
    pub key: &'a ProvingKey<E>,
    pub polynomials: [&'a [FrStored<E>]; 4],
    pub constants: &'a [FrStored<E>],
    pub challenges: &'a Challenges<E>,
}

impl<E: PairingCurve> Quotient<'_, E> {
    /// The gates' and the permutation's terms, modulo the polynomial that vanishes on a coset.
    async fn remainder(&self, coset: Coset, work: Work<'_>) -> Vector<E::Fr> {
        let Self { key, polynomials, challenges, .. } = self;
        let (own, fixed) = work
            .join(
                async || work.map(polynomials, async |p| key.cosets.values(p, coset, work.part(0.1)).await).await,
                async || key.fixed_values(&[0, 1, 2, 3, S1, S1 + 1, S1 + 2], coset, work.part(0.25)).await,
            )
            .await;
        let (wires, z, size) = ([0, 1, 2].map(|wire| &*own[wire]), &own[3], key.circuit.size());
        let permutation = key.permutation(wires, &fixed[4..], coset, challenges);
        let (selectors, alpha) = ([0, 1, 2, 3].map(|i| &**fixed[i]), scalar_from_ark::<E>(challenges.alpha));
        let pack_at = |i: usize| {
            let ([own, permuted], next) =
                (permutation.products(i), E::Fr::gather(|lane| &z[(i + lane + 1) & (size - 1)]));
            let step = E::Fr::sum_of_products(&own, &E::Fr::load(&z[i..]), &permuted, &-next);
            (gate::<E::Fr>(selectors, wires, i) + step * alpha).reduce()
        };
        let mut values = Secret::new(E::Fr::STORED_ZERO, size);
        fill_packs(&mut values, work.part(0.25), &pack_at).await;
        drop((own, fixed));
        key.cosets.interpolate(values, coset, work.part(0.1)).await
    }

    /// Coefficients `3n + 5` down to `3n` of `t`, which are coefficients `4n + 5` down to `4n` of its numerator.
    /// With `n ≥ 8`, neither the gates nor `β·k·X + γ` reach them.
    fn top(&self) -> Top<E> {
        let (size, Challenges { beta, alpha, .. }) = (self.key.circuit.size(), self.challenges);
        let top_of = |coefficients: &[FrStored<E>], degree: usize| -> Top<E> {
            let at = |j: usize| coefficients.get(degree - j).map(|element| scalar_to_ark::<E>(&E::Fr::splat(element)));
            std::array::from_fn(|j| at(j).unwrap_or_default())
        };
        let times =
            |f: Top<E>, g: Top<E>| -> Top<E> { std::array::from_fn(|j| (0..=j).map(|k| f[k] * g[j - k]).sum()) };
        let mut own = top_of(self.polynomials[3], size + 2);
        let omega = self.key.verifier.root();
        let mut permuted: Top<E> = std::array::from_fn(|j| own[j] * omega.pow([(size + 2 - j) as u64]));
        for wire in 0..3 {
            let values = top_of(self.polynomials[wire], size + 1);
            let sigma = top_of(&self.key.circuit.fixed[S1 + wire], size + 1);
            own = times(own, values);
            permuted = times(permuted, std::array::from_fn(|j| values[j] + sigma[j] * beta));
        }
        std::array::from_fn(|j| (own[j] - permuted[j]) * alpha)
    }

    /// `t₁`, `t₂` and `t₃`, not yet blinded, with `t = t₁ + Xⁿ·t₂ + X²ⁿ·t₃`.
    pub async fn parts(&self, work: Work<'_>) -> Vec<Vector<E::Fr>> {
        let (size, one, lift) = (self.key.circuit.size(), ArkScalar::<E>::ONE, scalar_from_ark::<E>);
        let mut remainders = Vec::new();
        for coset in SHIFTED {
            remainders.push(self.remainder(coset, work.part(0.3)).await);
        }
        let mut z = Secret::new(E::Fr::STORED_ZERO, size + LEAST_SIZE);
        z.copy_from_slice(self.polynomials[3]);
        divide::<E::Fr>(&mut z, &[(-E::Fr::one()).lane(0)], work.part(0.01)).await;
        let (start, start_factor) =
            (&z[1..], lift(self.challenges.alpha.square()) * E::Fr::from_u64(size as u64).invert());

        // With `Y = Xⁿ`, the coset where `Y = c` gives `(c - 1)·(t₁ + c·t₂ + c²·t₃)`. Interpolate in `Y`.
        let nodes = SHIFTED.map(|coset| scalar_to_ark::<E>(&self.key.cosets.power(coset)));
        let bases = [0, 1, 2].map(|j| {
            let [c, p, q] = [0, 1, 2].map(|k| nodes[(j + k) % 3]);
            let scale = ((c - one) * (c - p) * (c - q)).inverse().expect("the four cosets are distinct");
            [p * q * scale, -(p + q) * scale, scale]
        });
        let parts = work.map(0..3, async |part: usize| {
            let factors = bases.map(|basis| lift(basis[part]));
            let constants_factor = lift(bases.iter().map(|basis| basis[part]).sum());
            let pack_at = |i: usize| {
                let at = |j: usize| E::Fr::load(&remainders[j][i..]);
                let constants = E::Fr::load(&self.constants[i..]);
                let sum = E::Fr::sum_of_products(&at(0), &factors[0], &at(1), &factors[1])
                    + E::Fr::sum_of_products(&at(2), &factors[2], &constants, &constants_factor);
                if part == 0 { (sum + E::Fr::load(&start[i..]) * start_factor).reduce() } else { sum.reduce() }
            };
            let mut coefficients = Secret::new(E::Fr::STORED_ZERO, size + LEAST_SIZE);
            fill_packs(&mut coefficients[..size], work.part(0.03), &pack_at).await;
            coefficients
        });
        let mut parts = parts.await;
        for k in 0..2 {
            add_to(&mut parts[1][k], &(E::Fr::splat(&start[size + k]) * start_factor));
        }
        // What no coset sees: the top coefficients times `(Y + 1)(Y² - g²ⁿ)`.
        let minus_square = -nodes[1].square();
        for (k, top) in self.top().into_iter().rev().enumerate() {
            for (part, index, factor) in [(0, k, minus_square), (1, k, minus_square), (2, k, one), (2, size + k, one)] {
                add_to(&mut parts[part][index], &lift(top * factor));
            }
        }
        parts
    }
}
