// snarkjs's descriptions of files.
import { host } from "#host";
import { refusal } from "../base/errors";
import { classOf, isObject, MIB } from "../base/values";
import { type PathTarget, type Target, wholeOf } from "../io/sinks";

const BIG_MEM_PAGE_BYTES = 4 * MIB;

const isDescription = (file: unknown): file is Record<string, unknown> =>
  isObject(file) && classOf(file) === "Object" && ["file", "mem", "bigMem"].includes(file.type as string);

export function toSource(file: unknown): unknown {
  if (!isDescription(file)) return file;
  return file.type === "file" ? file.fileName : file.data;
}

/** `kind` says what will be written, should the output be a path. */
export function toTarget(output: unknown, kind: Omit<PathTarget, "path">): Target {
  if (isDescription(output) && output.type === "mem") return { deliver: (pieces) => (output.data = wholeOf(pieces)) };
  if (isDescription(output) && output.type === "bigMem") {
    const pagesOf = (bytes: Uint8Array) =>
      Array.from({ length: Math.ceil(bytes.length / BIG_MEM_PAGE_BYTES) }, (_, page) =>
        bytes.slice(page * BIG_MEM_PAGE_BYTES, (page + 1) * BIG_MEM_PAGE_BYTES),
      );
    return { deliver: (pieces) => (output.data = pagesOf(wholeOf(pieces))) };
  }
  const path = toSource(output);
  if (host.files && typeof path === "string") return { path, ...kind };
  throw refusal("INVALID_ARGUMENT", `The output must be ${host.files ? "a path, or " : ""}an object { type: "mem" }.`);
}
