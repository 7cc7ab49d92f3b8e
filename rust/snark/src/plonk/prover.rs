//! The prover's five rounds.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use frumious_field::{Field, PrimeField};
use frumious_poly::{divide, evaluate_at, fill_packs};
use frumious_work::Work;

use super::{
    Circuit, LEAST_SIZE, Proof, QC, S1, Verifier,
    cosets::{Coset, Cosets, DOMAIN, SHIFTED, Vector, add_to},
    linearisation::Linearisation,
    permutation::Permutation,
    quotient::{Quotient, gate},
    transcript::Challenges,
};
use crate::{
    PairingCurve, ProveError, Secret, Witness,
    family::{ArkScalar, FrInt, FrStored, G1Point, ark_from_integer, scalar_from_ark, scalar_to_ark},
    kzg::Committer,
    random::random_scalars,
};

/// A proof reads 29 vectors of values of the fixed polynomials. Recomputing them all adds an eighth to its time, and
/// holding them all doubles its memory. So they are held while they are small beside what any process takes.
const HELD_BYTES: usize = 32 << 20;
/// The most vectors of one element for each row that a proof has at once, with some to spare for gaps in the heap.
const WORKING_VECTORS: u64 = 22;
/// The part of a proof that one MSM is.
const MSM_SHARE: f64 = 0.09;

/// The randomness of one proof. It can only be drawn fresh, and it is erased when dropped.
pub struct Blinders<E: PairingCurve>(pub(super) Secret<ArkScalar<E>>);

impl<E: PairingCurve> Blinders<E> {
    /// Draws blinders from the platform's cryptographic generator.
    pub fn random() -> Result<Self, getrandom::Error> {
        random_scalars(11).map(Self)
    }
}

/// Adds `Xⁿ - 1` times the polynomial whose coefficients, from the highest, are `blinders`.
fn blind<E: PairingCurve>(coefficients: &mut [FrStored<E>], blinders: &[ArkScalar<E>]) {
    let size = coefficients.len() - LEAST_SIZE;
    for (degree, blinder) in blinders.iter().rev().map(|&blinder| scalar_from_ark::<E>(blinder)).enumerate() {
        add_to(&mut coefficients[size + degree], &blinder);
        add_to(&mut coefficients[degree], &-blinder);
    }
}

/// A coset and the number of a fixed polynomial, with its values there.
type Held<F> = ((Coset, usize), Arc<Vector<F>>);

/// All of a proving key but its powers of `τ`.
pub struct ProvingKey<E: PairingCurve> {
    /// The verifying key, prepared.
    pub verifier: Verifier<E>,
    /// The circuit.
    pub circuit: Circuit<E::Fr>,
    pub(super) cosets: Cosets<E::Fr>,
    /// The values of some fixed polynomials on some cosets.
    pub(super) held: Vec<Held<E::Fr>>,
}

impl<E: PairingCurve> ProvingKey<E> {
    /// A key for a circuit whose size is that of the verifier's domain.
    pub async fn new(verifier: Verifier<E>, circuit: Circuit<E::Fr>, work: Work<'_>) -> Self {
        let cosets = Cosets::new(circuit.size(), E::NON_RESIDUE, work.part(0.0)).await;
        let all = [DOMAIN].into_iter().chain(SHIFTED).flat_map(|coset| (0..8).map(move |fixed| (coset, fixed)));
        let read = all.filter(|&(coset, fixed)| coset == DOMAIN || fixed != QC);
        let wanted: Vec<_> = read.take(HELD_BYTES / size_of::<FrStored<E>>() / circuit.size()).collect();
        let each = work.part(1.0 / wanted.len().max(1) as f64);
        let held = work.map(wanted, async |(coset, fixed)| {
            ((coset, fixed), Arc::new(cosets.values(&circuit.fixed[fixed], coset, each).await))
        });
        Self { held: held.await, verifier, circuit, cosets }
    }

    /// An upper bound on the bytes of a key, and of one proof with its witness, apart from the commitments.
    pub fn bytes(size: usize, signals: usize, additions: usize) -> u64 {
        let [size, signals, additions] = [size, signals, additions].map(|count| count as u64);
        let (element, index) = (size_of::<FrStored<E>>() as u64, size_of::<u32>() as u64);
        size * ((10 + WORKING_VECTORS) * element + 3 * index)
            + (29 * size * element).min(HELD_BYTES as u64)
            + signals * (element + size_of::<FrInt<E>>() as u64)
            + additions * (3 * element + 2 * index)
    }

    /// The public signals of a witness.
    pub fn public_signals(&self, witness: &Witness<E::Fr>) -> Vec<FrInt<E>> {
        (1..=self.verifier.key().public).map(|signal| witness.get(signal)).collect()
    }

    pub(super) async fn fixed_values(&self, which: &[usize], coset: Coset, work: Work<'_>) -> Vec<Arc<Vector<E::Fr>>> {
        let each = work.part(1.0 / which.len() as f64);
        let values = work.map(which, async |&fixed| match self.held.iter().find(|held| held.0 == (coset, fixed)) {
            Some((_, values)) => {
                each.advance(1.0).await;
                values.clone()
            }
            None => Arc::new(self.cosets.values(&self.circuit.fixed[fixed], coset, each).await),
        });
        values.await
    }

    pub(super) fn permutation<'a>(
        &'a self,
        wires: [&'a [FrStored<E>]; 3],
        sigmas: &'a [Arc<Vector<E::Fr>>],
        coset: Coset,
        &Challenges { beta, gamma, .. }: &Challenges<E>,
    ) -> Permutation<'a, E::Fr> {
        let (lift, [k1, k2]) = (scalar_from_ark::<E>, self.verifier.key().shifts);
        let slopes = [beta, beta * k1, beta * k2].map(|slope| lift(slope) * self.cosets.shifts[coset]);
        let sigmas = [0, 1, 2].map(|wire| &**sigmas[wire]);
        Permutation { domain: &self.cosets.domain, wires, sigmas, slopes, beta: lift(beta), gamma: lift(gamma) }
    }

    /// Checks every gate, and gives the values of `Qc + PI`.
    async fn check_gates(
        &self,
        wires: [&[FrStored<E>]; 3],
        public: &[FrInt<E>],
        work: Work<'_>,
    ) -> Result<Vector<E::Fr>, ProveError> {
        let fixed = self.fixed_values(&[0, 1, 2, 3, QC], DOMAIN, work.part(0.8)).await;
        let (selectors, broken) = ([0, 1, 2, 3].map(|i| &**fixed[i]), AtomicUsize::new(usize::MAX));
        let pack_at = |i: usize| {
            let mut constant = E::Fr::load(&fixed[QC][i..]);
            if i < public.len() {
                let signal = |lane: usize| public.get(i + lane).copied().unwrap_or(frumious_field::Integer::ZERO);
                constant = (constant - E::Fr::from_integers(signal)).reduce();
            }
            let holds = (gate::<E::Fr>(selectors, wires, i) + constant).is_zero();
            if holds != E::Fr::ALL {
                broken.fetch_min(i + holds.trailing_ones() as usize, Relaxed);
            }
            constant
        };
        let mut constants = Secret::new(E::Fr::STORED_ZERO, self.circuit.size());
        fill_packs(&mut constants, work.part(0.2), &pack_at).await;
        match broken.into_inner() {
            usize::MAX => Ok(constants),
            row => Err(ProveError::BrokenGate(row)),
        }
    }

    /// The quotient by `X - point` of a sum of polynomials times factors, after one place for the remainder.
    async fn opening(&self, terms: &[(&[FrStored<E>], E::Fr)], point: ArkScalar<E>, work: Work<'_>) -> Vector<E::Fr> {
        let pack_at = |i: usize| {
            let reaching = terms.iter().filter(|(coefficients, _)| i < coefficients.len());
            reaching.fold(E::Fr::zero(), |sum, (terms, factor)| (sum + E::Fr::load(&terms[i..]) * factor).reduce())
        };
        let mut sum = Secret::new(E::Fr::STORED_ZERO, self.circuit.size() + LEAST_SIZE);
        fill_packs(&mut sum, work.part(0.6), &pack_at).await;
        divide::<E::Fr>(&mut sum, &[scalar_from_ark::<E>(-point).lane(0)], work.part(0.4)).await;
        sum
    }

    /// A proof for a witness of the key's length. The gates and the subgroups are checked whatever `verify` says.
    pub async fn prove(
        &self,
        committer: &dyn Committer<E>,
        witness: &Witness<E::Fr>,
        Blinders(blinders): &Blinders<E>,
        verify: bool,
        work: Work<'_>,
    ) -> Result<Proof<E>, ProveError> {
        let (size, integers) = (self.circuit.size(), self.public_signals(witness));
        let public: Vec<_> = integers.iter().filter_map(ark_from_integer).collect();
        let mut proof = Proof { points: [G1Point::<E>::identity(); 9], values: Default::default() };
        let commit = async |polynomials: &[&[FrStored<E>]], points: &mut [G1Point<E>]| {
            let work = work.phase("msm").part(MSM_SHARE * polynomials.len() as f64);
            points.copy_from_slice(&committer.commit(polynomials, work).await);
        };

        // Round 1: the wires.
        let rows = self.circuit.wire_values(witness, work.phase("wires").part(0.005)).await;
        let wires = [0, 1, 2].map(|wire| &*rows[wire]);
        let mut inputs = vec![self.check_gates(wires, &integers, work.part(0.01)).await?];
        for wire in wires {
            inputs.push(Secret::new(E::Fr::STORED_ZERO, size));
            inputs.last_mut().expect("one was just pushed").copy_from_slice(wire);
        }
        let mut own =
            work.map(inputs, async |values| self.cosets.interpolate(values, DOMAIN, work.part(0.005)).await).await;
        let constants = own.remove(0);
        own.iter_mut().zip(blinders.chunks(2)).for_each(|(wire, blinders)| blind::<E>(wire, blinders));
        commit(&[&own[0], &own[1], &own[2]], &mut proof.points[..3]).await;

        // Round 2: the permutation.
        let mut challenges = Challenges::after_wires(self.verifier.key(), &public, &proof);
        let sigmas = self.fixed_values(&[S1, S1 + 1, S1 + 2], DOMAIN, work.phase("permutation").part(0.005)).await;
        let z = self.permutation(wires, &sigmas, DOMAIN, &challenges).accumulate(work.part(0.01)).await?;
        drop((rows, sigmas));
        own.push(self.cosets.interpolate(z, DOMAIN, work.part(0.005)).await);
        blind::<E>(&mut own[3], &blinders[6..9]);
        commit(&[&own[3]], &mut proof.points[3..4]).await;

        // Round 3: the quotient.
        challenges.after_permutation(&proof);
        let polynomials = [0, 1, 2, 3].map(|i| &*own[i]);
        let quotient = Quotient { key: self, polynomials, constants: &constants, challenges: &challenges };
        let mut t = quotient.parts(work.phase("quotient").part(0.11)).await;
        drop(constants);
        for (part, blinder) in blinders[9..].iter().map(|&blinder| scalar_from_ark::<E>(blinder)).enumerate() {
            add_to(&mut t[part][size], &blinder);
            add_to(&mut t[part + 1][0], &-blinder);
        }
        commit(&[&t[0], &t[1], &t[2]], &mut proof.points[4..7]).await;

        // Round 4: the values.
        challenges.after_quotient(&proof);
        let (xi, next, fixed) = (challenges.xi, challenges.xi * self.verifier.root(), &self.circuit.fixed);
        let [a, b, c, z] = polynomials;
        let wanted = [(a, xi), (b, xi), (c, xi), (&fixed[S1], xi), (&fixed[S1 + 1], xi), (z, next)];
        let values = work.phase("openings").map(wanted, async |(coefficients, point)| {
            scalar_to_ark::<E>(&evaluate_at(coefficients, &scalar_from_ark::<E>(point), work.part(0.0)).await)
        });
        proof.values.copy_from_slice(&values.await);

        // Round 5: their proofs.
        challenges.after_values(&proof);
        let sum = Linearisation::new(&self.verifier, &public, &proof, &challenges).ok_or(ProveError::Invalid)?;
        let all = fixed.iter().map(Vec::as_slice).chain(polynomials).chain(t.iter().map(|part| &**part));
        let terms: Vec<_> = all.zip(sum.factors.map(scalar_from_ark::<E>)).collect();
        let only_z = [(z, E::Fr::one())];
        let wanted = [(&terms[..], xi), (&only_z[..], next)];
        let openings = work.map(wanted, async |(terms, point)| self.opening(terms, point, work.part(0.01)).await).await;
        commit(&[&openings[0][1..], &openings[1][1..]], &mut proof.points[7..]).await;

        // A hostile key can add torsion to its powers, which a pairing ignores, and so read the witness from the proof.
        work.phase("verification");
        if !proof.is_well_formed() {
            return Err(ProveError::Unsafe);
        }
        if verify && !self.verifier.equation_holds(&public, &proof) {
            return Err(ProveError::Invalid);
        }
        Ok(proof)
    }
}
