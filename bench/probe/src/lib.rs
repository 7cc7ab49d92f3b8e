//! Times and counts the tasks of a proof, on one thread. It is built with the flags of the shipped module.

#![cfg(target_family = "wasm")]

mod shards;

use std::{
    fmt::Write,
    hint::black_box,
    sync::{Arc, Mutex},
};

use frumious_curve::bn254::{Fq, Fr};
use frumious_field::{Field, PrimeField, factor::Factor};
use frumious_formats::{wtns::WitnessFile, zkey::ZkeyFile};
use frumious_snark::{
    Witness,
    family::Bn254,
    groth16::{Blinders, ProvingKey},
};
use frumious_work::{Control, Shard, Work, block_on};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// Runs a job split for `threads` threads. Gives a line for each event: its time in milliseconds, then its name.
fn trace(threads: usize, job: impl AsyncFnOnce(Work<'_>)) -> String {
    let events = Arc::new(Mutex::new(Vec::with_capacity(1 << 14)));
    let recorder = events.clone();
    let control = Control::observed(threads, move |event| recorder.lock().unwrap().push((now(), event)));
    let start = now();
    block_on(job(control.work()));
    control.work().phase("end");
    events.lock().unwrap().iter().fold(String::new(), |mut text, (time, event)| {
        writeln!(text, "{} {event:?}", time - start).unwrap();
        text
    })
}

/// A key, and a witness for it.
#[wasm_bindgen]
pub struct Circuit {
    key: ProvingKey<Bn254>,
    witness: Witness<Fr>,
}

#[wasm_bindgen]
impl Circuit {
    /// Reads the two files.
    #[wasm_bindgen(constructor)]
    pub fn new(zkey: &[u8], wtns: &[u8]) -> Result<Self, JsError> {
        let control = Control::new(1);
        block_on(async {
            let key = ZkeyFile::open(zkey).await?.read(Shard::WHOLE, control.work()).await?;
            let witness = WitnessFile::open(wtns).await?.read(key.shape.signals, "key", control.work()).await?;
            Ok(Self { key, witness })
        })
    }

    /// The trace of a verified proof.
    pub fn prove(&self, threads: usize) -> String {
        trace(threads, async |work| {
            let blinders = Blinders::random().unwrap();
            self.key.prove(&self.witness, &blinders, true, work).await.unwrap();
        })
    }
}

/// Multiplies about `count` base-field elements, in rows of the fastest form.
#[wasm_bindgen]
pub fn multiply(count: usize) {
    fn in_form<X: Factor<Fq>>(count: usize) {
        let (mut factors, mut products) = ([X::blank(); 32], [X::blank(); 32]);
        factors.iter_mut().for_each(|factor| factor.set(&Fq::from_u64(3)));
        for _ in 0..count / Fq::WIDTH / factors.len() {
            X::products(&factors, black_box(&factors), black_box(&mut products));
        }
    }
    if Fq::fuses() { in_form::<<Fq as PrimeField>::Fused>(count) } else { in_form::<Fq>(count) }
}

/// The products and the reductions since the last call.
#[wasm_bindgen]
pub fn counts() -> Vec<f64> {
    frumious_field::count::take().map(|count| count as f64).to_vec()
}
