//! Rows, and the values on their wires.

use ark_ff::{AdditiveGroup, Field};

use crate::{Fr, Selectors};

/// A place in [`Circuit::values`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(pub usize);

impl Variable {
    /// It stands on a wire that no selector reads. Nothing constrains it.
    pub const UNUSED: Self = Self(0);
    /// The constant 1.
    pub const ONE: Self = Self(1);
}

/// One gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// What its wires carry.
    pub wires: [Variable; 5],
    /// Its equation.
    pub selectors: Selectors,
}

impl Row {
    /// Whether its equation holds.
    pub fn holds(&self, values: &[Fr]) -> bool {
        self.selectors.apply(self.wires.map(|wire| values[wire.0])) == Fr::ZERO
    }
}

/// A circuit with a witness. The rows never depend on the values, so wrong ones only break a row.
#[derive(Clone, Debug)]
pub struct Circuit {
    /// The gates. A proof has one more row for each public value.
    pub rows: Vec<Row>,
    /// The value of each variable.
    pub values: Vec<Fr>,
    pub(crate) public: Vec<Variable>,
}

impl Default for Circuit {
    fn default() -> Self {
        let mut circuit = Self { rows: Vec::new(), values: vec![Fr::ZERO, Fr::ONE], public: Vec::new() };
        circuit.assert_sum(&[(Variable::ONE, Fr::ONE)], Fr::ONE);
        circuit
    }
}

/// `dividend / divisor`. A zero divisor means bad input, which a row then refuses.
pub(crate) fn divide(dividend: Fr, divisor: Fr) -> Fr {
    dividend * divisor.inverse().unwrap_or_default()
}

impl Circuit {
    /// A variable that nothing constrains yet.
    pub fn variable(&mut self, value: Fr) -> Variable {
        self.values.push(value);
        Variable(self.values.len() - 1)
    }

    /// Its value.
    pub fn value(&self, variable: Variable) -> Fr {
        self.values[variable.0]
    }

    /// Makes a variable the next public one.
    pub fn publish(&mut self, variable: Variable) {
        self.public.push(variable);
    }

    /// What a verifier is given.
    pub fn public_values(&self) -> Vec<Fr> {
        self.public.iter().map(|&variable| self.value(variable)).collect()
    }

    /// The first row that does not hold.
    pub fn broken_row(&self) -> Option<usize> {
        self.rows.iter().position(|row| !row.holds(&self.values))
    }

    /// Adds a row.
    pub fn assert(&mut self, wires: [Variable; 5], selectors: Selectors) {
        self.rows.push(Row { wires, selectors });
    }

    /// Adds a row with a new variable, which `wires` puts on one wire, and gives that the value which makes it hold.
    pub fn solve(&mut self, wires: impl FnOnce(Variable) -> [Variable; 5], selectors: Selectors) -> Variable {
        let unknown = self.variable(Fr::ZERO);
        let wires = wires(unknown);
        let at = |value: Fr| selectors.apply(wires.map(|wire| if wire == unknown { value } else { self.value(wire) }));
        let at_zero = at(Fr::ZERO);
        self.values[unknown.0] = divide(at_zero, at_zero - at(Fr::ONE));
        self.assert(wires, selectors);
        unknown
    }

    /// A sum of variables, each times a factor.
    pub fn sum(&mut self, terms: &[(Variable, Fr)]) -> Variable {
        let total = self.variable(terms.iter().map(|&(variable, factor)| self.value(variable) * factor).sum());
        self.assert_sum(&[terms, &[(total, -Fr::ONE)]].concat(), Fr::ZERO);
        total
    }

    /// Requires a sum of variables times factors to be `total`. It takes one row for each three terms.
    pub fn assert_sum(&mut self, terms: &[(Variable, Fr)], total: Fr) {
        let mut terms = terms.to_vec();
        while terms.len() > 5 {
            let last_four = terms.split_off(terms.len() - 4);
            terms.push((self.sum(&last_four), Fr::ONE));
        }
        terms.resize(5, (Variable::UNUSED, Fr::ZERO));
        let selectors =
            Selectors { linear: std::array::from_fn(|i| terms[i].1), constant: -total, ..Default::default() };
        self.assert(std::array::from_fn(|i| terms[i].0), selectors);
    }
}
