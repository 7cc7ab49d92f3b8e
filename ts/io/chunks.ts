// Bytes that can only be read in order.
import { causeOf } from "../base/errors";
import { classOf, concatenate, MIB } from "../base/values";
import { type InputFile, readRange } from "./file";

/** Gives the next chunk, or `undefined` at the end. */
export type Chunks = () => Promise<Uint8Array | undefined>;

/** RFC 1952: the two identifying bytes, and the one method. */
const GZIP_SIGNATURE = [0x1f, 0x8b, 8];

/** `onClose` gets the way to cancel the stream. */
export function chunksOfStream(stream: ReadableStream<Uint8Array>, onClose: (cancel: () => void) => void): Chunks {
  const reader = stream.getReader();
  let isCancelled = false;
  onClose(() => {
    isCancelled = true;
    reader.cancel().catch(() => undefined);
  });
  return async () => {
    const { done, value } = await reader.read();
    // A reader that is cancelled reports an end, which must not pass for the file's.
    if (isCancelled) throw new Error("it was closed");
    if (done || classOf(value) === "Uint8Array") return value;
    throw new Error("its stream yields something other than Uint8Array chunks");
  };
}

export function chunksOfFile(file: InputFile): Chunks {
  let offset = 0;
  return async () => {
    const chunk = await readRange(file, offset, MIB);
    offset += chunk.length;
    return chunk.length > 0 ? chunk : undefined;
  };
}

export function streamOf(next: Chunks): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new ReadableStream({
    async pull(controller) {
      const chunk = await next();
      if (chunk) controller.enqueue(chunk as Uint8Array<ArrayBuffer>);
      else controller.close();
    },
  });
}

export function isGzip(start: Uint8Array): boolean {
  return GZIP_SIGNATURE.every((byte, index) => start[index] === byte);
}

/** Enough of the start for `isGzip`, and all the chunks again. */
export async function peek(next: Chunks): Promise<[start: Uint8Array, all: Chunks]> {
  let start: Uint8Array = new Uint8Array();
  while (start.length < GZIP_SIGNATURE.length) {
    const chunk = await next();
    if (!chunk) break;
    start = start.length > 0 ? concatenate([start, chunk]) : chunk;
    // The stream may reuse its buffer for the next chunk.
    if (start.length < GZIP_SIGNATURE.length) start = Uint8Array.from(start);
  }
  const unread = [start];
  return [start, async () => unread.pop() ?? next()];
}

export function gunzipped(next: Chunks, onClose: (cancel: () => void) => void): Chunks {
  let sourceFailure: { error: unknown } | undefined;
  const source = streamOf(() =>
    next().catch((error: unknown) => {
      sourceFailure = { error };
      throw error;
    }),
  );
  const unpacked = chunksOfStream(source.pipeThrough(new DecompressionStream("gzip")), onClose);
  return () =>
    unpacked().catch((error: unknown) => {
      if (sourceFailure) throw sourceFailure.error;
      throw new Error(`its gzip is cut or corrupt (${causeOf(error)}). Each part must be a whole gzip file`);
    });
}
