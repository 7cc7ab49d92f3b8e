//! From a circuit to what the prover takes.

use ark_ff::{AdditiveGroup, Field};
use frumious_poly::{Domain, On, bit_reversed};
use frumious_snark::{
    PairingCurve, Witness,
    family::{Bls12_381, FrStored, G2Point, integer_from_ark, scalar_from_ark, scalar_to_ark},
    kzg::{CommitKey, Committer},
    plonk::{self, Additions, Gate, LEAST_SIZE, Verifier, VerifyingKey},
};
use frumious_work::Work;

use crate::{Circuit, Fr, Row, Selectors, Turbo, Variable};

type E = Bls12_381;
type Packs = <E as PairingCurve>::Fr;

/// The key of a TurboPlonk circuit, with its verifier.
pub type ProvingKey = plonk::ProvingKey<E, Turbo>;
/// The randomness of one proof.
pub type Blinders = plonk::Blinders<E, Turbo>;
/// Thirteen points and ten values.
pub type Proof = plonk::Proof<E, Turbo>;

/// The coefficients of the polynomial that has these values on the domain.
async fn interpolate(domain: &Domain<Packs>, values: &[Fr], work: Work<'_>) -> Vec<FrStored<E>> {
    let scale = Fr::from(values.len() as u64).inverse().expect("the size is not zero");
    let stored = |value: &Fr| frumious_field::Field::lane(&scalar_from_ark::<E>(scale * value), 0);
    let mut reversed: Vec<_> = values.iter().map(stored).collect();
    domain.interpolate(&mut reversed, On::Domain, work).await;
    (0..values.len()).map(|i| reversed[bit_reversed(i, values.len())]).collect()
}

impl Circuit {
    /// The rows of its proofs: a power of two.
    pub fn size(&self) -> usize {
        (self.public.len() + self.rows.len()).next_power_of_two().max(LEAST_SIZE)
    }

    /// The powers of `τ` that its keys need.
    pub fn powers(&self) -> usize {
        self.size() + Turbo::EXTRA_POWERS
    }

    /// The prover's signals are a constant, a copy of each public value, and then the variables.
    fn signal(&self, variable: Variable) -> u32 {
        if variable == Variable::UNUSED { 0 } else { (self.public.len() + variable.0) as u32 }
    }

    /// The values, as the prover takes them.
    pub fn witness(&self) -> Witness<Packs> {
        let values = [&[Fr::ONE], &self.public_values()[..], &self.values[1..]].concat();
        let mut witness = Witness::new(values.len());
        values.iter().enumerate().for_each(|(signal, value)| witness.set(signal, &integer_from_ark(value)));
        witness
    }

    /// The keys of these rows, from a whole key of powers of `τ` in G1, and `τ` in G2. Fails with what is wrong with those.
    pub async fn keys(&self, powers: &CommitKey<E>, tau: G2Point<E>, work: Work<'_>) -> Result<ProvingKey, String> {
        if powers.length < self.powers() {
            return Err(format!("the circuit needs {} powers of tau, but there are {}", self.powers(), powers.length));
        }
        let (size, unused) = (self.size(), Variable::UNUSED);
        let selectors = Selectors::small([1, 0, 0, 0, 0], [0, 0]);
        let inputs = self.public.iter().map(|&input| Row { wires: [input, unused, unused, unused, unused], selectors });
        let rows: Vec<_> = inputs.chain(self.rows.iter().copied()).collect();

        // Powers of a generator of the field lie in distinct cosets of any domain.
        let generator = <Fr as ark_ff::FftField>::GENERATOR;
        let shifts = [0, 1, 2, 3, 4].map(|wire| generator.pow([wire]));
        let omega = scalar_to_ark::<E>(&Domain::root_of_unity(size.ilog2(), E::NON_RESIDUE));
        let labels = |shift: Fr| std::iter::successors(Some(shift), |label| Some(omega * label)).take(size).collect();
        let mut columns = [vec![vec![Fr::ZERO; size]; Turbo::S1], shifts.map(labels).into()].concat();
        let mut first_uses = vec![None; self.values.len()];
        for (i, row) in rows.iter().enumerate() {
            columns.iter_mut().zip(row.selectors.in_order()).for_each(|(column, selector)| column[i] = selector);
            for (column, variable) in (Turbo::S1..).zip(row.wires) {
                // A swap of labels joins this cell to the cycle of its variable's first.
                let (first, j) = *first_uses[variable.0].get_or_insert((column, i));
                (columns[column][i], columns[first][j]) = (columns[first][j], columns[column][i]);
            }
        }

        let domain = Domain::new(size, E::NON_RESIDUE, work.part(0.0)).await;
        let fixed = work.map(&columns, async |column| interpolate(&domain, column, work.part(0.0)).await).await;
        let commitments = powers.commit(&Vec::from_iter(fixed.iter().map(Vec::as_slice)), work.part(0.8)).await;
        let verifier = Verifier::new(VerifyingKey::<E, Turbo> {
            public: self.public.len(),
            log_size: size.ilog2(),
            shifts: std::array::from_fn(|i| shifts[i + 1]),
            fixed: std::array::from_fn(|i| commitments[i]),
            tau,
        })?;
        let circuit = plonk::Circuit::<_, Turbo> {
            signals: self.public.len() + self.values.len(),
            additions: Additions { sources: Vec::new(), factors: Default::default() },
            wires: std::array::from_fn(|wire| rows.iter().map(|row| self.signal(row.wires[wire])).collect()),
            fixed: std::array::from_fn(|i| fixed[i].clone()),
        };
        Ok(ProvingKey::new(verifier, circuit, work.part(0.2)).await)
    }
}
