//! The jobs that need no loaded key.

use std::cell::RefCell;

use frumious_field::Field;
use frumious_formats::{Code, Error, PIECE, Source, plain, r1cs::R1csFile, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_snark::groth16::Verifier;
use frumious_work::{Control, block_on, heap};
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

use crate::{
    Curve, Fr,
    host::HostFile,
    job::{Job, to_js},
};

/// Gives the verification key of a `.zkey`.
#[wasm_bindgen(js_name = readVerificationKey)]
pub fn read_verification_key(key: HostFile) -> Job {
    Job::new(1, async move |job| {
        let source = job.open(key);
        let file = ZkeyFile::<Curve, _>::open(&source).await?;

        Ok(plain::encode_verifier(&file.read_verifier(job.control.work()).await?))
    })
}

/// Gives the width of a `.wtns` file's values in four bytes, then the values.
#[wasm_bindgen(js_name = readWitness)]
pub fn read_witness(wtns: HostFile) -> Job {
    Job::new(1, async move |job| {
        let source = job.open(wtns);
        let file = WitnessFile::open(&source).await?;
        heap::reserve(source.size() + 2 * PIECE as u64)?;
        let mut bytes = Vec::with_capacity(source.size() as usize);
        bytes.extend((file.width() as u32).to_le_bytes());
        file.append_values(&mut bytes).await?;
        Ok(bytes)
    })
}

/// Gives the number of the first constraint that a witness breaks, in four bytes, or nothing.
#[wasm_bindgen(js_name = checkWitness)]
pub fn check_witness(r1cs: HostFile, wtns: HostFile) -> Job {
    Job::new(1, async move |job| {
        let (work, source, circuit) = (job.control.work(), job.open(wtns), job.open(r1cs));
        let circuit = R1csFile::open(&circuit).await?;
        circuit.expect_field::<Fr>()?;
        let rows = 3 * circuit.constraints as u64 * size_of::<<Fr as Field>::Stored>() as u64;
        heap::reserve(circuit.bytes::<Fr>() + rows + 3 * source.size() + PIECE as u64)?;
        let signals = circuit.signals;
        let matrices = circuit.read::<Fr>(work.part(0.7)).await?;
        source.blame();
        let witness = WitnessFile::open(&source).await?.read(signals, "constraint file", work.part(0.1)).await?;
        let broken = matrices.first_broken_row(&witness, work.part(0.2)).await;
        Ok(broken.map_or(Vec::new(), |row| (row as u32).to_le_bytes().to_vec()))
    })
}

/// Gives the SHA-256 of a file, as it arrives. Browsers can only hash what fits in one buffer.
#[wasm_bindgen]
pub fn sha256(file: HostFile) -> Job {
    Job::new(1, async move |job| {
        let (source, mut hash, mut offset) = (job.open(file), Sha256::new(), 0);
        while offset < source.size() {
            let piece = source.read(offset, (source.size() - offset).min(PIECE as u64 / 4) as usize).await?;
            hash.update(&piece);
            offset += piece.len() as u64;
            job.control.work().advance(0.0).await;
        }
        Ok(hash.finalize().to_vec())
    })
}

thread_local! {
    /// The last key that verified, since callers verify many proofs under one.
    static LAST_KEY: RefCell<Option<(Vec<u8>, Verifier<Curve>)>> = const { RefCell::new(None) };
}

/// Decodes and checks a verification key.
pub fn verifier(key: &[u8]) -> Result<Verifier<Curve>, Error> {
    let corrupt = |cause: String| {
        Error::new(
            Code::InvalidKey,
            format!("The verification key is corrupt: {cause}. Export it from the .zkey again."),
        )
    };
    let key =
        plain::decode_verifying_key(key).ok_or_else(|| corrupt("a coordinate is at or above the modulus".into()))?;
    Verifier::new(key)
        .map_err(|name| corrupt(format!("its point {name} is infinity, off its curve or outside its subgroup")))
}

/// Whether a proof is valid. Throws only for a bad key.
#[wasm_bindgen]
pub fn verify(key: Vec<u8>, public_signals: &[u8], mut proof: &[u8]) -> Result<bool, JsValue> {
    let verifier = match LAST_KEY.take() {
        Some((last, verifier)) if last == key => verifier,
        _ => verifier(&key).map_err(|error| to_js(&error, None))?,
    };
    let is_valid = match (plain::decode_integers(public_signals), plain::take_proof(&mut proof), proof.is_empty()) {
        (Some(public), Some(proof), true) => block_on(verifier.verify(&public, &proof, Control::new(1).work())),
        _ => false,
    };
    LAST_KEY.set(Some((key, verifier)));
    Ok(is_valid)
}
