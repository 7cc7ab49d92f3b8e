// All that differs between hosts. The build points `#host` at node.ts, browser.ts or workerd.ts, and `#thread`
// at their *-thread.ts, which is all that a worker needs.

/** Gzip, then base64; or, for a host that compiles nothing at run time, an imported module. */
export type PackedModule = string | WebAssembly.Module;

export interface Host {
  cores(): number;
  /** Whether a shared memory can be sent to another thread. */
  canShareMemory(): boolean;
  /** May throw, or report a failure later, where workers are forbidden. */
  spawnWorker(source: string, events: LinkEvents): Link;
  compile(packed: PackedModule): Promise<WebAssembly.Module>;
  /** Somewhere outside this thread's heap for the pieces of a large download. */
  createOverflow(): Promise<Overflow>;
  /** Reads `bytes` before it returns. A page on plain http has none. */
  sha256?: (bytes: Uint8Array<ArrayBuffer>) => Promise<Uint8Array>;
  /** A variable of the environment. */
  variable(name: string): string | undefined;
  files?: Files;
  downloads?: DownloadCache;
}

export interface Thread {
  /** Resolves after the event loop has had a turn, without a timer's delay. */
  nextTask(): Promise<void>;
  /** Frees a buffer now, and leaves it empty. The collector lets tens of MiB pile up first. */
  release(buffer: ArrayBuffer): void;
  createChannel(): MessageChannel;
  /** In a worker: hears the thread that started it, and returns the way to answer. */
  listen(onMessage: (message: never) => void): Link["post"];
}

/** The starter's end of a worker. */
export interface Link {
  post: (message: unknown, transfer: Transferable[]) => void;
  /** Whether the worker should keep a Node process from ending. */
  keepAlive(needed: boolean): void;
  close(): Promise<void>;
}

export interface LinkEvents {
  message: (message: never) => void;
  failure: (cause: string) => void;
}

export interface RandomAccess {
  size: number;
  /** Fills `target` from `offset` on. The range must lie inside `size`. */
  fill(target: Uint8Array, offset: number): Promise<void>;
}

export interface Overflow {
  /** Copies `bytes`, which the caller then reuses. Calls may overlap. */
  store(bytes: Uint8Array<ArrayBuffer>): Promise<RandomAccess | Blob>;
  close(): Promise<void>;
}

export interface OpenedPath {
  /** A pipe can only be streamed. */
  content: RandomAccess | ReadableStream<Uint8Array>;
  close(): Promise<void>;
}

export interface OutputPath {
  path: string;
  /** Only its owner may read it. */
  secret: boolean;
  /** Fails even if the file appears while the work runs. */
  mustBeNew: boolean;
}

export interface Writer {
  /** Appends. Calls must not overlap. */
  write(bytes: Uint8Array): Promise<void>;
  /** Reads back what was written, which a pipe cannot. */
  fill: RandomAccess["fill"];
}

export interface Outputs {
  /** One for each path. */
  writers: Writer[];
  /** Puts every file in place, or none. */
  commit(): Promise<void>;
  /** Does nothing after `commit`. */
  discard(): Promise<void>;
}

export interface Files {
  open(path: string | URL): Promise<OpenedPath>;
  /** The first bytes of the file that an output would replace, and what identifies it by any name. */
  inspect(path: string): Promise<{ identity: string | undefined; start: Uint8Array | undefined }>;
  /** Refuses at once what cannot be written. No file changes before `commit`, but pipes and devices take bytes as they come. */
  create(paths: OutputPath[]): Promise<Outputs>;
}

/** Files by their SHA-256. Storage that is missing, forbidden or full acts as empty. */
export interface DownloadCache {
  get(sha256: string): Promise<Blob | undefined>;
  put(sha256: string, content: ReadableStream<Uint8Array>): Promise<void>;
}
