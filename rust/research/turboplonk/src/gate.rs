//! The five-wire gate of Xiong and others, "VeriZexe: Decentralized Private Computation with Universal Setup", without
//! the four selectors that it has for hashing.

use frumious_field::Field;
use frumious_snark::plonk::Gate;

use crate::Fr;

/// `Σ Qᵢ·wᵢ + Qm1·w₁w₂ + Qm2·w₃w₄ + Qecc·w₁w₂w₃w₄w₅ + Qc = 0`.
#[derive(Clone, Copy, Debug)]
pub struct Turbo;

impl Gate for Turbo {
    const WIRES: usize = 5;
    const TERMS: &[&[usize]] = &[&[0], &[1], &[2], &[3], &[4], &[0, 1], &[2, 3], &[0, 1, 2, 3, 4]];
    const FIXED: &[&str] = &["Q1", "Q2", "Q3", "Q4", "Q5", "Qm1", "Qm2", "Qecc", "Qc", "S1", "S2", "S3", "S4", "S5"];

    type Wires<T: Send + Sync> = [T; 5];
    type Shifts<T: Send + Sync> = [T; 4];
    type Fixed<T: Send + Sync> = [T; 14];
    type Points<T: Send + Sync> = [T; 13];
    type Values<T: Send + Sync> = [T; 10];

    fn evaluate<F: Field>(selectors: &[&[F::Stored]], wires: &[&[F::Stored]], i: usize) -> F {
        let [q1, q2, q3, q4, q5, m1, m2, ecc] = std::array::from_fn(|j| F::load(&selectors[j][i..]));
        let [w1, w2, w3, w4, w5] = std::array::from_fn(|j| F::load(&wires[j][i..]));
        let (left, right) = (w1 * w2, w3 * w4);
        let linear = F::sum_of_products(&q1, &w1, &q2, &w2) + F::sum_of_products(&q3, &w3, &q4, &w4);
        (linear + F::sum_of_products(&m1, &left, &m2, &right)).reduce() + (ecc * left * right + q5) * w5
    }
}

/// The factors of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selectors {
    /// Of each wire.
    pub linear: [Fr; 5],
    /// Of `w₁w₂` and of `w₃w₄`.
    pub pairs: [Fr; 2],
    /// Of the product of all five wires.
    pub all: Fr,
    /// Of 1.
    pub constant: Fr,
}

impl Selectors {
    /// Small factors of the wires and of the pairs, and no others.
    pub fn small(linear: [i64; 5], pairs: [i64; 2]) -> Self {
        Self { linear: linear.map(Fr::from), pairs: pairs.map(Fr::from), ..Self::default() }
    }

    /// In the order of [`Gate::FIXED`].
    pub(crate) fn in_order(&self) -> impl Iterator<Item = Fr> {
        self.linear.into_iter().chain(self.pairs).chain([self.all, self.constant])
    }

    /// The left side of the gate's equation.
    pub(crate) fn apply(&self, wires: [Fr; 5]) -> Fr {
        let products = Turbo::TERMS.iter().map(|term| term.iter().map(|&wire| wires[wire]).product::<Fr>());
        self.in_order().zip(products).map(|(selector, product)| selector * product).sum::<Fr>() + self.constant
    }
}
