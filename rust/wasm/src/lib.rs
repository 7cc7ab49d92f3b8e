//! The WebAssembly exports behind the npm package. Everything long is a [`job::Job`], which JavaScript drives.

#![cfg(target_family = "wasm")]

mod chains;
mod heap;
mod job;
mod pool;
mod prover;
mod tools;

use wasm_bindgen::prelude::*;
pub use wasm_bindgen_rayon::init_thread_pool;

/// The curve of this module.
type Curve = frumious_snark::family::Bn254;
type Fr = <Curve as frumious_snark::Family>::Fr;

/// The name of the field kernel.
#[wasm_bindgen]
pub fn arithmetic() -> String {
    frumious_field::kernel::NAME.into()
}
