import { platform } from "#platform";
import { runSmallJob } from "../engine/utility";
import type { Task } from "../task";
import { concatenate, MIB, toHex } from "../base/values";
import type { InputFile } from "./random-access";

/** Small enough that copying or hashing one never stalls a page. */
const CHUNK_BYTES = MIB;
const LANES = 4;

/** The file's SHA-256. WebCrypto cannot stream, so the engine does it. */
export async function sha256Of(file: InputFile, task: Task): Promise<string> {
  return toHex(await runSmallJob("basic", ["sha256", file.size], [file], task));
}

/** A collision-resistant name for the file's content, good within this process: the hash of its chunks' hashes. */
export async function fingerprintOf(file: InputFile, task: Task): Promise<string> {
  // A page on plain http has no WebCrypto.
  const subtle = (globalThis as { crypto?: Partial<Crypto> }).crypto?.subtle;
  if (!subtle) return sha256Of(file, task);

  const digest = async (bytes: Uint8Array<ArrayBuffer>) => new Uint8Array(await subtle.digest("SHA-256", bytes));
  const chunks = Math.ceil(file.size / CHUNK_BYTES);
  const digests = new Array<Uint8Array>(chunks);
  const hashLane = async (lane: number) => {
    const buffer = new Uint8Array(Math.min(CHUNK_BYTES, file.size));
    for (let index = lane; index < chunks; index += LANES) {
      const chunk = buffer.subarray(0, file.size - index * CHUNK_BYTES);
      await file.readInto(chunk, index * CHUNK_BYTES);
      await platform.nextTask();
      digests[index] = await digest(chunk);
    }
    platform.release(buffer.buffer);
  };
  await task.all(Array.from({ length: Math.min(LANES, chunks) }, (_, lane) => hashLane(lane)));
  return toHex(await digest(concatenate(digests)));
}
