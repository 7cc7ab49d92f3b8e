//! `arkworks-oracle CURVE compressed|plain COMMAND`, where the command is one of:
//!
//! - `setup R1CS PROVING_KEY VERIFYING_KEY`, which writes the two keys
//! - `verify VERIFYING_KEY PROOF SIGNAL...`, which prints `true` or `false`

mod r1cs;

use std::fs;

use ark_ec::pairing::Pairing;
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize, Compress, Validate};

fn write(path: &str, value: &impl CanonicalSerialize, compress: Compress) {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, compress).unwrap();
    fs::write(path, bytes).unwrap();
}

fn read<T: CanonicalDeserialize>(path: &str, compress: Compress) -> T {
    T::deserialize_with_mode(&fs::read(path).unwrap()[..], compress, Validate::Yes).unwrap()
}

fn run<E: Pairing>(compress: Compress, command: &[&str]) {
    match command {
        ["setup", circuit, proving_key, verifying_key] => {
            let (circuit, mut rng) = (r1cs::R1cs(fs::read(circuit).unwrap()), ark_std::test_rng());
            let key = Groth16::<E>::generate_random_parameters_with_reduction(circuit, &mut rng).unwrap();
            write(proving_key, &key, compress);
            write(verifying_key, &key.vk, compress);
        }
        ["verify", key, proof, signals @ ..] => {
            let signals: Vec<E::ScalarField> = signals.iter().map(|text| text.parse().ok().unwrap()).collect();
            let key = prepare_verifying_key(&read(key, compress));
            println!("{}", Groth16::<E>::verify_proof(&key, &read(proof, compress), &signals).unwrap());
        }
        _ => panic!("unknown command"),
    }
}

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let compress = if args[1] == "compressed" { Compress::Yes } else { Compress::No };
    match args[0] {
        "bn128" => run::<ark_bn254::Bn254>(compress, &args[2..]),
        "bls12381" => run::<ark_bls12_381::Bls12_381>(compress, &args[2..]),
        "bls12377" => run::<ark_bls12_377::Bls12_377>(compress, &args[2..]),
        other => panic!("unknown curve {other}"),
    }
}
