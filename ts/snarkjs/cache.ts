import { fingerprintOf } from "../source/hash";
import type { InputFile } from "../source/random-access";
import { Task } from "../task";
import { MIB } from "../base/values";

const MAX_ENTRIES = 3;
/** Of the files, summed. The latest entry stays whatever its size. */
const MAX_FILE_BYTES = 512 * MIB;

interface Resource {
  readonly alive: boolean;
  dispose(): Promise<void>;
}

interface Entry<T> {
  loading: Promise<T>;
  loaded?: T;
  fileBytes: number;
  users: number;
  evicted: boolean;
}

export interface Lookup<T> {
  opening: Promise<InputFile>;
  /** Tells apart different things that are loaded from the same content. */
  variant: string;
  load: (opening: Promise<InputFile>, task: Task) => Promise<T>;
}

async function disposeOf(loading: Promise<Resource> | undefined): Promise<void> {
  const resource = await loading?.catch(() => undefined);
  await resource?.dispose();
}

/** What was loaded from a file, by the file's content: a path, URL or array may hold something else by the next call. */
export class ContentCache<T extends Resource> {
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry<T>>();
  #lookUps = 0;

  /** The result is the task's until it ends, even if it is evicted meanwhile. */
  async borrow(lookup: Lookup<T>, task: Task): Promise<T> {
    const [key, entry] = await this.#find(lookup, task);
    task.defer(async () => {
      entry.users--;
      if (!entry.loaded?.alive && this.#entries.get(key) === entry) await this.#evict(key);
      else if (entry.evicted && entry.users === 0) await disposeOf(entry.loading);
    });
    return (entry.loaded = await entry.loading);
  }

  async clear(): Promise<void> {
    await Promise.all([...this.#entries.keys()].map((key) => this.#evict(key)));
  }

  async #find({ opening, variant, load }: Lookup<T>, task: Task): Promise<[string, Entry<T>]> {
    // A task of its own, because another call may come to share the result.
    const startLoading = () => Task.run({}, (own) => load(opening, own));
    // An empty cache is sure to miss, so the workers need not wait for the download and the hash.
    let early = this.#lookUps++ === 0 && this.#entries.size === 0 ? startLoading() : undefined;
    early?.catch(() => undefined);
    try {
      const file = await opening;
      const key = `${await fingerprintOf(file, task)} ${variant}`;
      if (this.#entries.get(key)?.loaded?.alive === false) void this.#evict(key);
      let entry = this.#entries.get(key);
      if (!entry) {
        entry = { loading: early ?? startLoading(), fileBytes: file.size, users: 0, evicted: false };
        early = undefined;
      }
      entry.users++;
      this.#entries.delete(key);
      this.#entries.set(key, entry);
      this.#trim();
      return [key, entry];
    } finally {
      this.#lookUps--;
      const unused = early;
      task.defer(() => disposeOf(unused));
    }
  }

  #trim(): void {
    let fileBytes = 0;
    for (const [age, [key, entry]] of [...this.#entries].reverse().entries()) {
      fileBytes += entry.fileBytes;
      if (age > 0 && (age >= MAX_ENTRIES || fileBytes > MAX_FILE_BYTES)) void this.#evict(key);
    }
  }

  async #evict(key: string): Promise<void> {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    entry.evicted = true;
    if (entry.users === 0) await disposeOf(entry.loading);
  }
}
