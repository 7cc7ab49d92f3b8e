//! What the jobs of a ceremony give.

use frumious_ceremony::{Entry, Verdict};
use frumious_formats::ceremony::Label;
use wasm_bindgen::prelude::*;

use crate::job::with_fields;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface PowersResponse {
  hash: Uint8Array;
  nextChallenge: Uint8Array;
  /** Whether the old file had Lagrange forms, which the new one lacks. */
  wasPrepared: boolean;
}

export interface KeyReceipt {
  hash: Uint8Array;
  circuitHash: Uint8Array;
}

export interface CeremonyEntry {
  hash: Uint8Array;
  name: string;
  beacon?: { value: Uint8Array; logIterations: number };
}

/** `hash` is a key's circuit hash, or the next challenge of a `.ptau`. */
export type CeremonyVerdict = { fault: string } | { hash: Uint8Array; isPrepared: boolean; contributions: CeremonyEntry[] };
"#;

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    with_fields(js_sys::Object::new().into(), fields)
}

pub fn bytes(bytes: &[u8]) -> JsValue {
    js_sys::Uint8Array::from(bytes).into()
}

fn entry(Entry { hash, label: Label { name, beacon } }: Entry) -> JsValue {
    let beacon = beacon
        .map(|beacon| object(&[("value", bytes(&beacon.value)), ("logIterations", beacon.log_iterations.into())]));
    object(&[
        ("hash", bytes(&hash)),
        ("name", String::from_utf8_lossy(&name).as_ref().into()),
        ("beacon", beacon.into()),
    ])
}

pub fn verdict(verdict: Verdict) -> JsValue {
    match verdict {
        Verdict::Invalid(fault) => object(&[("fault", fault.into())]),
        Verdict::Valid { hash, is_prepared, contributions } => {
            let entries: js_sys::Array = contributions.into_iter().map(entry).collect();
            object(&[("hash", bytes(&hash)), ("isPrepared", is_prepared.into()), ("contributions", entries.into())])
        }
    }
}
