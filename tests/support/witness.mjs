// Runs a circuit's module in this thread, with our host and with snarkjs's.
import { expect, vi } from "vitest";
import { loadCircuit, loadOriginal } from "../../ts/witness/circuit/load";

/** The scalar fields, from each curve's specification. */
export const PRIMES = {
  bn128: 21888242871839275222246405745257275088548364400416034343698204186575808495617n,
  bls12381: 0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n,
  bls12377: 0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001n,
};

export const signalsOf = (input) =>
  Object.entries(input).map(([name, values]) => ({ name, values: [values].flat(Infinity).map(BigInt) }));

/** The values of a .wtns file. */
export function valuesOf(wtns) {
  const hex = Buffer.from(wtns.subarray(76)).reverse().toString("hex");
  return hex
    .match(/.{64}/g)
    .map((digits) => BigInt(`0x${digits}`))
    .reverse();
}

export async function snarkjsWitness(module, input) {
  const { wtns } = await import("snarkjs");
  const output = { type: "mem" };
  const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
  await wtns.calculate(input, module, output).finally(() => log.mockRestore());
  return Buffer.from(output.data);
}

/** All that a caller can see of a run. */
export function outcomeOf(circuit, input) {
  const lines = [];
  try {
    return { wtns: Buffer.from(circuit.calculate(signalsOf(input), (line) => lines.push(line))), lines };
  } catch (error) {
    return { failure: error instanceof WebAssembly.RuntimeError ? "trap" : error.message, lines };
  }
}

/** Returns a function that runs the module rewritten and untouched, requires one outcome of both, and gives it. */
export async function comparing(module) {
  const [rewritten, original] = [await loadCircuit(module), await loadOriginal(module)];
  expect([rewritten.path, original.path]).toEqual(["rewritten", "original"]);
  const spelt = ({ wtns, ...rest }) => ({ values: wtns && valuesOf(wtns), ...rest });
  return (input) => {
    const [ours, theirs] = [outcomeOf(rewritten, input), outcomeOf(original, input)];
    const isSame = theirs.wtns && ours.wtns?.equals(theirs.wtns) && ours.lines.join("\n") === theirs.lines.join("\n");
    if (!isSame) expect(spelt(ours), `for ${Object.values(input).join("; ")}`).toEqual(spelt(theirs));
    return ours;
  };
}
