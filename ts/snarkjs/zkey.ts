import { readVerificationKey } from "../groth16/verification-key";
import type { VerificationKey } from "../types";
import { dropInCall } from "./call";
import { toSource } from "./files";
import { lacking } from "./lacking";
import type { Logger, ZKArtifact } from "./types";

const exportVerificationKey: (zkey: ZKArtifact, logger?: Logger) => Promise<VerificationKey> = (zkey) =>
  dropInCall((task) => readVerificationKey(toSource(zkey), task));

export const zKey = {
  exportVerificationKey,
  ...lacking("zKey", [
    "newZKey",
    "contribute",
    "beacon",
    "exportBellman",
    "bellmanContribute",
    "importBellman",
    "verifyFromR1cs",
    "verifyFromInit",
    "exportJson",
    "exportSolidityVerifier",
  ]),
};
