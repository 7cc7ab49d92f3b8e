//! The jobs that write a Groth16 key.

use frumious_ceremony::one_party;
use frumious_formats::{fkey, r1cs::R1csFile};
use wasm_bindgen::prelude::*;

use crate::{
    Curve,
    host::{HostFile, HostOutput},
    job::Job,
};

/// The one-party setup, which writes a `.zkey`.
#[wasm_bindgen]
pub fn setup(threads: u32, r1cs: HostFile, output: HostOutput) -> Job {
    Job::new(threads as usize, async move |job| {
        let source = job.open(r1cs);
        let circuit = R1csFile::open(&source).await?;
        one_party::setup::<Curve, _>(circuit, &async |bytes| job.write(&output, bytes).await, job.control.work())
            .await?;
        Ok(Vec::new())
    })
}

/// Writes a `.zkey` as a packed key.
#[wasm_bindgen]
pub fn pack(zkey: HostFile, compress: bool, output: HostOutput) -> Job {
    Job::new(1, async move |job| {
        let write = async |bytes| job.write(&output, bytes).await;
        fkey::pack::<Curve, _>(&job.open(zkey), compress, &write, job.control.work()).await?;
        Ok(Vec::new())
    })
}
