//! From constraints to a proof, through the files, on each curve. The package's tests add snarkjs and ark-groth16.

use ark_ec::{AffineRepr, pairing::Pairing};
use frumious_ceremony::{Contributor, Verdict, one_party, phase1, phase2, plonk};
use frumious_field::{Integer, PrimeField};
use frumious_formats::{
    Code,
    ceremony::{Groth16File, Label, PowersFile},
    r1cs::R1csFile,
    wtns::WitnessFile,
    zkey,
};
use frumious_snark::{
    PairingCurve, Witness,
    family::{ArkScalar, Bls12_377, Bls12_381, Bn254, FrInt, integer_from_ark},
    groth16::{Blinders, Proof, ProvingKey, VerifyingKey},
};
use frumious_testing::{run, test};
use frumious_work::{Shard, Work};

const SQUARINGS: u32 = 9;

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn container(magic: &str, sections: [Vec<u8>; 2]) -> Vec<u8> {
    let bodies = sections.into_iter().zip(1..).flat_map(|(body, id)| [words(&[id, body.len() as u32, 0]), body]);
    [magic.into(), words(&[1, 2])].into_iter().chain(bodies).flatten().collect()
}

fn number<E: PairingCurve>(value: ArkScalar<E>) -> Vec<u8> {
    integer_from_ark::<FrInt<E>>(&value).le_bytes().collect()
}

fn prime<E: PairingCurve>() -> Vec<u8> {
    words(&[32]).into_iter().chain(E::Fr::MODULUS.le_bytes()).collect()
}

/// `x[i + 1] = (x[i] - 3) · x[i]`, from the public `x[1] = 7`.
fn circuit<E: PairingCurve>() -> Vec<u8> {
    let term = |signal: u32, coefficient: i64| [words(&[signal]), number::<E>(coefficient.into())].concat();
    let row = |i| [words(&[2]), term(i, 1), term(0, -3), words(&[1]), term(i, 1), words(&[1]), term(i + 1, 1)].concat();
    let header = [prime::<E>(), words(&[SQUARINGS + 2, 0, 1, 0, 0, 0, SQUARINGS])].concat();
    container("r1cs", [header, (1..=SQUARINGS).flat_map(row).collect()])
}

async fn key_and_witness<E: PairingCurve>(work: Work<'_>) -> (ProvingKey<E>, Witness<E::Fr>) {
    let (circuit, key) = (circuit::<E>(), std::cell::RefCell::new(Vec::new()));
    let write = async |piece: Vec<u8>| key.borrow_mut().extend(piece);
    one_party::setup::<E, _>(R1csFile::open(&circuit[..]).await.unwrap(), &write, work).await.unwrap();
    let key = key.take();
    let key = zkey::ZkeyFile::<E, _>::open(&key[..]).await.unwrap().read(Shard::WHOLE, work).await.unwrap();

    let chain = std::iter::successors(Some(ArkScalar::<E>::from(7)), |x| Some((*x - ArkScalar::<E>::from(3)) * x));
    let values = [1.into()].into_iter().chain(chain).take(key.shape.signals).flat_map(number::<E>);
    let wtns = container("wtns", [[prime::<E>(), words(&[SQUARINGS + 2])].concat(), values.collect()]);
    let witness = WitnessFile::open(&wtns[..]).await.unwrap().read(key.shape.signals, "key", work).await.unwrap();
    (key, witness)
}

/// The verification equation, in arkworks alone.
fn accepts<E: PairingCurve>(key: &VerifyingKey<E>, proof: &Proof<E>, public: u64) -> bool {
    let inputs = key.inputs[1].mul_bigint([public]) + key.inputs[0];
    let right = E::Pairing::multi_pairing([key.alpha, inputs.into(), proof.c], [key.beta, key.gamma, key.delta]);
    E::Pairing::pairing(proof.a, proof.b) == right
}

fn proves<E: PairingCurve>() {
    run(3, async |work| {
        let (key, witness) = key_and_witness::<E>(work).await;
        let proof = key.prove(&witness, &Blinders::random().unwrap(), true, work).await.unwrap();
        assert!(accepts(key.verifier().key(), &proof, 7));
        assert!(!accepts(key.verifier().key(), &proof, 8));
    });
}

#[test]
fn bn254() {
    proves::<Bn254>();
}

#[test]
fn bls12_381() {
    proves::<Bls12_381>();
}

#[test]
fn bls12_377_in_affine_and_edwards_form() {
    proves::<Bls12_377>();
    run(1, async |work| {
        let (key, witness) = key_and_witness::<Bls12_377>(work).await;
        let key = key.into_edwards().unwrap();
        let proof = key.prove(&witness, &Blinders::random().unwrap(), false, work).await.unwrap();
        assert!(accepts(key.verifier().key(), &proof, 7));
    });
}

#[test]
fn each_setup_draws_new_secrets() {
    run(1, async |work| {
        let (first, second) = (key_and_witness::<Bn254>(work).await.0, key_and_witness::<Bn254>(work).await.0);
        let (first, second) = (first.verifier().key(), second.verifier().key());
        let in_g2 = [first.beta, first.gamma, first.delta, second.beta, second.gamma, second.delta];
        assert!(first.alpha != second.alpha && (0..6).all(|i| !in_g2[..i].contains(&in_g2[i])));
    });
}

#[test]
fn a_circuit_of_another_curve_names_it() {
    run(1, async |_| {
        let circuit = circuit::<Bls12_377>();
        let error =
            R1csFile::open(&circuit[..]).await.unwrap().expect_field::<<Bn254 as PairingCurve>::Fr>().unwrap_err();
        assert_eq!(error.code, Code::OtherCurve("bls12377"));
    });
}

/// Both phases, where debug builds check the bounds of every operation.
#[test]
fn a_ceremony_gives_a_key_that_verifies_only_as_it_is() {
    type E = Bn254;
    let contributor = || Contributor { label: Label::default(), entropy: Vec::new().into() };
    let is_valid = |verdict| matches!(verdict, Ok(Verdict::Valid { contributions, .. }) if contributions.len() == 1);
    run(2, async |work| {
        let [mut blank, mut powers, mut prepared, mut first, mut key] = [(); 5].map(|()| Vec::new());
        let (r1cs, open) = (circuit::<E>(), PowersFile::<E, [u8]>::open);
        phase1::start::<E>(4, &mut blank, work).await.unwrap();
        phase1::contribute(open(&blank).await.unwrap(), contributor(), &mut powers, work).await.unwrap();
        phase1::prepare(open(&powers).await.unwrap(), &mut prepared, work).await.unwrap();
        assert!(is_valid(phase1::verify::<E, [u8]>(&prepared, work).await));

        let (circuit, mut file) = (async || R1csFile::open(&r1cs[..]).await.unwrap(), open(&prepared).await.unwrap());
        plonk::setup(circuit().await, &mut file, &mut Vec::new(), work).await.unwrap();
        phase2::start(circuit().await, &mut file, &mut first, work).await.unwrap();
        let old = Groth16File::<E, [u8]>::open(&first).await.unwrap();
        phase2::contribute(old, contributor(), &mut key, work).await.unwrap();
        let verify = async |key: &[u8]| {
            phase2::verify(phase2::Origin::Circuit(&r1cs[..]), open(&prepared).await.unwrap(), key, work).await
        };
        assert!(is_valid(verify(&key).await));
        let middle = key.len() / 2;
        key[middle] ^= 1;
        assert!(matches!(verify(&key).await, Ok(Verdict::Invalid(_))));
    });
}
