import { platform } from "#platform";
import { hasCode, refusal } from "../base/errors";
import type { Task } from "../task";
import { sha256Of } from "./hash";
import { isDownload, nameOf, openFile } from "./open";
import { fromBlob, type InputFile, named } from "./random-access";
import type { Role } from "./roles";

export interface Pinning {
  /** Lower-case hex. */
  sha256: string | undefined;
  cache: boolean;
  onDownload: (fraction: number) => void;
}

/** Opens a file and checks it against its pin, before anything parses or runs it. */
export async function openPinned(source: unknown, role: Role, task: Task, pinning: Pinning): Promise<InputFile> {
  const { sha256, onDownload } = pinning;
  if (sha256 === undefined) return openFile(source, role, task, onDownload);

  const cache = pinning.cache && isDownload(source, role) ? platform.downloads : undefined;
  const stored = await cache?.get(sha256);
  if (stored) {
    // Any script of the origin can write to the cache, and browsers evict it: a bad entry is just a miss.
    const file = named(nameOf(source, role), fromBlob(stored));
    const actual = await sha256Of(file, task).catch((error: unknown) => {
      if (!hasCode(error, "READ_FAILED")) throw error;
    });
    if (actual === sha256) {
      onDownload(1);
      return file;
    }
  }

  const file = await openFile(source, role, task, onDownload);
  const actual = await sha256Of(file, task);
  if (actual !== sha256) {
    throw refusal(
      "HASH_MISMATCH",
      `${file.name} has the SHA-256 ${actual}, but ${sha256} was expected. It is another version, or was changed on its way.`,
    );
  }
  await cache?.put(sha256, file);
  return file;
}
