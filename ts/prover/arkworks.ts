// ark-groth16's proving keys, and its encodings.
import { curveNamed, CURVES, namesOf } from "../base/curves";
import { refusal } from "../base/errors";
import { Operation } from "../base/operation";
import { ANYTHING, BOOLEAN, checkOptions, publicCall } from "../base/options";
import type { Proof, Source, VerificationKey } from "../base/types";
import { isObject, packNumbers } from "../base/values";
import { EngineSet } from "../engine/engine-set";
import { rust } from "../engine/requests";
import { curveOf, describe, runShared } from "../engine/shared-engine";
import { openFile } from "../io/open";
import { ARKWORKS_KEY, R1CS } from "../io/roles";
import { keyFromJson, proofFromJson } from "../json/groth16";
import { allBelow, TITLES } from "../json/reader";
import { checkSoundness } from "../json/soundness";
import { type KeyKind, LOAD_RULES, loadProverOf } from "./load-prover";
import { ProvingKey } from "./proving-key";
import { GROTH16, type Scheme } from "./schemes";
import type { LoadOptions, Prover } from "./types";

/**
 * An ark-groth16 proving key has no header and no constraints: the `.r1cs` supplies both, and the curve.
 * `sha256.zkey` pins the proving key.
 */
export function loadProver(
  files: { provingKey: Source; r1cs: Source; wasm?: Source },
  options: LoadOptions = {},
): Promise<Prover> {
  return publicCall("loadProver", options, LOAD_RULES, (loading) => {
    checkOptions("This loadProver", files, { provingKey: ANYTHING, r1cs: ANYTHING, wasm: ANYTHING }, "file");
    const constraints = loading.watch(openFile(files.r1cs, R1CS, loading));
    const open: KeyKind["open"] = async (opening, holding, operation) => {
      const [file, r1cs] = await Promise.all([opening, constraints]);
      await file.arrival;
      // A compressed key is half the size of a .zkey's points.
      const key = { file, curve: curveOf(await describe(r1cs, operation)), bytes: 2 * (file.size + r1cs.size) };
      const scheme: Scheme = { ...GROTH16, provesWhileReading: false, load: () => rust.loadArkworksKey(file, r1cs) };
      const needs = { ...(await GROTH16.needs(key, holding)), build: key.curve.id };
      return new ProvingKey(await EngineSet.start(needs, holding, operation), scheme, key, holding);
    };
    return loadProverOf({ role: ARKWORKS_KEY, open }, { zkey: files.provingKey, wasm: files.wasm }, options, loading);
  });
}

function readProof(value: Proof): ReturnType<typeof keyFromJson> {
  const coordinates = proofFromJson(value, TITLES.proof);
  const curve = curveNamed(value.curve);
  if (!curve) throw refusal("INVALID_PROOF", `The proof does not name its curve: ${namesOf(CURVES, "or")}.`);
  if (coordinates && allBelow(coordinates, curve.q)) return { curve, coordinates };
  throw refusal("INVALID_POINT", "A point of the proof is out of range, or is no affine point. Check its curve.");
}

/** The bytes of an `ark_groth16::Proof` or `VerifyingKey`, uncompressed unless you ask. */
export async function serialize(
  value: Proof | VerificationKey,
  options: { compressed?: boolean } = {},
): Promise<Uint8Array> {
  checkOptions("serialize", options, { compressed: BOOLEAN });
  const isKey = isObject(value) && "vk_alpha_1" in value;
  const { curve, coordinates } = isKey ? keyFromJson(value, TITLES.key) : readProof(value as Proof);
  if (isKey) checkSoundness(value, TITLES.key);
  const request = (isKey ? rust.arkworksKey : rust.arkworksProof)(
    packNumbers(coordinates, curve.coordinateBytes),
    options.compressed === true,
  );
  return Operation.run({}, (operation) => runShared(curve.id, request, operation));
}
