//! The gadget against arkworks' Bandersnatch, and against provers who lie.

mod support;

use ark_ec::{AffineRepr, CurveGroup};
use ark_ed_on_bls12_381_bandersnatch::{EdwardsAffine, Fr as Scalar};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use frumious_edwards::{Bandersnatch, EdwardsCurve};
use frumious_snark::{ProveError, family::Bls12_381};
use frumious_testing::{rng, run};
use frumious_turboplonk::{Blinders, Circuit, Decomposition, Fr, Method, Proof, Variable};
use num_bigint::BigUint;
use support::{insecure_powers, statement};

const METHODS: [Method; 2] = [Method::Glv, Method::Plain];

fn lift(scalar: Scalar) -> Fr {
    BigUint::from(scalar).into()
}

fn random(seed: u64) -> (EdwardsAffine, Scalar) {
    let mut rng = rng(seed);
    ((EdwardsAffine::generator() * Scalar::rand(&mut rng)).into_affine(), Scalar::rand(&mut rng))
}

fn honest(point: EdwardsAffine, scalar: Fr, method: Method) -> Circuit {
    statement(point, scalar, method, &method.decompose(scalar))
}

#[test]
fn takes_fewer_gates_than_the_paper() {
    let (point, scalar) = random(0);
    let [glv, plain] = METHODS.map(|method| honest(point, lift(scalar), method).rows.len());
    assert!(glv <= 1669 && plain <= 1865 && glv < plain, "{glv}, {plain}");
}

#[test]
fn multiplies_as_arkworks_does_with_the_same_rows_for_any_input() {
    let [m, n] = Bandersnatch::GLV.unwrap().basis.map(Scalar::from);
    let edges = [Scalar::ZERO, Scalar::ONE, 2.into(), -Scalar::ONE, -Scalar::from(2), m, n, m / n, u128::MAX.into()];
    let cases = edges.into_iter().flat_map(|scalar| [(random(1).0, scalar), (EdwardsAffine::zero(), scalar)]);
    let cases: Vec<_> = cases.chain((2..10).map(random)).collect();
    for method in METHODS {
        let rows = honest(EdwardsAffine::generator(), Fr::ONE, method).rows;
        for &(point, scalar) in &cases {
            let (circuit, product) = (honest(point, lift(scalar), method), (point * scalar).into_affine());
            assert_eq!(circuit.broken_row(), None, "{method:?}, {point}, {scalar}");
            assert_eq!(circuit.public_values(), [point.x, point.y, product.x, product.y]);
            assert!(circuit.rows == rows);
        }
    }
}

#[test]
fn a_change_to_any_one_variable_is_refused() {
    let (point, scalar) = random(10);
    let cases = [(point, scalar), (point, Scalar::ZERO), (EdwardsAffine::zero(), scalar)];
    for (method, (point, scalar)) in METHODS.into_iter().flat_map(|method| cases.map(|case| (method, case))) {
        let Circuit { rows, mut values, .. } = honest(point, lift(scalar), method);
        for variable in (1..values.len()).map(Variable) {
            let (users, value) =
                (Vec::from_iter(rows.iter().filter(|row| row.wires.contains(&variable))), values[variable.0]);
            let others = [-3, -1, 0, 1, 3].map(Fr::from).into_iter().chain([-value, value + Fr::ONE]);
            for other in others.filter(|&other| other != value) {
                values[variable.0] = other;
                assert!(users.iter().any(|row| !row.holds(&values)), "{method:?}, {variable:?}, {other}");
            }
            values[variable.0] = value;
        }
    }
}

/// Every other value follows from the lie, so only the check of the decomposition can refuse it.
#[test]
fn a_wrong_decomposition_or_sign_is_refused() {
    let (point, scalar) = random(11);
    for method in METHODS {
        let is_refused = |lie: &dyn Fn(&mut Decomposition)| {
            let mut decomposition = method.decompose(lift(scalar));
            lie(&mut decomposition);
            statement(point, lift(scalar), method, &decomposition).broken_row().is_some()
        };
        assert!(!is_refused(&|_| {}));
        assert!(is_refused(&|lie| *lie = method.decompose(lift(scalar + Scalar::ONE))));
        assert!(is_refused(&|lie| *lie = method.decompose(lift(-scalar))));
        assert!(is_refused(&|lie| lie.quotients[0] += Fr::ONE));
        assert!(is_refused(&|lie| lie.digits = lie.digits.map(|t| -t)));
        // The sign of the first half, then of the second.
        assert!(is_refused(&|lie| lie.digits = lie.digits.map(|t| t - 4 * t.signum())));
        assert!(is_refused(&|lie| lie.digits = lie.digits.map(|t| 4 * t.signum() - t)));
        for i in [0, 63, 126] {
            assert!(is_refused(&|lie| lie.digits[i] *= -1));
            assert!(is_refused(&|lie| lie.digits[i] = 5));
        }
    }
}

#[test]
fn digits_with_the_right_sum_and_the_wrong_halves_are_refused() {
    let (point, scalar) = random(12);
    let mut lie = Method::Glv.decompose(lift(scalar));
    // 2·1 + 1 = 2·3 - 3, but the halves move by (1, -2)·2^(i+1).
    let i = lie.digits.windows(2).position(|pair| pair == [1, 1]).unwrap();
    lie.digits[i..i + 2].copy_from_slice(&[-3, 3]);
    assert!(statement(point, lift(scalar), Method::Glv, &lie).broken_row().is_some());
}

#[test]
fn quotients_that_fit_only_modulo_the_field_are_refused() {
    let ((point, scalar), [m, n]) = (random(13), Bandersnatch::GLV.unwrap().basis.map(Fr::from));
    let (scalar, r) = (lift(scalar), Fr::from(BigUint::from(Scalar::MODULUS)));
    for (method, steps) in [(Method::Glv, [m / r, n / r]), (Method::Plain, [r.inverse().unwrap(), Fr::ZERO])] {
        // The digits of the scalar, with the quotients that make each equation hold for the next one.
        let mut lie = method.decompose(scalar);
        lie.quotients = [0, 1].map(|i| lie.quotients[i] + steps[i]);
        let circuit = statement(point, scalar + Fr::ONE, method, &lie);
        let broken = circuit.rows.iter().filter(|row| !row.holds(&circuit.values));
        assert_eq!(broken.count(), if method == Method::Glv { 2 } else { 1 });
    }
}

#[test]
fn a_scalar_out_of_range_and_a_point_out_of_the_subgroup_are_refused() {
    let ((point, scalar), r) = (random(14), Fr::from(BigUint::from(Scalar::MODULUS)));
    let on_curve = (2..).filter_map(|y| EdwardsAffine::get_point_from_y_unchecked(Fr::from(y), true));
    let outside = on_curve.filter(|point| !point.is_in_correct_subgroup_assuming_on_curve()).take(4);
    let others = [(-point.x, -point.y), (Fr::ZERO, -Fr::ONE), (Fr::ZERO, Fr::ZERO), (point.x, point.y + Fr::ONE)];
    let points: Vec<_> = outside.chain(others.map(|(x, y)| EdwardsAffine::new_unchecked(x, y))).collect();
    for method in METHODS {
        assert!([r, r + Fr::ONE, -Fr::ONE].iter().all(|&scalar| honest(point, scalar, method).broken_row().is_some()));
        assert!(points.iter().all(|&point| honest(point, lift(scalar), method).broken_row().is_some()));
    }
}

#[test]
fn a_range_holds_exactly_its_values() {
    for (most, value) in (0..70u32).flat_map(|most| (-1..72).map(move |value| (most, value))) {
        let mut circuit = Circuit::default();
        let variable = circuit.variable(value.into());
        circuit.assert_at_most(variable, most.into());
        assert_eq!(circuit.broken_row().is_none(), (0..=i64::from(most)).contains(&value), "{value}, {most}");
    }
}

#[test]
fn is_proved_and_a_wrong_product_is_not() {
    let (point, scalar) = random(15);
    let (powers, tau) = insecure_powers(honest(point, Fr::ONE, Method::Plain).powers());
    for method in METHODS {
        let shape = honest(EdwardsAffine::zero(), Fr::ZERO, method);
        let key = run(2, async |work| shape.keys(&powers, tau, work).await).unwrap();
        let prove = |circuit: &Circuit| {
            run(2, async |work| key.prove(&powers, &circuit.witness(), &Blinders::random().unwrap(), false, work).await)
        };
        let mut circuit = honest(point, lift(scalar), method);
        let (proof, product) = (prove(&circuit).unwrap(), (point * scalar).into_affine());
        assert!(key.verifier.verify(&[point.x, point.y, product.x, product.y], &proof));
        assert!(!key.verifier.verify(&[point.x, point.y, -product.x, product.y], &proof));

        *circuit.values.last_mut().unwrap() += Fr::ONE;
        assert_eq!(prove(&circuit).unwrap_err(), ProveError::BrokenGate(circuit.rows.len() + 3));
    }
}

#[test]
fn the_verifier_reads_every_part_of_a_proof_and_every_copy() {
    // The smallest domain, where the top of the quotient comes nearest to the terms that it leaves out.
    let mut circuit = Circuit::default();
    let variable = circuit.variable(11.into());
    circuit.assert_at_most(variable, 15u32.into());
    circuit.publish(variable);
    let (powers, tau) = insecure_powers(circuit.powers());
    let mut key = run(1, async |work| circuit.keys(&powers, tau, work).await).unwrap();
    let prove = |key: &frumious_turboplonk::ProvingKey, circuit: &Circuit| {
        run(1, async |work| key.prove(&powers, &circuit.witness(), &Blinders::random().unwrap(), false, work).await)
    };
    let (proof, public) = (prove(&key, &circuit).unwrap(), [Fr::from(11)]);
    assert!(circuit.size() == 8 && key.verifier.verify(&public, &proof));
    for i in 0..23 {
        let mut changed: Proof = proof;
        match changed.points.get_mut(i) {
            Some(point) => *point = -*point,
            None => changed.values[i - 13] += Fr::ONE,
        }
        assert!(!key.verifier.verify(&public, &changed), "part {i}");
    }
    let short = insecure_powers(circuit.powers() - 1).0;
    assert!(run(1, async |work| circuit.keys(&short, tau, work).await).err().unwrap().contains("needs 16 powers"));

    // Every row holds, but the public one reads a copy of the variable that has another value.
    key.circuit.wires[0][0] = 1;
    let mut witness = circuit.witness();
    witness.set(1, &frumious_field::Integer::from_u64(12));
    let blinders = frumious_snark::plonk::Blinders::<Bls12_381, _>::random().unwrap();
    let result = run(1, async |work| key.prove(&powers, &witness, &blinders, false, work).await);
    assert_eq!(result.unwrap_err(), ProveError::Invalid);
}
