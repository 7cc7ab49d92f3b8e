// The WebAssembly that library/ and translator/ describe. The package's build evaluates this file and ships only its
// values, so that nothing is generated while a user waits.
import { libraryFor } from "./library";
import { translatorModule } from "./translator";
import type { Code } from "./wasm/code";
import { flatten } from "./wasm/linker";
import { toText } from "./wasm/text";

/** The scalar fields of BN254, BLS12-381 and BLS12-377. */
const PRIMES = [
  0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n,
  0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
  0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n,
];

const spell = (code: Code) => toText(flatten(code));

export const TRANSLATOR = spell(translatorModule());

const libraries = PRIMES.map((prime) => libraryFor(prime).link());

/** The library's entries of the type section. */
export const TYPES = spell(libraries[0]?.types ?? []);

/** Its entries of the code section, each for every prime or else for all. Side by side, they compress well. */
export const BODIES = (libraries[0]?.bodies ?? []).map((_, index) => {
  const variants = libraries.map(({ bodies }) => spell(bodies[index] as Code));
  return new Set(variants).size === 1 ? variants.slice(0, 1) : variants;
});
