//! What JavaScript lends a job: files that may still be arriving, an output, and the other shards.

use std::{cell::Cell, future::poll_fn, rc::Rc, task::Poll};

use frumious_formats::{Error, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const INTERFACES: &str = r#"
export interface HostFile {
  /** Its place among the job's files, by which a refusal blames it. */
  index(): number | undefined;
  /** `Infinity` until its end has landed. */
  size(): number;
  /** The bytes from its start that need no download. If that is less than `wanted`, the job is stepped once it is not. */
  landed(wanted: number): number;
  /** Whether a range, as far as the file goes, can be copied now. If not, the job is stepped once it can. */
  holds(offset: number, length: number): boolean;
  copy(offset: number, target: Uint8Array): void;
}

export interface HostOutput {
  /** Copies a piece. */
  write(bytes: Uint8Array): void;
  /** If so, the job is stepped once there is room. */
  isFull(): boolean;
}

export interface HostPeers {
  /** Copies a message for a shard of the same job. Each slot of each shard takes one. */
  send(shard: number, slot: number, bytes: Uint8Array): void;
  /** The same in a round, in which every shard has a message for every other. It gives up the last round's. */
  deal(shard: number, slot: number, bytes: Uint8Array): void;
  /** A round's messages land once every shard has called this. */
  endRound(): void;
  /** The message in one of this shard's slots, which lands whole. */
  received(slot: number): HostFile;
}
"#;

#[wasm_bindgen]
extern "C" {
    /// A file.
    #[wasm_bindgen(typescript_type = "HostFile")]
    pub type HostFile;
    #[wasm_bindgen(method)]
    fn index(this: &HostFile) -> Option<u32>;
    #[wasm_bindgen(method)]
    fn size(this: &HostFile) -> f64;
    #[wasm_bindgen(method)]
    fn landed(this: &HostFile, wanted: f64) -> f64;
    #[wasm_bindgen(method)]
    fn holds(this: &HostFile, offset: f64, length: f64) -> bool;
    #[wasm_bindgen(method)]
    fn copy(this: &HostFile, offset: f64, target: &mut [u8]);

    /// Where a long result goes, piece by piece.
    #[wasm_bindgen(typescript_type = "HostOutput")]
    pub type HostOutput;
    #[wasm_bindgen(method)]
    pub fn write(this: &HostOutput, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = isFull)]
    pub fn is_full(this: &HostOutput) -> bool;

    /// The shards that run the same job.
    #[wasm_bindgen(typescript_type = "HostPeers")]
    pub type HostPeers;
    #[wasm_bindgen(method)]
    pub fn send(this: &HostPeers, shard: u32, slot: u32, bytes: &[u8]);
    #[wasm_bindgen(method)]
    pub fn deal(this: &HostPeers, shard: u32, slot: u32, bytes: &[u8]);
    #[wasm_bindgen(method, js_name = endRound)]
    pub fn end_round(this: &HostPeers);
    #[wasm_bindgen(method)]
    pub fn received(this: &HostPeers, slot: u32) -> HostFile;
}

impl HostFile {
    /// Whether all of it has landed.
    pub fn has_arrived(&self) -> bool {
        self.size().is_finite()
    }
}

/// What the body of a job tells its driver.
#[derive(Default)]
pub struct Status {
    /// The file that a refusal is about.
    pub blamed: Cell<Option<u32>>,
    /// Whether it can do nothing until something arrives.
    pub is_waiting: Cell<bool>,
}

impl Status {
    /// Waits until `is_ready`, which must depend on what the host has.
    pub async fn until(&self, mut is_ready: impl FnMut() -> bool) {
        poll_fn(|_| {
            self.is_waiting.set(!is_ready());
            if self.is_waiting.get() { Poll::Pending } else { Poll::Ready(()) }
        })
        .await;
    }
}

/// A [`HostFile`] that a job has opened.
pub struct Input {
    file: HostFile,
    status: Rc<Status>,
}

impl Input {
    pub fn new(file: HostFile, status: Rc<Status>) -> Self {
        let input = Self { file, status };
        input.blame();
        input
    }

    /// Makes a refusal name this file, until another is opened or read.
    pub fn blame(&self) {
        self.status.blamed.set(self.file.index());
    }

    /// Whether all of it has landed.
    pub fn has_arrived(&self) -> bool {
        self.file.has_arrived()
    }

    /// Waits for a file that lands whole.
    pub async fn arrived(self) -> Self {
        self.status.until(|| self.has_arrived()).await;
        self
    }
}

impl Source for Input {
    fn size(&self) -> u64 {
        self.file.size() as u64
    }

    async fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>, Error> {
        self.blame();
        self.status.until(|| self.file.holds(offset as f64, length as f64)).await;
        let mut bytes = vec![0; (length as u64).min(self.size().saturating_sub(offset)) as usize];
        self.file.copy(offset as f64, &mut bytes);
        Ok(bytes)
    }

    fn landed(&self, wanted: u64) -> u64 {
        self.file.landed(wanted as f64) as u64
    }
}
