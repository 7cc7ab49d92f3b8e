// What was loaded from a file, for callers that have no handle to keep it in. A path, URL or array may hold something
// else by the next call, so an entry is found by the digests of the very bytes that it was loaded from.
import type { Operation } from "../base/operation";
import { deferred, forLater } from "../base/promises";
import { BLOCK_BYTES, MIB } from "../base/values";
import { digest } from "../engine/hash";
import { DigestedFile, type Digests, hasDigests } from "../io/digests";
import { downloadsOf } from "../io/downloads";
import { hasBytes, type InputFile, readRange } from "../io/file";
import { openArriving, type OpenedFile } from "../io/open";
import type { Role } from "../io/roles";
import { isRemote, type Part, partsOf } from "../io/sources";

const MAX_ENTRIES = 3;
/** Of the files, summed. The latest entry stays whatever its size. */
const MAX_FILE_BYTES = 512 * MIB;
/** How long a call that has its own copy of a file waits for another call that is still downloading. */
const PATIENCE_MS = 1000;

interface Resource {
  readonly alive: boolean;
  /** If not, the call that loaded it goes on reading its file. */
  readonly isWhole?: boolean;
  /** Its file, if it keeps that. Comparing bytes is quicker than hashing them. */
  readonly content?: Uint8Array<ArrayBuffer>;
  dispose(): Promise<void>;
}

export interface Wanted<T> {
  source: unknown;
  /** Tells apart different things that are loaded from the same content. */
  variant: string;
  load: (opening: Promise<InputFile>) => Promise<T>;
}

export interface Lookup<T> {
  /** An entry that probably holds, before its file has been checked; or `undefined` as soon as there is none. */
  likely: Promise<T | undefined>;
  certain: Promise<T>;
}

interface Caller {
  operation: Operation;
  isRemote: boolean;
}

class Entry<T extends Resource> {
  loaded: T | undefined;
  /** The same, once it is whole. */
  value: T | undefined;
  readonly settled = deferred();
  digests: Digests = new Map();
  firstBlock: Promise<Digests> | undefined;
  size = 0;
  version: unknown;
  users = 0;

  /** `loader` is the call that loads it, until that has settled. */
  constructor(
    public place: string | undefined,
    readonly variant: string,
    public loader: Caller | undefined,
  ) {}

  /** Whether the call that loads it is still waiting for a file. */
  get isDownloading(): boolean {
    return this.loader !== undefined && downloadsOf(this.loader.operation).arrivingFiles > 0;
  }
}

/** The paths and URLs of a source that has nothing else. */
function placeOf(parts: Part[]): string | undefined {
  const places = parts.map(({ kind, value }) => (kind === "path" || kind === "url" ? String(value) : undefined));
  return places.every((place) => place !== undefined && !place.startsWith("data:"))
    ? JSON.stringify(places)
    : undefined;
}

export class RecentFiles<T extends Resource> {
  /** Least recently used first. */
  readonly #entries = new Set<Entry<T>>();

  constructor(private readonly role: Role) {}

  /** What it finds is the operation's until that ends, even if it is evicted meanwhile. */
  find({ source, variant, load }: Wanted<T>, operation: Operation): Lookup<T> {
    const parts = partsOf(source, this.role);
    const [place, likely] = [placeOf(parts), deferred<T | undefined>()];
    const caller = { operation, isRemote: isRemote(parts) };
    const opening = operation.watch(openArriving(source, this.role, operation));
    const search = async () => {
      const tried = new Set<Entry<T>>();
      const untried = () => {
        const entries = [...this.#entries].filter((entry) => entry.variant === variant && !tried.has(entry));
        return entries.findLast((entry) => entry.place === place) ?? entries.at(-1);
      };
      for (let entry = untried(); entry; entry = untried()) {
        tried.add(entry);
        this.#borrow(entry, operation);
        const value = await this.#check(entry, opening, place, likely.resolve, caller);
        if (value) return value;
      }
      likely.resolve(undefined);
      return this.#add(new Entry(place, variant, caller), opening, load, operation);
    };
    const certain = operation.watch(search());
    void forLater(certain.finally(() => likely.resolve(undefined)));
    return { likely: likely.promise, certain };
  }

  async clear(): Promise<void> {
    await Promise.all([...this.#entries].map((entry) => this.#evict(entry)));
  }

  async #check(
    entry: Entry<T>,
    opening: Promise<OpenedFile>,
    place: string | undefined,
    onLikely: (value: T) => void,
    { operation, isRemote }: Caller,
  ) {
    const isSamePlace = place !== undefined && place === entry.place;
    const beginsAlike = async () =>
      hasDigests(
        await opening,
        (await entry.firstBlock?.catch(() => undefined)) ?? new Map([[0, Promise.resolve("")]]),
        digest,
      );
    if (entry.loader) {
      // A call on local files holds a turn, so it must not wait for the network.
      if (entry.loader.isRemote && !isRemote) return undefined;
      const loaded = beginsAlike().then((isAlike) => (isAlike ? entry.settled.promise : undefined));
      await Promise.race([loaded, outwait(entry, opening, operation)]);
    }
    const { value } = entry;
    if (!value?.alive) return void (value && this.#evict(entry));
    if (isSamePlace) onLikely(value);

    const file = await opening;
    if (file.version === undefined || file.version !== entry.version) {
      if (!isSamePlace && !value.content && !(await beginsAlike())) return undefined;
      if (!value.content) onLikely(value);
      const isSame = value.content ? hasBytes(file, value.content) : hasDigests(file, entry.digests, digest);
      if (!(await isSame)) return undefined;
      await file.arrival;
      if (file.size !== entry.size) return undefined;
    }
    onLikely(value);
    [entry.place, entry.version] = [place, file.version];
    if (this.#entries.delete(entry)) this.#entries.add(entry);
    void file.close();
    return value;
  }

  async #add(entry: Entry<T>, opening: Promise<OpenedFile>, load: Wanted<T>["load"], operation: Operation): Promise<T> {
    this.#entries.add(entry);
    this.#trim();
    const digesting = opening.then((file) => {
      const digested = new DigestedFile(file, digest, "READ_FAILED");
      [entry.digests, entry.version] = [digested.digests, file.version];
      void forLater(file.arrival.then(() => (entry.size = file.size)));
      return digested;
    });
    entry.firstBlock = forLater(
      digesting
        .then((file) => readRange(file, 0, BLOCK_BYTES))
        .then(() => new Map([...entry.digests].filter(([block]) => block === 0))),
    );

    const settle = () => {
      const { loaded } = entry;
      if (!entry.loader) return;
      entry.loader = undefined;
      if (loaded?.alive && loaded.isWhole !== false) entry.value = loaded;
      else this.#entries.delete(entry);
      this.#trim();
      entry.settled.resolve();
    };
    operation.defer(settle);
    this.#borrow(entry, operation);
    const loaded = (entry.loaded = await load(forLater(digesting)));
    if (loaded.isWhole !== false) settle();
    // The operation has ended meanwhile.
    if (!entry.loader && !entry.value) await loaded.dispose();
    return loaded;
  }

  #borrow(entry: Entry<T>, operation: Operation): void {
    entry.users++;
    operation.defer(async () => {
      entry.users--;
      if (!this.#entries.has(entry) || entry.value?.alive === false) await this.#evict(entry);
    });
  }

  #trim(): void {
    let fileBytes = 0;
    for (const [age, entry] of [...this.#entries].reverse().entries()) {
      fileBytes += entry.size;
      if (age > 0 && (age >= MAX_ENTRIES || fileBytes > MAX_FILE_BYTES)) void this.#evict(entry);
    }
  }

  async #evict(entry: Entry<T>): Promise<void> {
    this.#entries.delete(entry);
    if (entry.users === 0) await entry.value?.dispose();
  }
}

/** Resolves if the entry's call is still downloading a while after this call's file has arrived. */
function outwait(entry: Entry<Resource>, opening: Promise<InputFile>, operation: Operation): Promise<void> {
  return opening.then(async ({ arrival }) => {
    await arrival;
    await new Promise<void>((giveUp) => {
      const timer = setTimeout(() => entry.isDownloading && giveUp(), PATIENCE_MS);
      operation.defer(() => clearTimeout(timer));
      operation.onCancel(() => giveUp());
    });
  });
}
