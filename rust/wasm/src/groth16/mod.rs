//! The exported Groth16 prover. A 32-bit module has one curve, and the 64-bit one has them all.

mod chains;
mod proof;
mod prover;
mod sums;

use frumious_formats::key::Keeping;
use frumious_snark::PairingCurve;
use frumious_work::Shard;
use wasm_bindgen::prelude::*;

use crate::{
    host::{HostFile, HostPeers},
    job::Job,
};

/// Declares the curves of this module, and `on_curve!` to call any's prover.
macro_rules! curves {
    ($($name:ident($curve:ty)),+) => {
        enum OnCurve {
            $($name(prover::Prover<$curve>)),+
        }

        impl OnCurve {
            fn new(threads: usize, shard: Shard, curve: &str, keeping: Keeping) -> Self {
                $(if curve == <$curve>::NAME {
                    return Self::$name(prover::Prover::new(threads, shard, keeping));
                })+
                unreachable!("the caller picks the module by the curve")
            }
        }

        macro_rules! on_curve {
            ($any:ident.$method:ident $arguments:tt) => {
                match &$any.0 {
                    $(OnCurve::$name(prover) => prover.$method $arguments),+
                }
            };
        }
    };
}

#[cfg(target_arch = "wasm32")]
curves!(Only(crate::Curve));
#[cfg(target_arch = "wasm64")]
curves!(
    Bn254(frumious_snark::family::Bn254),
    Bls12_381(frumious_snark::family::Bls12_381),
    Bls12_377(frumious_snark::family::Bls12_377)
);

/// What outlasts a proof.
#[wasm_bindgen]
pub enum Keep {
    /// Bases are dropped once they are summed.
    Nothing = "nothing",
    /// The key.
    Key = "key",
    /// The key, and the witness and sums of the last proof, so that the next sums only what changed.
    LastProof = "last proof",
}

/// One shard of a Groth16 key.
#[wasm_bindgen]
pub struct Prover(OnCurve);

#[wasm_bindgen]
impl Prover {
    /// Shard `shard` of `shards`, on the curve that snarkjs names so. With more than one thread, the pool must be running.
    #[wasm_bindgen(constructor)]
    pub fn new(threads: u32, shard: u32, shards: u32, curve: &str, keep: Keep) -> Self {
        let keeping = match keep {
            Keep::Nothing => Keeping::Nothing,
            Keep::LastProof => Keeping::LastProof,
            _ => Keeping::Key,
        };
        Self(OnCurve::new(threads as usize, Shard { index: shard as usize, count: shards as usize }, curve, keeping))
    }

    /// Reads a key, which may still be arriving, and reserves the memory of every later job.
    #[wasm_bindgen(js_name = loadKey)]
    pub fn load_key(&self, key: HostFile) -> Job {
        on_curve!(self.load_key(key))
    }

    /// The same, from an arkworks key and its `.r1cs`.
    #[cfg(feature = "full")]
    #[wasm_bindgen(js_name = loadArkworksKey)]
    pub fn load_arkworks_key(&self, key: HostFile, r1cs: HostFile) -> Job {
        on_curve!(self.load_arkworks_key(key, r1cs))
    }

    /// Builds fixed-base tables in up to `budget` bytes, which all the shards share.
    #[cfg(feature = "tables")]
    pub fn precompute(&self, budget: f64) -> Job {
        on_curve!(self.precompute(budget))
    }

    /// Of the first shard, once the key is read.
    #[wasm_bindgen(js_name = verificationKey)]
    pub fn verification_key(&self) -> Vec<u8> {
        on_curve!(self.verification_key())
    }

    /// Every shard runs this at once, and the first gives the proof and then the public signals. A key that has not been
    /// loaded is read meanwhile.
    pub fn prove(&self, unread_key: Option<HostFile>, witness: HostFile, peers: HostPeers, verify: bool) -> Job {
        on_curve!(self.prove(unread_key, witness, peers, verify))
    }

    /// Erases what the last proof left.
    pub fn forget(&self) {
        on_curve!(self.forget())
    }
}
