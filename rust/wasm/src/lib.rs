//! The WebAssembly exports behind the npm package. Everything long is a `Job`, which JavaScript drives.

#![cfg(target_family = "wasm")]
// The future of a proof nests deeply.
#![recursion_limit = "256"]

#[cfg(feature = "full")]
mod arkworks;
#[cfg(any(feature = "full", feature = "edwards"))]
mod bases;
#[cfg(feature = "ceremony")]
mod ceremony;
#[cfg(not(any(feature = "edwards", feature = "ceremony", feature = "blobs", feature = "verifier")))]
mod describe;
#[cfg(feature = "bls12-377")]
mod edwards;
#[cfg(not(any(feature = "edwards", feature = "ceremony", feature = "blobs", feature = "verifier")))]
mod groth16;
#[cfg(any(feature = "full", feature = "edwards"))]
mod groups;
mod host;
mod job;
// snarkjs makes neither PLONK keys nor powers of tau on BLS12-377.
#[cfg(any(feature = "blobs", all(feature = "full", not(feature = "bls12-377"))))]
mod kzg;
#[cfg(not(any(feature = "ceremony", feature = "verifier")))]
mod pool;
#[cfg(feature = "full")]
mod setup;
#[cfg(feature = "tables")]
mod tables;
#[cfg(all(
    target_arch = "wasm32",
    not(any(feature = "edwards", feature = "ceremony", feature = "blobs", feature = "verifier"))
))]
mod tools;
#[cfg(all(target_arch = "wasm32", not(any(feature = "edwards", feature = "ceremony", feature = "blobs"))))]
mod verify;

use wasm_bindgen::prelude::*;
#[cfg(not(feature = "verifier"))]
pub use wasm_bindgen_rayon::init_thread_pool;

/// The curve of this module. The 64-bit one has only [`groth16`].
#[cfg(all(target_arch = "wasm32", not(any(feature = "edwards", feature = "ceremony"))))]
type Curve = cfg_select! {
    any(feature = "bls12-381", feature = "blobs") => { frumious_snark::family::Bls12_381 }
    feature = "bls12-377" => { frumious_snark::family::Bls12_377 }
    _ => { frumious_snark::family::Bn254 }
};
#[cfg(all(target_arch = "wasm32", not(any(feature = "edwards", feature = "ceremony", feature = "verifier"))))]
type Fr = <Curve as frumious_snark::PairingCurve>::Fr;

/// The name of the field kernel.
#[wasm_bindgen]
pub fn arithmetic() -> String {
    frumious_field::kernel::name().into()
}

/// Grows the heap by up to `bytes`, so that small jobs leave the memory's size alone.
#[wasm_bindgen(js_name = reserveHeap)]
pub fn reserve_heap(bytes: f64) -> Result<(), JsValue> {
    frumious_work::heap::reserve(bytes as u64).map_err(|error| job::to_js(&error.into(), None))
}
