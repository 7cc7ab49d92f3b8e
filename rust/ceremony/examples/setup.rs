//! A one-party setup on BN254, for a circuit of any size: `cargo run --example setup -- CIRCUIT.r1cs KEY.zkey`.
//! Whoever runs it could forge proofs.

use std::{
    env,
    error::Error,
    fs::{self, File},
    io::Write,
    process::ExitCode,
    sync::OnceLock,
};

use frumious_ceremony::one_party;
use frumious_formats::r1cs::R1csFile;
use frumious_snark::family::Bn254;

fn write_key(circuit: &File, key: &File) -> Result<(), Box<dyn Error>> {
    let failure = OnceLock::new();
    let write = async |piece: Vec<u8>| _ = { key }.write_all(&piece).map_err(|error| failure.set(error));
    frumious_work::run(async |work| one_party::setup::<Bn254, _>(R1csFile::open(circuit).await?, &write, work).await)?;
    failure.into_inner().map_or(Ok(()), |error| Err(format!("Cannot write the key: {error}").into()))
}

fn set_up() -> Result<(), Box<dyn Error>> {
    let [_, r1cs, zkey] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("Usage: setup CIRCUIT.r1cs KEY.zkey".into());
    };
    let circuit = File::open(r1cs).map_err(|error| format!("Cannot open {r1cs}: {error}"))?;
    let unfinished = format!("{zkey}.part");
    let key = File::create(&unfinished).map_err(|error| format!("Cannot write {zkey}: {error}"))?;
    let outcome = write_key(&circuit, &key).and_then(|()| Ok(fs::rename(&unfinished, zkey)?));
    outcome.inspect_err(|_| _ = fs::remove_file(&unfinished))
}

fn main() -> ExitCode {
    set_up().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
