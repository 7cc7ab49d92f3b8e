// The exports of rust/wasm. Numbers cross as little-endian ordinary values, and infinity is all zero.

/** The values of Rust's `Step`. */
export const WORKING = 0;
export const NEEDS_BYTES = 1;

/** The most that a job asks for at once. */
export const MAX_READ_BYTES = 2 ** 20;

export interface Job {
  /** Works for about 50 ms at most. Throws refusals. */
  step(): number;
  fraction(): number;
  wantedFile(): number;
  wantedOffset(): number;
  wantedLength(): number;
  supply(bytes: Uint8Array): void;
  take(): Uint8Array<ArrayBuffer>;
  /** Cancels the job if it is not done. */
  free(): void;
}

export interface ProverJobs {
  loadKey(size: number): Job;
  loadWitness(size: number): Job;
  prove(verify: boolean): Job;
  evaluate(): Job;
  sumWitness(): Job;
  sumQuotient(size: number): Job;
  finish(partials: Uint8Array, verify: boolean): Job;
}

export interface FileJobs {
  readVerificationKey(size: number): Job;
  readWitness(size: number): Job;
  checkWitness(r1csSize: number, wtnsSize: number): Job;
  sha256(size: number): Job;
}

export interface PoolBuilder {
  receiver(): number;
  build(): void;
}

export interface Binding extends FileJobs {
  initSync(options: { module: WebAssembly.Module; memory: WebAssembly.Memory }): unknown;
  initThreadPool(threads: number): unknown;
  wbg_rayon_start_worker(receiver: number): void;
  arithmetic(): string;
  reserveHeap(bytes: number): void;
  verify(key: Uint8Array, publicSignals: Uint8Array, proof: Uint8Array): boolean;
  Prover: new (threads: number, shard: number, shards: number) => ProverJobs & { forget(): void };
}

type Jobs = ProverJobs & FileJobs;

/** The name of a job, then its arguments. */
export type JobRequest = { [Name in keyof Jobs]: [Name, ...Parameters<Jobs[Name]>] }[keyof Jobs];
