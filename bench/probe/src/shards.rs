//! The steps of a sharded proof, one call each, so that JavaScript can time them and carry the messages.

use frumious_curve::bn254::Fr;
use frumious_formats::{chains, wtns::WitnessFile, zkey::ZkeyFile};
use frumious_snark::{
    Secret, Witness,
    family::Bn254,
    groth16::{Blinders, Chains, Draft, Prepared, ProvingKey, Stage, Sums, Through},
};
use frumious_work::{Control, Shard, Work, block_on};
use wasm_bindgen::prelude::*;

fn run<R>(job: impl AsyncFnOnce(Work<'_>) -> R) -> R {
    block_on(job(Control::new(1).work()))
}

/// One shard of a key, and its part of a proof.
#[wasm_bindgen]
pub struct Worker {
    key: ProvingKey<Bn254>,
    witness: Witness<Fr>,
    chains: Option<Chains<Fr>>,
    draft: Draft<Bn254>,
    others: Vec<Sums<Bn254>>,
    prepared: Option<Prepared<Bn254>>,
}

#[wasm_bindgen]
impl Worker {
    /// Reads the shard.
    #[wasm_bindgen(constructor)]
    pub fn new(zkey: &[u8], index: usize, count: usize) -> Result<Self, JsError> {
        let key = run(async |work| ZkeyFile::open(zkey).await?.read(Shard { index, count }, work).await)?;
        Ok(Self {
            key,
            witness: Witness::new(0),
            chains: None,
            draft: Draft::default(),
            others: Vec::new(),
            prepared: None,
        })
    }

    /// Reads a witness, and takes the chains to their first stage.
    pub fn begin(&mut self, wtns: &[u8]) -> Result<(), JsError> {
        run(async |work| {
            self.witness = WitnessFile::open(wtns).await?.read(self.key.shape.signals, "key", work).await?;
            self.chains = Some(self.key.quotient.evaluate(&self.witness, self.key.shard, work).await);
            self.draft = Draft::default();
            Ok(())
        })
    }

    /// Another shard's part of the chains.
    #[wasm_bindgen(js_name = letterFor)]
    pub fn letter_for(&self, index: usize) -> Vec<u8> {
        let own = self.chains.as_ref().unwrap();
        chains::encode(own, &self.key.quotient.area(own.stage, Shard { index, ..self.key.shard })).to_vec()
    }

    /// Drops the other shards' parts.
    #[wasm_bindgen(js_name = keepOwn)]
    pub fn keep_own(&mut self) {
        self.chains = self.chains.take().map(|own| self.key.quotient.regroup(own, self.key.shard));
    }

    /// Joins another shard's letter to the chains.
    pub fn take(&mut self, letter: Vec<u8>) {
        chains::join(self.chains.as_mut().unwrap(), &Secret::from(letter));
    }

    /// Sums what needs no chain.
    #[wasm_bindgen(js_name = sumAAndB)]
    pub fn sum_a_and_b(&mut self) {
        run(async |work| self.key.advance(&mut self.draft, &self.witness, Through::AAndB, work).await).unwrap();
    }

    /// Takes the chains to their next stage, or from the last sums the rest. Gives whether it was the last.
    pub fn advance(&mut self) -> bool {
        run(async |work| {
            match self.chains.take_if(|chains| chains.stage == Stage::Combined) {
                Some(last) => {
                    self.key.advance(&mut self.draft, &self.witness, Through::Chains(last), work).await.unwrap()
                }
                None => self.key.quotient.advance(self.chains.as_mut().unwrap(), work).await,
            }
            self.chains.is_none()
        })
    }

    /// Takes the sums of another shard.
    pub fn collect(&mut self, other: &Self) {
        self.others.push(other.draft.sums());
    }

    /// Blinds A and B of the sums that it has taken.
    pub fn prepare(&mut self) {
        self.others.push(self.draft.sums());
        let (public, blinders) = (self.key.public_signals(&self.witness), Blinders::random().unwrap());
        self.prepared = run(async |work| self.key.prepare(&self.others, &public, &blinders, true, work).await).ok();
    }

    /// Completes and verifies the proof.
    pub fn finish(&mut self) {
        let sums = std::mem::take(&mut self.others);
        self.key.complete(self.prepared.take().unwrap(), &sums, Control::new(1).work()).unwrap();
    }
}
