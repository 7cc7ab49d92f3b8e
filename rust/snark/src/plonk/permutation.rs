//! The argument that wires which carry one signal have one value.

use frumious_field::PrimeField;
use frumious_poly::{Domain, running_product};
use frumious_work::Work;

use super::cosets::Vector;
use crate::{ProveError, Secret};

/// The rows that share an inversion.
const TASK: usize = 1 << 10;

/// The values of the wires and of their `S` on one coset, with the challenges.
pub(super) struct Permutation<'a, F: PrimeField> {
    pub domain: &'a Domain<F>,
    pub wires: &'a [&'a [F::Stored]],
    pub sigmas: &'a [&'a [F::Stored]],
    /// `β`, `β·k₁`, `β·k₂` and so on, each times the first point of the coset.
    pub slopes: Vec<F>,
    pub beta: F,
    pub gamma: F,
}

impl<F: PrimeField> Permutation<'_, F> {
    /// For the pack of points at `i`, the products over the wires of `w + β·k·X + γ`, and of `w + β·S + γ`.
    #[inline(never)]
    pub fn products(&self, i: usize) -> [F; 2] {
        let x = self.domain.elements(i);
        let factors = |wire: usize| {
            let common = (F::load(&self.wires[wire][i..]) + self.gamma).reduce();
            [common + self.slopes[wire] * x, common + self.beta * F::load(&self.sigmas[wire][i..])]
        };
        let [mut own, mut permuted] = factors(0);
        for wire in 1..self.wires.len() {
            let [next_own, next_permuted] = factors(wire);
            (own, permuted) = (own * next_own, permuted * next_permuted);
        }
        [own, permuted]
    }

    #[inline(never)]
    fn ratios(&self, start: usize, output: &mut [F::Stored]) {
        let mut inverses = Secret::new(F::zero(), output.len() / F::WIDTH);
        for (pack, (elements, inverse)) in output.chunks_mut(F::WIDTH).zip(inverses.iter_mut()).enumerate() {
            let [own, permuted] = self.products(start + pack * F::WIDTH);
            own.store(elements);
            *inverse = permuted;
        }
        F::invert_all(&mut inverses);
        for (elements, inverse) in output.chunks_mut(F::WIDTH).zip(inverses.iter()) {
            (F::load(elements) * inverse).store(elements);
        }
    }

    /// The values of `z` on the domain. Wires are filled by signal, so only a corrupt key keeps it from returning to 1.
    pub async fn accumulate(&self, work: Work<'_>) -> Result<Vector<F>, ProveError> {
        let size = self.domain.size();
        let mut z = Secret::new(F::STORED_ZERO, size);
        let tasks = work.map(z.chunks_mut(TASK).enumerate(), async |(task, chunk)| {
            self.ratios(task * TASK, chunk);
            work.advance(0.8 * chunk.len() as f64 / size as f64).await;
        });
        tasks.await;
        let product: F = running_product(&mut z, work.part(0.2)).await;
        if (product - F::one()).is_zero() == F::ALL { Ok(z) } else { Err(ProveError::Invalid) }
    }
}
