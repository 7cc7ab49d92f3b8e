// A module has one instruction of relaxed SIMD, which ts/host/fusing.ts replaces on a host that lacks it.
import { setFlagsFromString } from "node:v8";

const MADD = Buffer.from([0xfd, 0x87, 0x02]);
const STAND_IN = [0xfd, 0x52, 0x01];

/** What a Node needs to run a module as it was built. */
export const RELAXED_SIMD_FLAGS = parseInt(process.versions.node) < 21 ? ["--experimental-wasm-relaxed-simd"] : [];

export const allowRelaxedSimd = () => RELAXED_SIMD_FLAGS.forEach((flag) => setFlagsFromString(flag));

function* placesIn(module) {
  for (let at = module.indexOf(MADD); at >= 0; at = module.indexOf(MADD, at + 1)) yield at;
}

export const countFusing = (module) => [...placesIn(module)].length;

export function withoutFusing(module) {
  const copy = Buffer.from(module);
  for (const at of placesIn(module)) copy.set(STAND_IN, at);
  return copy;
}

/** The replacement looks at bytes alone, so those must occur nowhere else. `text` is the module's disassembly. */
export function checkFusing(name, module, text) {
  const relaxed = text.match(/(?<=\()\w+\.relaxed_\w+/g) ?? [];
  const other = relaxed.find((instruction) => instruction !== "f64x2.relaxed_madd");
  if (other) throw new Error(`${name} has ${other}, which some hosts lack.`);
  if (countFusing(module) !== relaxed.length) {
    throw new Error(`${name} has the bytes of f64x2.relaxed_madd where there is no such instruction.`);
  }
}
