import { Calls } from "../calls";
import { BLS12_381 } from "../curves";
import type { JobRequest } from "../engine/binding";
import { refusal } from "../base/errors";
import { currentSettings } from "../settings";
import { openFile } from "../source/open";
import { fromBytes, joined, named } from "../source/random-access";
import { BLOB_SETUP } from "../source/roles";
import { tableBudget } from "../tables";
import { Task } from "../task";
import type { Source } from "../types";
import { classOf, concatenate, isList } from "../base/values";
import { Committer } from "./committer";
import type { BlobKzg, BlobKzgOptions } from "./types";

const [BLOB_BYTES, POINT_BYTES, ELEMENT_BYTES] = [131072, 48, 32];
/** Half a gigabyte of them. */
const MOST_BLOBS = 4096;

/** A copy, since the call may wait its turn while the caller reuses the array. */
function sized(value: unknown, name: string, length: number): Uint8Array {
  const found = classOf(value) === "Uint8Array" ? (value as Uint8Array) : undefined;
  if (found?.length === length) return new Uint8Array(found);
  const problem = found ? `has ${found.length} bytes` : `is of type ${classOf(value)}`;
  throw refusal("INVALID_ARGUMENT", `${name} ${problem}. It must be a Uint8Array of ${length} bytes.`);
}

const blobOf = (blob: unknown, name = "The blob") => sized(blob, name, BLOB_BYTES);

const pairOf = (commitment: unknown, proof: unknown, of = "") =>
  concatenate([sized(commitment, `The commitment${of}`, POINT_BYTES), sized(proof, `The proof${of}`, POINT_BYTES)]);

function createBlobKzg(committer: Committer): BlobKzg {
  const calls = new Calls();
  const commit = (request: JobRequest) =>
    Task.run({}, (task) => calls.run(task, () => committer.run({ request, rounds: [1], phase: "msm" }, task)));
  const judge = (request: JobRequest, blobs: Uint8Array[] = []) => {
    const file = named("The blobs", joined(blobs.map(fromBytes)));
    return Task.run({}, (task) => calls.run(task, () => committer.judge(request, [file], task)));
  };

  return {
    blobToKzgCommitment: async (blob) => commit(["commitBlob", blobOf(blob)]),

    async computeKzgProof(blob, z) {
      const record = await commit(["openBlob", blobOf(blob), sized(z, "z", ELEMENT_BYTES), false]);
      return [record.slice(0, POINT_BYTES), record.slice(POINT_BYTES)];
    },

    async computeBlobKzgProof(blob, commitment) {
      const record = await commit(["openBlob", blobOf(blob), sized(commitment, "The commitment", POINT_BYTES), true]);
      return record.slice(0, POINT_BYTES);
    },

    verifyKzgProof: async (commitment, z, y, proof) =>
      judge(["verifyBlobValue", pairOf(commitment, proof), sized(z, "z", ELEMENT_BYTES), sized(y, "y", ELEMENT_BYTES)]),

    verifyBlobKzgProof: async (blob, commitment, proof) =>
      judge(["verifyBlobs", BLOB_BYTES, pairOf(commitment, proof)], [blobOf(blob)]),

    async verifyBlobKzgProofBatch(blobs, commitments, proofs) {
      if (![blobs, commitments, proofs].every((list) => isList(list) && list.length === blobs.length)) {
        throw refusal("INVALID_ARGUMENT", "The blobs, commitments and proofs must be three arrays of one length.");
      }
      if (blobs.length > MOST_BLOBS) {
        throw refusal(
          "LIMIT_EXCEEDED",
          `There are more than ${MOST_BLOBS} blobs, which is the limit. Split the batch.`,
        );
      }
      const pairs = Array.from(blobs, (_, i) => pairOf(commitments[i], proofs[i], ` of blob ${i}`));
      const copies = Array.from(blobs, (blob, i) => blobOf(blob, `Blob ${i}`));
      return judge(["verifyBlobs", copies.length * BLOB_BYTES, concatenate(pairs)], copies);
    },

    dispose() {
      calls.close();
      return committer.dispose();
    },
  };
}

/** EIP-4844, from Ethereum's `trusted_setup.txt`. Every point of the setup is checked to be in its subgroup. */
export function loadBlobKzg(setup: Source, options: BlobKzgOptions = {}): Promise<BlobKzg> {
  return Task.run(options, async (task) => {
    const [settings, tableBytes] = [currentSettings(), tableBudget(options.precomputeBytes)];
    const file = await openFile(setup, BLOB_SETUP, task, (fraction) => task.report("download", fraction));
    const request: JobRequest = ["loadBlobSetup", file.size];
    const [committer] = await Committer.load({ curve: BLS12_381, file, request, settings, tableBytes }, task);
    await committer.run({ request: ["checkBlobSetup"], input: file, rounds: [1], phase: "key" }, task);
    return createBlobKzg(committer);
  });
}
