import { BN254 } from "../base/curves";
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { ANYTHING, BOOLEAN, BYTE_COUNT, checkOptions, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { ProofResult, Protocol, VerificationKeyOf } from "../base/types";
import { loadBuild } from "../engine/builds";
import type { InputFile } from "../io/file";
import { CIRCUIT, KEY, type Role } from "../io/roles";
import { allowsInsecureKeys, checkSoundness } from "../json/soundness";
import { flattenInput } from "../witness/input";
import { loadPinnedCircuit } from "./circuits";
import { runProof } from "./flow";
import { FILE_RULES, pinFiles, withPinned } from "./pins";
import { ProvingKey } from "./proving-key";
import type { Holding } from "./schemes";
import type { Files, LoadOptions, ProveOptions, Prover } from "./types";
import { type Witness, witnessOfCircuit, witnessOfFile } from "./witnesses";

export const LOAD_RULES = { ...FILE_RULES, precomputeBytes: BYTE_COUNT, incremental: BOOLEAN };

export interface KeyKind {
  role: Role;
  open: (opening: Promise<InputFile>, holding: Holding, operation: Operation) => Promise<ProvingKey>;
}

/** The code of tables loads on demand, which a service worker forbids. They only add speed, so it proves without them. */
async function withTablesIfPossible(holding: Holding): Promise<Holding> {
  if (holding.tableBytes === 0) return holding;
  return loadBuild(BN254.id).then(
    () => holding,
    () => ({ ...holding, tableBytes: 0 }),
  );
}

/** All of loading a prover, for a key of any kind. The options have been checked. */
export async function loadProverOf<P extends Protocol>(
  kind: KeyKind,
  files: Files,
  options: LoadOptions,
  loading: Operation,
): Promise<Prover<P>> {
  const [{ zkey, wasm }, { onLog }] = [pinFiles(files, options, { zkey: kind.role, wasm: CIRCUIT }), options];
  const settings: Holding = { ...currentSettings(options), keep: options.incremental ? "last proof" : "key" };
  const loadKey = async (opening: Promise<InputFile>, operation: Operation) => {
    const key = await kind.open(opening, await withTablesIfPossible(settings), operation);
    await key.read(operation);
    return [key, (await key.verificationKey(operation)) as VerificationKeyOf<P>] as const;
  };
  const circuit = wasm && loadPinnedCircuit(wasm, loading);
  const [[key, verificationKey], calculator] = await loading.all([
    withPinned(zkey, loading, loadKey),
    circuit?.calculator,
  ]);

  const prove = (name: string, options: ProveOptions, witnessFor: (operation: Operation) => Witness) =>
    publicCall(name, options, { verify: BOOLEAN }, (operation) =>
      runProof({ key, settings, witness: witnessFor(operation), verify: options.verify }, operation),
    ) as Promise<ProofResult<P>>;

  return {
    get verificationKey() {
      checkSoundness(verificationKey, key.name, allowsInsecureKeys(settings) || allowsInsecureKeys());
      return verificationKey;
    },

    witnessPath: calculator?.path ?? null,

    prove: (input, options = {}) =>
      prove("prove", options, (operation) => {
        if (!circuit || !calculator) {
          throw refusal("INVALID_ARGUMENT", "prove needs the circuit. Give wasm to loadProver, or call proveWitness.");
        }
        return witnessOfCircuit({ name: circuit.name, calculator, signals: flattenInput(input), onLog }, operation);
      }),

    proveWitness: (wtns, options = {}) => prove("proveWitness", options, (operation) => witnessOfFile(wtns, operation)),

    async dispose() {
      await Promise.all([key.dispose(), calculator?.dispose()]);
    },
  };
}

const ANY_KEY: KeyKind = {
  role: KEY,
  open: (opening, holding, operation) => ProvingKey.open(opening, undefined, holding, operation),
};

/** Parses a key once, for any number of proofs. The key says which protocol and curve it is for; `wasm` is needed by `prove`. */
export function loadProver<P extends Protocol = "groth16">(
  files: Files,
  options: LoadOptions = {},
): Promise<Prover<P>> {
  return publicCall("loadProver", options, LOAD_RULES, (operation) => {
    checkOptions("loadProver", files, { zkey: ANYTHING, wasm: ANYTHING }, "file");
    return loadProverOf<P>(ANY_KEY, files, options, operation);
  });
}
