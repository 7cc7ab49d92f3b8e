//! Proofs and verification keys as arkworks bytes.

use frumious_formats::{Code, Error, arkworks, plain};

use wasm_bindgen::prelude::*;

use crate::{Curve, job::to_js, verify::verifier};

/// An `ark_groth16::Proof`.
#[wasm_bindgen(js_name = arkworksProof)]
pub fn arkworks_proof(mut proof: &[u8], compressed: bool) -> Result<Vec<u8>, JsValue> {
    match plain::take_proof::<Curve>(&mut proof) {
        Some(proof) if proof.is_well_formed() => Ok(arkworks::encode_proof(&proof, compressed)),
        _ => {
            let message =
                "A point of the proof is out of range, off its curve or outside its subgroup. Check its curve.";
            Err(to_js(&Error::new(Code::InvalidPoint, message), None))
        }
    }
}

/// An `ark_groth16::VerifyingKey`.
#[wasm_bindgen(js_name = arkworksKey)]
pub fn arkworks_key(key: &[u8], compressed: bool) -> Result<Vec<u8>, JsValue> {
    let verifier = verifier(key).map_err(|error| to_js(&error, None))?;
    Ok(arkworks::encode_verifying_key(verifier.key(), compressed))
}
