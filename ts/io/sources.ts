// What can be told of a `Source` without opening it.
import { host } from "#host";
import { quote, quoteUnlessData, refusal } from "../base/errors";
import { classOf, isList, isObject } from "../base/values";
import type { Role } from "./roles";

const MAX_PARTS = 4096;
const MAX_PART_NESTING = 8;

export type Part =
  | { kind: "path" | "url"; value: string | URL }
  | { kind: "bytes"; value: Uint8Array }
  | { kind: "blob"; value: Blob }
  | { kind: "response"; value: Response }
  | { kind: "stream"; value: ReadableStream<Uint8Array> };

const hasMethod = (source: unknown, name: string) => isObject(source) && typeof source[name] === "function";

function classify(source: unknown, { title }: Role): Part {
  if (typeof source === "string" || classOf(source) === "URL") {
    const [value, text] = [source as string | URL, String(source)];
    if (host.files && !/^(https?|data|blob):/i.test(text)) return { kind: "path", value };
    // Fetching it would send a secret to the server.
    if (!/^\s*(\{|\[[\s["{\d-].*\]\s*$)/s.test(text)) return { kind: "url", value };
    throw refusal("INVALID_ARGUMENT", `${title} is JSON text, not a URL. Are the arguments in the right order?`);
  }
  if (ArrayBuffer.isView(source)) {
    return { kind: "bytes", value: new Uint8Array(source.buffer, source.byteOffset, source.byteLength) };
  }
  if (classOf(source).endsWith("ArrayBuffer")) return { kind: "bytes", value: new Uint8Array(source as ArrayBuffer) };
  if (hasMethod(source, "getReader")) return { kind: "stream", value: source as ReadableStream<Uint8Array> };
  if (hasMethod(source, "slice") && "size" in (source as object)) return { kind: "blob", value: source as Blob };
  if (hasMethod(source, "arrayBuffer")) return { kind: "response", value: source as Response };
  const problem = source === undefined ? "is missing" : `is of type ${classOf(source)}`;
  const remedy = hasMethod(source, "then")
    ? "Await it first."
    : "Give a path or URL, bytes, a Blob, a Response, a ReadableStream, or an array of these.";
  throw refusal("INVALID_ARGUMENT", `${title} ${problem}. ${remedy}`);
}

function flatten(source: unknown, role: Role, parts: unknown[], depth: number): unknown[] {
  if (parts.length === MAX_PARTS || depth > MAX_PART_NESTING) {
    const limits = `more than ${MAX_PARTS} parts, or parts nested more than ${MAX_PART_NESTING} deep`;
    throw refusal("LIMIT_EXCEEDED", `${role.title} has ${limits}. If they are bytes, pass a Uint8Array.`);
  }
  if (!isList(source)) parts.push(source);
  else for (const part of source) flatten(part, role, parts, depth + 1);
  return parts;
}

export function partsOf(source: unknown, role: Role): Part[] {
  return flatten(source, role, [], 0).map((part) => classify(part, role));
}

/** Whether it may keep a call waiting for somebody else. */
export function isRemote(parts: Part[]): boolean {
  return parts.some(({ kind }) => kind === "url" || kind === "response" || kind === "stream");
}

/** Whether it is downloaded, and can be once more. */
export function canRefetch(parts: Part[]): boolean {
  return isRemote(parts) && parts.every(({ kind }) => kind !== "response" && kind !== "stream");
}

/**
 * A URL's query and credentials may be secret, and a data URL is the file itself.
 * A path that leads nowhere may be no path, but a file's content.
 */
export function labelOf(part: Part, exists = true): string {
  const { kind, value } = part;
  const label: unknown = kind === "response" ? value.url : kind === "blob" ? (value as File).name : value;
  if (!(typeof label === "string" || kind === "path" || kind === "url")) return "";
  const text = String(label);
  if (text === "" || /^data:/i.test(text)) return "";
  if (kind === "path") return ` ${exists || /^file:/i.test(text) ? quote(text) : quoteUnlessData(text)}`;
  return ` ${quote(kind === "blob" ? text : text.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//"))}`;
}

export function nameOf(parts: Part[], { title }: Role): string {
  const [only] = parts;
  return only && parts.length === 1 ? title + labelOf(only) : `${title} (${parts.length} parts)`;
}
