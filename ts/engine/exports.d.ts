// Generated from rust/wasm by `npm run build`. Change the Rust, and not this file.

/**
 * The bases of an MSM, or one worker's range of them.
 */
export class Bases {
    /**
     * For group 1 or 2. With more than one thread, the pool must be running. All the `shards` together have `count` bases
     * and `budget` bytes for tables.
     */
    constructor(threads: number, group: number, coordinates: string, method: string, budget: number, shards: number, count: number);
    free(): void;
    /**
     * Reads packed points, which messages number from `first`, and reserves the memory of every later job.
     */
    loadBases(points: HostFile, first: number, subgroup_check: boolean, is_edwards: boolean): Job;
    /**
     * Reads packed scalars. Gives one packed point.
     */
    msm(scalars: HostFile): Job;
    /**
     * Builds the tables that were asked for, in up to `budget` bytes, which all the shards share.
     */
    precompute(budget: number): Job;
}

export interface CeremonyEntry {
    hash: Uint8Array;
    name: string;
    beacon?: { value: Uint8Array; logIterations: number };
}

/** `hash` is a key's circuit hash, or the next challenge of a `.ptau`. */
export type CeremonyVerdict = { fault: string } | { hash: Uint8Array; isPrepared: boolean; contributions: CeremonyEntry[] };

/**
 * It loads one thing, and then runs one job at a time.
 */
export class Committer {
    /**
     * Once every shard is loaded: refuses a setup that is in no Lagrange basis.
     */
    checkBlobSetup(file: HostFile, peers: HostPeers): Job;
    /**
     * Gives a blob's commitment.
     */
    commitBlob(blob: Uint8Array | number[], peers: HostPeers): Job;
    /**
     * Reads coefficients. Gives the commitment.
     */
    commitPolynomial(file: HostFile, peers: HostPeers): Job;
    /**
     * Gives a blob's cells, and then their proofs if they are wanted.
     */
    computeCells(blob: Uint8Array | number[], with_proofs: boolean): Job;
    /**
     * Shard `shard` of `shards`. With more than one thread, the pool must be running.
     */
    constructor(threads: number, shard: number, shards: number);
    /**
     * What the other shards run while the first runs a job that takes `peers`.
     */
    follow(peers: HostPeers): Job;
    free(): void;
    /**
     * Reads `trusted_setup.txt`, and reserves the memory of every later job.
     */
    loadBlobSetup(file: HostFile): Job;
    /**
     * Reads a `.zkey`, and reserves the memory of every later job. The leader gives the verification key.
     */
    loadPlonkKey(file: HostFile): Job;
    /**
     * Reads a `.ptau`, and reserves the memory of every later job. Gives the limits that hold, in four bytes each.
     */
    loadPtau(file: HostFile, max_degree?: number | null, max_points?: number | null): Job;
    /**
     * Gives a proof, then a value: at `argument` itself, or at the challenge of that commitment.
     */
    openBlob(blob: Uint8Array | number[], argument: Uint8Array | number[], is_commitment: boolean, peers: HostPeers): Job;
    /**
     * Reads coefficients. Gives the proof, then the value at each of the distinct points.
     */
    openPolynomial(file: HostFile, points: Uint8Array | number[], peers: HostPeers): Job;
    /**
     * Builds a fixed-base table in up to `budget` bytes, which all the shards share.
     */
    precompute(budget: number): Job;
    /**
     * Builds the table that the proofs of cells need.
     */
    prepareCells(): Job;
    /**
     * Reads a `.wtns`. Gives the proof, then the public signals.
     */
    provePlonk(file: HostFile, verify: boolean, peers: HostPeers): Job;
    /**
     * Gives all the cells, then their proofs. An index is one byte.
     */
    recoverCells(indices: Uint8Array | number[], known: Uint8Array | number[]): Job;
    /**
     * Takes a commitment and a proof, end to end.
     */
    verifyBlobValue(pair: Uint8Array | number[], z: Uint8Array | number[], y: Uint8Array | number[]): Job;
    /**
     * Reads blobs, end to end. Takes a commitment and a proof for each.
     */
    verifyBlobs(file: HostFile, pairs: Uint8Array | number[]): Job;
    /**
     * Takes four lists, each end to end.
     */
    verifyCells(commitments: Uint8Array | number[], indices: Uint8Array | number[], known: Uint8Array | number[], proofs: Uint8Array | number[]): Job;
    /**
     * Gives one byte: whether the proof holds for the values at the distinct points.
     */
    verifyOpening(commitment: Uint8Array | number[], points: Uint8Array | number[], values: Uint8Array | number[], proof: Uint8Array | number[]): Job;
}

/** What is unclear is left out. The reader that is then tried says what is wrong with the file. */
export interface Description {
    /** Of a key, an `.r1cs` or a `.ptau`, as snarkjs spells it. */
    curve?: string;
    protocol?: "groth16" | "plonk";
    /** Of a Groth16 key, which may be packed or still arriving: about the size of its `.zkey`. */
    zkeyBytes?: number;
}

export interface HostFile {
    /** Its place among the job's files, by which a refusal blames it. */
    index(): number | undefined;
    /** `Infinity` until its end has landed. */
    size(): number;
    /** The bytes from its start that need no download. If that is less than `wanted`, the job is stepped once it is not. */
    landed(wanted: number): number;
    /** Whether a range, as far as the file goes, can be copied now. If not, the job is stepped once it can. */
    holds(offset: number, length: number): boolean;
    copy(offset: number, target: Uint8Array): void;
}

export interface HostOutput {
    /** Copies a piece. */
    write(bytes: Uint8Array): void;
    /** If so, the job is stepped once there is room. */
    isFull(): boolean;
}

export interface HostPeers {
    /** Copies a message for a shard of the same job. Each slot of each shard takes one. */
    send(shard: number, slot: number, bytes: Uint8Array): void;
    /** The same in a round, in which every shard has a message for every other. It gives up the last round's. */
    deal(shard: number, slot: number, bytes: Uint8Array): void;
    /** A round's messages land once every shard has called this. */
    endRound(): void;
    /** The message in one of this shard's slots, which lands whole. */
    received(slot: number): HostFile;
}

/**
 * Freeing a job before it is done cancels it.
 */
export class Job {
    private constructor();
    /**
     * How much is done, from 0 to 1.
     */
    fraction(): number;
    free(): void;
    /**
     * How much of the key is read, in a job that also proves with it.
     */
    readFraction(): number;
    /**
     * Works for about 50 ms at most. Throws a refusal; the job is then over.
     */
    step(): Step;
    /**
     * The result, once.
     */
    take(): unknown;
}

/** A job whose result is not bytes. */
export interface JobGiving<Result> extends Job {
    readonly gives: Result;
}

/**
 * What outlasts a proof.
 */
export type Keep = "nothing" | "key" | "last proof";

export interface KeyReceipt {
    hash: Uint8Array;
    circuitHash: Uint8Array;
}

export interface PowersResponse {
    hash: Uint8Array;
    nextChallenge: Uint8Array;
    /** Whether the old file had Lagrange forms, which the new one lacks. */
    wasPrepared: boolean;
}

/**
 * One shard of a Groth16 key.
 */
export class Prover {
    /**
     * Shard `shard` of `shards`, on the curve that snarkjs names so. With more than one thread, the pool must be running.
     */
    constructor(threads: number, shard: number, shards: number, curve: string, keep: Keep);
    /**
     * Erases what the last proof left.
     */
    forget(): void;
    free(): void;
    /**
     * The same, from an arkworks key and its `.r1cs`.
     */
    loadArkworksKey(key: HostFile, r1cs: HostFile): Job;
    /**
     * Reads a key, which may still be arriving, and reserves the memory of every later job.
     */
    loadKey(key: HostFile): Job;
    /**
     * Builds fixed-base tables in up to `budget` bytes, which all the shards share.
     */
    precompute(budget: number): Job;
    /**
     * Every shard runs this at once, and the first gives the proof and then the public signals. A key that has not been
     * loaded is read meanwhile.
     */
    prove(unread_key: HostFile | null | undefined, witness: HostFile, peers: HostPeers, verify: boolean): Job;
    /**
     * Of the first shard, once the key is read.
     */
    verificationKey(): Uint8Array;
}

/**
 * Where a job stands after a step.
 */
export type Step = "working" | "waiting" | "done";

/**
 * The name of the field kernel.
 */
export function arithmetic(): string;

/**
 * An `ark_groth16::VerifyingKey`.
 */
export function arkworksKey(key: Uint8Array | number[], compressed: boolean): Uint8Array;

/**
 * An `ark_groth16::Proof`.
 */
export function arkworksProof(proof: Uint8Array | number[], compressed: boolean): Uint8Array;

/**
 * Gives the number of the first constraint that a witness breaks, in four bytes, or nothing.
 */
export function checkWitness(r1cs: HostFile, wtns: HostFile): Job;

/**
 * Writes a Groth16 key after one more contribution.
 */
export function contributeToKey(threads: number, zkey: HostFile, output: HostOutput, name: Uint8Array | number[], entropy: Uint8Array | number[], beacon: Uint8Array | number[], log_iterations: number): JobGiving<KeyReceipt>;

/**
 * `written` must give back the output, from when that has had an empty piece.
 */
export function contributeToPowers(threads: number, ptau: HostFile, output: HostOutput, written: HostFile, name: Uint8Array | number[], entropy: Uint8Array | number[], beacon: Uint8Array | number[], log_iterations: number): JobGiving<PowersResponse>;

/**
 * Waits for no more of the file than its header.
 */
export function describe(file: HostFile): JobGiving<Description>;

/**
 * The reverse of [`to_edwards`].
 */
export function fromEdwards(threads: number, points: HostFile, output: HostOutput): Job;

export function initThreadPool(num_threads: number): Promise<any>;

/**
 * Writes a `.zkey` as a packed key.
 */
export function pack(zkey: HostFile, compress: boolean, output: HostOutput): Job;

/**
 * Writes the powers with their Lagrange forms.
 */
export function preparePowers(threads: number, ptau: HostFile, output: HostOutput): Job;

/**
 * Gives the verification key of a PLONK `.zkey`.
 */
export function readPlonkVerificationKey(file: HostFile): Job;

/**
 * Gives the power of a `.ptau`.
 */
export function readPower(ptau: HostFile): JobGiving<number>;

/**
 * Gives the verification key of a `.zkey`.
 */
export function readVerificationKey(key: HostFile): Job;

/**
 * Gives the width of a `.wtns` file's values in four bytes, then the values.
 */
export function readWitness(wtns: HostFile): Job;

/**
 * Grows the heap by up to `bytes`, so that small jobs leave the memory's size alone.
 */
export function reserveHeap(bytes: number): void;

/**
 * Writes the PLONK key of a circuit, and gives its number of gates.
 */
export function setUpPlonk(threads: number, r1cs: HostFile, ptau: HostFile, output: HostOutput): JobGiving<number>;

/**
 * The one-party setup, which writes a `.zkey`.
 */
export function setup(threads: number, r1cs: HostFile, output: HostOutput): Job;

/**
 * Gives the SHA-256 of a file, as it arrives. Browsers can only hash what fits in one buffer.
 */
export function sha256(file: HostFile): Job;

/**
 * Writes the first Groth16 key of a circuit, and gives its hash.
 */
export function startKey(threads: number, r1cs: HostFile, ptau: HostFile, output: HostOutput): Job;

/**
 * Writes a `.ptau` without contributions, and gives its first challenge.
 */
export function startPowers(threads: number, curve: string, power: number, output: HostOutput): Job;

/**
 * The sum of a few packed points.
 */
export function sumPoints(group: number, points: Uint8Array | number[]): Uint8Array;

/**
 * Reads packed points, and hands out their custom coordinates in pieces.
 */
export function toEdwards(threads: number, points: HostFile, output: HostOutput): Job;

/**
 * Writes the part of a `.ptau` that a lower power needs.
 */
export function truncatePowers(ptau: HostFile, power: number, output: HostOutput): Job;

/**
 * Whether a proof is valid. Throws only for a bad key.
 */
export function verify(key: Uint8Array | number[], public_signals: Uint8Array | number[], proof: Uint8Array | number[]): boolean;

/**
 * Checks a Groth16 key and its record. `origin` is a `.r1cs`, or else the key before any contribution.
 */
export function verifyKey(threads: number, origin: HostFile, is_circuit: boolean, ptau: HostFile, zkey: HostFile): JobGiving<CeremonyVerdict>;

/**
 * Whether a PLONK proof is valid. Throws only for a bad key.
 */
export function verifyPlonk(key: Uint8Array | number[], public_signals: Uint8Array | number[], proof: Uint8Array | number[]): boolean;

/**
 * Checks a `.ptau` and its record.
 */
export function verifyPowers(threads: number, ptau: HostFile): JobGiving<CeremonyVerdict>;

export class wbg_rayon_PoolBuilder {
    build(): void;
    private constructor();
    free(): void;
    mainJS(): string;
    numThreads(): number;
    receiver(): number;
}

export function wbg_rayon_start_worker(receiver: number): void;
