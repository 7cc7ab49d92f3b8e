//! The jobs that need no loaded key.

use std::cell::RefCell;

use frumious_field::Field;
use frumious_formats::{
    Code, Error, PIECE, Source, plain,
    r1cs::R1csFile,
    wtns::WitnessFile,
    zkey::{ZkeyFile, least_bytes},
};
use frumious_snark::groth16::{Shape, Verifier};
use frumious_work::{Control, Shard, block_on, heap};
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

use crate::{
    Curve, Fr,
    job::{Job, to_js},
};

/// Gives the verification key of a `.zkey`.
#[wasm_bindgen(js_name = readVerificationKey)]
pub fn read_verification_key(size: f64) -> Job {
    Job::new(1, async move |job| {
        let source = job.file(0, size);
        let file = ZkeyFile::<Curve, _>::open(&source).await?;

        Ok(plain::encode_verifier(&file.read_verifier(job.control.work()).await?))
    })
}

/// The least memory that the largest shard of a `.zkey` needs, from the sizes in its header. They fit a file of 16 GiB.
#[wasm_bindgen(js_name = keyBytes)]
pub fn key_bytes(signals: usize, public: usize, domain: usize, threads: usize, count: usize) -> f64 {
    let of_shard = |index| least_bytes::<Curve>(Shape { signals, public, domain }, Shard { index, count }, threads);
    (0..count).map(of_shard).max().unwrap_or(0) as f64
}

/// Gives the width of a `.wtns` file's values in four bytes, then the values.
#[wasm_bindgen(js_name = readWitness)]
pub fn read_witness(size: f64) -> Job {
    Job::new(1, async move |job| {
        let source = job.file(0, size);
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
pub fn check_witness(r1cs_size: f64, witness_size: f64) -> Job {
    Job::new(1, async move |job| {
        let (work, circuit) = (job.control.work(), job.file(0, r1cs_size));
        let circuit = R1csFile::open(&circuit).await?;
        circuit.expect_field::<Fr>()?;
        let rows = 3 * circuit.constraints as u64 * size_of::<<Fr as Field>::Stored>() as u64;
        heap::reserve(circuit.bytes::<Fr>() + rows + 3 * witness_size as u64 + PIECE as u64)?;
        let signals = circuit.signals;
        let matrices = circuit.read::<Fr>(work.part(0.7)).await?;
        let source = job.file(1, witness_size);
        let witness = WitnessFile::open(&source).await?.read(signals, "constraint file", work.part(0.1)).await?;
        let broken = matrices.first_broken_row(&witness, work.part(0.2)).await;
        Ok(broken.map_or(Vec::new(), |row| (row as u32).to_le_bytes().to_vec()))
    })
}

/// Gives the SHA-256 of a file. Browsers can only hash what fits in one buffer.
#[wasm_bindgen]
pub fn sha256(size: f64) -> Job {
    Job::new(1, async move |job| {
        let (source, mut hash) = (job.file(0, size), Sha256::new());
        for offset in (0..source.size()).step_by(PIECE) {
            let length = (source.size() - offset).min(PIECE as u64);
            hash.update(source.read(offset, length as usize).await?);
            job.control.work().advance(length as f64 / size).await;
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
