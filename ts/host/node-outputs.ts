// Files that are written: beside their places first, and then renamed into them together.
import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, renameSync, rmSync, type Stats } from "node:fs";
import { access, constants, type FileHandle, open, readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { onExit } from "signal-exit";
import { type FrumiousError, quoteUnlessData, refusal } from "../base/errors";
import type { Files, OutputPath, Outputs } from "./contract";
import { MOST_BYTES_AT_ONCE, rangeOf, reasonFor, writeAll } from "./node-files";

const MAX_LINKS = 40;
/** Another process's descriptor is no number here. It is opened by its path. */
const DESCRIPTOR = /^\/(?:dev|proc\/(\d+)(?:\/task\/\d+)?)\/fd\/(\d+)$/;

/** In a container, /proc may count processes otherwise than `process.pid` does. */
const isOwn = async (processId: string) => processId === (await readlink("/proc/self"));

const failure = (code: string) => Object.assign(new Error(code), { code });

/**
 * Where a path leads, even through a link to a file that is not there yet. /dev/stdout leads to a descriptor, and the
 * file behind that is the shell's to truncate or to append to.
 */
async function follow(path: string): Promise<string | number> {
  for (let links = 0; links < MAX_LINKS; links++) {
    const place = join(await realpath(dirname(path)), basename(path));
    const [, owner, descriptor] = DESCRIPTOR.exec(place) ?? [];
    if (descriptor !== undefined) return owner === undefined || (await isOwn(owner)) ? Number(descriptor) : place;
    const target = await readlink(place).catch(() => undefined);
    if (target === undefined) return place;
    path = resolve(dirname(place), target);
  }
  throw failure("ELOOP");
}

const statOf = (path: string) => stat(path).catch(() => undefined);

export const inspectOutput: Files["inspect"] = async (path) => {
  const [place, existing] = [await follow(path).catch(() => resolve(path)), await statOf(path)];
  if (!existing) return { identity: String(place), start: undefined };
  // A device such as /dev/null can take any number of outputs.
  if (!existing.isFile() || typeof place === "number" || DESCRIPTOR.test(place))
    return { identity: undefined, start: undefined };
  const handle = await open(place).catch(() => undefined);
  const read = await handle?.read(new Uint8Array(128), 0, 128, 0).catch(() => undefined);
  await handle?.close();
  return { identity: await realpath(place), start: read?.buffer.subarray(0, read.bytesRead) ?? new Uint8Array() };
};

/** A pipe, a device or a descriptor. */
class Direct {
  #stream: Writable | undefined;

  constructor(private readonly place: string | number) {}

  async write(bytes: Uint8Array): Promise<void> {
    const stream = (this.#stream ??= this.#open().on("error", () => undefined));
    for (let start = 0; start < bytes.length; start += MOST_BYTES_AT_ONCE) {
      const piece = bytes.subarray(start, start + MOST_BYTES_AT_ONCE);
      await new Promise<void>((done, fail) => stream.write(piece, (error) => (error ? fail(error) : done())));
    }
  }

  fill(): Promise<void> {
    return Promise.reject(new Error("this output is read back as it is made, so it must be a regular file"));
  }

  close(): Promise<void> {
    if (typeof this.place === "string") this.#stream?.end();
    return Promise.resolve();
  }

  #open(): Writable {
    if (typeof this.place === "string") return createWriteStream(this.place, { flags: "a" });
    if (this.place === 1 || this.place === 2) return this.place === 1 ? process.stdout : process.stderr;
    return createWriteStream("", { fd: this.place, autoClose: false });
  }
}

/** A regular file, under a temporary name that exists from its first byte on. */
class Staged {
  readonly temporary: string;
  #handle: Promise<FileHandle> | undefined;

  constructor(
    readonly place: string,
    readonly output: OutputPath,
    private readonly replaced: Stats | undefined,
  ) {
    this.temporary = join(dirname(place), `.frumious-${randomUUID()}`);
  }

  async write(bytes: Uint8Array): Promise<void> {
    await writeAll(await this.#open(), bytes);
  }

  async fill(target: Uint8Array, offset: number): Promise<void> {
    await rangeOf(await this.#open(), 0, Infinity).fill(target, offset);
  }

  /** Some disks tell only now that they are full. */
  async flush(): Promise<void> {
    await (await this.#open()).sync();
    await this.close();
  }

  async close(): Promise<void> {
    await (await this.#handle)?.close();
  }

  #open(): Promise<FileHandle> {
    const { output, replaced } = this;
    return (this.#handle ??= open(this.temporary, "wx+", output.secret || replaced ? 0o600 : 0o666).then(
      async (handle) => {
        // Only root may give a file away, and some disks have no modes.
        if (replaced) await handle.chown(replaced.uid, replaced.gid).catch(() => undefined);
        if (replaced && !output.secret) await handle.chmod(replaced.mode).catch(() => undefined);
        return handle;
      },
    ));
  }
}

async function prepare(output: OutputPath): Promise<Direct | Staged> {
  const existing = await statOf(output.path);
  if (existing?.isDirectory() || output.path === "" || output.path.endsWith("/")) throw failure("EISDIR");
  const place = await follow(output.path);
  if (typeof place === "number" || DESCRIPTOR.test(place) || (existing && !existing.isFile())) return new Direct(place);
  await access(dirname(place), constants.W_OK);
  return new Staged(place, output, existing);
}

function unwritable({ path }: OutputPath, error: unknown): FrumiousError {
  return refusal("WRITE_FAILED", `${quoteUnlessData(path)} cannot be written: ${reasonFor(error)}.`);
}

/**
 * In one turn of the event loop, where no signal's handler can run. Old files step aside first, so that a failure can be
 * undone, and not even a killed process leaves a new file beside an old one.
 */
function putInPlace(files: Staged[]): void {
  const moves: [from: string, to: string][] = [];
  const move = ({ output }: Staged, from: string, to: string) => {
    try {
      renameSync(from, to);
      moves.push([from, to]);
    } catch (error) {
      for (const [back, moved] of moves.reverse()) renameSync(moved, back);
      throw unwritable(output, error);
    }
  };
  const replacing = files.filter(({ place }) => existsSync(place));
  const taken = replacing.find(({ output }) => output.mustBeNew);
  if (taken) throw unwritable(taken.output, failure("EEXIST"));
  const aside = files.length > 1 ? replacing : [];
  for (const file of aside) move(file, file.place, `${file.temporary}.old`);
  for (const file of files) move(file, file.temporary, file.place);
  for (const file of aside) rmSync(`${file.temporary}.old`, { force: true });
}

export async function createOutputs(outputs: OutputPath[]): Promise<Outputs> {
  const blaming = <T>(output: OutputPath, work: Promise<T>) =>
    work.catch((error: unknown) => Promise.reject(unwritable(output, error)));
  const all = await Promise.all(
    outputs.map(async (output) => ({ output, file: await blaming(output, prepare(output)) })),
  );
  const staged = all.map(({ file }) => file).filter((file) => file instanceof Staged);
  const removeTemporaries = () => staged.forEach(({ temporary }) => rmSync(temporary, { force: true }));
  let withdraw: (() => void) | undefined;
  const guardAgainstExit = () => (withdraw ??= onExit(removeTemporaries));

  return {
    writers: all.map(({ output, file }) => ({
      write(bytes) {
        guardAgainstExit();
        return blaming(output, file.write(bytes));
      },
      fill: (target, offset) => blaming(output, file.fill(target, offset)),
    })),
    async commit() {
      guardAgainstExit();
      await Promise.all(staged.map((file) => blaming(file.output, file.flush())));
      putInPlace(staged);
    },
    async discard() {
      await Promise.allSettled(all.map(({ file }) => file.close()));
      removeTemporaries();
      withdraw?.();
    },
  };
}
