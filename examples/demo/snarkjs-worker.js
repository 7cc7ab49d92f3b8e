// Runs the rival in a worker, because snarkjs cannot be cancelled in any other way.
/* global importScripts, snarkjs */
importScripts("/snarkjs/snarkjs.min.js");

async function timed(phases, phase, action) {
  const start = performance.now();
  const result = await action();
  phases[phase] = performance.now() - start;
  return result;
}

const read = async (file) => new Uint8Array(await (typeof file === "string" ? await fetch(file) : file).arrayBuffer());

onmessage = async ({ data: circuit }) => {
  try {
    const runs = [{}, {}];
    const [zkey, wasm] = await timed(runs[0], "download", () => Promise.all([circuit.zkey, circuit.wasm].map(read)));
    for (const phases of runs) {
      const witness = { type: "mem" };
      await timed(phases, "witness", () => snarkjs.wtns.calculate(circuit.input, wasm, witness));
      await timed(phases, "proof", () => snarkjs.groth16.prove(zkey, witness));
    }
    postMessage({ runs });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
