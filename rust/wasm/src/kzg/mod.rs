//! One shard of a commitment key, and the jobs that commit with it: PLONK, KZG and blobs.
//!
//! The first shard leads. It runs a whole job, and for each round of commitments it hands out the scalars of the
//! other shards, sums its own, and then adds theirs.

#[cfg(feature = "blobs")]
mod blobs;
mod leader;
#[cfg(feature = "full")]
mod plonk;
#[cfg(feature = "full")]
mod polynomials;

use std::{cell::OnceCell, rc::Rc, sync::Arc};

use frumious_snark::{ProveError, kzg::CommitKey};
use frumious_work::Shard;
use wasm_bindgen::prelude::*;

use crate::{Curve, host::HostPeers, job::Job, pool::offload, tables};

/// Each shard has a key, and the leader one of the rest too.
#[derive(Default)]
struct State {
    key: OnceCell<Arc<CommitKey<Curve>>>,
    #[cfg(feature = "full")]
    plonk: OnceCell<Arc<frumious_snark::plonk::ProvingKey<Curve>>>,
    #[cfg(feature = "full")]
    powers: OnceCell<frumious_snark::kzg::monomial::Powers<Curve>>,
    #[cfg(feature = "blobs")]
    blobs: OnceCell<Arc<frumious_blobs::Blobs>>,
    #[cfg(feature = "blobs")]
    cells: OnceCell<Arc<frumious_blobs::Cells>>,
}

fn loaded<T>(cell: &OnceCell<T>) -> &T {
    cell.get().expect("loading comes first")
}

/// It loads one thing, and then runs one job at a time.
#[wasm_bindgen]
pub struct Committer {
    threads: usize,
    shard: Shard,
    state: Rc<State>,
}

#[wasm_bindgen]
impl Committer {
    /// Shard `shard` of `shards`. With more than one thread, the pool must be running.
    #[wasm_bindgen(constructor)]
    pub fn new(threads: u32, shard: u32, shards: u32) -> Self {
        let shard = Shard { index: shard as usize, count: shards as usize };
        Self { threads: threads as usize, shard, state: Rc::default() }
    }

    /// Builds a fixed-base table in up to `budget` bytes, which all the shards share.
    pub fn precompute(&self, budget: f64) -> Job {
        let (key, threads) = (loaded(&self.state.key).clone(), self.threads);
        Job::new(threads, async move |job| {
            let layout = tables::affordable(budget / key.shard.count as f64, |budget| {
                let choice = key.plan_table(budget, threads);
                (choice.layout, choice.bytes)
            });
            if let Some(layout) = layout {
                let built = offload(&job.control, async move |work| key.precompute(layout, work).await);
                built.await.map_err(ProveError::from)?;
            }
            Ok(Vec::new())
        })
    }

    /// What the other shards run while the first runs a job that takes `peers`.
    pub fn follow(&self, peers: HostPeers) -> Job {
        let key = loaded(&self.state.key).clone();
        Job::new(1, async move |job| leader::follow(job, &peers, &key).await.map(|()| Vec::new()))
    }
}
