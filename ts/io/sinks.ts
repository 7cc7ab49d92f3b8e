// Where results go: each output is whole or untouched, and those of one call change together.
import { host } from "#host";
import { quoteUnlessData, refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { concatenate } from "../base/values";
import type { Writer } from "../host/contract";
import { fileOf, type InputFile, joined } from "./file";
import { otherKindThan } from "./identify";
import type { Format } from "./roles";

export interface PathTarget {
  path: string;
  /** An existing file of another of the binary formats is taken for a mistake in the arguments, and kept. */
  format?: Format;
  /** Only its owner may read it. */
  secret?: boolean;
  /** By default an old output is replaced. */
  replaces?: "nothing" | "anything";
}

/** Gets the pieces once all is well. They are its own. */
export interface MemoryTarget {
  deliver: (pieces: Uint8Array<ArrayBuffer>[]) => void;
}

export type Target = PathTarget | MemoryTarget;

export interface Sink {
  /** Appends, in the order of the calls. It takes the array over, and may keep it. */
  write: (bytes: Uint8Array<ArrayBuffer>) => Promise<void>;
  /** What has been written so far, to read back. */
  written(): Promise<InputFile>;
}

function sinkOver(writer: Writer): Sink {
  let [writing, size] = [Promise.resolve(), 0];
  return {
    write(bytes) {
      size += bytes.length;
      return (writing = writing.then(() => writer.write(bytes)));
    },
    async written() {
      const content = { size, fill: writer.fill };
      await writing;
      return fileOf("The output", content);
    },
  };
}

function sinkInto(pieces: Uint8Array<ArrayBuffer>[]): Sink {
  return {
    write: (bytes) => Promise.resolve(void pieces.push(bytes)),
    async written() {
      const parts = pieces.map((piece) => fileOf("The output", piece));
      const file = joined("The output", parts);
      await file.arrival;
      return file;
    },
  };
}

/** Refuses, before any work, what would lose a file. `inputs` are the paths that the call reads. */
async function checkPaths(targets: PathTarget[], inputs: string[]): Promise<void> {
  const { files } = host;
  if (!files) return;
  const taken = await Promise.all(inputs.map(async (path) => (await files.inspect(path)).identity));
  for (const { path, format, replaces } of targets) {
    const refuse = (reason: string) =>
      refusal("WRITE_FAILED", `${quoteUnlessData(path)} cannot be written: ${reason}.`);
    const { identity, start } = await files.inspect(path);
    if (identity !== undefined && taken.includes(identity)) throw refuse("it is another of this command's files too");
    taken.push(identity);
    if (!start || replaces === "anything") continue;
    const remedy = "Give another name, or on the command line --force";
    const kind = otherKindThan(format, start);
    if (kind) throw refuse(`it is ${kind}, which would be lost. Are the arguments in the right order? ${remedy}`);
    if (replaces === "nothing") throw refuse(`it exists, and could never be made again. ${remedy}`);
  }
}

/** Runs `body` with a sink for each target, and then puts them all in place; or none, if it fails or is aborted. */
export async function writeOutputs<const Targets extends readonly Target[], T>(
  { targets, inputs = [] }: { targets: Targets; inputs?: string[] },
  operation: Operation,
  body: (sinks: { [Index in keyof Targets]: Sink }) => Promise<T>,
): Promise<T> {
  const paths = targets.filter((target) => "path" in target);
  if (paths.length > 0 && !host.files)
    throw refusal("INVALID_ARGUMENT", 'A browser has no paths. Give { type: "mem" } as the output.');
  await checkPaths(paths, inputs);
  const outputs = await host.files?.create(
    paths.map(({ path, secret = false, replaces }) => ({ path, secret, mustBeNew: replaces === "nothing" })),
  );
  try {
    const pieces = targets.map((): Uint8Array<ArrayBuffer>[] => []);
    const sinks = targets.map((target, index) =>
      "path" in target ? sinkOver(outputs?.writers[paths.indexOf(target)] as Writer) : sinkInto(pieces[index] ?? []),
    );
    const result = await body(sinks as { [Index in keyof Targets]: Sink });
    await Promise.all(sinks.map((sink) => sink.write(new Uint8Array())));
    operation.throwIfCancelled();
    await outputs?.commit();
    targets.forEach((target, index) => "deliver" in target && target.deliver(pieces[index]?.slice(0, -1) ?? []));
    return result;
  } finally {
    await outputs?.discard();
  }
}

/** The pieces as one array, without a copy where there is only one. */
export function wholeOf(pieces: Uint8Array<ArrayBuffer>[]): Uint8Array<ArrayBuffer> {
  const [only] = pieces;
  return only && pieces.length === 1 ? only : concatenate(pieces);
}

/** What `body` writes, as a Blob, which a browser keeps outside the page's heap. */
export async function collectBlob(body: (write: Sink["write"]) => Promise<unknown>): Promise<Blob> {
  const pieces: Blob[] = [];
  await body((bytes) => Promise.resolve(void pieces.push(new Blob([bytes]))));
  return new Blob(pieces);
}
