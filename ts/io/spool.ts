// Keeps a stream for random access while it arrives, since a key's sections come in any order.
import { host } from "#host";
import { thread } from "#thread";
import { Changes, forLater } from "../base/promises";
import { MIB } from "../base/values";
import type { Overflow, RandomAccess } from "../host/contract";
import type { Chunks } from "./chunks";
import { type InputFile, randomAccessTo, unreadable } from "./file";
import { type Role, tooLarge } from "./roles";

/** Small enough that filling and storing one never stalls a page. */
const BATCH_BYTES = MIB;
/** Most keys on the web fit, and so never touch storage. */
const MEMORY_BYTES = 32 * MIB;

/** Where the streams of one file are kept. A secret never leaves memory. */
export class Storage {
  readonly #batches = new Set<Uint8Array<ArrayBuffer>>();
  #overflow: Promise<Overflow> | undefined;
  #bytes = 0;

  constructor(private readonly role: Role) {}

  newBatch(): Uint8Array<ArrayBuffer> {
    const batch = new Uint8Array(BATCH_BYTES);
    this.#batches.add(batch);
    return batch;
  }

  /** Counts the first `length` bytes of a batch. If memory is full it moves them, and says where to. */
  async keep(name: string, batch: Uint8Array<ArrayBuffer>, length: number): Promise<RandomAccess | undefined> {
    this.#bytes += length;
    if (this.#bytes > this.role.maxBytes) throw tooLarge(name, this.role);
    if (this.role.secret === true || this.#bytes <= MEMORY_BYTES) return undefined;
    return randomAccessTo(await (await (this.#overflow ??= host.createOverflow())).store(batch.subarray(0, length)));
  }

  free(batch: Uint8Array<ArrayBuffer>): void {
    if (!this.#batches.delete(batch)) return;
    if (this.role.secret) batch.fill(0);
    thread.release(batch.buffer);
  }

  async close(): Promise<void> {
    for (const batch of this.#batches) this.free(batch);
    await (await this.#overflow)?.close();
  }
}

export class Spool implements InputFile {
  size = Infinity;
  landed = 0;
  readonly isPrivate = true;
  readonly arrival: Promise<void>;
  /** One for each batch. The last may still be filling. */
  readonly #pieces: RandomAccess[] = [];
  readonly #changes = new Changes();
  #hasFailed = false;

  constructor(
    readonly name: string,
    chunks: Chunks,
    storage: Storage,
  ) {
    const filling = this.#fill(chunks, storage).catch((error: unknown) => {
      this.#hasFailed = true;
      throw unreadable(name, error);
    });
    this.arrival = forLater(filling.finally(() => this.#changes.announce()));
  }

  async readInto(target: Uint8Array, offset: number): Promise<number> {
    while (this.size === Infinity && this.landed < offset + target.length) {
      await (this.#hasFailed ? this.arrival : this.#changes.next());
    }
    const length = Math.max(0, Math.min(target.length, this.landed - offset));
    try {
      for (let filled = 0; filled < length;) {
        const [index, start] = [Math.floor((offset + filled) / BATCH_BYTES), (offset + filled) % BATCH_BYTES];
        const stretch = target.subarray(filled, Math.min(length, filled + BATCH_BYTES - start));
        await this.#pieces[index]?.fill(stretch, start);
        filled += stretch.length;
      }
    } catch (error) {
      throw unreadable(this.name, error);
    }
    return length;
  }

  async #fill(next: Chunks, storage: Storage): Promise<void> {
    let batch: Uint8Array<ArrayBuffer> | undefined;
    const finishBatch = async (full: Uint8Array<ArrayBuffer>, length: number) => {
      const moved = await storage.keep(this.name, full, length);
      if (!moved) return;
      this.#pieces[this.#pieces.length - 1] = moved;
      storage.free(full);
    };
    for (let chunk = await next(); chunk; chunk = await next()) {
      while (chunk.length > 0) {
        if (!batch) this.#pieces.push(randomAccessTo((batch = storage.newBatch())));
        const start = this.landed % BATCH_BYTES;
        const fitting = chunk.subarray(0, BATCH_BYTES - start);
        batch.set(fitting, start);
        chunk = chunk.subarray(fitting.length);
        this.landed += fitting.length;
        this.#changes.announce();
        if (start + fitting.length < BATCH_BYTES) break;
        await finishBatch(batch, BATCH_BYTES);
        batch = undefined;
        // A stream that is always ready would otherwise hold the thread.
        await thread.nextTask();
      }
    }
    if (batch) await finishBatch(batch, this.landed % BATCH_BYTES);
    this.size = this.landed;
  }
}
