// Semaphore's proofs of one changing input after another. Each is verified by snarkjs, outside the timing.
import { timed } from "./timed.mjs";

const { bench } = globalThis;
const json = async (name) => JSON.parse(new TextDecoder().decode(await bench.read(name)));

let files, provers;
let count = 0n;

export async function open(circuit) {
  const { loadProver } = await bench.frumious();
  const [zkey, wasm] = await Promise.all(["zkey", "wasm"].map((kind) => bench.read(`${circuit}/circuit.${kind}`)));
  files = { wasm, input: await json(`${circuit}/input.json`), key: await json(`${circuit}/verification_key.json`) };
  provers = { incremental: await loadProver({ zkey }, { incremental: true }), plain: await loadProver({ zkey }) };
}

/** Below 2^250, as Semaphore's secret must be. */
const fresh = () => 7n ** 89n / (3n + count++);

export async function prove(prover, change) {
  const input = { ...files.input, message: fresh(), scope: fresh() };
  if (change === "everything") {
    Object.assign(input, { secret: fresh(), merkleProofSiblings: input.merkleProofSiblings.map(fresh) });
  }
  const [{ wtns }, { groth16 }, witness] = [await bench.frumious(), await bench.snarkjs(), { type: "mem" }];
  await wtns.calculate(input, files.wasm, witness);
  return timed(
    () => provers[prover].proveWitness(witness.data),
    ({ publicSignals, proof }) => groth16.verify(files.key, publicSignals, proof),
  );
}
