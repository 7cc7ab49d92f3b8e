//! One shard's part of one proof. The key, the witness and the other shards' messages come in any order, and it does
//! whatever they allow: it reads while bytes are at hand, and sums while they are not.

use std::{pin::pin, sync::Arc};

use frumious_formats::{
    Error,
    key::{Keeping, KeyReader},
    plain,
    wtns::WitnessFile,
};
use frumious_snark::{
    PairingCurve, Witness,
    groth16::{Blinders, Chains, Draft, ProvingKey, Stage, Through},
};
use frumious_work::{Work, apart, poll_once};

use super::{
    chains,
    sums::{self, Whole},
};
use crate::{
    host::{HostPeers, Input},
    job::Context,
    pool::offload,
};

/// The usual share of a proof's time that is over once a shard's chains are, and once all is that needs no chain.
const AFTER_CHAINS: f64 = 0.15;
const WITHOUT_CHAINS: f64 = 0.7;

/// A witness, and the sums for it.
pub struct Remembered<E: PairingCurve> {
    witness: Witness<E::Fr>,
    draft: Draft<E>,
}

pub struct Proving<'a, E: PairingCurve> {
    pub job: &'a Context,
    pub peers: &'a HostPeers,
    pub key: Arc<ProvingKey<E>>,
    pub reader: Option<KeyReader<'a, E, Input>>,
    pub keeping: Keeping,
    pub has_sent_a_and_b: bool,
}

enum Next {
    TakeWitness,
    AdvanceChains,
    Read,
    Sum { with_chains: bool },
    Finish,
}

/// What has come of the witness so far.
struct Secrets<E: PairingCurve> {
    sums: Remembered<E>,
    /// Where there are other shards: this one's own part of the stage that it sent last.
    own_chains: Option<Chains<E::Fr>>,
}

impl<E: PairingCurve> Proving<'_, E> {
    /// The first shard gives the proof and then the public signals.
    pub async fn run(
        &mut self,
        witness: &Input,
        mut last_proof: Option<Remembered<E>>,
        verify: bool,
    ) -> Result<(Vec<u8>, Remembered<E>), Error> {
        let (job, mut secrets) = (self.job, None::<Secrets<E>>);
        loop {
            let mut next = None;
            job.status
                .until(|| {
                    next = self.next(witness, secrets.as_ref());
                    next.is_some()
                })
                .await;
            secrets = match (next, secrets) {
                (Some(Next::Finish), Some(Secrets { sums, .. })) => {
                    return Ok((apart(self.finish(&sums, verify)).await?, sums));
                }
                (Some(Next::AdvanceChains), Some(Secrets { sums, own_chains })) => {
                    let own_chains = match own_chains {
                        Some(own) => apart(self.advance_chains(own)).await?,
                        None => apart(self.begin_chains(&sums.witness)).await,
                    };
                    Some(Secrets { sums, own_chains: Some(own_chains) })
                }
                (Some(Next::Sum { with_chains }), Some(secrets)) => Some(apart(self.sum(secrets, with_chains)).await?),
                (Some(Next::TakeWitness), _) => Some(apart(self.take_witness(witness, last_proof.take())).await?),
                (_, secrets) => {
                    let key = Arc::get_mut(&mut self.key).expect("nothing else holds a key that is being read");
                    self.reader.as_mut().expect("only a reader reads").step(key, job.reading.work()).await?;
                    // On a pool, reading never pauses.
                    job.pause().await;
                    secrets
                }
            };
        }
    }

    fn next(&self, witness: &Input, secrets: Option<&Secrets<E>>) -> Option<Next> {
        let (key, shard) = (&*self.key, self.key.shard);
        let reader = self.reader.as_ref().filter(|reader| !reader.has_all());
        let Some(Secrets { sums: Remembered { draft, .. }, own_chains }) = secrets else {
            let may_read =
                |reader: &KeyReader<_, _>| !reader.is_full(Draft::default().unsummed(key)) && reader.is_at_hand();
            return if witness.has_arrived() {
                Some(Next::TakeWitness)
            } else {
                reader.is_some_and(may_read).then_some(Next::Read)
            };
        };
        let awaits_matrices = reader.is_some_and(KeyReader::awaits_matrices);
        let lacks_quotient = !draft.has_quotient();
        let stage = own_chains.as_ref().map(|chains| chains.stage);
        let with_chains = lacks_quotient
            && !awaits_matrices
            && stage.is_none_or(|stage| chains::have_arrived(stage, self.peers, shard));
        // The other shards wait for this.
        if with_chains && shard.count > 1 && stage != Some(Stage::Combined) {
            return Some(Next::AdvanceChains);
        }
        let [a, b, c, h] = draft.unsummed(key);
        let is_full = reader.is_some_and(|reader| reader.is_full([a, b, c, usize::from(!awaits_matrices) * h]));
        // Chains that are computed early let go of the matrices before the bases come.
        let is_urgent =
            is_full || with_chains && self.keeping == Keeping::Nothing && reader.is_some_and(KeyReader::is_large);
        if !is_urgent && reader.is_some_and(KeyReader::is_at_hand) {
            return Some(Next::Read);
        }
        let summable = a + b + if lacks_quotient { usize::from(reader.is_some()) * c } else { c + h };
        if with_chains || summable > 0 {
            return Some(Next::Sum { with_chains });
        }
        (reader.is_none() && !lacks_quotient).then_some(Next::Finish)
    }

    async fn take_witness(&self, source: &Input, last_proof: Option<Remembered<E>>) -> Result<Secrets<E>, Error> {
        let (signals, work) = (self.key.shape.signals, self.job.control.work().part(0.0));
        source.blame();
        let witness = WitnessFile::open(source).await?.read(signals, "proving key", work).await?;
        let draft = last_proof.map_or_else(Draft::default, |last| last.draft.for_changes(last.witness, &witness));
        Ok(Secrets { sums: Remembered { witness, draft }, own_chains: None })
    }

    fn chains_work(&self) -> Work<'_> {
        self.job.control.work().part(AFTER_CHAINS)
    }

    async fn send(&self, chains: Chains<E::Fr>) -> Chains<E::Fr> {
        let own = chains::send(chains, &self.key.quotient, self.peers, self.key.shard, self.chains_work()).await;
        self.job.listen(own.stage != Stage::Combined);
        own
    }

    async fn begin_chains(&self, witness: &Witness<E::Fr>) -> Chains<E::Fr> {
        self.send(self.key.quotient.evaluate(witness, self.key.shard, self.chains_work()).await).await
    }

    /// From one stage that has arrived to the next.
    async fn advance_chains(&self, own: Chains<E::Fr>) -> Result<Chains<E::Fr>, Error> {
        self.job.listen(false);
        let mut chains = chains::receive(own, self.peers, self.key.shard, self.job).await?;
        self.key.quotient.advance(&mut chains, self.chains_work()).await;
        Ok(self.send(chains).await)
    }

    /// Runs a sum, but breaks off for each stage that arrives, since the other shards wait for the next.
    async fn while_advancing<R>(
        &self,
        own_chains: &mut Option<Chains<E::Fr>>,
        sum: impl Future<Output = R>,
    ) -> Result<R, Error> {
        let mut sum = pin!(sum);
        while own_chains.as_ref().is_some_and(|own| own.stage != Stage::Combined) {
            if let Some(own) = own_chains.take_if(|own| chains::have_arrived(own.stage, self.peers, self.key.shard)) {
                *own_chains = Some(self.advance_chains(own).await?);
            } else if let Some(result) = poll_once(sum.as_mut()) {
                return Ok(result);
            }
            self.job.pause().await;
        }
        Ok(sum.await)
    }

    async fn sum(
        &mut self,
        Secrets { mut sums, mut own_chains }: Secrets<E>,
        with_chains: bool,
    ) -> Result<Secrets<E>, Error> {
        let (job, key) = (self.job, self.key.clone());
        let is_read = self.reader.as_ref().is_none_or(KeyReader::has_all);
        let through = match own_chains.take_if(|_| with_chains) {
            Some(own) => Through::Chains(chains::receive(own, self.peers, key.shard, job).await?),
            None if with_chains => Through::OwnChains,
            None if is_read && !sums.draft.has_quotient() => Through::AAndB,
            None => Through::Known,
        };
        let reached = if with_chains || sums.draft.has_quotient() { 1.0 } else { WITHOUT_CHAINS };
        let share = (reached * if is_read { 1.0 } else { job.reading.fraction() } - job.control.fraction()).max(0.0);
        job.blame_nothing();
        let summing = offload(&job.control, async move |work| {
            key.advance(&mut sums.draft, &sums.witness, through, work.part(share)).await.map(|()| sums)
        });
        let mut sums = self.while_advancing(&mut own_chains, summing).await??;
        if is_read {
            self.send_a_and_b(&sums.draft);
        }
        if self.keeping == Keeping::Nothing {
            sums.draft.drop_summed(Arc::get_mut(&mut self.key).expect("nothing else holds a key for one proof"));
        }
        Ok(Secrets { sums, own_chains })
    }

    fn send_a_and_b(&mut self, draft: &Draft<E>) {
        if !std::mem::replace(&mut self.has_sent_a_and_b, true) {
            sums::send(&draft.sums(), Whole::AAndB, self.peers, self.key.shard);
        }
    }

    async fn finish(&mut self, Remembered { witness, draft }: &Remembered<E>, verify: bool) -> Result<Vec<u8>, Error> {
        let (job, peers, shard) = (self.job, self.peers, self.key.shard);
        self.send_a_and_b(draft);
        sums::send(&draft.sums(), Whole::All, peers, shard);
        if shard.index > 0 {
            return Ok(Vec::new());
        }
        let receive = |whole| apart(sums::receive(draft.sums(), whole, peers, shard, job));
        let (key, all) = (self.key.clone(), receive(Whole::AAndB).await?);
        let (public, blinders) = (key.public_signals(witness), Blinders::random()?);
        let signals = plain::encode_integers(&public);
        let preparing = offload(&job.control, async move |work| {
            key.prepare(&all, &public, &blinders, verify, work.part(0.0)).await
        });
        let (prepared, all) = (preparing.await, receive(Whole::All).await?);
        let proof = prepared.and_then(|prepared| self.key.complete(prepared, &all, job.control.work()));
        let result = proof.map(|proof| [plain::encode_proof(&proof), signals].concat());
        // A file that is cut or malformed after its last query is refused all the same, and for that.
        if let (Some(reader), Some(key)) = (&mut self.reader, Arc::get_mut(&mut self.key)) {
            reader.read_rest(key, job.reading.work()).await?;
        }
        job.blame_nothing();
        Ok(result?)
    }
}
