import type { Operation } from "../base/operation";
import type { Protocol, VerificationKeyOf } from "../base/types";
import { provingBuild } from "../engine/builds";
import { committingBuild } from "../engine/committer";
import { rust } from "../engine/requests";
import { curveOf, describe, runShared } from "../engine/shared-engine";
import { openFile } from "../io/open";
import { KEY } from "../io/roles";
import { checkSoundness } from "../json/soundness";
import { SCHEMES } from "./schemes";

/** Reads only the header of the proving key. Refuses one for which anyone can forge proofs. */
export async function readVerificationKey(zkey: unknown, operation: Operation): Promise<VerificationKeyOf<Protocol>> {
  const file = await openFile(zkey, KEY, operation);
  const description = await describe(file, operation);
  const [curve, { protocol = "groth16" }] = [curveOf(description), description];
  const record = await (protocol === "plonk"
    ? runShared(committingBuild(curve, file.name), rust.readPlonkVerificationKey(file), operation)
    : runShared(provingBuild(curve), rust.readVerificationKey(file), operation));
  const key = SCHEMES[protocol].keyToJson(record, curve);
  checkSoundness(key, file.name);
  return key;
}
