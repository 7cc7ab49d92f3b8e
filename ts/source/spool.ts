import { platform } from "#platform";
import type { Overflow } from "../platform/platform";
import type { Task } from "../task";
import { classOf, MIB } from "../base/values";
import { fromBytes, joined, named, type RandomAccess } from "./random-access";
import { type Role, tooLarge } from "./roles";

/** Small enough that filling and storing one never stalls a page. */
const BATCH_BYTES = MIB;
/** Most keys on the web fit, and so never touch storage. */
const MEMORY_BYTES = 32 * MIB;

/** Turns the streams of one file into random access, since a key's sections come in any order. */
export class Spool {
  readonly #role: Role;
  readonly #task: Task;
  #overflow: Overflow | undefined;
  #batch: Uint8Array<ArrayBuffer> | undefined;
  #storedBytes = 0;

  constructor(role: Role, task: Task) {
    this.#role = role;
    this.#task = task;
  }

  async take(
    name: string,
    stream: ReadableStream<Uint8Array>,
    onBytes?: (total: number) => void,
  ): Promise<RandomAccess> {
    const batch = (this.#batch ??= this.#task.own(new Uint8Array(BATCH_BYTES)));
    const reader = stream.getReader();
    const withdraw = this.#task.onCancel(() => void reader.cancel().catch(() => undefined));
    const pieces: RandomAccess[] = [];
    let [filled, total] = [0, 0];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      let chunk = next.value;
      if (classOf(chunk) !== "Uint8Array") throw new Error("its stream yields something other than Uint8Array chunks");
      total += chunk.length;
      while (chunk.length > 0) {
        const fitting = chunk.subarray(0, BATCH_BYTES - filled);
        batch.set(fitting, filled);
        filled += fitting.length;
        chunk = chunk.subarray(fitting.length);
        if (filled < BATCH_BYTES) break;
        if (this.#storedBytes === 0) await this.#role.checkStart?.(named(name, fromBytes(batch)));
        pieces.push(await this.#store(name, batch));
        filled = 0;
        // A stream that is always ready would otherwise hold the thread.
        await platform.nextTask();
      }
      onBytes?.(total);
    }
    withdraw();
    this.#task.signal.throwIfAborted();
    return joined([...pieces, await this.#store(name, batch.subarray(0, filled))]);
  }

  async #store(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<RandomAccess> {
    this.#storedBytes += bytes.length;
    if (this.#storedBytes > this.#role.maxBytes) throw tooLarge(name, this.#role);
    if (this.#role.secret) return fromBytes(this.#task.own(bytes.slice()));
    if (this.#storedBytes <= MEMORY_BYTES) {
      // Erasing a whole key at once would be a long task, and it is no secret.
      const copy = bytes.slice();
      this.#task.defer(() => platform.release(copy.buffer));
      return fromBytes(copy);
    }
    if (!this.#overflow) {
      const overflow = (this.#overflow = await platform.createOverflow());
      this.#task.defer(() => overflow.close());
    }
    return this.#overflow.store(bytes);
  }
}
