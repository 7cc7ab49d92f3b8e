// One module serves hosts with and without relaxed SIMD. It has one such instruction, f64x2.relaxed_madd, and tries
// that before it relies on it. The build checks that these three bytes occur nowhere else.
const MADD = [0xfd, 0x87, 0x02] as const;
/** v128.bitselect, which has the same type, and nop. */
const STAND_IN = [0xfd, 0x52, 0x01];

/** A module with one function, from a vector `x` to `x·x + x`. */
// prettier-ignore
const PROBE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 6, 1, 96, 1, 123, 1, 123,
  3, 2, 1, 0,
  10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, ...MADD, 11,
]);

/** It may change `bytes`. */
export function compileEngine(bytes: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> {
  const [prefix, rare, last] = MADD;
  if (WebAssembly.validate(PROBE)) return WebAssembly.compile(bytes);
  for (let at = bytes.indexOf(rare); at >= 0; at = bytes.indexOf(rare, at + 1)) {
    if (bytes[at - 1] === prefix && bytes[at + 1] === last) bytes.set(STAND_IN, at - 1);
  }
  return WebAssembly.compile(bytes);
}
