//! PLONK.

use std::sync::Arc;

use frumious_formats::{plain, wtns::WitnessFile, zkey::PlonkFile};
use frumious_snark::{ProveError, plonk::Blinders};
use wasm_bindgen::prelude::*;

use super::{Committer, leader::lead, loaded};
use crate::{
    Curve,
    host::{HostFile, HostPeers},
    job::Job,
};

#[wasm_bindgen]
impl Committer {
    /// Reads a `.zkey`, and reserves the memory of every later job. The leader gives the verification key.
    #[wasm_bindgen(js_name = loadPlonkKey)]
    pub fn load_plonk_key(&self, file: HostFile) -> Job {
        let (state, shard) = (self.state.clone(), self.shard);
        Job::new(self.threads, async move |job| {
            let (source, work) = (job.open(file), job.control.work());
            let mut file = PlonkFile::open(&source).await?;
            file.reserve(shard, work.threads())?;
            let key = file.read_powers(shard, work.part(if shard.index == 0 { 0.1 } else { 1.0 })).await?;
            state.key.get_or_init(|| Arc::new(key));
            if shard.index > 0 {
                return Ok(Vec::new());
            }
            let key = file.read_key(work.part(0.9)).await?;
            Ok(plain::encode_plonk_verifier(&state.plonk.get_or_init(|| Arc::new(key)).verifier))
        })
    }

    /// Reads a `.wtns`. Gives the proof, then the public signals.
    #[wasm_bindgen(js_name = provePlonk)]
    pub fn prove_plonk(&self, file: HostFile, verify: bool, peers: HostPeers) -> Job {
        let (powers, key) = (loaded(&self.state.key).clone(), loaded(&self.state.plonk).clone());
        Job::new(self.threads, async move |job| {
            let (source, work) = (job.open(file).arrived().await, job.control.work().part(0.0));
            let witness = WitnessFile::open(&source).await?.read(key.circuit.signals, "proving key", work).await?;
            let (public, blinders) = (key.public_signals(&witness), Blinders::random()?);
            let proof = lead(job, &peers, powers, async move |committer, work| {
                key.prove(committer, &witness, &blinders, verify, work).await
            });
            let proof = proof.await;
            if !matches!(proof, Err(ProveError::BrokenGate(_))) {
                job.blame_nothing();
            }
            Ok([plain::encode_plonk_proof(&proof?), plain::encode_integers(&public)].concat())
        })
    }
}

/// Gives the verification key of a PLONK `.zkey`.
#[wasm_bindgen(js_name = readPlonkVerificationKey)]
pub fn read_plonk_verification_key(file: HostFile) -> Job {
    Job::new(1, async move |job| {
        let source = job.open(file);
        let mut file = PlonkFile::<Curve, _>::open(&source).await?;
        Ok(plain::encode_plonk_verifier(&file.read_verifier(job.control.work()).await?))
    })
}
