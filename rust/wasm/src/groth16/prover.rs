//! One shard of a key, and the jobs that prove with it.

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
    sync::Arc,
};

use frumious_formats::{key::Keeping, plain, zkey::ZkeyFile};
use frumious_snark::{PairingCurve, groth16::ProvingKey};
use frumious_work::Shard;

use super::proof::{Proving, Remembered};
use crate::{
    host::{HostFile, HostPeers},
    job::Job,
};

struct State<E: PairingCurve> {
    key: OnceCell<Arc<ProvingKey<E>>>,
    last_proof: Cell<Option<Remembered<E>>>,
}

/// It runs one job at a time.
pub struct Prover<E: PairingCurve> {
    threads: usize,
    shard: Shard,
    keeping: Keeping,
    state: Rc<State<E>>,
}

impl<E: PairingCurve> Prover<E> {
    fn key(&self) -> Arc<ProvingKey<E>> {
        self.state.key.get().expect("the key is loaded first").clone()
    }

    pub fn new(threads: usize, shard: Shard, keeping: Keeping) -> Self {
        Self { threads, shard, keeping, state: State { key: OnceCell::new(), last_proof: None.into() }.into() }
    }

    pub fn load_key(&self, key: HostFile) -> Job {
        let (state, shard, keeping) = (self.state.clone(), self.shard, self.keeping);
        Job::new(self.threads, async move |job| {
            let (source, work) = (job.open(key), job.control.work());
            let (mut reader, mut key) = ZkeyFile::open(&source).await?.begin(shard, keeping, work).await?;
            reader.read_rest(&mut key, work).await?;
            state.key.get_or_init(|| Arc::new(key));
            Ok(Vec::new())
        })
    }

    #[cfg(feature = "full")]
    pub fn load_arkworks_key(&self, key: HostFile, r1cs: HostFile) -> Job {
        use frumious_formats::{arkworks::ArkworksFile, r1cs::R1csFile};
        let (state, shard, keeping) = (self.state.clone(), self.shard, self.keeping);
        Job::new(self.threads, async move |job| {
            let circuit = job.open(r1cs);
            let circuit = R1csFile::open(&circuit).await?;
            circuit.expect_field::<E::Fr>()?;
            let key = job.open(key);
            let key = ArkworksFile::open(&key, circuit).await?.read(shard, keeping, job.control.work()).await?;
            state.key.get_or_init(|| Arc::new(key));
            Ok(Vec::new())
        })
    }

    #[cfg(feature = "tables")]
    pub fn precompute(&self, budget: f64) -> Job {
        let (key, threads) = (self.key(), self.threads);
        Job::new(threads, async move |job| {
            let plan = crate::tables::affordable(budget / key.shard.count as f64, |budget| {
                let plan = key.plan_tables(budget, threads);
                (plan, plan.bytes)
            });
            crate::pool::offload(&job.control, async move |work| key.precompute(&plan, work).await).await?;
            Ok(Vec::new())
        })
    }

    pub fn verification_key(&self) -> Vec<u8> {
        plain::encode_verifier(self.key().verifier())
    }

    pub fn prove(&self, unread_key: Option<HostFile>, witness: HostFile, peers: HostPeers, verify: bool) -> Job {
        let (state, shard, keeping) = (self.state.clone(), self.shard, self.keeping);
        // Only a proof that succeeds puts one back.
        let last_proof = state.last_proof.take();
        Job::new(self.threads, async move |job| {
            let (witness, source) = (job.open(witness), unread_key.map(|key| job.open(key)));
            let (reader, key) = match &source {
                Some(source) => {
                    let (reader, key) = ZkeyFile::open(source).await?.begin(shard, keeping, job.reading.work()).await?;
                    (Some(reader), Arc::new(key))
                }
                None => (None, state.key.get().expect("the key is loaded first").clone()),
            };
            let mut proving = Proving { job, peers: &peers, key, reader, keeping, has_sent_a_and_b: false };
            let (result, remembered) = proving.run(&witness, last_proof, verify).await?;
            state.key.get_or_init(|| proving.key);
            state.last_proof.set((keeping == Keeping::LastProof).then_some(remembered));
            Ok(result)
        })
    }

    pub fn forget(&self) {
        self.state.last_proof.take();
    }
}
