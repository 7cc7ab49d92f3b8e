// The parts of snarkjs that frumious does not have. They exist so that an import works and a call explains itself.
import { type FrumiousError, refusal } from "../base/errors";

export type Unsupported<Name extends string> = Record<Name, (...args: unknown[]) => Promise<never>>;

export function unsupported(what: string): FrumiousError {
  return refusal("UNSUPPORTED_FEATURE", `frumious does not have ${what}. Use snarkjs for it: the files are the same.`);
}

export function unsupportedCalls<const Name extends string>(namespace: string, names: Name[]): Unsupported<Name> {
  const entries = names.map((name) => [name, () => Promise.reject(unsupported(`${namespace}.${name}`))]);
  return Object.fromEntries(entries) as Unsupported<Name>;
}

export const fflonk = unsupportedCalls("fflonk", [
  "setup",
  "fullProve",
  "prove",
  "verify",
  "exportSolidityVerifier",
  "exportSolidityCallData",
]);
