//! One shard of a key, and the jobs that prove with it.

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use frumious_formats::{plain, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_snark::{
    PairingCurve, Secret, Witness,
    family::{FrInt, G1Point, G2Point},
    groth16::{Blinders, Proof, ProvingKey, Sums},
};
use frumious_work::Shard;

use crate::{chains, job::Job, pool::offload};

struct State<E: PairingCurve> {
    key: OnceCell<Arc<ProvingKey<E>>>,
    witness: RefCell<Option<Arc<Witness<E::Fr>>>>,
    public: RefCell<Vec<FrInt<E>>>,
    a_and_b: Cell<Option<(G1Point<E>, G2Point<E>)>>,
}

impl<E: PairingCurve> State<E> {
    /// Keeps the key, and gives its verification key.
    fn keep(&self, key: ProvingKey<E>) -> Vec<u8> {
        plain::encode_verifier(&self.key.get_or_init(|| Arc::new(key)).verifier)
    }
}

/// It runs one job at a time, in the order of these methods.
pub struct Prover<E: PairingCurve> {
    threads: usize,
    shard: Shard,
    state: Rc<State<E>>,
}

impl<E: PairingCurve> Prover<E> {
    fn key(&self) -> Arc<ProvingKey<E>> {
        self.state.key.get().expect("the key is loaded first").clone()
    }

    fn witness(&self) -> Arc<Witness<E::Fr>> {
        self.state.witness.borrow().clone().expect("the witness is loaded first")
    }

    /// The witness for its last job, which erases it by dropping it.
    fn take_witness(&self) -> Arc<Witness<E::Fr>> {
        self.state.witness.take().expect("the witness is loaded first")
    }

    /// Shard `shard` of `shards`. With more than one thread, the pool must be running.
    pub fn new(threads: u32, shard: u32, shards: u32) -> Self {
        let shard = Shard { index: shard as usize, count: shards as usize };
        let state =
            State { key: OnceCell::new(), witness: None.into(), public: Vec::new().into(), a_and_b: None.into() };
        Self { threads: threads as usize, shard, state: state.into() }
    }

    /// Reads the `.zkey`, and reserves the memory of every later job. Gives the verification key.
    pub fn load_key(&self, size: f64) -> Job {
        let (state, shard) = (self.state.clone(), self.shard);
        Job::new(self.threads, async move |job| {
            let source = job.file(0, size);
            let file = ZkeyFile::open(&source).await?;

            Ok(state.keep(file.read(shard, job.control.work()).await?))
        })
    }

    /// [`load_key`](Self::load_key), from an arkworks key and its `.r1cs`.
    #[cfg(feature = "full")]
    pub fn load_arkworks_key(&self, key_size: f64, r1cs_size: f64) -> Job {
        use frumious_formats::{arkworks::ArkworksFile, r1cs::R1csFile};
        let (state, shard) = (self.state.clone(), self.shard);
        Job::new(self.threads, async move |job| {
            let circuit = job.file(1, r1cs_size);
            let circuit = R1csFile::open(&circuit).await?;
            circuit.expect_field::<E::Fr>()?;
            let key = job.file(0, key_size);
            let file = ArkworksFile::open(&key, circuit).await?;

            Ok(state.keep(file.read(shard, job.control.work()).await?))
        })
    }

    /// Builds fixed-base tables in up to `budget` bytes, which all the shards share.
    #[cfg(feature = "tables")]
    pub fn precompute(&self, budget: f64) -> Job {
        let (key, threads) = (self.key(), self.threads);
        Job::new(threads, async move |job| {
            let plan = crate::tables::affordable(budget / key.shard.count as f64, |budget| {
                let plan = key.plan_tables(budget, threads);
                (plan, plan.bytes)
            });
            offload(&job.control, async move |work| key.precompute(&plan, work).await).await?;
            Ok(Vec::new())
        })
    }

    /// Reads a `.wtns`. Gives the public signals.
    pub fn load_witness(&self, size: f64) -> Job {
        self.forget();
        let (state, key) = (self.state.clone(), self.key());
        Job::new(1, async move |job| {
            let source = job.file(0, size);
            let witness =
                WitnessFile::open(&source).await?.read(key.shape.signals, "proving key", job.control.work()).await?;
            state.public.replace(key.public_signals(&witness));
            state.witness.replace(Some(Arc::new(witness)));
            Ok(plain::encode_integers(&state.public.borrow()))
        })
    }

    /// With one shard: gives the proof.
    pub fn prove(&self, verify: bool) -> Job {
        let (key, witness) = (self.key(), self.take_witness());
        Job::new(self.threads, async move |job| {
            let blinders = Blinders::random()?;
            let proof = offload(&job.control, async move |work| key.prove(&witness, &blinders, verify, work).await);
            Ok(plain::encode_proof(&proof.await?))
        })
    }

    /// Computes this shard's chains. Gives a piece for each shard, all of one length.
    pub fn evaluate(&self) -> Job {
        let (key, witness) = (self.key(), self.witness());
        Job::new(1, async move |job| {
            let work = job.control.work();
            Ok(chains::encode::<E::Fr>(&key.chains(&witness, work).await, key.quotient.basis, key.shard.count, work)
                .await)
        })
    }

    /// Sums this shard's part of the queries that need no chain.
    pub fn sum_witness(&self) -> Job {
        let (state, key, witness) = (self.state.clone(), self.key(), self.witness());
        Job::new(1, async move |job| {
            state.a_and_b.set(Some(key.sum_a_and_b(&witness, job.control.work()).await?));
            Ok(Vec::new())
        })
    }

    /// Reads the pieces for this shard, in the order of their senders. Gives its partial sums.
    pub fn sum_quotient(&self, size: f64) -> Job {
        let (key, witness) = (self.key(), self.take_witness());
        let (a, b) = self.state.a_and_b.take().expect("A and B are summed first");
        Job::new(1, async move |job| {
            let chains =
                chains::decode::<E::Fr>(&job.file(0, size), key.quotient.basis, key.shard, key.shape.domain).await?;
            Ok(plain::encode_proof(&Proof::<E> { a, b, c: key.sum_c(&witness, chains, job.control.work()).await? }))
        })
    }

    /// Takes the partial sums of every shard. Gives the proof.
    pub fn finish(&self, partials: Vec<u8>, verify: bool) -> Job {
        let (key, public, partials) = (self.key(), self.state.public.take(), Secret::from(partials));
        Job::new(1, async move |job| {
            let mut rest = &*partials;
            let sums: Vec<_> = std::iter::from_fn(|| plain::take_proof(&mut rest).map(Sums)).collect();
            assert_eq!(sums.len(), key.shard.count);
            Ok(plain::encode_proof(
                &key.finish(&sums, &public, &Blinders::random()?, verify, job.control.work()).await?,
            ))
        })
    }

    /// Erases the witness, and what was derived from it.
    pub fn forget(&self) {
        self.state.witness.take();
        self.state.a_and_b.take();
    }
}
