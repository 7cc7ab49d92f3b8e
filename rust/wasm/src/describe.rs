//! What a file needs of the engine. Every build that proves can tell.

use wasm_bindgen::prelude::*;

use crate::{
    host::HostFile,
    job::{Job, with_fields},
};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** What is unclear is left out. The reader that is then tried says what is wrong with the file. */
export interface Description {
  /** Of a key, an `.r1cs` or a `.ptau`, as snarkjs spells it. */
  curve?: string;
  protocol?: "groth16" | "plonk";
  /** Of a Groth16 key, which may be packed or still arriving: about the size of its `.zkey`. */
  zkeyBytes?: number;
}
"#;

/// Waits for no more of the file than its header.
#[wasm_bindgen(unchecked_return_type = "JobGiving<Description>")]
pub fn describe(file: HostFile) -> Job {
    Job::giving(1, async move |job| {
        let found = frumious_formats::describe(&job.open(file)).await;
        let bytes = found.zkey_bytes.map(|bytes| bytes as f64);
        let fields = [("curve", found.curve.into()), ("protocol", found.protocol.into()), ("zkeyBytes", bytes.into())];
        Ok(with_fields(js_sys::Object::new().into(), &fields))
    })
}
