import { currentSettings } from "../base/settings";
import type { Input, Numbers, ProofOf, ProofResult, Protocol } from "../base/types";
import { solidityCallData } from "../json/calldata";
import { TITLES } from "../json/reader";
import { type NamedProof, proveFromFiles } from "../prover/without-handles";
import { flattenInput } from "../witness/input";
import { dropInCall } from "./call";
import { plonkSetup } from "./ceremony";
import { toSource } from "./files";
import type { Logger, ProverOptions, WitnessOptions, ZKArtifact } from "./types";
import { verifierOf } from "./verify";

/** `witness` is called at once, since callers reuse their input, and one { type: "mem" } object for every witness. */
function prove<P extends Protocol>(
  protocol: P,
  zkey: ZKArtifact,
  options: ProverOptions | undefined,
  witness: () => NamedProof["witness"],
) {
  const settings = { ...currentSettings(), ...(options?.singleThread && { threads: 1 }) };
  return dropInCall((operation) =>
    proveFromFiles(
      { protocol, zkey: toSource(zkey), settings, witness: witness(), verify: options?.verify !== false },
      operation,
    ),
  ) as Promise<ProofResult<P>>;
}

const namespaceOf = <P extends Protocol>(protocol: P) => ({
  fullProve<T extends object>(
    input: Input<T>,
    wasm: ZKArtifact,
    zkey: ZKArtifact,
    _logger?: Logger,
    _witnessOptions?: WitnessOptions,
    proverOptions?: ProverOptions,
  ): Promise<ProofResult<P>> {
    return prove(protocol, zkey, proverOptions, () => ({ signals: flattenInput(input), wasm: toSource(wasm) }));
  },

  prove(zkey: ZKArtifact, wtns: ZKArtifact, _logger?: Logger, proverOptions?: ProverOptions): Promise<ProofResult<P>> {
    return prove(protocol, zkey, proverOptions, () => ({ wtns: toSource(wtns) }));
  },

  verify(key: object, publicSignals: Numbers, proof: ProofOf<P>, logger?: Logger): Promise<boolean> {
    return dropInCall(() => verifierOf(protocol)(key, publicSignals, proof, logger));
  },

  exportSolidityCallData(proof: ProofOf<P>, publicSignals: Numbers): Promise<string> {
    return dropInCall(() => Promise.resolve(solidityCallData(proof, publicSignals, TITLES, protocol)));
  },
});

export const groth16 = namespaceOf("groth16");
export const plonk = { ...namespaceOf("plonk"), setup: plonkSetup };
