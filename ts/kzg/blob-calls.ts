// Each function of EIP-4844 and EIP-7594: from its arguments to a job, and from the job's bytes to its result.
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { refusal } from "../base/errors";
import { classOf, concatenate, isList } from "../base/values";
import { inMemory } from "../engine/local-engine";
import { PEERS, type Request, rust } from "../engine/requests";

const [BLOB_BYTES, CELL_BYTES, POINT_BYTES, ELEMENT_BYTES] = [131072, 2048, 48, 32];
const CELLS = 128;
/** Half a gigabyte of them. */
const MOST_BLOBS = 4096;
/** Every cell of 128 blobs. */
const MOST_CELLS = 16384;

type Value = Uint8Array | string;

export interface BlobCall {
  job: Request<Uint8Array>;
  finish: (result: Uint8Array) => unknown;
}

/** The values of one call. Its results take the form of the first. */
class Values {
  #isHex: boolean | undefined;

  constructor(private readonly takesHex: boolean) {}

  /** It may be the caller's own array. */
  view(value: unknown, name: string, length: number): Uint8Array {
    const isHex = this.takesHex && typeof value === "string";
    this.#isHex ??= isHex;
    const found = isHex ? parseHex(value) : classOf(value) === "Uint8Array" ? (value as Uint8Array) : undefined;
    if (found?.length === length) return found;
    const kind = isHex ? "is not pairs of hexadecimal digits" : `is of type ${classOf(value)}`;
    const wanted = `a Uint8Array of ${length} bytes${this.takesHex ? ", or those bytes in hexadecimal" : ""}`;
    const remedy = typeof value === "string" && !isHex ? " The object from loadBlobKzgSync takes hexadecimal too." : "";
    throw refusal(
      "INVALID_ARGUMENT",
      `${name} ${found ? `has ${found.length} bytes` : kind}. It must be ${wanted}.${remedy}`,
    );
  }

  /** A copy, since the call may wait its turn while the caller reuses the array. */
  read(value: unknown, name: string, length: number): Uint8Array {
    return new Uint8Array(this.view(value, name, length));
  }

  blob(value: unknown): Uint8Array {
    return this.read(value, "The blob", BLOB_BYTES);
  }

  pair(commitment: unknown, proof: unknown, of = ""): Uint8Array {
    return concatenate([
      this.view(commitment, `The commitment${of}`, POINT_BYTES),
      this.view(proof, `The proof${of}`, POINT_BYTES),
    ]);
  }

  /** The values end to end. A refusal calls each by `name` and its number. */
  readAll(values: unknown[], name: string, length: number): Uint8Array {
    return concatenate(Array.from(values, (value, i) => this.view(value, `${name} ${i}`, length)));
  }

  write(bytes: Uint8Array, start: number, length: number): Value {
    const part = bytes.slice(start, start + length);
    return this.#isHex ? `0x${bytesToHex(part)}` : part;
  }

  /** One result for each cell, from `start` on. */
  writeAll(bytes: Uint8Array, start: number, length: number): Value[] {
    return Array.from({ length: CELLS }, (_, i) => this.write(bytes, start + i * length, length));
  }

  /** The specification and most libraries want a pair, and ox wants names. */
  cellsAndProofs(bytes: Uint8Array): Value[][] {
    const [cells, proofs] = [
      this.writeAll(bytes, 0, CELL_BYTES),
      this.writeAll(bytes, CELLS * CELL_BYTES, POINT_BYTES),
    ];
    return Object.defineProperties([cells, proofs], { cells: { value: cells }, proofs: { value: proofs } });
  }
}

function parseHex(text: string): Uint8Array | undefined {
  try {
    return hexToBytes(text.replace(/^0x/i, ""));
  } catch {
    return undefined;
  }
}

function listsOf<Lists extends unknown[]>(names: string, ...lists: Lists) {
  const [first] = lists;
  if (isList(first) && lists.every((list) => isList(list) && list.length === first.length)) {
    return lists as { [Index in keyof Lists]: unknown[] };
  }
  throw refusal("INVALID_ARGUMENT", `The ${names} must be arrays of one length.`);
}

function checkBatch({ length }: unknown[], most: number, noun: string): void {
  if (length <= most) return;
  throw refusal("LIMIT_EXCEEDED", `There are more than ${most} ${noun}, which is the limit. Split the batch.`);
}

function indicesOf(indices: unknown[]): Uint8Array {
  return Uint8Array.from(indices, (index, i) => {
    const number = typeof index === "bigint" ? Number(index) : index;
    if (typeof number === "number" && Number.isInteger(number) && number >= 0 && number < CELLS) return number;
    throw refusal("INVALID_ARGUMENT", `The index of cell ${i} must be a whole number from 0 to ${CELLS - 1}.`);
  });
}

const verdict = (result: Uint8Array) => result[0] === 1;

const BLOB_CALLS = {
  blobToKzgCommitment: (values, blob) => ({
    job: rust.commitBlob(values.blob(blob), PEERS),
    finish: (result) => values.write(result, 0, POINT_BYTES),
  }),

  computeKzgProof: (values, blob, z) => ({
    job: rust.openBlob(values.blob(blob), values.read(z, "z", ELEMENT_BYTES), false, PEERS),
    finish: (result) => [values.write(result, 0, POINT_BYTES), values.write(result, POINT_BYTES, ELEMENT_BYTES)],
  }),

  computeBlobKzgProof: (values, blob, commitment) => ({
    job: rust.openBlob(values.blob(blob), values.read(commitment, "The commitment", POINT_BYTES), true, PEERS),
    finish: (result) => values.write(result, 0, POINT_BYTES),
  }),

  verifyKzgProof: (values, commitment, z, y, proof) => ({
    job: rust.verifyBlobValue(
      values.pair(commitment, proof),
      values.read(z, "z", ELEMENT_BYTES),
      values.read(y, "y", ELEMENT_BYTES),
    ),
    finish: verdict,
  }),

  verifyBlobKzgProof: (values, blob, commitment, proof) => ({
    job: rust.verifyBlobs(inMemory("The blob", values.blob(blob)), values.pair(commitment, proof)),
    finish: verdict,
  }),

  verifyBlobKzgProofBatch(values, ...lists) {
    const [blobs, commitments, proofs] = listsOf("blobs, commitments and proofs", lists[0], lists[1], lists[2]);
    checkBatch(blobs, MOST_BLOBS, "blobs");
    const pairs = Array.from(blobs, (_, i) => values.pair(commitments[i], proofs[i], ` of blob ${i}`));
    const file = inMemory("The blobs", values.readAll(blobs, "Blob", BLOB_BYTES));
    return { job: rust.verifyBlobs(file, concatenate(pairs)), finish: verdict };
  },

  computeCells: (values, blob) => ({
    job: rust.computeCells(values.blob(blob), false),
    finish: (result) => values.writeAll(result, 0, CELL_BYTES),
  }),

  computeCellsAndKzgProofs: (values, blob) => ({
    job: rust.computeCells(values.blob(blob), true),
    finish: (result) => values.cellsAndProofs(result),
  }),

  recoverCellsAndKzgProofs(values, ...lists) {
    const [indices, cells] = listsOf("indices and cells", lists[0], lists[1]);
    if (cells.length > CELLS)
      throw refusal("INVALID_ARGUMENT", `There are ${cells.length} cells, but a blob has ${CELLS}.`);
    return {
      job: rust.recoverCells(indicesOf(indices), values.readAll(cells, "Cell", CELL_BYTES)),
      finish: (result) => values.cellsAndProofs(result),
    };
  },

  verifyCellKzgProofBatch(values, ...lists) {
    const names = "commitments, indices, cells and proofs";
    const [commitments, indices, cells, proofs] = listsOf(names, lists[0], lists[1], lists[2], lists[3]);
    checkBatch(cells, MOST_CELLS, "cells");
    return {
      job: rust.verifyCells(
        values.readAll(commitments, "The commitment of cell", POINT_BYTES),
        indicesOf(indices),
        values.readAll(cells, "Cell", CELL_BYTES),
        values.readAll(proofs, "The proof of cell", POINT_BYTES),
      ),
      finish: verdict,
    };
  },
} satisfies Record<string, (values: Values, ...args: unknown[]) => BlobCall>;

/** A method for each function, which hands `run` the way to its call. They need no `this`, since viem drops it. */
export function blobMethods(takesHex: boolean, run: (prepare: () => BlobCall) => unknown) {
  const entries = Object.entries<(values: Values, ...args: unknown[]) => BlobCall>(BLOB_CALLS);
  return Object.fromEntries(
    entries.map(([name, call]) => [name, (...args: unknown[]) => run(() => call(new Values(takesHex), ...args))]),
  ) as Record<keyof typeof BLOB_CALLS, unknown>;
}
