// What differs between the protocols, for a key in its engines.
import { BN254, type Curve } from "../base/curves";
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import type { Settings } from "../base/settings";
import type { ProofResult, Protocol, VerificationKeyOf } from "../base/types";
import { type BuildName, provingBuild } from "../engine/builds";
import { committerNeeds, lead } from "../engine/committer";
import type { EngineSet, Needs } from "../engine/engine-set";
import type { Keep } from "../engine/exports";
import { type FileArgument, PEERS, type Request, rust } from "../engine/requests";
import type { InputFile } from "../io/file";
import * as groth16Json from "../json/groth16";
import * as plonkJson from "../json/plonk";

/** How a key is held. */
export interface Holding extends Settings {
  keep: Keep;
}

export interface KeyFile {
  file: InputFile;
  curve: Curve;
  /** About the size of its `.zkey`. */
  bytes: number;
}

export interface Proving {
  /** Of a key that has not been read, in a scheme that `provesWhileReading`. */
  unread: InputFile | undefined;
  witness: FileArgument[];
  verify: boolean;
}

export interface Scheme {
  title: string;
  provesWhileReading: boolean;
  /** The build for a key of which nothing is known yet. */
  likelyBuild(holding: Holding): BuildName;
  needs(key: KeyFile, holding: Holding): Needs | Promise<Needs>;
  /** How many of the engines take the witness. */
  receivers(engines: EngineSet): number;
  /** Gives the record of the verification key, if it has that at hand. */
  load(file: InputFile): Request<Uint8Array>;
  prove(engines: EngineSet, proving: Proving, operation: Operation): Promise<Uint8Array>;
  keyToJson(record: Uint8Array, curve: Curve): VerificationKeyOf<Protocol>;
  resultToJson(record: Uint8Array, curve: Curve): ProofResult<Protocol>;
}

const groth16Build = (curve: Curve, { memory64, tableBytes }: Holding) =>
  memory64 ? "wasm64" : tableBytes > 0 ? curve.id : provingBuild(curve);

export const GROTH16: Scheme = {
  title: "Groth16",
  provesWhileReading: true,
  likelyBuild: (holding) => groth16Build(BN254, holding),

  needs: ({ curve, bytes }, holding) => ({
    build: groth16Build(curve, holding),
    fileBytes: bytes,
    owner: (threads, shard, shards) => rust.Prover(threads, shard, shards, curve.name, holding.keep),
  }),

  receivers: ({ engines }) => engines.length,
  load: rust.loadKey,

  async prove(engines, { unread, witness, verify }, operation) {
    const [reading, proving] = [operation.meters("key", witness.length), operation.meters("proof", witness.length)];
    const onProgress = (shard: number, fraction: number, readFraction: number) => {
      if (unread) reading(shard, readFraction);
      if (fraction > 0) proving(shard, fraction);
    };
    const requestFor = (shard: number) => rust.prove(unread, witness[shard] as FileArgument, PEERS, verify);
    const [record] = await engines.runOnEach(requestFor, operation, onProgress);
    return record as Uint8Array;
  },

  keyToJson: groth16Json.keyToJson,
  resultToJson: groth16Json.resultToJson,
};

const PLONK: Scheme = {
  title: "PLONK",
  provesWhileReading: false,
  likelyBuild: () => BN254.id,

  needs({ curve, file }, { keep }) {
    if (keep !== "last proof") return committerNeeds(curve, file);
    throw refusal(
      "UNSUPPORTED_FEATURE",
      `${file.name} is for PLONK, and the option incremental is for Groth16. Leave it out.`,
    );
  },

  receivers: () => 1,
  load: rust.loadPlonkKey,
  prove: (engines, { witness: [witness], verify }, operation) =>
    lead(engines, rust.provePlonk(witness as FileArgument, verify, PEERS), "proof", operation),
  keyToJson: plonkJson.keyToJson,
  resultToJson: plonkJson.resultToJson,
};

export const SCHEMES: Record<Protocol, Scheme> = { groth16: GROTH16, plonk: PLONK };
