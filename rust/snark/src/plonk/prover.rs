//! The prover's five rounds.

use std::{
    marker::PhantomData,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use frumious_field::{Field, PrimeField};
use frumious_poly::{divide, evaluate_at, fill_packs};
use frumious_work::Work;

use super::{
    Array, Circuit, Gate, LEAST_SIZE, Proof, Standard, Verifier,
    cosets::{Coset, Cosets, DOMAIN, Vector, add_to, combination, slices},
    linearisation::Linearisation,
    permutation::Permutation,
    quotient::Quotient,
    transcript::Challenges,
};
use crate::{
    PairingCurve, ProveError, Secret, Witness,
    family::{ArkScalar, FrInt, FrStored, G1Point, ark_from_integer, scalar_from_ark, scalar_to_ark},
    kzg::Committer,
    random::random_scalars,
};

/// A standard proof reads 29 vectors of values of the fixed polynomials. Recomputing them all adds an eighth to its time, and
/// holding them all doubles its memory. So they are held while they are small beside what any process takes.
const HELD_BYTES: usize = 32 << 20;
/// The most vectors of one element for each row that a proof has at once, with some to spare for gaps in the heap.
const WORKING_VECTORS: u64 = 22;
/// The part of a proof that its MSMs are.
const MSM_SHARE: f64 = 0.81;

/// The randomness of one proof. It can only be drawn fresh, and it is erased when dropped.
pub struct Blinders<E: PairingCurve, G: Gate = Standard>(pub(super) Secret<ArkScalar<E>>, pub(super) PhantomData<G>);

impl<E: PairingCurve, G: Gate> Blinders<E, G> {
    /// Draws blinders from the platform's cryptographic generator.
    pub fn random() -> Result<Self, getrandom::Error> {
        // Two for each wire, three for `z`, and one for each cut in `t`.
        Ok(Self(random_scalars(3 * G::WIRES + 2)?, PhantomData))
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
pub struct ProvingKey<E: PairingCurve, G: Gate = Standard> {
    /// The verifying key, prepared.
    pub verifier: Verifier<E, G>,
    /// The circuit.
    pub circuit: Circuit<E::Fr, G>,
    pub(super) cosets: Cosets<E::Fr>,
    /// The values of some fixed polynomials on some cosets.
    pub(super) held: Vec<Held<E::Fr>>,
}

impl<E: PairingCurve> ProvingKey<E> {
    /// An upper bound on the bytes of a key, and of one proof with its witness, apart from the commitments.
    pub fn bytes(size: usize, signals: usize, additions: usize) -> u64 {
        let [size, signals, additions] = [size, signals, additions].map(|count| count as u64);
        let (element, index) = (size_of::<FrStored<E>>() as u64, size_of::<u32>() as u64);
        size * ((10 + WORKING_VECTORS) * element + 3 * index)
            + (29 * size * element).min(HELD_BYTES as u64)
            + signals * (element + size_of::<FrInt<E>>() as u64)
            + additions * (3 * element + 2 * index)
    }
}

impl<E: PairingCurve, G: Gate> ProvingKey<E, G> {
    /// A key for a circuit whose size is that of the verifier's domain.
    pub async fn new(verifier: Verifier<E, G>, circuit: Circuit<E::Fr, G>, work: Work<'_>) -> Self {
        const { assert!(G::EXTRA_POWERS <= LEAST_SIZE && G::FIXED.len() == G::S1 + G::WIRES) };
        let cosets = Cosets::new(circuit.size(), G::WIRES, E::NON_RESIDUE, work.part(0.0)).await;
        let all = (DOMAIN..=G::WIRES).flat_map(|coset| (0..G::FIXED.len()).map(move |fixed| (coset, fixed)));
        let read = all.filter(|&(coset, fixed)| coset == DOMAIN || fixed != G::QC);
        let wanted: Vec<_> = read.take(HELD_BYTES / size_of::<FrStored<E>>() / circuit.size()).collect();
        let (each, coefficients) = (work.part(1.0 / wanted.len().max(1) as f64), circuit.fixed.as_ref());
        let held = work.map(wanted, async |(coset, fixed)| {
            ((coset, fixed), Arc::new(cosets.values(&coefficients[fixed], coset, each).await))
        });
        Self { held: held.await, verifier, circuit, cosets }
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
            None => Arc::new(self.cosets.values(&self.circuit.fixed.as_ref()[fixed], coset, each).await),
        });
        values.await
    }

    pub(super) fn permutation<'a>(
        &'a self,
        wires: &'a [&'a [FrStored<E>]],
        sigmas: &'a [&'a [FrStored<E>]],
        coset: Coset,
        &Challenges { beta, gamma, .. }: &Challenges<E>,
    ) -> Permutation<'a, E::Fr> {
        let (lift, shifts) = (scalar_from_ark::<E>, self.verifier.key().all_shifts());
        let slopes = shifts.iter().map(|shift| lift(beta * shift) * self.cosets.shifts[coset]).collect();
        Permutation { domain: &self.cosets.domain, wires, sigmas, slopes, beta: lift(beta), gamma: lift(gamma) }
    }

    /// Checks every gate, and gives the values of `Qc + PI`.
    async fn check_gates(
        &self,
        wires: &[&[FrStored<E>]],
        public: &[FrInt<E>],
        work: Work<'_>,
    ) -> Result<Vector<E::Fr>, ProveError> {
        let fixed = self.fixed_values(&Vec::from_iter(0..G::S1), DOMAIN, work.part(0.8)).await;
        let (selectors, broken) = (slices(&fixed), AtomicUsize::new(usize::MAX));
        let pack_at = |i: usize| {
            let mut constant = E::Fr::load(&selectors[G::QC][i..]);
            if i < public.len() {
                let signal = |lane: usize| public.get(i + lane).copied().unwrap_or(frumious_field::Integer::ZERO);
                constant = (constant - E::Fr::from_integers(signal)).reduce();
            }
            let holds = (G::evaluate::<E::Fr>(&selectors, wires, i) + constant).is_zero();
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
        let mut sum = combination(terms, self.circuit.size() + LEAST_SIZE, work.part(0.6)).await;
        divide::<E::Fr>(&mut sum, &[scalar_from_ark::<E>(-point).lane(0)], work.part(0.4)).await;
        sum
    }

    /// A proof for a witness of the key's length. The gates and the subgroups are checked whatever `verify` says.
    pub async fn prove(
        &self,
        committer: &dyn Committer<E>,
        witness: &Witness<E::Fr>,
        Blinders(blinders, _): &Blinders<E, G>,
        verify: bool,
        work: Work<'_>,
    ) -> Result<Proof<E, G>, ProveError> {
        let (size, integers) = (self.circuit.size(), self.public_signals(witness));
        let public: Vec<_> = integers.iter().filter_map(ark_from_integer).collect();
        let mut proof = Proof::<E, G> {
            points: Array::from_fn(|_| G1Point::<E>::identity()),
            values: Array::from_fn(|_| Default::default()),
        };
        let commit = async |polynomials: &[&[FrStored<E>]], proof: &mut Proof<E, G>, places: Range<usize>| {
            let work = work.phase("msm").part(MSM_SHARE * places.len() as f64 / proof.points.as_ref().len() as f64);
            proof.points.as_mut()[places].copy_from_slice(&committer.commit(polynomials, work).await);
        };
        let (wire_blinders, (z_blinders, cut_blinders)) =
            (&blinders[..2 * G::WIRES], blinders[2 * G::WIRES..].split_at(3));

        // Round 1: the wires `wⱼ`, whose values on the domain make `gate(w) + Qc + PI = 0`.
        let rows = self.circuit.wire_values(witness, work.phase("wires").part(0.005)).await;
        let wires = slices(&rows);
        let mut inputs = vec![self.check_gates(&wires, &integers, work.part(0.01)).await?];
        for wire in &wires {
            inputs.push(Secret::new(E::Fr::STORED_ZERO, size));
            inputs.last_mut().expect("one was just pushed").copy_from_slice(wire);
        }
        let each = work.part(0.02 / inputs.len() as f64);
        let mut own = work.map(inputs, async |values| self.cosets.interpolate(values, DOMAIN, each).await).await;
        let constants = own.remove(0);
        own.iter_mut().zip(wire_blinders.chunks(2)).for_each(|(wire, blinders)| blind::<E>(wire, blinders));
        commit(&slices(&own), &mut proof, Proof::<E, G>::WIRES).await;

        // Round 2: `z`, with `z(1) = 1` and `z(X)·∏(wⱼ + β·kⱼ·X + γ) = z(ωX)·∏(wⱼ + β·Sⱼ + γ)` on the domain.
        let mut challenges = Challenges::after_wires(self.verifier.key(), &public, &proof);
        let which = Vec::from_iter(G::S1..G::FIXED.len());
        let sigmas = self.fixed_values(&which, DOMAIN, work.phase("permutation").part(0.005)).await;
        let z = self.permutation(&wires, &slices(&sigmas), DOMAIN, &challenges).accumulate(work.part(0.01)).await?;
        drop((rows, sigmas));
        own.push(self.cosets.interpolate(z, DOMAIN, work.part(0.005)).await);
        blind::<E>(&mut own[G::WIRES], z_blinders);
        let (polynomials, z) = (slices(&own), &*own[G::WIRES]);
        commit(&[z], &mut proof, Proof::<E, G>::Z).await;

        // Round 3: `t`, with `t·(Xⁿ - 1) = gate(w) + Qc + PI + α·(the two sides of round 2, subtracted) + α²·L₁·(z - 1)`.
        challenges.after_permutation(&proof);
        let quotient =
            Quotient { key: self, polynomials: &polynomials, constants: &constants, challenges: &challenges };
        let mut t = quotient.parts(work.phase("quotient").part(0.11)).await;
        drop(constants);
        for (part, blinder) in cut_blinders.iter().map(|&blinder| scalar_from_ark::<E>(blinder)).enumerate() {
            add_to(&mut t[part][size], &blinder);
            add_to(&mut t[part + 1][0], &-blinder);
        }
        let t = slices(&t);
        commit(&t, &mut proof, Proof::<E, G>::QUOTIENT).await;

        // Round 4: `wⱼ(ξ)`, each `Sⱼ(ξ)` but the last, and `z(ξω)`. With these, round 3's identity at `ξ` is linear.
        challenges.after_quotient(&proof);
        let (xi, next) = (challenges.xi, challenges.xi * self.verifier.root());
        let fixed: Vec<_> = self.circuit.fixed.as_ref().iter().map(Vec::as_slice).collect();
        let opened = [&polynomials[..G::WIRES], &fixed[G::S1..fixed.len() - 1], &[z]].concat();
        let values = work.phase("openings").map(0..opened.len(), async |i: usize| {
            let point = scalar_from_ark::<E>(if i + 1 < opened.len() { xi } else { next });
            scalar_to_ark::<E>(&evaluate_at(opened[i], &point, work.part(0.0)).await)
        });
        proof.values.as_mut().copy_from_slice(&values.await);

        // Round 5: `(r - r(ξ)) / (X - ξ)` for that linear sum `r`, and `(z - z(ξω)) / (X - ξω)`.
        challenges.after_values(&proof);
        let sum = Linearisation::new(&self.verifier, &public, &proof, &challenges).ok_or(ProveError::Invalid)?;
        let all = [fixed, polynomials, t].concat();
        let terms: Vec<_> = all.into_iter().zip(sum.factors.into_iter().map(scalar_from_ark::<E>)).collect();
        let only_z = [(z, E::Fr::one())];
        let wanted = [(&terms[..], xi), (&only_z[..], next)];
        let openings = work.map(wanted, async |(terms, point)| self.opening(terms, point, work.part(0.01)).await).await;
        commit(&[&openings[0][1..], &openings[1][1..]], &mut proof, Proof::<E, G>::OPENINGS).await;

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
