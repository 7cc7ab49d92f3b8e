import { BLS12_381 } from "../base/curves";
import { refusal } from "../base/errors";
import { Operation } from "../base/operation";
import { BYTE_COUNT, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Source } from "../base/types";
import { classOf, concatenate, isList } from "../base/values";
import { committerNeeds, judge, lead } from "../engine/committer";
import { EngineSet } from "../engine/engine-set";
import { PEERS, type Request, rust } from "../engine/requests";
import { fileOf } from "../io/file";
import { openFile } from "../io/open";
import { BLOB_SETUP } from "../io/roles";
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

function createBlobKzg(engines: EngineSet): BlobKzg {
  const inTurn = <T>(job: (operation: Operation) => Promise<T>) =>
    Operation.run({}, (operation) => engines.inTurn(operation, () => job(operation)));
  const commit = (request: Request<Uint8Array>) => inTurn((operation) => lead(engines, request, "msm", operation));
  const verdict = (request: Request<Uint8Array>) => inTurn((operation) => judge(engines, request, operation));

  return {
    blobToKzgCommitment: async (blob) => commit(rust.commitBlob(blobOf(blob), PEERS)),

    async computeKzgProof(blob, z) {
      const record = await commit(rust.openBlob(blobOf(blob), sized(z, "z", ELEMENT_BYTES), false, PEERS));
      return [record.slice(0, POINT_BYTES), record.slice(POINT_BYTES)];
    },

    async computeBlobKzgProof(blob, commitment) {
      const record = await commit(
        rust.openBlob(blobOf(blob), sized(commitment, "The commitment", POINT_BYTES), true, PEERS),
      );
      return record.slice(0, POINT_BYTES);
    },

    verifyKzgProof: async (commitment, z, y, proof) =>
      verdict(
        rust.verifyBlobValue(pairOf(commitment, proof), sized(z, "z", ELEMENT_BYTES), sized(y, "y", ELEMENT_BYTES)),
      ),

    verifyBlobKzgProof: async (blob, commitment, proof) =>
      verdict(rust.verifyBlobs(fileOf("The blobs", blobOf(blob)), pairOf(commitment, proof))),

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
      return verdict(rust.verifyBlobs(fileOf("The blobs", concatenate(copies)), concatenate(pairs)));
    },

    dispose: () => engines.dispose(),
  };
}

/** EIP-4844, from Ethereum's `trusted_setup.txt`. Every point of the setup is checked to be in its subgroup. */
export function loadBlobKzg(setup: Source, options: BlobKzgOptions = {}): Promise<BlobKzg> {
  return publicCall("loadBlobKzg", options, { precomputeBytes: BYTE_COUNT }, async (operation) => {
    const settings = currentSettings(options);
    const file = await openFile(setup, BLOB_SETUP, operation);
    const engines = await EngineSet.start(await committerNeeds(BLS12_381, file), settings, operation);
    await engines.load("key", () => rust.loadBlobSetup(file), operation);
    await lead(engines, rust.checkBlobSetup(file, PEERS), "key", operation);
    return createBlobKzg(engines);
  });
}
