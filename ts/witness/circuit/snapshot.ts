const PAGE_BYTES = 2 ** 16;

function isBlank(words: Int32Array): boolean {
  let bits = 0;
  for (let i = 0; i < words.length; i++) bits |= words[i] as number;
  return bits === 0;
}

/**
 * A fresh instance's memory. Restoring it erases a run's secrets, and keeps a signal that the next run
 * leaves unassigned from inheriting a value, without the garbage of a new instance per run.
 */
export class MemorySnapshot {
  readonly #memory: WebAssembly.Memory;
  readonly #pages = new Map<number, Uint8Array>();

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
    const { buffer } = memory;
    for (let offset = 0; offset < buffer.byteLength; offset += PAGE_BYTES) {
      if (isBlank(new Int32Array(buffer, offset, PAGE_BYTES / 4))) continue;
      this.#pages.set(offset, new Uint8Array(buffer, offset, PAGE_BYTES).slice());
    }
  }

  restore(): void {
    const bytes = new Uint8Array(this.#memory.buffer).fill(0);
    for (const [offset, page] of this.#pages) bytes.set(page, offset);
  }
}
