import { causeOf, type FrumiousError, refusal } from "../base/errors";
import { MIB } from "../base/values";

export interface RandomAccess {
  size: number;
  /** Fills `target` from `offset` on. The range must lie inside `size`. */
  readInto(target: Uint8Array, offset: number): Promise<void>;
}

/** A file that errors can name, as in `The proving key "circuit.zkey"`. */
export interface InputFile extends RandomAccess {
  name: string;
}

export function unreadable(name: string, reason: string): FrumiousError {
  return refusal("READ_FAILED", `${name} cannot be read: ${reason}.`);
}

export function named(name: string, content: RandomAccess): InputFile {
  return {
    name,
    size: content.size,
    async readInto(target, offset) {
      try {
        await content.readInto(target, offset);
      } catch (error) {
        throw unreadable(name, causeOf(error));
      }
    },
  };
}

export function fromBytes(bytes: Uint8Array): RandomAccess {
  const size = bytes.length;
  return {
    size,
    readInto(target, offset) {
      if (bytes.length < size) return Promise.reject(new Error("its buffer was transferred or resized meanwhile"));
      target.set(bytes.subarray(offset, offset + target.length));
      return Promise.resolve();
    },
  };
}

export function fromBlob(blob: Blob): RandomAccess {
  return {
    size: blob.size,
    async readInto(target, offset) {
      // Each piece arrives in a task of its own.
      for (let start = 0; start < target.length; start += MIB) {
        const piece = blob.slice(offset + start, offset + Math.min(start + MIB, target.length));
        target.set(new Uint8Array(await piece.arrayBuffer()), start);
      }
    },
  };
}

/** The pieces, end to end. */
export function joined(pieces: RandomAccess[]): RandomAccess {
  const [only] = pieces;
  if (only && pieces.length === 1) return only;
  // Halving makes a read logarithmic in the number of pieces.
  if (!only) return fromBytes(new Uint8Array());
  const middle = pieces.length >> 1;
  const [head, tail] = [joined(pieces.slice(0, middle)), joined(pieces.slice(middle))];
  return {
    size: head.size + tail.size,
    async readInto(target, offset) {
      const fromHead = Math.max(0, Math.min(target.length, head.size - offset));
      if (fromHead > 0) await head.readInto(target.subarray(0, fromHead), offset);
      if (fromHead < target.length) await tail.readInto(target.subarray(fromHead), offset + fromHead - head.size);
    },
  };
}

/** Up to `length` bytes from `offset` on, in a new array. */
export async function readRange(file: RandomAccess, offset = 0, length = Infinity): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.min(length, file.size - offset));
  await file.readInto(bytes, offset);
  return bytes;
}

export function streamOf(file: RandomAccess): ReadableStream<Uint8Array> {
  let offset = 0;
  return new ReadableStream({
    async pull(controller) {
      const chunk = await readRange(file, offset, MIB);
      offset += chunk.length;
      controller.enqueue(chunk);
      if (offset === file.size) controller.close();
    },
  });
}
