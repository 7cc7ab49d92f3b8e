import type { Segment } from "./wasm/reader";

/**
 * A fresh instance's memory. Restoring it erases a run's secrets, and keeps a signal that the next run
 * leaves unassigned from inheriting a value, without the garbage of a new instance per run.
 */
export class MemorySnapshot {
  readonly #memory: WebAssembly.Memory;
  readonly #segments: Segment[];

  constructor(memory: WebAssembly.Memory, segments: Segment[]) {
    this.#memory = memory;
    // Copies, so that the module's code is not kept alive with them.
    this.#segments = segments.map(({ address, bytes }) => ({
      address,
      bytes: new Uint8Array(bytes),
    }));
  }

  /** Into memory that is all zero. */
  write(): void {
    const memory = new Uint8Array(this.#memory.buffer);
    for (const { address, bytes } of this.#segments) memory.set(bytes, address);
  }

  restore(): void {
    new Uint8Array(this.#memory.buffer).fill(0);
    this.write();
  }
}
