//! Proves natively from a Groth16 key and a witness, and prints `{ proof, publicSignals }` as snarkjs gives them.
//!
//! ```text
//! cargo run --profile native --example prove -- circuit.zkey witness.wtns
//! ```

use std::{env, fs::File, process::ExitCode};

use ark_ec::{AffineRepr, short_weierstrass::SWCurveConfig};
use ark_ff::Field;
use frumious_formats::{Error, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_snark::{
    PairingCurve,
    family::{ArkPoint, ArkScalar, Bn254, ark_from_integer},
    groth16::{Blinders, Proof, Shard},
};
use frumious_work::Work;

/// Or `Bls12_381`, or `Bls12_377`.
type Curve = Bn254;

async fn prove(zkey: &File, wtns: &File, work: Work<'_>) -> Result<String, Error> {
    let key = ZkeyFile::<Curve, _>::open(zkey).await?.read(Shard::WHOLE, work).await?;
    let witness = WitnessFile::open(wtns).await?.read(key.shape.signals, "proving key", work).await?;
    // `true` verifies the proof, so a witness that breaks a constraint is an error.
    let Proof { a, b, c } = key.prove(&witness, &Blinders::random()?, true, work).await?;

    let (a, b, c, curve) = (point_json(&a), point_json(&b), point_json(&c), Curve::NAME);
    let proof = format!(r#"{{"pi_a":{a},"pi_b":{b},"pi_c":{c},"protocol":"groth16","curve":"{curve}"}}"#);
    let public = key.public_signals(&witness);
    let public: Vec<_> = public.iter().filter_map(ark_from_integer::<ArkScalar<Curve>>).map(element_json).collect();
    Ok(format!(r#"{{"proof":{proof},"publicSignals":[{}]}}"#, public.join(",")))
}

fn element_json<F: Field>(element: F) -> String {
    let parts: Vec<_> = element.to_base_prime_field_elements().map(|part| format!(r#""{part}""#)).collect();
    if parts.len() == 1 { parts.concat() } else { format!("[{}]", parts.join(",")) }
}

fn point_json<A: SWCurveConfig>(point: &ArkPoint<A>) -> String {
    let (zero, one) = (0.into(), 1.into());
    let projective = point.xy().map_or([zero, one, zero], |(x, y)| [x, y, one]);
    format!("[{}]", projective.map(element_json).join(","))
}

fn run() -> Result<String, String> {
    let [zkey, wtns] = &env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        return Err("Usage: prove CIRCUIT.zkey WITNESS.wtns".into());
    };
    let open = |path| File::open(path).map_err(|cause| format!("Cannot open {path:?}: {cause}."));
    let (zkey, wtns) = (open(zkey)?, open(wtns)?);
    frumious_work::run(async |work| prove(&zkey, &wtns, work).await).map_err(|error| error.message)
}

fn main() -> ExitCode {
    match run() {
        Ok(json) => println!("{json}"),
        Err(message) => {
            eprintln!("{message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
