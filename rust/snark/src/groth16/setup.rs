//! A one-party setup. Whoever runs it could keep its secrets and forge proofs.

use ark_ec::AffineRepr;
use frumious_field::{Field, Integer, PrimeField};
use frumious_msm::{Multiples, Scalar};
use frumious_poly::{Domain, On, bit_reversed, fill_powers};
use frumious_work::Work;

use super::{
    Shape,
    quotient::{fill, scalars_of_residues},
};
use crate::{
    MatricesBuilder, PairingCurve, Secret,
    family::{FrInt, G1Point, G2Point, from_ark, scalar_from_ark},
    random::random_scalars,
};

/// Collects a circuit's matrices for a [`Setup`].
pub struct SetupBuilder<E: PairingCurve> {
    shape: Shape,
    /// A, B and C transposed: a row for each signal, and a column for each Lagrange polynomial.
    transposed: MatricesBuilder<E::Fr>,
}

/// The discrete logarithm of every point of a key, and tables to make the points from. Dropping it erases them.
pub struct Setup<E: PairingCurve> {
    /// `α`, `β`, `γ` and `δ`.
    pub header: Secret<Scalar<FrInt<E>>>,
    /// The A query.
    pub a: Secret<Scalar<FrInt<E>>>,
    /// The B query, in either group.
    pub b: Secret<Scalar<FrInt<E>>>,
    /// The input bases, then the C query.
    pub inputs_and_c: Secret<Scalar<FrInt<E>>>,
    /// The H query, in the [Lagrange basis](super::Basis::Lagrange).
    pub h: Secret<Scalar<FrInt<E>>>,
    /// Multiples of the generator of G1.
    pub g1: Multiples<E::G1>,
    /// Multiples of the generator of G2.
    pub g2: Multiples<E::G2>,
}

impl<E: PairingCurve> SetupBuilder<E> {
    /// A builder for up to `entries` entries.
    pub fn new(shape: Shape, entries: usize) -> Self {
        Self { shape, transposed: MatricesBuilder::new(3, shape.signals, entries, &E::Fr::one()) }
    }

    /// An upper bound on the bytes that a setup allocates.
    pub fn bytes(shape: &Shape, entries: usize) -> u64 {
        let vectors = 6 * shape.signals as u64 + 4 * shape.domain as u64;
        MatricesBuilder::<E::Fr>::bytes(3, shape.signals, entries)
            + vectors * size_of::<<E::Fr as Field>::Stored>() as u64
            + Multiples::<E::G1>::bytes()
            + Multiples::<E::G2>::bytes()
    }

    /// Adds an entry of A, B or C, with the conditions of [`MatricesBuilder::push`].
    pub fn push(&mut self, matrix: usize, row: usize, signal: u32, coefficient: &FrInt<E>) {
        self.transposed.push(matrix, signal as usize, bit_reversed(row, self.shape.domain) as u32, coefficient);
    }

    /// Draws the secrets from the platform's cryptographic generator, and evaluates the circuit at them.
    pub async fn finish(self, work: Work<'_>) -> Result<Setup<E>, getrandom::Error> {
        let (Shape { signals, public, domain: size }, work) = (self.shape, work.part(0.1));
        let mut secrets = Secret::new(E::Fr::zero(), 5);
        for (secret, scalar) in secrets.iter_mut().zip(random_scalars(5)?.iter()) {
            *secret = scalar_from_ark::<E>(*scalar);
        }
        let [alpha, beta, gamma, delta, tau] = &*secrets else { unreachable!() };
        let domain = Domain::<E::Fr>::new(size, E::NON_RESIDUE, work).await;
        // The inverse transform of the powers of x is n times the Lagrange basis at x.
        let lagrange_at = async |x: &E::Fr| {
            let mut basis = Secret::new(E::Fr::STORED_ZERO, size);
            fill_powers(&mut basis, x, work.part(0.2)).await;
            domain.interpolate(&mut basis, On::Domain, work).await;
            basis
        };
        // Scalars are residues, so each factor also takes the radix out.
        let scale = E::Fr::from_u64(size as u64).invert() * E::Fr::inverse_radix();

        let (transposed, mut basis) = (self.transposed.finish(work).await, lagrange_at(tau).await);
        fill(&mut basis, work.part(0.1), |_, pack| E::Fr::load(pack) * scale).await;
        let mut columns = [(); 3].map(|()| Secret::new(E::Fr::STORED_ZERO, signals));
        for (matrix, column) in columns.iter_mut().enumerate() {
            transposed.apply(matrix, &*basis, (column, 0), work).await;
        }
        let [a, b, mut mixed] = columns;
        let (over_gamma, over_delta) = (gamma.invert(), delta.invert());
        let mix = |i: usize, c: &[<E::Fr as Field>::Stored]| {
            let inputs = (1 << (public + 1).saturating_sub(i).min(E::Fr::WIDTH)) - 1;
            // Spare lanes repeat the last signal.
            let inputs = if public + 1 == signals { E::Fr::ALL } else { inputs };
            let sum = E::Fr::sum_of_products(beta, &E::Fr::load(&a[i..]), alpha, &E::Fr::load(&b[i..]));
            (sum + E::Fr::load(c)) * E::Fr::select(inputs, &over_gamma, &over_delta)
        };
        fill(&mut mixed, work.part(0.1), mix).await;

        // With g = √ω, odd polynomial i of the doubled domain at τ is (1 - τⁿ)/2 times polynomial i at τ/g.
        let shift = Domain::<E::Fr>::root_of_unity(size.ilog2() + 1, E::NON_RESIDUE);
        let odd = lagrange_at(&(*tau * shift.invert())).await;
        let vanishing = E::Fr::one() - tau.pow(&FrInt::<E>::from_u64(size as u64));
        let factor = vanishing * delta.double().invert() * scale;
        let at = |i: usize| E::Fr::gather(|lane| &odd[bit_reversed((i + lane).min(size - 1), size)]);
        fill(&mut basis, work.part(0.1), |i, _| at(i) * factor).await;

        let mut header = Secret::new(Scalar::ZERO, 4);
        for (scalar, secret) in header.iter_mut().zip(secrets.iter()) {
            *scalar = Scalar::new(&secret.to_integer(), &E::Fr::MODULUS);
        }
        let scalars =
            async |elements: &[<E::Fr as Field>::Stored]| scalars_of_residues::<E::Fr>(elements, work.part(0.1)).await;
        Ok(Setup {
            header,
            a: scalars(&a).await,
            b: scalars(&b).await,
            inputs_and_c: scalars(&mixed).await,
            h: scalars(&basis).await,
            g1: Multiples::new(&from_ark(&G1Point::<E>::generator()).expect("it is finite"), 3 * signals + size),
            g2: Multiples::new(&from_ark(&G2Point::<E>::generator()).expect("it is finite"), signals),
        })
    }
}
