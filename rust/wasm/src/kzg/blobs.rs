//! EIP-4844 and EIP-7594. The caller checks every length. A verdict is one byte. Cells are the leader's work alone.

use std::sync::Arc;

use frumious_blobs::{Blobs, CellBatch, Cells};
use frumious_formats::{Error, eip4844::SetupFile};
use frumious_work::Work;
use wasm_bindgen::prelude::*;

use super::{Committer, leader::lead, loaded};
use crate::{
    host::{HostFile, HostPeers},
    job::Job,
    pool::offload,
};

impl Committer {
    fn cell_job(&self, body: impl AsyncFnOnce(&Cells, Work<'_>) -> Result<Vec<u8>, Error> + Send + 'static) -> Job {
        let cells = loaded(&self.state.cells).clone();
        Job::new(self.threads, async move |job| offload(&job.control, async move |work| body(&cells, work).await).await)
    }
}

#[wasm_bindgen]
impl Committer {
    /// Reads `trusted_setup.txt`, and reserves the memory of every later job.
    #[wasm_bindgen(js_name = loadBlobSetup)]
    pub fn load_blob_setup(&self, file: HostFile) -> Job {
        let (state, shard) = (self.state.clone(), self.shard);
        Job::new(self.threads, async move |job| {
            let work = job.control.work();
            let file = SetupFile::open(&job.open(file), shard, work.threads()).await?;
            let key = file.read_key(shard, work).await?;
            state.key.get_or_init(|| Arc::new(key));
            if shard.index == 0 {
                let (blobs, cells) = (Blobs::new(&file, work.part(0.0)).await?, Cells::new(file, work.part(0.0)).await);
                state.blobs.get_or_init(|| Arc::new(blobs));
                state.cells.get_or_init(|| Arc::new(cells));
            }
            Ok(Vec::new())
        })
    }

    /// Once every shard is loaded: refuses a setup that is in no Lagrange basis.
    #[wasm_bindgen(js_name = checkBlobSetup)]
    pub fn check_blob_setup(&self, file: HostFile, peers: HostPeers) -> Job {
        let key = loaded(&self.state.key).clone();
        Job::new(self.threads, async move |job| {
            job.open(file);
            lead(job, &peers, key, async |committer, work| Blobs::check_basis(committer, work).await).await?;
            Ok(Vec::new())
        })
    }

    /// Gives a blob's commitment.
    #[wasm_bindgen(js_name = commitBlob)]
    pub fn commit_blob(&self, blob: Vec<u8>, peers: HostPeers) -> Job {
        let key = loaded(&self.state.key).clone();
        Job::new(self.threads, async move |job| {
            lead(job, &peers, key, async move |committer, work| Blobs::commit(committer, &blob, work).await).await
        })
    }

    /// Gives a proof, then a value: at `argument` itself, or at the challenge of that commitment.
    #[wasm_bindgen(js_name = openBlob)]
    pub fn open_blob(&self, blob: Vec<u8>, argument: Vec<u8>, is_commitment: bool, peers: HostPeers) -> Job {
        let (key, blobs) = (loaded(&self.state.key).clone(), loaded(&self.state.blobs).clone());
        Job::new(self.threads, async move |job| {
            let opening = lead(job, &peers, key, async move |committer, work| match is_commitment {
                true => blobs.prove(committer, &blob, &argument, work).await,
                false => blobs.prove_at(committer, &blob, &argument, work).await,
            });
            opening.await
        })
    }

    /// Takes a commitment and a proof, end to end.
    #[wasm_bindgen(js_name = verifyBlobValue)]
    pub fn verify_blob_value(&self, pair: Vec<u8>, z: Vec<u8>, y: Vec<u8>) -> Job {
        let blobs = loaded(&self.state.blobs).clone();
        Job::new(1, async move |_| Ok(vec![blobs.verify_at(&pair, &z, &y)?.into()]))
    }

    /// Reads blobs, end to end. Takes a commitment and a proof for each.
    #[wasm_bindgen(js_name = verifyBlobs)]
    pub fn verify_blobs(&self, file: HostFile, pairs: Vec<u8>) -> Job {
        let blobs = loaded(&self.state.blobs).clone();
        Job::new(1, async move |job| {
            let verdict = blobs.verify(&job.open(file), &pairs, job.control.work()).await;
            job.blame_nothing();
            Ok(vec![verdict?.into()])
        })
    }

    /// Builds the table that the proofs of cells need.
    #[wasm_bindgen(js_name = prepareCells)]
    pub fn prepare_cells(&self) -> Job {
        self.cell_job(async |cells, work| cells.prepare(work).await.map(|_| Vec::new()))
    }

    /// Gives a blob's cells, and then their proofs if they are wanted.
    #[wasm_bindgen(js_name = computeCells)]
    pub fn compute_cells(&self, blob: Vec<u8>, with_proofs: bool) -> Job {
        self.cell_job(async move |cells, work| match with_proofs {
            true => cells.prove(&blob, work).await,
            false => cells.compute(&blob, work).await,
        })
    }

    /// Gives all the cells, then their proofs. An index is one byte.
    #[wasm_bindgen(js_name = recoverCells)]
    pub fn recover_cells(&self, indices: Vec<u8>, known: Vec<u8>) -> Job {
        self.cell_job(async move |cells, work| cells.recover(&indices, &known, work).await)
    }

    /// Takes four lists, each end to end.
    #[wasm_bindgen(js_name = verifyCells)]
    pub fn verify_cells(&self, commitments: Vec<u8>, indices: Vec<u8>, known: Vec<u8>, proofs: Vec<u8>) -> Job {
        self.cell_job(async move |cells, work| {
            let batch = CellBatch { commitments: &commitments, indices: &indices, cells: &known, proofs: &proofs };
            Ok(vec![cells.verify(batch, work).await?.into()])
        })
    }
}
