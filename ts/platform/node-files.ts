import { type FileHandle, mkdtemp, open, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import writeFileAtomic from "write-file-atomic";
import { causeOf, quote, refusal } from "../base/errors";
import type { RandomAccess } from "../source/random-access";
import type { Files, Overflow } from "./platform";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

/** Node's own messages repeat the path, or name a temporary file in its place. */
export function reasonFor(error: unknown): string {
  return REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? causeOf(error);
}

function rangeOf(handle: FileHandle, start: number, size: number): RandomAccess {
  return {
    size,
    async readInto(target, offset) {
      for (let filled = 0; filled < target.length;) {
        const { bytesRead } = await handle.read(target, filled, target.length - filled, start + offset + filled);
        if (bytesRead === 0) throw new Error("it became shorter while it was being read");
        filled += bytesRead;
      }
    },
  };
}

export const files: Files = {
  async open(path) {
    try {
      const stats = await stat(path);
      if (stats.isDirectory()) throw new Error(REASONS.EISDIR);
      const handle = await open(path);
      const stream = () => Readable.toWeb(handle.createReadStream()) as ReadableStream<Uint8Array>;
      return { content: stats.isFile() ? rangeOf(handle, 0, stats.size) : stream(), close: () => handle.close() };
    } catch (error) {
      // eslint-disable-next-line preserve-caught-error -- causeOf would prefer the cause to this plainer reason
      throw new Error(reasonFor(error));
    }
  },

  async write(path, content) {
    try {
      const existing = await stat(path).catch(() => undefined);
      const data =
        typeof content === "string" ? content : Buffer.from(content.buffer, content.byteOffset, content.length);
      // Renaming over /dev/stdout or /dev/null would replace the device.
      await (existing && !existing.isFile() ? writeFile(path, data) : writeFileAtomic(path, data));
    } catch (error) {
      throw refusal("WRITE_FAILED", `${quote(path)} cannot be written: ${reasonFor(error)}.`);
    }
  },
};

export async function createOverflowFile(): Promise<Overflow> {
  const folder = await mkdtemp(join(tmpdir(), "frumious-"));
  const handle = await open(join(folder, "download"), "a+");
  // Unlinked at once, so that not even a killed process leaves it behind. Windows refuses until it is closed.
  const remove = () => rm(folder, { recursive: true, force: true });
  await remove().catch(() => undefined);
  let size = 0;
  return {
    async store(bytes) {
      await handle.appendFile(bytes);
      size += bytes.length;
      return rangeOf(handle, size - bytes.length, bytes.length);
    },
    close: () => handle.close().then(remove),
  };
}
