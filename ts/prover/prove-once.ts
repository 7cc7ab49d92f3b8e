// One proof, from files that nothing keeps.
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { ANYTHING, BOOLEAN, checkOptions, publicCall } from "../base/options";
import { currentSettings } from "../base/settings";
import type { Input, ProofResult, Protocol, Source } from "../base/types";
import { CIRCUIT, KEY } from "../io/roles";
import type { Calculation } from "../witness/calculator";
import { flattenInput } from "../witness/input";
import { loadPinnedCircuit } from "./circuits";
import { runProof } from "./flow";
import { FILE_RULES, pinFiles, type Pinned, withPinned } from "./pins";
import { ProvingKey } from "./proving-key";
import type { Holding } from "./schemes";
import type { FileOptions, ProveOptions } from "./types";
import { witnessOfCircuit, witnessOfFile } from "./witnesses";

export interface OneProof {
  zkey: Pinned;
  /** Refuses a key of the other. */
  protocol?: Protocol;
  witness: { wtns: unknown } | (Calculation & { wasm: Pinned });
  verify?: boolean | undefined;
  /** A last look at the key, before its engines end. */
  inspect?: (key: ProvingKey) => Promise<void>;
}

export function proveOnce(
  { zkey, protocol, witness: from, verify, inspect }: OneProof,
  operation: Operation,
): Promise<ProofResult<Protocol>> {
  const settings: Holding = { ...currentSettings(), keep: "nothing" };
  const circuit = "wasm" in from ? { ...from, ...loadPinnedCircuit(from.wasm, operation), runsOnce: true } : undefined;
  // The proof does not wait for workers to end.
  operation.defer(
    () =>
      void circuit?.calculator.then(
        (calculator) => calculator.dispose(),
        () => undefined,
      ),
  );
  const fileWitness = "wtns" in from ? witnessOfFile(from.wtns, operation) : undefined;
  return withPinned(zkey, operation, async (opening, attempt) => {
    const key = ProvingKey.open(opening, protocol, settings, attempt);
    const witness = fileWitness ?? witnessOfCircuit(circuit as NonNullable<typeof circuit>, attempt);
    const result = await runProof({ key, settings, witness, verify }, attempt);
    await inspect?.(await key);
    void (await key).dispose();
    return result;
  });
}

/**
 * Runs the circuit on `input` and proves the result, while the key arrives. It never holds the whole key, and keeps
 * nothing: for more than one proof, use `loadProver`.
 */
export function prove<P extends Protocol = "groth16", T extends object = object>(
  files: { zkey: Source; wasm: Source },
  input: Input<T>,
  options: FileOptions & ProveOptions = {},
): Promise<ProofResult<P>> {
  return publicCall("prove", options, { ...FILE_RULES, verify: BOOLEAN }, (operation) => {
    checkOptions("prove", files, { zkey: ANYTHING, wasm: ANYTHING }, "file");
    const { zkey, wasm } = pinFiles(files, options, { zkey: KEY, wasm: CIRCUIT });
    if (!wasm)
      throw refusal(
        "INVALID_ARGUMENT",
        'prove needs the circuit too, as in { zkey: "circuit.zkey", wasm: "circuit.wasm" }.',
      );
    const witness = { wasm, signals: flattenInput(input), onLog: options.onLog };
    return proveOnce({ zkey, witness, verify: options.verify }, operation) as Promise<ProofResult<P>>;
  });
}
