// Files that are read.
import { type FileHandle, mkdtemp, open, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { causeOf, quote, refusal } from "../base/errors";
import type { OpenedPath, Overflow, RandomAccess } from "./contract";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  EEXIST: "it exists already",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ENOSPC: "the disk is full",
  EROFS: "the disk is read-only",
  ERR_INVALID_ARG_VALUE: "it is no path",
};

/** Node's own messages repeat the path, or name a temporary file in its place. */
export function reasonFor(error: unknown): string {
  const { code = "" } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? causeOf(error).replace(/, \w+ '.*/s, "");
}

/** One read or write takes less than 2 GiB. */
export const MOST_BYTES_AT_ONCE = 2 ** 30;

export function rangeOf(handle: FileHandle, start: number, size: number): RandomAccess {
  return {
    size,
    async fill(target, offset) {
      for (let filled = 0; filled < target.length;) {
        const length = Math.min(target.length - filled, MOST_BYTES_AT_ONCE);
        const { bytesRead } = await handle.read(target, filled, length, start + offset + filled);
        if (bytesRead === 0) throw new Error("it became shorter while it was being read");
        filled += bytesRead;
      }
    },
  };
}

export async function openPath(path: string | URL): Promise<OpenedPath> {
  try {
    if ((await stat(path)).isDirectory()) throw new Error(REASONS.EISDIR);
    const handle = await open(path);
    // Of the file that was opened, which by now may be another.
    const stats = await handle.stat();
    const stream = () => Readable.toWeb(handle.createReadStream()) as ReadableStream<Uint8Array>;
    return { content: stats.isFile() ? rangeOf(handle, 0, stats.size) : stream(), close: () => handle.close() };
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- causeOf would prefer the cause to this plainer reason
    throw new Error(reasonFor(error));
  }
}

/** A write may take only a part, as on a disk that is nearly full. */
export async function writeAll(handle: FileHandle, bytes: Uint8Array, position?: number): Promise<void> {
  for (let written = 0; written < bytes.length;) {
    const length = Math.min(bytes.length - written, MOST_BYTES_AT_ONCE);
    const at = position === undefined ? null : position + written;
    written += (await handle.write(bytes, written, length, at)).bytesWritten;
  }
}

function blameTemporaryFolder(error: unknown): never {
  throw refusal(
    "WRITE_FAILED",
    `The temporary folder ${quote(tmpdir())} cannot hold a large download: ${reasonFor(error)}. ` +
      "Set TMPDIR to a folder that can, or give the file by its path.",
  );
}

export async function createOverflowFile(): Promise<Overflow> {
  const folder = await mkdtemp(join(tmpdir(), "frumious-")).catch(blameTemporaryFolder);
  const handle = await open(join(folder, "download"), "wx+").catch(blameTemporaryFolder);
  // Unlinked at once, so that not even a killed process leaves it behind. Windows refuses until it is closed.
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => undefined);
  let size = 0;
  return {
    async store(bytes) {
      const start = size;
      size += bytes.length;
      await writeAll(handle, bytes, start).catch(blameTemporaryFolder);
      return rangeOf(handle, start, bytes.length);
    },
    close: () => handle.close().then(remove),
  };
}
