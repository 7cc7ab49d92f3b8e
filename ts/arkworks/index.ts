// The entry point frumious/arkworks.
// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- the declaration bundler starts from this file alone
/// <reference path="../embedded.d.ts" />
import { curveNamed } from "../curves";
import { sharedUtility } from "../engine/utility";
import { refusal } from "../base/errors";
import { keyFromJson, proofFromJson } from "../groth16/json";
import { Groth16Key } from "../groth16/loaded-key";
import { allBelow } from "../protocols/from-json";
import { TITLES } from "../protocols/verify";
import { loadProverWith } from "../prover";
import { currentSettings } from "../settings";
import { openFile } from "../source/open";
import { ARKWORKS_KEY, R1CS } from "../source/roles";
import { Task } from "../task";
import type { LoadOptions, Proof, Prover, Source, VerificationKey } from "../types";
import { isObject, packNumbers } from "../base/values";

/**
 * An ark-groth16 proving key has no header and no constraints: the `.r1cs` supplies both, and the curve.
 * `sha256.zkey` pins the proving key.
 */
export function loadProver(
  files: { provingKey: Source; r1cs: Source; wasm?: Source },
  options: LoadOptions = {},
): Promise<Prover> {
  return Task.run(options, (task) => {
    if (!isObject(files) || !("provingKey" in files && "r1cs" in files)) {
      throw refusal("INVALID_ARGUMENT", "This loadProver takes an object with the files provingKey and r1cs.");
    }
    return loadProverWith(
      { zkey: files.provingKey, wasm: files.wasm },
      options,
      task,
      ARKWORKS_KEY,
      async (opening, tableBytes) => {
        const [key, r1cs] = await task.all([opening, openFile(files.r1cs, R1CS, task)]);
        return Groth16Key.loadArkworks(key, r1cs, currentSettings(), task, tableBytes);
      },
    );
  });
}

function readProof(value: Proof): ReturnType<typeof keyFromJson> {
  const coordinates = proofFromJson(value, TITLES.proof);
  const curve = curveNamed(value.curve);
  if (!curve) throw refusal("INVALID_PROOF", 'The proof does not name its curve: "bn128", "bls12381" or "bls12377".');
  if (coordinates && allBelow(coordinates, curve.q)) return { curve, coordinates };
  throw refusal("INVALID_POINT", "A point of the proof is out of range, or is no affine point. Check its curve.");
}

/** The bytes of an `ark_groth16::Proof` or `VerifyingKey`, uncompressed unless you ask. */
export async function serialize(
  value: Proof | VerificationKey,
  options: { compressed?: boolean } = {},
): Promise<Uint8Array> {
  const isKey = isObject(value) && "vk_alpha_1" in value;
  const { curve, coordinates } = isKey ? keyFromJson(value, TITLES.key) : readProof(value as Proof);
  const { crew } = await sharedUtility(curve.fullBuild);
  const bytes = packNumbers(coordinates, curve.coordinateBytes);
  return (await crew.first.call("compute", [
    isKey ? "arkworksKey" : "arkworksProof",
    bytes,
    options.compressed === true,
  ])) as Uint8Array;
}
