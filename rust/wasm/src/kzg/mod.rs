//! One shard of a commitment key, and the jobs that commit with it: PLONK, KZG and blobs.
//!
//! The first shard leads. It runs a whole job, and for each round of commitments it hands out the scalars of the
//! other shards, sums its own, and then reads their sums as a file.

#[cfg(feature = "bls12-381")]
mod blobs;
mod leader;
mod plonk;
mod polynomials;

use std::{cell::OnceCell, rc::Rc, sync::Arc};

use frumious_field::Integer;
use frumious_formats::{plain, scalars::read_scalars};
use frumious_snark::{
    PairingCurve, ProveError,
    family::FrInt,
    kzg::{CommitKey, monomial::Powers},
    plonk::ProvingKey,
};
use frumious_work::Shard;
use wasm_bindgen::prelude::*;

use crate::{Curve, job::Job, pool::offload, tables};

/// The number of no file, for an error that is about none.
const NO_FILE: u32 = u32::MAX;

/// Each shard has a key, and the leader one of the rest too.
#[derive(Default)]
struct State {
    key: OnceCell<Arc<CommitKey<Curve>>>,
    plonk: OnceCell<Arc<ProvingKey<Curve>>>,
    powers: OnceCell<Powers<Curve>>,
    #[cfg(feature = "bls12-381")]
    blobs: OnceCell<Arc<frumious_blobs::Blobs>>,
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

    /// Reads the piece that the leader made for this shard. Gives a point for each polynomial.
    #[wasm_bindgen(js_name = sumRange)]
    pub fn sum_range(&self, size: f64, polynomials: u32) -> Job {
        let key = loaded(&self.state.key).clone();
        Job::new(1, async move |job| {
            let count = size as usize / FrInt::<Curve>::BYTES;
            let scalars = read_scalars::<<Curve as PairingCurve>::G1>(&job.file(0, size), count).await?;
            let (length, mut sums) = (count / polynomials as usize, Vec::new());
            for start in (0..polynomials as usize).map(|index| index * length) {
                plain::write_point(&mut sums, &key.sum(&scalars[start..start + length], job.control.work()).await);
            }
            Ok(sums)
        })
    }
}
