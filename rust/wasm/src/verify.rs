//! Verification, which is all that the smallest build has.

use std::cell::RefCell;

use frumious_formats::{Code, Error, plain};
use frumious_snark::groth16::Verifier;
use frumious_work::{Control, block_on};
use wasm_bindgen::prelude::*;

use crate::{Curve, job::to_js};

thread_local! {
    /// The last key that verified, since callers verify many proofs under one.
    static LAST_KEY: RefCell<Option<(Vec<u8>, Verifier<Curve>)>> = const { RefCell::new(None) };
}

fn corrupt(cause: String) -> Error {
    let message = format!("The verification key is corrupt: {cause}. Export it from the .zkey again.");
    Error::new(Code::InvalidKey, message)
}

/// Decodes and checks a verification key.
pub fn verifier(key: &[u8]) -> Result<Verifier<Curve>, Error> {
    let key =
        plain::decode_verifying_key(key).ok_or_else(|| corrupt("a coordinate is at or above the modulus".into()))?;
    Verifier::new(key)
        .map_err(|name| corrupt(format!("its point {name} is infinity, off its curve or outside its subgroup")))
}

/// Whether a proof is valid. Throws only for a bad key.
#[wasm_bindgen]
pub fn verify(key: Vec<u8>, public_signals: &[u8], mut proof: &[u8]) -> Result<bool, JsValue> {
    let verifier = match LAST_KEY.take() {
        Some((last, verifier)) if last == key => verifier,
        _ => verifier(&key).map_err(|error| to_js(&error, None))?,
    };
    let is_valid = match (plain::decode_integers(public_signals), plain::take_proof(&mut proof), proof.is_empty()) {
        (Some(public), Some(proof), true) => block_on(verifier.verify(&public, &proof, Control::new(1).work())),
        _ => false,
    };
    LAST_KEY.set(Some((key, verifier)));
    Ok(is_valid)
}

/// Whether a PLONK proof is valid. Throws only for a bad key.
#[cfg(any(feature = "verifier", all(feature = "full", not(feature = "bls12-377"))))]
#[wasm_bindgen(js_name = verifyPlonk)]
pub fn verify_plonk(key: &[u8], public_signals: &[u8], proof: &[u8]) -> Result<bool, JsValue> {
    let key = plain::decode_plonk_key::<Curve>(key).ok_or_else(|| "a number is at or above its modulus".into());
    let verifier = key.and_then(frumious_snark::plonk::Verifier::new).map_err(|cause| to_js(&corrupt(cause), None))?;
    let documents = plain::decode_elements(public_signals).zip(plain::decode_plonk_proof(proof));
    Ok(documents.is_some_and(|(public, proof)| verifier.verify(&public, &proof)))
}
