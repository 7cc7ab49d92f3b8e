// Runs the rival in a worker, because snarkjs cannot be cancelled in any other way.
/* global importScripts, snarkjs */
importScripts("/snarkjs/snarkjs.min.js");

/** One phase follows another. */
async function timed(run, phase, action) {
  const start = performance.now();
  const result = await action();
  run.phases[phase] = [run.total, (run.total += performance.now() - start)];
  return result;
}

const read = async (file) => new Uint8Array(await (typeof file === "string" ? await fetch(file) : file).arrayBuffer());

onmessage = async ({ data: circuit }) => {
  try {
    const runs = [0, 1].map(() => ({ phases: {}, total: 0 }));
    const [zkey, wasm] = await timed(runs[0], "download", () => Promise.all([circuit.zkey, circuit.wasm].map(read)));
    for (const run of runs) {
      const witness = { type: "mem" };
      await timed(run, "witness", () => snarkjs.wtns.calculate(circuit.input, wasm, witness));
      await timed(run, "proof", () => snarkjs[circuit.protocol].prove(zkey, witness));
    }
    postMessage({ runs });
  } catch (error) {
    postMessage({ failure: error.message });
  }
};
