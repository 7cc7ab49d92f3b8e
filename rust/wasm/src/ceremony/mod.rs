//! The jobs of a ceremony, on BN254 and BLS12-381. A job's curve is that of its `.ptau`, or else of its key.

mod erasure;
mod results;

use erasure::erasing;
use frumious_ceremony::{
    Contributor, phase1,
    phase2::{self, Origin},
    plonk,
};
use frumious_formats::{
    Error, Output, Rereadable, Source,
    ceremony::{Beacon, Groth16File, Label, PowersFile, curve_of_key, curve_of_powers},
    r1cs::R1csFile,
};
use frumious_snark::{
    PairingCurve,
    family::{Bls12_381, Bn254},
};
use results::{bytes, object, verdict};
use wasm_bindgen::prelude::*;

use crate::{
    host::{HostFile, HostOutput, Input},
    job::{Context, Job},
};

/// Evaluates `$body` with `$curve` as the curve of this name.
macro_rules! on_curve {
    ($name:expr, $curve:ident => $body:expr) => {
        if $name == Bn254::NAME {
            type $curve = Bn254;
            $body
        } else {
            type $curve = Bls12_381;
            $body
        }
    };
}

/// The pieces that a job hands out.
struct Pieces<'a> {
    job: &'a Context,
    output: HostOutput,
    /// The same bytes as a file, which lands once an empty piece has asked for it.
    written: Option<Input>,
}

impl<'a> Pieces<'a> {
    fn of(job: &'a Context, output: HostOutput) -> Self {
        Self { job, output, written: None }
    }
}

impl Output for Pieces<'_> {
    async fn write(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        if !bytes.is_empty() {
            self.job.write(&self.output, bytes).await;
        }
        Ok(())
    }
}

impl Rereadable for Pieces<'_> {
    async fn reread(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        let written = self.written.as_ref().expect("a job that reads its output back is given that file");
        if !written.has_arrived() {
            self.job.write(&self.output, Vec::new()).await;
        }
        written.read(offset, length).await
    }
}

/// An empty beacon is none.
fn contributor(name: Vec<u8>, entropy: Vec<u8>, beacon: Vec<u8>, log_iterations: u8) -> Contributor {
    let beacon = (!beacon.is_empty()).then_some(Beacon { value: beacon, log_iterations });
    Contributor { label: Label { name, beacon }, entropy: entropy.into() }
}

/// Writes a `.ptau` without contributions, and gives its first challenge.
#[wasm_bindgen(js_name = startPowers)]
pub fn start_powers(threads: usize, curve: String, power: u32, output: HostOutput) -> Job {
    Job::new(threads, async move |job| {
        let (output, work) = (&mut Pieces::of(job, output), job.control.work());
        Ok(on_curve!(curve, E => phase1::start::<E>(power, output, work).await?).into())
    })
}

/// `written` must give back the output, from when that has had an empty piece.
#[wasm_bindgen(js_name = contributeToPowers, unchecked_return_type = "JobGiving<PowersResponse>")]
#[expect(clippy::too_many_arguments, reason = "JavaScript passes no struct")]
pub fn contribute_to_powers(
    threads: usize,
    ptau: HostFile,
    output: HostOutput,
    written: HostFile,
    name: Vec<u8>,
    entropy: Vec<u8>,
    beacon: Vec<u8>,
    log_iterations: u8,
) -> Job {
    let contributor = contributor(name, entropy, beacon, log_iterations);
    Job::giving(threads, async move |job| {
        let (output, source) = (&mut Pieces { job, output, written: Some(job.open(written)) }, job.open(ptau));
        let phase1::Response { hash, next_challenge, was_prepared } = on_curve!(curve_of_powers(&source).await?, E => {
            let file = PowersFile::<E, _>::open(&source).await?;
            erasing(threads, Box::pin(phase1::contribute(file, contributor, output, job.control.work()))).await?
        });
        let next = bytes(&next_challenge);
        Ok(object(&[("hash", bytes(&hash)), ("nextChallenge", next), ("wasPrepared", was_prepared.into())]))
    })
}

/// Writes the powers with their Lagrange forms.
#[wasm_bindgen(js_name = preparePowers)]
pub fn prepare_powers(threads: usize, ptau: HostFile, output: HostOutput) -> Job {
    Job::new(threads, async move |job| {
        let (source, output, work) = (job.open(ptau), &mut Pieces::of(job, output), job.control.work());
        on_curve!(curve_of_powers(&source).await?, E => {
            phase1::prepare(PowersFile::<E, _>::open(&source).await?, output, work).await?
        });
        Ok(Vec::new())
    })
}

/// Gives the power of a `.ptau`.
#[wasm_bindgen(js_name = readPower, unchecked_return_type = "JobGiving<number>")]
pub fn read_power(ptau: HostFile) -> Job {
    Job::giving(1, async move |job| {
        let source = job.open(ptau);
        Ok(on_curve!(curve_of_powers(&source).await?, E => PowersFile::<E, _>::open(&source).await?.power).into())
    })
}

/// Writes the part of a `.ptau` that a lower power needs.
#[wasm_bindgen(js_name = truncatePowers)]
pub fn truncate_powers(ptau: HostFile, power: u32, output: HostOutput) -> Job {
    Job::new(1, async move |job| {
        let (source, output, work) = (job.open(ptau), &mut Pieces::of(job, output), job.control.work());
        on_curve!(curve_of_powers(&source).await?, E => {
            phase1::truncate(PowersFile::<E, _>::open(&source).await?, power, output, work).await?
        });
        Ok(Vec::new())
    })
}

/// Checks a `.ptau` and its record.
#[wasm_bindgen(js_name = verifyPowers, unchecked_return_type = "JobGiving<CeremonyVerdict>")]
pub fn verify_powers(threads: usize, ptau: HostFile) -> Job {
    Job::giving(threads, async move |job| {
        let (source, work) = (job.open(ptau), job.control.work());
        Ok(verdict(on_curve!(curve_of_powers(&source).await?, E => phase1::verify::<E, _>(&source, work).await?)))
    })
}

/// Writes the first Groth16 key of a circuit, and gives its hash.
#[wasm_bindgen(js_name = startKey)]
pub fn start_key(threads: usize, r1cs: HostFile, ptau: HostFile, output: HostOutput) -> Job {
    Job::new(threads, async move |job| {
        let (r1cs, ptau, output) = (job.open(r1cs), job.open(ptau), &mut Pieces::of(job, output));
        Ok(on_curve!(curve_of_powers(&ptau).await?, E => {
            let (circuit, mut powers) = (R1csFile::open(&r1cs).await?, PowersFile::<E, _>::open(&ptau).await?);
            phase2::start(circuit, &mut powers, output, job.control.work()).await?.into()
        }))
    })
}

/// Writes the PLONK key of a circuit, and gives its number of gates.
#[wasm_bindgen(js_name = setUpPlonk, unchecked_return_type = "JobGiving<number>")]
pub fn set_up_plonk(threads: usize, r1cs: HostFile, ptau: HostFile, output: HostOutput) -> Job {
    Job::giving(threads, async move |job| {
        let (r1cs, ptau, output) = (job.open(r1cs), job.open(ptau), &mut Pieces::of(job, output));
        Ok(on_curve!(curve_of_powers(&ptau).await?, E => {
            let (circuit, mut powers) = (R1csFile::open(&r1cs).await?, PowersFile::<E, _>::open(&ptau).await?);
            (plonk::setup(circuit, &mut powers, output, job.control.work()).await? as u32).into()
        }))
    })
}

/// Writes a Groth16 key after one more contribution.
#[wasm_bindgen(js_name = contributeToKey, unchecked_return_type = "JobGiving<KeyReceipt>")]
pub fn contribute_to_key(
    threads: usize,
    zkey: HostFile,
    output: HostOutput,
    name: Vec<u8>,
    entropy: Vec<u8>,
    beacon: Vec<u8>,
    log_iterations: u8,
) -> Job {
    let contributor = contributor(name, entropy, beacon, log_iterations);
    Job::giving(threads, async move |job| {
        let (source, output, work) = (job.open(zkey), &mut Pieces::of(job, output), job.control.work());
        let receipt = on_curve!(curve_of_key(&source).await?, E => {
            let key = Groth16File::<E, _>::open(&source).await?;
            erasing(threads, Box::pin(phase2::contribute(key, contributor, output, work))).await?
        });
        Ok(object(&[("hash", bytes(&receipt.hash)), ("circuitHash", bytes(&receipt.circuit_hash))]))
    })
}

/// Checks a Groth16 key and its record. `origin` is a `.r1cs`, or else the key before any contribution.
#[wasm_bindgen(js_name = verifyKey, unchecked_return_type = "JobGiving<CeremonyVerdict>")]
pub fn verify_key(threads: usize, origin: HostFile, is_circuit: bool, ptau: HostFile, zkey: HostFile) -> Job {
    Job::giving(threads, async move |job| {
        let (key, origin, ptau) = (job.open(zkey), job.open(origin), job.open(ptau));
        let origin = if is_circuit { Origin::Circuit(&origin) } else { Origin::Key(&origin) };
        Ok(verdict(on_curve!(curve_of_powers(&ptau).await?, E => {
            phase2::verify(origin, PowersFile::<E, _>::open(&ptau).await?, &key, job.control.work()).await?
        })))
    })
}
