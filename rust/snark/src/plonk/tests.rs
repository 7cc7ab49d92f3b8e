//! The prover on a key whose `τ` is known, made with arkworks alone. They are unit tests, since they choose blinders.

use ark_ec::{AffineRepr, CurveGroup, ScalarMul};
use ark_ff::{AdditiveGroup, Field, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use frumious_testing::{curve_points, rng, run, test, to_point, to_stored};
use frumious_work::Shard;

use super::*;
use crate::{
    ProveError, Witness,
    family::{Bls12_381, G2Point, integer_from_ark},
    kzg::CommitKey,
};

/// It has points outside the subgroup.
type E = Bls12_381;
type Fr = ArkScalar<E>;
type Ours = <E as PairingCurve>::Fr;

const TAU: u64 = 0x5eed;

/// Row 0 takes the public signal. Each further row has `c = 2·a·b + 3·a + 5·b + row`, where `a` is the last `c`, and
/// `b` is the row's addition: 7 times the last addition, plus signal 2. Two rows are left empty.
struct Case {
    key: ProvingKey<E>,
    powers: Vec<G1Point<E>>,
    signals: Vec<Fr>,
    /// The wires `a`, `b` and `c` at `τ`, without blinding.
    wires_at_tau: [Fr; 3],
    vanishing_at_tau: Fr,
}

fn case(size: usize) -> Case {
    let (rows, mut rng, tau) = (size - 2, rng(size as u64), Fr::from(TAU));
    let mut domain = Radix2EvaluationDomain::<Fr>::new(size).unwrap();
    domain.group_gen = Fr::from(5).pow(<Fr as ark_ff::PrimeField>::TRACE).pow([(1 << 32) / size as u64]);
    domain.group_gen_inv = domain.group_gen.inverse().unwrap();

    let count = rows + 2;
    let mut values = vec![Fr::ZERO; count + rows - 1];
    (values[1], values[2]) = (Fr::rand(&mut rng), Fr::rand(&mut rng));
    let (mut wires, mut sources) = ([vec![1], vec![0], vec![0]], Vec::new());
    let mut fixed = [(); 8].map(|()| vec![Fr::ZERO; size]);
    fixed[1][0] = Fr::ONE;
    for row in 1..rows {
        let [a, b, c] = [if row == 1 { 1 } else { row + 1 }, count + row - 1, row + 2];
        // Every third addition starts afresh, so that packs of several lengths occur.
        let last = if row % 3 == 1 { 1 } else { b - 1 };
        sources.push([last as u32, 2]);
        values[b] = values[last] * Fr::from(7) + values[2];
        let selectors = [2, 3, 5, -1, row as i64].map(Fr::from);
        values[c] = (selectors[0] * values[b] + selectors[1]) * values[a] + selectors[2] * values[b] + selectors[4];
        (0..5).for_each(|i| fixed[i][row] = selectors[i]);
        wires.iter_mut().zip([a, b, c]).for_each(|(wire, signal)| wire.push(signal as u32));
    }
    let signal = |cell: usize| wires[cell / size].get(cell % size).copied().unwrap_or(0) as usize;
    for cell in 0..3 * size {
        let next = (1..).map(|step| (cell + step) % (3 * size)).find(|&other| signal(other) == signal(cell)).unwrap();
        fixed[Standard::S1 + cell / size][cell % size] =
            Fr::from(1 + (next / size) as u64) * domain.element(next % size);
    }

    let lagrange = domain.evaluate_all_lagrange_coefficients(tau);
    let at_tau = |value: &dyn Fn(usize) -> Fr| (0..size).map(|row| value(row) * lagrange[row]).sum::<Fr>();
    let verifier = Verifier::new(VerifyingKey::<E> {
        public: 1,
        log_size: size.ilog2(),
        shifts: [2, 3].map(Fr::from),
        fixed: fixed.each_ref().map(|column| times_generator(at_tau(&|row| column[row]))),
        tau: (G2Point::<E>::generator() * tau).into_affine(),
    });
    let wires_at_tau = [0, 1, 2].map(|wire| at_tau(&|row| values[signal(wire * size + row)]));
    let factors = [7, 1].map(|factor| vec![to_stored::<Ours>(&Fr::from(factor)); sources.len()]);
    let fixed = fixed.map(|column| domain.ifft(&column).iter().map(to_stored::<Ours>).collect());
    let circuit = Circuit { signals: count, additions: Additions { sources, factors }, wires, fixed };
    let exponents: Vec<_> = (0..size + EXTRA_POWERS).map(|i| tau.pow([i as u64])).collect();
    Case {
        key: run(1, async |work| ProvingKey::new(verifier.unwrap(), circuit, work).await),
        powers: G1Point::<E>::generator().into_group().batch_mul(&exponents),
        signals: [&[Fr::ONE], &values[1..count]].concat(),
        wires_at_tau,
        vanishing_at_tau: domain.evaluate_vanishing_polynomial(tau),
    }
}

fn times_generator(scalar: Fr) -> G1Point<E> {
    (G1Point::<E>::generator() * scalar).into_affine()
}

fn blinders() -> [Fr; 11] {
    let mut rng = rng(11);
    [(); 11].map(|()| Fr::rand(&mut rng))
}

impl Case {
    fn prove(&self, blinders: [Fr; 11], verify: bool, threads: usize) -> Result<Proof<E>, ProveError> {
        let powers = CommitKey::new(self.powers.iter().map(to_point).collect(), Shard::WHOLE, self.powers.len());
        let mut witness = Witness::new(self.signals.len());
        self.signals.iter().enumerate().for_each(|(signal, value)| witness.set(signal, &integer_from_ark(value)));
        run(threads, async |work| {
            self.key
                .prove(&powers, &witness, &Blinders(blinders.to_vec().into(), std::marker::PhantomData), verify, work)
                .await
        })
    }
}

#[test]
fn each_blinder_alone_moves_its_commitments_as_the_paper_says() {
    let (case, tau) = (case(8), Fr::from(TAU));
    let (base, vanishing) = (case.prove(blinders(), true, 1).unwrap(), case.vanishing_at_tau);
    for (wire, pair) in blinders().chunks(2).take(3).enumerate() {
        assert_eq!(base.points[wire], times_generator(case.wires_at_tau[wire] + (pair[0] * tau + pair[1]) * vanishing));
    }
    // What one more of each blinder adds to the points of its round. Later rounds get other challenges.
    let (zero, top, minus_one) = (Fr::ZERO, vanishing + Fr::ONE, -Fr::ONE);
    let [constant, linear, square] = [vanishing, vanishing * tau, vanishing * tau * tau];
    let moves: [&[Fr]; 11] = [
        &[linear, zero, zero],
        &[constant, zero, zero],
        &[zero, linear, zero],
        &[zero, constant, zero],
        &[zero, zero, linear],
        &[zero, zero, constant],
        &[zero, zero, zero, square],
        &[zero, zero, zero, linear],
        &[zero, zero, zero, constant],
        &[zero, zero, zero, zero, top, minus_one, zero],
        &[zero, zero, zero, zero, zero, top, minus_one],
    ];
    for (index, moves) in moves.into_iter().enumerate() {
        let mut varied = blinders();
        varied[index] += Fr::ONE;
        let proof = case.prove(varied, true, 1).unwrap();
        for (point, step) in moves.iter().enumerate() {
            assert_eq!(
                proof.points[point] - base.points[point],
                times_generator(*step),
                "b{}, point {point}",
                index + 1
            );
        }
    }
}

#[test]
fn random_blinders_never_repeat() {
    let scalars = [(); 2].map(|()| Blinders::<E>::random().unwrap().0.to_vec()).concat();
    assert!((0..22).all(|i| !scalars[..i].contains(&scalars[i])));
}

#[test]
fn the_proof_is_the_same_on_any_threads_and_whatever_is_held() {
    let mut case = case(32);
    let held = case.prove(blinders(), true, 1).unwrap();
    case.key.held.truncate(3);
    let recomputed = case.prove(blinders(), true, 3).unwrap();
    assert_eq!((held.points, held.values), (recomputed.points, recomputed.values));
    assert!(case.key.verifier.verify(&case.signals[1..2], &held));
    assert!(!case.key.verifier.verify(&case.signals[2..3], &held));
}

#[test]
fn the_first_broken_gate_is_named_even_without_verification() {
    let mut case = case(16);
    for row in [13, 6, 1] {
        case.signals[row + 2] += Fr::ONE;
        assert_eq!(case.prove(blinders(), false, 2).unwrap_err(), ProveError::BrokenGate(row));
    }
}

#[test]
fn a_bad_power_gives_no_proof() {
    let mut case = case(8);
    // Only `T3` has the last power.
    let (last, sound) = (case.powers.len() - 1, case.powers[case.powers.len() - 1]);
    case.powers[last] = (sound + sound).into_affine();
    assert_eq!(case.prove(blinders(), true, 1).unwrap_err(), ProveError::Invalid);
    let torsion = curve_points::<<E as PairingCurve>::ArkG1>(3)[2].mul_bigint(<Fr as ark_ff::PrimeField>::MODULUS);
    case.powers[last] = (sound + torsion).into_affine();
    assert_eq!(case.prove(blinders(), false, 1).unwrap_err(), ProveError::Unsafe);
}
