//! The prover on keys whose secrets the test knows, so that arkworks can make every base and check the equation.

use ark_bn254::{Bn254 as Oracle, Fr as Ark, G1Projective, G2Projective};
use ark_ec::{CurveGroup, PrimeGroup, ScalarMul, pairing::Pairing};
use ark_ff::{AdditiveGroup, Field as _, UniformRand};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use frumious_curve::bn254::Fr;
use frumious_curve::form::Summand;
use frumious_field::{Field, PrimeField};
use frumious_msm::Bases;
use frumious_poly::Domain;
use frumious_snark::{
    MatricesBuilder, ProveError, Witness,
    family::{Bn254, FrInt, integer_from_ark},
    groth16::{Basis, Blinders, Draft, Proof, ProvingKey, Quotient, Shape, Stage, Through, Verifier, VerifyingKey},
};
use frumious_testing::{Rng, rng, run, test, to_point};
use frumious_work::{Shard, Work};

type Key = ProvingKey<Bn254>;
const PUBLIC: usize = 2;

/// Each constraint makes a new signal: the product of two sums of earlier ones.
struct Circuit {
    values: Vec<Ark>,
    /// (matrix, row, signal, coefficient)
    entries: Vec<(usize, usize, usize, Ark)>,
    shape: Shape,
}

impl Circuit {
    fn random(constraints: usize) -> Self {
        let mut rng = rng(constraints as u64);
        let (mut values, mut entries) = (vec![Ark::ONE, 5.into(), Ark::rand(&mut rng), Ark::ZERO], Vec::new());
        for row in 0..constraints {
            let factors = [0, 1].map(|matrix| {
                let terms = (0..rng.gen_range(0..6)).map(|_| {
                    let signal = rng.gen_range(0..values.len() as u32) as usize;
                    let coefficient =
                        [Ark::ONE, -Ark::ONE, 2.into(), Ark::rand(&mut rng)][rng.gen_range(0..4u32) as usize];
                    entries.push((matrix, row, signal, coefficient));
                    coefficient * values[signal]
                });
                terms.sum::<Ark>()
            });
            entries.push((2, row, values.len(), Ark::ONE));
            values.push(factors[0] * factors[1]);
        }
        entries.extend((0..=PUBLIC).map(|signal| (0, constraints + signal, signal, Ark::ONE)));
        let shape =
            Shape { signals: values.len(), public: PUBLIC, domain: (constraints + PUBLIC + 1).next_power_of_two() };
        Self { values, entries, shape }
    }

    fn witness(&self) -> Witness<Fr> {
        let mut witness = Witness::new(self.values.len());
        self.values.iter().enumerate().for_each(|(signal, value)| witness.set(signal, &integer_from_ark(value)));
        witness
    }

    /// A shard has scattered entries, so that rows are split among shards.
    fn matrices(&self, count: usize, shard: Shard) -> MatricesBuilder<Fr> {
        let mut builder = MatricesBuilder::new(count, self.shape.domain, self.entries.len(), &Fr::one());
        let own = self.entries.chunks(7).rev().skip(shard.index).step_by(shard.count).flatten();
        for &(matrix, row, signal, coefficient) in own.filter(|entry| entry.0 < count) {
            builder.push(matrix, row, signal as u32, &integer_from_ark(&coefficient));
        }
        builder
    }

    async fn keys(&self, shards: usize, work: Work<'_>) -> Vec<Key> {
        let ([tau, alpha, beta, gamma, delta], shape) = ([11, 13, 17, 19, 23].map(Ark::from), self.shape);
        let lagrange = |size| Radix2EvaluationDomain::<Ark>::new(size).unwrap().evaluate_all_lagrange_coefficients(tau);
        let (basis, mut at_tau) = (lagrange(shape.domain), [(); 3].map(|()| vec![Ark::ZERO; shape.signals]));
        self.entries.iter().for_each(|&(matrix, row, signal, k)| at_tau[matrix][signal] += k * basis[row]);
        let mixed = |i: usize| {
            (beta * at_tau[0][i] + alpha * at_tau[1][i] + at_tau[2][i]) / if i <= PUBLIC { gamma } else { delta }
        };
        let (g1, g2) = (G1Projective::generator(), G2Projective::generator());
        let (a, b) = (g1.batch_mul(&at_tau[0]), g2.batch_mul(&at_tau[1]));
        let c = g1.batch_mul(&(0..shape.signals).map(mixed).collect::<Vec<_>>());
        let h =
            g1.batch_mul(&lagrange(2 * shape.domain).iter().skip(1).step_by(2).map(|l| *l / delta).collect::<Vec<_>>());
        let [beta, gamma, delta] = [beta, gamma, delta].map(|secret| (g2 * secret).into_affine());
        let key = VerifyingKey { alpha: (g1 * alpha).into_affine(), beta, gamma, delta, inputs: c[..=PUBLIC].to_vec() };

        let mut keys = Vec::new();
        for shard in (0..shards).map(|index| Shard { index, count: shards }) {
            let own = shard.even(shape.signals);
            let (matrices, domain) =
                (Some(self.matrices(2, shard).finish(work).await), Some(Domain::new(shape.domain, 5, work).await));
            keys.push(Key {
                a: a.iter().enumerate().map(|(i, base)| to_point(base).filter(|_| own.contains(&i))).collect(),
                b: b.iter().enumerate().map(|(i, base)| to_point(base).filter(|_| own.contains(&i))).collect(),
                c: c.iter()
                    .enumerate()
                    .map(|(i, base)| to_point(base).filter(|_| i > PUBLIC && own.contains(&i)))
                    .collect(),
                h: h[shard.even(shape.domain)].iter().map(to_point).collect(),
                quotient: Quotient { basis: Basis::Lagrange, size: shape.domain, matrices, domain },
                verifier: Some(Verifier::new(key.clone()).unwrap()),
                shape,
                shard,
            });
        }
        keys
    }

    /// The verification equation, in arkworks alone.
    fn accepts(&self, key: &VerifyingKey<Bn254>, proof: &Proof<Bn254>) -> bool {
        let inputs: G1Projective = key.inputs.iter().zip(&self.values).map(|(base, value)| *base * value).sum();
        let right = Oracle::multi_pairing([key.alpha, inputs.into(), proof.c], [key.beta, key.gamma, key.delta]);
        Oracle::pairing(proof.a, proof.b) == right
    }
}

async fn prove(key: &Key, witness: &Witness<Fr>, verify: bool, work: Work<'_>) -> Result<Proof<Bn254>, ProveError> {
    key.prove(witness, &Blinders::random().unwrap(), verify, work).await
}

#[test]
fn proofs_hold_on_any_number_of_threads() {
    for (constraints, threads) in [(0, 1), (1, 1), (5, 3), (6, 16), (200, 1), (200, 3), (200, 16)] {
        let circuit = Circuit::random(constraints);
        run(threads, async |work| {
            let key = &circuit.keys(1, work).await[0];
            assert!(circuit.accepts(key.verifier().key(), &prove(key, &circuit.witness(), true, work).await.unwrap()));
        });
    }
}

#[test]
fn tables_go_to_h_before_the_rest_of_g1_and_leave_proofs_valid() {
    let (circuit, mut seen) = (Circuit::random(500), Vec::new());
    run(2, async |work| {
        let planning = &circuit.keys(1, work).await[0];
        for budget in (0..40).map(|step| step * (32 << 10)).chain([1 << 30]) {
            let plan = planning.plan_tables(budget, 2);
            let wanted = plan.layouts.map(|layout| layout.is_some());
            if seen.contains(&wanted) {
                continue;
            }
            seen.push(wanted);
            let key = &circuit.keys(1, work).await[0];
            key.precompute(&plan, work).await.unwrap();
            let bytes = [key.a.table_bytes(), key.b.table_bytes(), key.c.table_bytes(), key.h.table_bytes()];
            assert_eq!(bytes.map(|bytes| bytes > 0), wanted);
            assert!(bytes.iter().sum::<u64>() <= plan.bytes && plan.bytes <= budget);
            assert!(circuit.accepts(key.verifier().key(), &prove(key, &circuit.witness(), true, work).await.unwrap()));
        }
    });
    assert!(seen[0] == [false; 4] && seen.contains(&[true; 4]), "{seen:?}");
    assert!(seen.iter().any(|&[a, _, _, h]| h && !a) && seen.iter().all(|&[_, _, c, h]| h || !c), "{seen:?}");
}

#[test]
fn shards_add_up_to_a_proof() {
    for (constraints, shards) in [(0, 2), (50, 2), (50, 3), (50, 7), (1, 16), (300, 12)] {
        let circuit = Circuit::random(constraints);
        run(1, async |work| {
            let (keys, witness) = (circuit.keys(shards, work).await, circuit.witness());
            let (quotient, mut chains) = (&keys[0].quotient, Vec::new());
            for key in &keys {
                chains.push(key.quotient.evaluate(&witness, key.shard, work).await);
            }
            loop {
                let sent: Vec<Vec<_>> = chains
                    .iter()
                    .map(|own| own.slabs.iter().map(|slab| (slab.area.clone(), slab.values.to_vec())).collect())
                    .collect();
                chains = chains.into_iter().zip(&keys).map(|(own, key)| quotient.regroup(own, key.shard)).collect();
                for (to, own) in chains.iter_mut().enumerate() {
                    for (_, slabs) in sent.iter().enumerate().filter(|(from, _)| *from != to) {
                        slabs.iter().enumerate().for_each(|(index, (area, values))| own.join(index, area, values));
                    }
                }
                if chains[0].stage == Stage::Combined {
                    break;
                }
                for own in &mut chains {
                    quotient.advance(own, work).await;
                }
            }
            let mut sums = Vec::new();
            for (key, own) in keys.iter().zip(chains) {
                let mut draft = Draft::default();
                key.advance(&mut draft, &witness, Through::AAndB, work).await.unwrap();
                key.advance(&mut draft, &witness, Through::Chains(own), work).await.unwrap();
                sums.push(draft.sums());
            }
            let (public, blinders) = (keys[0].public_signals(&witness), Blinders::random().unwrap());
            let proof = keys[0].finish(&sums, &public, &blinders, false, work).await.unwrap();
            assert!(circuit.accepts(keys[0].verifier().key(), &proof));
        });
    }
}

#[test]
fn a_key_is_summed_as_it_fills_and_need_not_keep_its_bases() {
    let circuit = Circuit::random(60);
    run(2, async |work| {
        let (whole, witness) = (circuit.keys(1, work).await.remove(0), circuit.witness());
        for keeps in [true, false] {
            let (mut key, mut draft) = (circuit.keys(1, work).await.remove(0), Draft::default());
            (key.a, key.b, key.c, key.h) = (empty(), empty(), empty(), empty());
            let matrices = key.quotient.matrices.take();
            let mut later = Some(matrices);
            for start in (0..100).step_by(20) {
                let some = |query: &Bases<_>, to: &mut Bases<_>| copy_some(query, to, start);
                some(&whole.a, &mut key.a);
                some(&whole.c, &mut key.c);
                some(&whole.h, &mut key.h);
                copy_some(&whole.b, &mut key.b, start);
                let has_matrices = later.take_if(|_| start == 40).map(|matrices| key.quotient.matrices = matrices);
                let through = if has_matrices.is_some() { Through::OwnChains } else { Through::Known };
                key.advance(&mut draft, &witness, through, work).await.unwrap();
                if !keeps {
                    draft.drop_summed(&mut key);
                }
            }
            assert_eq!(key.a.points().is_empty() && key.h.points().is_empty(), !keeps);
            let (public, blinders) = (key.public_signals(&witness), Blinders::random().unwrap());
            let proof = key.finish(&[draft.sums()], &public, &blinders, false, work).await.unwrap();
            assert!(circuit.accepts(key.verifier().key(), &proof));
        }
    });
}

fn empty<B: Summand>() -> Bases<B> {
    Bases::with_capacity(0)
}

fn copy_some<B: Summand>(from: &Bases<B>, to: &mut Bases<B>, start: usize) {
    from.iter().skip(start).take(20).for_each(|(index, base)| to.push(index, base));
}

#[test]
fn a_broken_constraint_is_found_and_gives_no_proof() {
    let mut circuit = Circuit::random(5000);
    run(3, async |work| {
        let matrices = circuit.matrices(3, Shard::WHOLE).finish(work).await;
        assert_eq!(matrices.first_broken_row(&circuit.witness(), work).await, None);
        circuit.values[4 + 4321] += Ark::ONE;
        assert_eq!(matrices.first_broken_row(&circuit.witness(), work).await, Some(4321));

        let mut circuit = Circuit::random(20);
        let key = &circuit.keys(1, work).await[0];
        circuit.values[10] += Ark::ONE;
        assert_eq!(prove(key, &circuit.witness(), true, work).await.unwrap_err(), ProveError::Invalid);
        assert!(!circuit.accepts(key.verifier().key(), &prove(key, &circuit.witness(), false, work).await.unwrap()));
    });
}

#[test]
fn the_verifier_refuses_every_change() {
    let circuit = Circuit::random(9);
    run(1, async |work| {
        let (key, witness) = (&circuit.keys(1, work).await[0], circuit.witness());
        let (proof, public) = (prove(key, &witness, false, work).await.unwrap(), key.public_signals(&witness));
        let verify =
            async |public: &[FrInt<Bn254>], proof: Proof<Bn254>| key.verifier().verify(public, &proof, work).await;
        assert!(verify(&public, proof).await);

        let off_curve = ark_bn254::G1Affine::new_unchecked(proof.a.x, proof.a.y.double());
        for changed in [
            Proof { a: -proof.a, ..proof },
            Proof { b: -proof.b, ..proof },
            Proof { c: proof.a, ..proof },
            Proof { a: off_curve, ..proof },
        ] {
            assert!(!verify(&public, changed).await);
        }
        let plus_modulus = public[0].overflowing_add(&Fr::MODULUS).0;
        for changed in
            [&[public[1], public[0]][..], &public[..1], &[public[0], public[1], public[1]], &[plus_modulus, public[1]]]
        {
            assert!(!verify(changed, proof).await);
        }
    });
}
