// snarkjs's descriptions of files.
import { platform } from "#platform";
import { refusal } from "../base/errors";
import { classOf, isObject, MIB } from "../base/values";

const BIG_MEM_PAGE_BYTES = 4 * MIB;

const isDescription = (file: unknown): file is Record<string, unknown> =>
  isObject(file) && classOf(file) === "Object" && ["file", "mem", "bigMem"].includes(file.type as string);

export function toSource(file: unknown): unknown {
  if (!isDescription(file)) return file;
  return file.type === "file" ? file.fileName : file.data;
}

/** Checks an output now, and returns the way to write it later. */
export function writerFor(output: unknown): (bytes: Uint8Array) => Promise<void> | void {
  if (isDescription(output) && output.type === "mem") return (bytes) => void (output.data = bytes.slice());
  if (isDescription(output) && output.type === "bigMem") {
    return (bytes) => {
      output.data = Array.from({ length: Math.ceil(bytes.length / BIG_MEM_PAGE_BYTES) }, (_, page) =>
        bytes.slice(page * BIG_MEM_PAGE_BYTES, (page + 1) * BIG_MEM_PAGE_BYTES),
      );
    };
  }
  const path = toSource(output);
  const { files } = platform;
  if (files && typeof path === "string") return (bytes) => files.write(path, bytes);
  throw refusal("INVALID_ARGUMENT", `The output must be ${files ? "a path, or " : ""}an object { type: "mem" }.`);
}
