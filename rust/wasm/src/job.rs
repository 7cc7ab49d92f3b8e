//! A computation that JavaScript drives in short steps.

use std::{cell::Cell, pin::Pin, rc::Rc, sync::Arc};

use frumious_field::Secret;
use frumious_formats::{Code, Error};
use frumious_work::{Control, poll_once};
use wasm_bindgen::prelude::*;

use crate::host::{HostFile, HostOutput, Input, Status};

/// A step ends at the first pause after this many milliseconds.
const STEP_MS: f64 = 40.0;
const LISTENING_STEP_MS: f64 = 1.0;

thread_local! {
    /// The start of the step that is running, and its length.
    static STEP: Cell<(f64, f64)> = const { Cell::new((0.0, STEP_MS)) };
}

/// A pause returns through every future of a job. After a few hundred V8 would optimise those long functions, which
/// costs a first proof more than optimising its arithmetic does. So a job pauses only at the end of a step.
fn is_step_over() -> bool {
    let (start, length) = STEP.get();
    // The wall clock may also step back.
    (js_sys::Date::now() - start).abs() >= length
}

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A job whose result is not bytes. */
export interface JobGiving<Result> extends Job {
  readonly gives: Result;
}
"#;

/// Where a job stands after a step.
#[wasm_bindgen]
pub enum Step {
    /// Step again.
    Working = "working",
    /// Step again once something has reached one of its files, or its output has room.
    Waiting = "waiting",
    /// Take the result.
    Done = "done",
}

/// What the body of a job gets.
pub struct Context {
    /// Progress and cancellation.
    pub control: Arc<Control>,
    /// The progress of reading a key, in a job that also proves with it.
    pub reading: Control,
    pub status: Rc<Status>,
    is_listening: Cell<bool>,
}

impl Context {
    /// Errors from here on are about this file, until another is opened or read.
    pub fn open(&self, file: HostFile) -> Input {
        Input::new(file, self.status.clone())
    }

    /// Says whether the job would leave its work for a message, which lands only between steps.
    pub fn listen(&self, is_listening: bool) {
        self.is_listening.set(is_listening);
        STEP.set((STEP.get().0, if is_listening { LISTENING_STEP_MS } else { STEP_MS }));
    }

    /// Ends the step if it is over, even in a job that has a pool.
    #[allow(dead_code, reason = "only some builds prove")]
    pub async fn pause(&self) {
        Control::paced(1, is_step_over).work().advance(0.0).await;
    }

    /// Errors from here on are about no file.
    pub fn blame_nothing(&self) {
        self.status.blamed.set(None);
    }

    /// Hands out a piece of a long result.
    #[allow(dead_code, reason = "only some builds write")]
    pub async fn write(&self, output: &HostOutput, bytes: Vec<u8>) {
        output.write(&bytes);
        self.status.until(|| !output.is_full()).await;
    }
}

/// Freeing a job before it is done cancels it.
#[wasm_bindgen]
pub struct Job {
    body: Pin<Box<dyn Future<Output = Result<JsValue, Error>>>>,
    context: Rc<Context>,
    result: JsValue,
}

impl Job {
    /// A job for `threads` threads. With more than one, the pool must be running. The copy of its result in this memory
    /// is erased, since it may depend on the witness.
    pub fn new(threads: usize, body: impl AsyncFnOnce(&Context) -> Result<Vec<u8>, Error> + 'static) -> Self {
        Self::giving(threads, async |job| Ok(js_sys::Uint8Array::from(&*Secret::from(body(job).await?)).into()))
    }

    /// The same for any result. Declare its type with `unchecked_return_type = "JobGiving<…>"`.
    pub fn giving(threads: usize, body: impl AsyncFnOnce(&Context) -> Result<JsValue, Error> + 'static) -> Self {
        let (control, reading) =
            (Arc::new(Control::paced(threads, is_step_over)), Control::paced(threads, is_step_over));
        let context = Rc::new(Context { control, reading, status: Rc::default(), is_listening: false.into() });
        let own_context = context.clone();
        Self { body: Box::pin(async move { body(&own_context).await }), context, result: JsValue::UNDEFINED }
    }
}

#[wasm_bindgen]
impl Job {
    /// Works for about 50 ms at most. Throws a refusal; the job is then over.
    pub fn step(&mut self) -> Result<Step, JsValue> {
        let status = &self.context.status;
        STEP.set((js_sys::Date::now(), STEP_MS));
        self.context.listen(self.context.is_listening.get());
        loop {
            if let Some(outcome) = poll_once(self.body.as_mut()) {
                self.result = outcome.map_err(|error| to_js(&error, status.blamed.get()))?;
                return Ok(Step::Done);
            }
            if status.is_waiting.take() {
                return Ok(Step::Waiting);
            }
            if is_step_over() {
                return Ok(Step::Working);
            }
        }
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.context.control.fraction()
    }

    /// How much of the key is read, in a job that also proves with it.
    #[wasm_bindgen(js_name = readFraction)]
    pub fn read_fraction(&self) -> f64 {
        self.context.reading.fraction()
    }

    /// The result, once.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn take(&mut self) -> JsValue {
        std::mem::take(&mut self.result)
    }
}

/// `object`, with these properties.
pub fn with_fields(object: JsValue, fields: &[(&str, JsValue)]) -> JsValue {
    for (name, value) in fields {
        // A new object takes any property.
        _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object
}

/// A JavaScript `Error` with the refusal's `code`, and the index of the `file` at fault.
pub fn to_js(error: &Error, file: Option<u32>) -> JsValue {
    let code = match error.code {
        Code::InvalidKey => "INVALID_KEY",
        Code::UnsupportedKey | Code::OtherCurve(_) => "UNSUPPORTED_KEY",
        Code::InvalidPoint => "INVALID_POINT",
        Code::InvalidArgument => "INVALID_ARGUMENT",
        Code::InvalidWitness => "INVALID_WITNESS",
        Code::WitnessMismatch => "WITNESS_MISMATCH",
        Code::InvalidR1cs => "INVALID_R1CS",
        Code::ProofFailed => "PROOF_FAILED",
        Code::UnsafeKey => "UNSAFE_KEY",
        Code::OutOfMemory => "OUT_OF_MEMORY",
        Code::LimitExceeded => "LIMIT_EXCEEDED",
        Code::Host => "UNSUPPORTED_HOST",
    };
    with_fields(js_sys::Error::new(&error.message).into(), &[("code", code.into()), ("file", file.into())])
}
