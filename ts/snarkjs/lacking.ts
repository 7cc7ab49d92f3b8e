// The parts of snarkjs that frumious does not have. They exist so that an import works and a call explains itself.
import { type FrumiousError, refusal } from "../base/errors";

export type Lacking<Name extends string> = Record<Name, (...args: unknown[]) => Promise<never>>;

export function lacks(what: string): FrumiousError {
  return refusal("UNSUPPORTED_FEATURE", `frumious does not have ${what}. Use snarkjs for it: the files are the same.`);
}

export function lacking<const Name extends string>(namespace: string, names: Name[]): Lacking<Name> {
  const entries = names.map((name) => [name, () => Promise.reject(lacks(`${namespace}.${name}`))]);
  return Object.fromEntries(entries) as Lacking<Name>;
}

export const fflonk = lacking("fflonk", [
  "setup",
  "fullProve",
  "prove",
  "verify",
  "exportSolidityVerifier",
  "exportSolidityCallData",
]);

export const r1cs = lacking("r1cs", ["info", "print", "exportJson"]);

export const powersOfTau = lacking("powersOfTau", [
  "newAccumulator",
  "contribute",
  "beacon",
  "exportChallenge",
  "challengeContribute",
  "importResponse",
  "preparePhase2",
  "verify",
  "truncate",
  "convert",
  "exportJson",
]);
