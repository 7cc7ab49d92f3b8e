// The drop-in's calls for ceremonies, setups and constraint files. Their code loads with the first of them.
import loadCalls from "embedded:ceremony";
import { causeOf, refusal } from "../base/errors";
import type { CallOptions } from "../base/operation";
import { publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { KeyJson, R1csInfo, R1csJson, Symbols } from "../ceremony/types";
import type * as Calls from "./ceremony-calls";
import { publishCurves } from "./curves";
import type { Logger, ZKArtifact } from "./types";
import { unsupportedCalls } from "./unsupported";

/** After snarkjs's own arguments come its logger, and then `signal` and `onProgress`. */
type Call<Args extends unknown[], Result> = (
  ...args: [...Args, logger?: Logger, options?: CallOptions]
) => Promise<Result>;

type Contribute = Call<[old: ZKArtifact, output: ZKArtifact, name?: string, entropy?: string | Uint8Array], Uint8Array>;
type Beacon = Call<
  [old: ZKArtifact, output: ZKArtifact, name: string | undefined, hex: string, log2Iterations: number | string],
  Uint8Array
>;
type SetUp<Result> = Call<[r1cs: ZKArtifact, ptau: ZKArtifact, output: ZKArtifact], Result>;
type VerifyKey = Call<[origin: ZKArtifact, ptau: ZKArtifact, zkey: ZKArtifact], boolean>;

export function ceremonyCalls(): Promise<typeof Calls> {
  return loadCalls().catch((error: unknown) => {
    const remedy = "Serve all of dist/ together, with CORS headers across origins.";
    throw refusal("READ_FAILED", `The package's module for ceremonies cannot be loaded (${causeOf(error)}). ${remedy}`);
  });
}

/** `count` is the number of arguments before the logger. */
function lazy(title: string, name: Exclude<keyof typeof Calls, "renderVerifier">, count: number) {
  return (...args: unknown[]) => {
    const [settings, log, options = {}] = [currentSettings(), ...(args.slice(count) as [Logger?, CallOptions?])];
    publishCurves();
    return publicCall(title, options, {}, async (operation) => {
      const call = (await ceremonyCalls())[name] as (...all: unknown[]) => Promise<never>;
      return call({ operation, settings, log }, ...args);
    });
  };
}

export const powersOfTau = {
  newAccumulator: lazy("newAccumulator", "startPowers", 3) as Call<
    [curve: { name: string }, power: number, output: ZKArtifact],
    Uint8Array
  >,
  contribute: lazy("contribute", "contributeToPowers", 4) as Contribute,
  beacon: lazy("beacon", "beaconToPowers", 5) as Beacon,
  preparePhase2: lazy("preparePhase2", "preparePowers", 2) as Call<[old: ZKArtifact, output: ZKArtifact], undefined>,
  verify: lazy("verify", "verifyPowers", 1) as Call<[ptau: ZKArtifact], boolean>,
  truncate: lazy("truncate", "truncatePowers", 2) as Call<[ptau: ZKArtifact, prefix: string], true>,
  ...unsupportedCalls("powersOfTau", [
    "exportChallenge",
    "challengeContribute",
    "importResponse",
    "convert",
    "exportJson",
  ]),
};

export const keyCalls = {
  newZKey: lazy("newZKey", "startKey", 3) as SetUp<Uint8Array>,
  contribute: lazy("contribute", "contributeToKey", 4) as Contribute,
  beacon: lazy("beacon", "beaconToKey", 5) as Beacon,
  verifyFromR1cs: lazy("verifyFromR1cs", "verifyFromR1cs", 3) as VerifyKey,
  verifyFromInit: lazy("verifyFromInit", "verifyFromInit", 3) as VerifyKey,
  exportJson: lazy("exportJson", "exportKey", 1) as Call<[zkey: ZKArtifact], KeyJson>,
};

export const plonkSetup = lazy("setup", "setUpPlonk", 3) as SetUp<undefined>;

export const r1cs = {
  info: lazy("info", "constraintInfo", 1) as Call<[r1cs: ZKArtifact], R1csInfo>,
  print: lazy("print", "printConstraints", 2) as Call<[info: R1csInfo, symbols: Symbols], undefined>,
  exportJson: lazy("exportJson", "exportConstraints", 1) as Call<[r1cs: ZKArtifact], R1csJson>,
};
