//! The quotient `t`, from one coset for each of the `W` wires: three, where it is usual to take four.
//!
//! `t` has `Wn + W + 3` coefficients. The top `W + 3` follow from the top of each factor of its numerator, and the
//! values on the cosets then fix the rest. Two terms need no coset: `Qc + PI` is of degree below `n`, so it is added as
//! coefficients, and `L₁·(z - 1) / (Xⁿ - 1)` is `(z - 1) / (n·(X - 1))`, a long division.

use ark_ff::{Field as _, Zero};
use frumious_field::{Field, PrimeField};
use frumious_poly::{divide, fill_packs};
use frumious_work::Work;

use super::{
    Gate, LEAST_SIZE, ProvingKey,
    cosets::{Coset, Vector, add_to, combination, slices},
    transcript::Challenges,
};
use crate::{
    PairingCurve, Secret,
    family::{ArkScalar, FrStored, scalar_from_ark, scalar_to_ark},
    kzg::monomial::vanishing,
};

/// The top coefficients of a polynomial, from the highest.
type Top<E> = [ArkScalar<E>; LEAST_SIZE];

/// What `t` is made of: the coefficients of the wires and of `z`, blinded, and of `Qc + PI`.
pub(super) struct Quotient<'a, E: PairingCurve, G: Gate> {
    pub key: &'a ProvingKey<E, G>,
    pub polynomials: &'a [&'a [FrStored<E>]],
    pub constants: &'a [FrStored<E>],
    pub challenges: &'a Challenges<E>,
}

impl<E: PairingCurve, G: Gate> Quotient<'_, E, G> {
    /// The gates' and the permutation's terms, modulo the polynomial that vanishes on a coset.
    async fn remainder(&self, coset: Coset, work: Work<'_>) -> Vector<E::Fr> {
        let &Self { key, polynomials, challenges, .. } = self;
        let (which, each) =
            (Vec::from_iter((0..G::FIXED.len()).filter(|&i| i != G::QC)), 0.4 / polynomials.len() as f64);
        let (own, fixed) = work
            .join(
                async || work.map(polynomials, async |p| key.cosets.values(p, coset, work.part(each)).await).await,
                async || key.fixed_values(&which, coset, work.part(0.25)).await,
            )
            .await;
        let (wires, z, size) = (slices(&own[..G::WIRES]), &own[G::WIRES], key.circuit.size());
        let (selectors, sigmas) = (slices(&fixed[..G::QC]), slices(&fixed[G::QC..]));
        let (permutation, alpha) =
            (key.permutation(&wires, &sigmas, coset, challenges), scalar_from_ark::<E>(challenges.alpha));
        let pack_at = |i: usize| {
            let ([own, permuted], next) =
                (permutation.products(i), E::Fr::gather(|lane| &z[(i + lane + 1) & (size - 1)]));
            let step = E::Fr::sum_of_products(&own, &E::Fr::load(&z[i..]), &permuted, &-next);
            (G::evaluate::<E::Fr>(&selectors, &wires, i) + step * alpha).reduce()
        };
        let mut values = Secret::new(E::Fr::STORED_ZERO, size);
        fill_packs(&mut values, work.part(0.25), &pack_at).await;
        drop((own, fixed));
        key.cosets.interpolate(values, coset, work.part(0.1)).await
    }

    /// The top of `t`'s numerator, from the degree `W·(n + 1) + n + 2`. Its first `W + 3` are also the top of `t`.
    /// With `n ≥ 8`, neither `β·k·X + γ` nor a term of fewer than `W` wires reaches those.
    fn top(&self) -> Top<E> {
        let (size, Challenges { beta, alpha, .. }) = (self.key.circuit.size(), self.challenges);
        let top_of = |coefficients: &[FrStored<E>], degree: usize| -> Top<E> {
            let at = |j: usize| coefficients.get(degree - j).map(|element| scalar_to_ark::<E>(&E::Fr::splat(element)));
            std::array::from_fn(|j| at(j).unwrap_or_default())
        };
        let times =
            |f: Top<E>, g: Top<E>| -> Top<E> { std::array::from_fn(|j| (0..=j).map(|k| f[k] * g[j - k]).sum()) };
        let (fixed, wire_top) =
            (self.key.circuit.fixed.as_ref(), |wire: usize| top_of(self.polynomials[wire], size + 1));
        let mut own = top_of(self.polynomials[G::WIRES], size + 2);
        let omega = self.key.verifier.root();
        let mut permuted: Top<E> = std::array::from_fn(|j| own[j] * omega.pow([(size + 2 - j) as u64]));
        for wire in 0..G::WIRES {
            let (values, sigma) = (wire_top(wire), top_of(&fixed[G::S1 + wire], size + 1));
            own = times(own, values);
            permuted = times(permuted, std::array::from_fn(|j| values[j] + sigma[j] * beta));
        }
        let mut top: Top<E> = std::array::from_fn(|j| (own[j] - permuted[j]) * alpha);
        for (selector, term) in fixed.iter().zip(G::TERMS).filter(|(_, term)| term.len() == G::WIRES) {
            let product = term.iter().fold(top_of(selector, size + 2), |product, &wire| times(product, wire_top(wire)));
            top = std::array::from_fn(|j| top[j] + product[j]);
        }
        top
    }

    /// `t₁`, `t₂` and so on, not yet blinded, with `t = t₁ + Xⁿ·t₂ + X²ⁿ·t₃ + …`.
    pub async fn parts(&self, work: Work<'_>) -> Vec<Vector<E::Fr>> {
        let (size, one, lift) = (self.key.circuit.size(), ArkScalar::<E>::ONE, scalar_from_ark::<E>);
        let (mut remainders, mut nodes) = (Vec::new(), Vec::new());
        for coset in 1..=G::WIRES {
            remainders.push(self.remainder(coset, work.part(0.9 / G::WIRES as f64)).await);
            nodes.push(scalar_to_ark::<E>(&self.key.cosets.power(coset)));
        }
        let mut z = Secret::new(E::Fr::STORED_ZERO, size + LEAST_SIZE);
        z.copy_from_slice(self.polynomials[G::WIRES]);
        divide::<E::Fr>(&mut z, &[(-E::Fr::one()).lane(0)], work.part(0.01)).await;
        let (start, start_factor) =
            (&z[1..], lift(self.challenges.alpha.square()) * E::Fr::from_u64(size as u64).invert());

        // With `Y = Xⁿ`, the coset where `Y = c` gives `(c - 1)·(t₁ + c·t₂ + c²·t₃ + …)`. Interpolate in `Y`.
        let mut bases = Vec::new();
        for (j, &c) in nodes.iter().enumerate() {
            let others = [&nodes[..j], &nodes[j + 1..]].concat();
            let scale = others.iter().fold(c - one, |product, other| product * (c - other));
            bases.push((vanishing(&others, work).await, scale.inverse().expect("the cosets are distinct")));
        }
        let parts = work.map(0..G::WIRES, async |part: usize| {
            let (mut terms, mut constants_factor) = (Vec::new(), ArkScalar::<E>::zero());
            for (remainder, (basis, scale)) in remainders.iter().zip(&bases) {
                terms.push((&remainder[..size], lift(basis[part] * scale)));
                constants_factor += basis[part] * scale;
            }
            terms.push((&self.constants[..size], lift(constants_factor)));
            terms.extend((part == 0).then_some((&start[..size], start_factor)));
            combination(&terms, size + LEAST_SIZE, work.part(0.09 / G::WIRES as f64)).await
        });
        let mut parts = parts.await;
        for k in 0..2 {
            add_to(&mut parts[1][k], &(E::Fr::splat(&start[size + k]) * start_factor));
        }
        // What no coset sees: the top coefficients, times the product of each `Y - c`.
        let unseen = vanishing(&nodes, work).await;
        for (k, top) in self.top()[..G::EXTRA_POWERS].iter().rev().enumerate() {
            for (power, factor) in unseen.iter().enumerate() {
                let part = power.min(G::WIRES - 1);
                add_to(&mut parts[part][(power - part) * size + k], &lift(*top * factor));
            }
        }
        parts
    }
}
