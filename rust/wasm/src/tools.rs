//! The jobs that need no loaded key.

use frumious_field::Field;
use frumious_formats::{PIECE, Source, plain, r1cs::R1csFile, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_work::heap;
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;

use crate::{Curve, Fr, host::HostFile, job::Job};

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
