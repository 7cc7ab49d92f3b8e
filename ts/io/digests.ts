// Ties what is read of a file to digests, since a path or an array can change between two reads of it.
import { type ErrorCode, refusal } from "../base/errors";
import { forLater } from "../base/promises";
import { BLOCK_BYTES, toHex } from "../base/values";
import type { InputFile } from "./file";

/** Must read `bytes` before it returns, and resist collisions. */
export type Digest = (bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array>;

/** The digest of each block that was read, by its number. */
export type Digests = Map<number, Promise<string>>;

/** Checking one block while the next is read is all that a page's thread has time for. */
const LANES = 2;

/** A file that gives the same bytes for a block at every read, or fails. Reads must be of whole blocks. */
export class DigestedFile implements InputFile {
  readonly isPrivate = true;
  readonly digests: Digests = new Map();

  /** A block that differs from its first reading is refused with `code`. */
  constructor(
    private readonly file: InputFile,
    private readonly digest: Digest,
    private readonly code: ErrorCode,
  ) {}

  get name(): string {
    return this.file.name;
  }

  get size(): number {
    return this.file.size;
  }

  get landed(): number {
    return this.file.landed;
  }

  get arrival(): Promise<unknown> {
    return this.file.arrival;
  }

  async readInto(target: Uint8Array, offset: number): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const block = target.subarray(filled, filled + BLOCK_BYTES) as Uint8Array<ArrayBuffer>;
      const length = await this.file.readInto(block, offset + filled);
      if (length === 0) break;
      const isWholeBlock =
        (offset + filled) % BLOCK_BYTES === 0 && (length === BLOCK_BYTES || offset + filled + length === this.size);
      if (!isWholeBlock) throw new Error("a digested file was not read in whole blocks");
      await this.#check((offset + filled) / BLOCK_BYTES, block.subarray(0, length));
      filled += length;
    }
    return filled;
  }

  async #check(index: number, block: Uint8Array<ArrayBuffer>): Promise<void> {
    const first = this.digests.get(index);
    if (first && this.file.isPrivate) return;
    const digest = forLater(this.digest(block).then(toHex));
    if (!first) this.digests.set(index, digest);
    else if ((await digest) !== (await first)) {
      throw refusal(this.code, `${this.name} changed while it was being read. Try again once it has been written.`);
    }
  }
}

/** Whether `file` has these digests in their blocks. It stops at the first that differs. */
export async function hasDigests(file: InputFile, digests: Digests, digest: Digest): Promise<boolean> {
  const unchecked = [...digests].sort(([a], [b]) => b - a);
  let isSame = true;
  const checkSome = async () => {
    const buffer = new Uint8Array(Math.min(BLOCK_BYTES, file.size));
    for (let next = unchecked.pop(); next && isSame; next = unchecked.pop()) {
      const length = await file.readInto(buffer, next[0] * BLOCK_BYTES);
      if (toHex(await digest(buffer.subarray(0, length))) !== (await next[1])) isSame = false;
    }
  };
  await Promise.all(Array.from({ length: Math.min(LANES, unchecked.length) }, checkSome));
  return isSame;
}
