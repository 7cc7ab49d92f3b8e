//! A computation that JavaScript drives in short steps, and feeds with the bytes that it asks for.

use std::{cell::Cell, future::poll_fn, pin::Pin, rc::Rc, sync::Arc, task::Poll};

use frumious_field::Secret;
use frumious_formats::{Code, Error, Source};
use frumious_work::{Control, poll_once};
use wasm_bindgen::prelude::*;

/// A step ends at the first pause after this many milliseconds.
const STEP_MS: f64 = 40.0;

/// Where a job stands after a step.
#[wasm_bindgen]
pub enum Step {
    /// Step again.
    Working,
    /// Supply the bytes that it wants, then step again.
    NeedsBytes,
    /// Take the result.
    Done,
    /// Take the next piece of the output, then step again.
    HasBytes,
}

#[derive(Clone, Copy, Default)]
struct Request {
    file: u32,
    offset: u64,
    length: usize,
}

#[derive(Default)]
struct Mailbox {
    /// The latest request, which also says which file an error is about.
    request: Cell<Option<Request>>,
    waiting: Cell<bool>,
    reply: Cell<Option<Vec<u8>>>,
    output: Cell<Option<Vec<u8>>>,
}

/// A file that JavaScript holds.
pub struct HostFile {
    mailbox: Rc<Mailbox>,
    number: u32,
    size: u64,
}

impl Source for HostFile {
    fn size(&self) -> u64 {
        self.size
    }

    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        self.mailbox.request.set(Some(Request { file: self.number, offset, length }));
        self.mailbox.waiting.set(true);
        let bytes = poll_fn(|_| self.mailbox.reply.take().map_or(Poll::Pending, Poll::Ready)).await;
        if bytes.len() != length {
            return Err(Error::new(Code::Host, "The file changed while it was read. Try again."));
        }
        Ok(bytes)
    }
}

/// What the body of a job gets.
pub struct Context {
    /// Progress and cancellation.
    pub control: Arc<Control>,
    mailbox: Rc<Mailbox>,
}

impl Context {
    /// Opens the job's file `number`. Errors from here on are about it, until another file is opened or read.
    pub fn file(&self, number: u32, size: f64) -> HostFile {
        self.mailbox.request.set(Some(Request { file: number, ..Request::default() }));
        HostFile { mailbox: self.mailbox.clone(), number, size: size as u64 }
    }
}

#[cfg(feature = "full")]
impl Context {
    /// Hands out a piece of a long result.
    pub async fn write(&self, bytes: Vec<u8>) {
        self.mailbox.output.set(Some(bytes));
        let mut pause = true;
        poll_fn(|_| if std::mem::take(&mut pause) { Poll::Pending } else { Poll::Ready(()) }).await;
    }
}

type Outcome = Result<Vec<u8>, Error>;

/// Freeing a job before it is done cancels it.
#[wasm_bindgen]
pub struct Job {
    body: Pin<Box<dyn Future<Output = Outcome>>>,
    context: Rc<Context>,
    result: Vec<u8>,
}

impl Job {
    /// A job for `threads` threads. With more than one, the pool must be running.
    pub fn new(threads: usize, body: impl AsyncFnOnce(&Context) -> Outcome + 'static) -> Self {
        let context = Rc::new(Context { control: Arc::new(Control::new(threads)), mailbox: Rc::default() });
        let own_context = context.clone();
        Self { body: Box::pin(async move { body(&own_context).await }), context, result: Vec::new() }
    }

    fn request(&self) -> Request {
        self.context.mailbox.request.get().unwrap_or_default()
    }
}

#[wasm_bindgen]
impl Job {
    /// Works for about 50 ms at most. Throws a refusal; the job is then over.
    pub fn step(&mut self) -> Result<Step, JsValue> {
        let (start, mailbox) = (js_sys::Date::now(), &self.context.mailbox);
        loop {
            if let Some(outcome) = poll_once(self.body.as_mut()) {
                self.result =
                    outcome.map_err(|error| to_js(&error, mailbox.request.get().map(|request| request.file)))?;
                return Ok(Step::Done);
            }
            if mailbox.waiting.get() {
                return Ok(Step::NeedsBytes);
            }
            if let Some(piece) = mailbox.output.take() {
                self.result = piece;
                return Ok(Step::HasBytes);
            }
            // The wall clock may also step back.
            if (js_sys::Date::now() - start).abs() >= STEP_MS {
                return Ok(Step::Working);
            }
        }
    }

    /// How much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.context.control.fraction()
    }

    /// The number of the file that it wants bytes of.
    #[wasm_bindgen(js_name = wantedFile)]
    pub fn wanted_file(&self) -> u32 {
        self.request().file
    }

    /// Where those bytes start.
    #[wasm_bindgen(js_name = wantedOffset)]
    pub fn wanted_offset(&self) -> f64 {
        self.request().offset as f64
    }

    /// How many it wants.
    #[wasm_bindgen(js_name = wantedLength)]
    pub fn wanted_length(&self) -> u32 {
        self.request().length as u32
    }

    /// Gives it those bytes.
    pub fn supply(&self, bytes: Vec<u8>) {
        self.context.mailbox.waiting.set(false);
        self.context.mailbox.reply.set(Some(bytes));
    }

    /// The result, once. The copy in this memory is erased, since it may depend on the witness.
    pub fn take(&mut self) -> js_sys::Uint8Array {
        js_sys::Uint8Array::from(&*Secret::from(std::mem::take(&mut self.result)))
    }
}

/// A JavaScript `Error` with the refusal's `code`, the number of the `file` at fault, and the `curve` to try instead.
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
    let curve = if let Code::OtherCurve(name) = error.code { Some(name) } else { None };
    let thrown = js_sys::Error::new(&error.message);
    for (name, value) in [("code", JsValue::from(code)), ("file", file.into()), ("curve", curve.into())] {
        // A new Error takes any property.
        _ = js_sys::Reflect::set(&thrown, &name.into(), &value);
    }
    thrown.into()
}
