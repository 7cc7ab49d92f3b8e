import { thread } from "#thread";
import { causeOf, FrumiousError, refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { forLater } from "../base/promises";
import { BLOCK_BYTES, MIB } from "../base/values";
import type { RandomAccess } from "../host/contract";

/** A file that may still be arriving. */
export interface InputFile {
  /** For errors, as in `The proving key "circuit.zkey"`. */
  readonly name: string;
  /** `Infinity` until its end has landed. */
  readonly size: number;
  /** The bytes from its start that can be read without waiting for a download. */
  readonly landed: number;
  /** Settles when all of it has landed. */
  readonly arrival: Promise<unknown>;
  /** Whether its bytes are a copy that nobody else can change. */
  readonly isPrivate: boolean;
  /** Waits for the range, and gives the bytes that it read: fewer than `target` takes only at the end of the file. */
  readInto(target: Uint8Array, offset: number): Promise<number>;
}

export function unreadable(name: string, cause: unknown): FrumiousError {
  return cause instanceof FrumiousError ? cause : refusal("READ_FAILED", `${name} cannot be read: ${causeOf(cause)}.`);
}

/** jsdom's Blob gives its bytes to a FileReader alone. */
function bufferOf(blob: Blob): Promise<ArrayBuffer> {
  if ("arrayBuffer" in (blob as object)) return blob.arrayBuffer();
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as ArrayBuffer);
    reader.onerror = () => reject(new Error(reader.error?.message));
    reader.readAsArrayBuffer(blob);
  });
}

export function randomAccessTo(content: RandomAccess | Uint8Array | Blob): RandomAccess {
  if (ArrayBuffer.isView(content)) {
    const size = content.length;
    return {
      size,
      fill(target, offset) {
        if (content.length < size) return Promise.reject(new Error("its buffer was transferred or resized meanwhile"));
        target.set(content.subarray(offset, offset + target.length));
        return Promise.resolve();
      },
    };
  }
  if ("fill" in content) return content;
  return {
    size: content.size,
    async fill(target, offset) {
      // Each piece arrives in a task of its own.
      for (let start = 0; start < target.length; start += MIB) {
        const piece = content.slice(offset + start, offset + Math.min(start + MIB, target.length));
        target.set(new Uint8Array(await bufferOf(piece)), start);
      }
    },
  };
}

/** A file that is all there. */
export function fileOf(name: string, content: RandomAccess | Uint8Array | Blob): InputFile {
  const access = randomAccessTo(content);
  const { size } = access;
  return {
    name,
    size,
    landed: size,
    arrival: Promise.resolve(),
    isPrivate: false,
    async readInto(target, offset) {
      const length = Math.max(0, Math.min(target.length, size - offset));
      try {
        if (length > 0) await access.fill(target.subarray(0, length), offset);
      } catch (error) {
        throw unreadable(name, error);
      }
      return length;
    },
  };
}

/** Of one length, and each at a multiple of four bytes in its buffer. */
function areEqual(left: Uint8Array, right: Uint8Array): boolean {
  const words = left.length >> 2;
  const a = new Int32Array(left.buffer, left.byteOffset, words);
  const b = new Int32Array(right.buffer, right.byteOffset, words);
  for (let i = 0; i < words; i++) if (a[i] !== b[i]) return false;
  return left.subarray(4 * words).every((byte, i) => byte === right[4 * words + i]);
}

/** Whether `file` begins with `bytes`, which begin their buffer. It stops at the first block that differs. */
export async function hasBytes(file: InputFile, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
  const block = new Uint8Array(Math.min(BLOCK_BYTES, bytes.length));
  for (let offset = 0; offset < bytes.length; offset += BLOCK_BYTES) {
    const length = Math.min(BLOCK_BYTES, bytes.length - offset);
    if ((await file.readInto(block.subarray(0, length), offset)) < length) return false;
    if (!areEqual(block.subarray(0, length), bytes.subarray(offset, offset + length))) return false;
    if ((offset + BLOCK_BYTES) % (8 * MIB) === 0) await thread.nextTask();
  }
  return true;
}

/** The parts, end to end. */
export function joined(name: string, parts: Promise<InputFile>[] | InputFile[]): InputFile {
  let [wholeBytes, isWhole, isPrivate] = [0, false, true];
  let arriving: InputFile | undefined;
  const follow = async () => {
    for (const part of parts) {
      arriving = await part;
      await arriving.arrival;
      [wholeBytes, isPrivate, arriving] = [wholeBytes + arriving.size, isPrivate && arriving.isPrivate, undefined];
    }
    isWhole = true;
  };
  return {
    name,
    get size() {
      return isWhole ? wholeBytes : Infinity;
    },
    get landed() {
      return wholeBytes + (arriving?.landed ?? 0);
    },
    get isPrivate() {
      return isWhole && isPrivate;
    },
    arrival: forLater(follow()),
    async readInto(target, offset) {
      let [start, filled] = [0, 0];
      for (const opening of parts) {
        const part = await opening;
        if (offset + filled - start < part.size)
          filled += await part.readInto(target.subarray(filled), offset + filled - start);
        if (filled === target.length) return filled;
        start += part.size;
      }
      // Whoever meets the end must find the size known.
      await this.arrival;
      return filled;
    },
  };
}

/** Up to `length` bytes from `offset` on, in a new array. */
export async function readRange(file: InputFile, offset: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.min(length, file.size - offset));
  return bytes.subarray(0, await file.readInto(bytes, offset));
}

export async function readWhole(file: InputFile): Promise<Uint8Array<ArrayBuffer>> {
  await file.arrival;
  return readRange(file, 0, file.size);
}

/** Takes over an array and its whole buffer: it is erased, since it may be secret, and freed when the operation ends. */
export function erasedAtEnd(operation: Operation, bytes: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  operation.defer(() => thread.release(bytes.fill(0).buffer));
  return bytes;
}
