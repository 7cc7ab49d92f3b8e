//! The one-party setup.

use frumious_ceremony::one_party;
use frumious_formats::r1cs::R1csFile;
use wasm_bindgen::prelude::*;

use crate::{Curve, job::Job};

/// Reads a `.r1cs`, and hands out a `.zkey` in pieces.
#[wasm_bindgen]
pub fn setup(threads: u32, size: f64) -> Job {
    Job::new(threads as usize, async move |job| {
        let source = job.file(0, size);
        let circuit = R1csFile::open(&source).await?;

        one_party::setup::<Curve, _>(circuit, &async |bytes| job.write(bytes).await, job.control.work()).await?;
        Ok(Vec::new())
    })
}
