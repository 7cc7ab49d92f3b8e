// `wtns.calculate` by both libraries, in Node or a page, from a module in memory. Every witness must be the first one.
import { timed } from "./timed.mjs";

const { bench } = globalThis;
let input, wasm, expected;

export async function open(name) {
  input = JSON.parse(new TextDecoder().decode(await bench.read(`${name}/input.json`)));
  wasm = await bench.read(`${name}/circuit.wasm`);
}

export const importLibrary = (library) => timed(() => bench[library]());

export async function calculate(library) {
  const { wtns } = await bench[library]();
  const output = { type: "mem" };
  const isExpected = ({ data }) =>
    (expected ??= data).length === data.length && data.every((x, i) => x === expected[i]);
  return timed(() => wtns.calculate(input, wasm, output).then(() => output), isExpected);
}
