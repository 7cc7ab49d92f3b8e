// Turns any `Source` into a named file with random access, which stays open until its task ends.
import { platform } from "#platform";
import { causeOf, FrumiousError, quote, refusal } from "../base/errors";
import type { Task } from "../task";
import { classOf, isList, isObject, MIB } from "../base/values";
import { checkFormat, checkPart } from "./identify";
import { fromBlob, fromBytes, type InputFile, joined, named, type RandomAccess, unreadable } from "./random-access";
import { type Role, tooLarge } from "./roles";
import { Spool } from "./spool";

const MAX_PARTS = 4096;
const MAX_PART_NESTING = 8;
/** A larger download is read as it comes, so that its header can have it refused. */
const MAX_BLOB_BYTES = 256 * MIB;

type OnFraction = (fraction: number) => void;

interface Opening {
  name: string;
  role: Role;
  spool: Spool;
  task: Task;
  onDownload: OnFraction;
}

const isLocation = (source: unknown): source is string | URL => typeof source === "string" || classOf(source) === "URL";
const isWebUrl = (location: string | URL) => /^(https?|data|blob):/i.test(String(location));
const hasMethod = (source: unknown, name: string) => isObject(source) && typeof source[name] === "function";

function partsOf(source: unknown, role: Role, parts: unknown[] = [], depth = 0): unknown[] {
  if (parts.length === MAX_PARTS || depth > MAX_PART_NESTING) {
    const limits = `more than ${MAX_PARTS} parts, or parts nested more than ${MAX_PART_NESTING} deep`;
    throw refusal("LIMIT_EXCEEDED", `${role.title} has ${limits}. If they are bytes, pass a Uint8Array.`);
  }
  if (!isList(source)) parts.push(source);
  else for (const part of source) partsOf(part, role, parts, depth + 1);
  return parts;
}

/** Whether opening it would fetch something. */
export function isDownload(source: unknown, role: Role): boolean {
  return partsOf(source, role).some((part) => isLocation(part) && (!platform.files || isWebUrl(part)));
}

/** A URL's query and credentials may be secret, and a data URL is the file itself. */
function labelOf(source: unknown): string {
  const label: unknown = isLocation(source) ? String(source) : isObject(source) && (source.url ?? source.name);
  if (typeof label !== "string" || label === "" || /^data:/i.test(label)) return "";
  const isPath = platform.files && !isWebUrl(label);
  return ` ${quote(isPath ? label : label.replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//"))}`;
}

export function nameOf(source: unknown, role: Role): string {
  return role.title + labelOf(source);
}

async function download(response: Response, { name, spool, onDownload }: Opening): Promise<RandomAccess> {
  if (!response.ok) {
    void response.body?.cancel().catch(() => undefined);
    throw unreadable(name, `the server answered with status ${response.status}. Check the URL`);
  }
  if (response.bodyUsed) throw unreadable(name, "the body of its Response has been read already");
  if (!response.body) return joined([]);
  const expected = Number(response.headers.get("content-length"));
  onDownload(0);
  // The length is of the compressed body, if there is one at all, so it only guides the progress.
  const content = await spool.take(
    name,
    response.body,
    (total) => expected && onDownload(Math.min(0.99, total / expected)),
  );
  onDownload(1);
  return content;
}

function request(url: string | URL, { name, task }: Opening): Promise<Response> {
  return fetch(url, { signal: task.signal }).catch((error: unknown) => {
    // Some hosts quote the whole URL, query and all.
    const cause = causeOf(error).replaceAll(String(url), "the URL");
    throw unreadable(name, `the download failed (${cause}). Check the URL, and across origins its CORS headers`);
  });
}

/**
 * Chromium copies a body that is read as a stream on the page's thread, in one task for as long as bytes keep coming.
 * A Blob is filled elsewhere, but it shows no progress and may be written to disk.
 */
async function openUrl(url: string | URL, opening: Opening): Promise<RandomAccess> {
  const response = await request(url, opening);
  const size = Number(response.headers.get("content-length"));
  const mayBeBlob = platform.downloadsToBlobs && !opening.role.secret && !opening.task.reportsProgress;
  if (!(mayBeBlob && response.ok && size > 0 && size <= MAX_BLOB_BYTES)) return download(response, opening);
  // A private window has little room for blobs.
  return response.blob().then(fromBlob, async () => download(await request(url, opening), opening));
}

async function openLocation(location: string | URL, opening: Opening): Promise<RandomAccess> {
  const { name, spool, task } = opening;
  if (!platform.files || isWebUrl(location)) return openUrl(location, opening);
  const file = await platform.files.open(/^file:/i.test(String(location)) ? new URL(location) : location);
  task.defer(() => file.close());
  return "size" in file.content ? file.content : spool.take(name, file.content);
}

async function openPart(source: unknown, opening: Opening): Promise<RandomAccess> {
  if (isLocation(source)) return openLocation(source, opening);
  if (ArrayBuffer.isView(source)) return fromBytes(new Uint8Array(source.buffer, source.byteOffset, source.byteLength));
  if (classOf(source).endsWith("ArrayBuffer")) return fromBytes(new Uint8Array(source as ArrayBuffer));
  if (hasMethod(source, "getReader")) return opening.spool.take(opening.name, source as ReadableStream<Uint8Array>);
  if (hasMethod(source, "arrayBuffer")) {
    return hasMethod(source, "slice") ? fromBlob(source as Blob) : download(source as Response, opening);
  }
  const problem = source === undefined ? "is missing" : `is of type ${classOf(source)}`;
  const remedy = hasMethod(source, "then")
    ? "Await it first."
    : "Give a path or URL, bytes, a Blob, a Response, a ReadableStream, or an array of these.";
  throw refusal("INVALID_ARGUMENT", `${opening.name} ${problem}. ${remedy}`);
}

/** Also checks that the file begins as its role requires. */
export async function openFile(source: unknown, role: Role, task: Task, onDownload?: OnFraction): Promise<InputFile> {
  const sources = partsOf(source, role);
  const inParts = sources.length > 1;
  const spool = new Spool(role, task);
  const parts: InputFile[] = [];
  for (const [index, part] of sources.entries()) {
    task.signal.throwIfAborted();
    const name = inParts ? `${role.title}'s part ${index + 1}${labelOf(part)}` : nameOf(part, role);
    const onPart = (fraction: number) => onDownload?.((index + fraction) / sources.length);
    const content = await openPart(part, { name, role, spool, task, onDownload: onPart }).catch((error: unknown) => {
      throw error instanceof FrumiousError ? error : unreadable(name, causeOf(error));
    });
    const file = named(name, content);
    if (inParts) await checkPart(file, role);
    if (inParts && index === 0) await role.checkStart?.(file);
    parts.push(file);
  }
  const file = { ...joined(parts), name: inParts ? `${role.title} (${parts.length} parts)` : nameOf(sources[0], role) };
  if (file.size > role.maxBytes) throw tooLarge(file.name, role);
  await checkFormat(file, role);
  return file;
}
