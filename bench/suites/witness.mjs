// A witness against snarkjs's, from the same module: the first in a new process or page, and repeated ones.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { root, runTool, toStderr } from "../../scripts/lib/shell.mjs";
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { interleave, median } from "../lib/measure.mjs";
import { atLeast, ms, table } from "../lib/table.mjs";
import { workload, workloadsDir } from "../lib/workloads.mjs";

const LIBRARIES = ["frumious", "snarkjs"];
/** For a repeated witness, and for the first. */
const FLOORS = {
  "semaphore-32": [6, 2.5],
  sha256: [8, 2.5],
  rsa: [8, 2.5],
  ecdsa: [8, 2.5],
  "dense-16": [1, 1],
  silent: [undefined, 1],
};
/** The host goes on optimising one library's code after its call has ended. */
const SETTLING_MS = 200;

const limbs = (number, count) =>
  Array.from({ length: count }, (_, i) => `${BigInt.asUintN(64, number >> BigInt(64 * i))}`);
const MODULUS = BigInt.asUintN(2048, 7n ** 800n) | (1n << 2047n);
/** From SEC 2. */
const SECP256K1 = {
  prime: 2n ** 256n - 2n ** 32n - 977n,
  generator: [
    0x79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798n,
    0x483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8n,
  ],
};

/** These need no key. */
const KEYLESS = {
  rsa: ["bench/circuits", { base: limbs(5n ** 999n % MODULUS, 32), modulus: limbs(MODULUS, 32) }],
  ecdsa: [
    "bench/circuits",
    { point: SECP256K1.generator.map((x) => limbs(x, 4)), prime: limbs(SECP256K1.prime, 4), bits: [1, 0] },
  ],
  silent: ["tests/circuits", { a: 3, b: 4 }],
};

export function prepare(name, options) {
  if (!KEYLESS[name]) return void workload(name, options);
  const [dir, [folder, input]] = [join(workloadsDir, name), KEYLESS[name]];
  if (existsSync(join(dir, "circuit.wasm"))) return;
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "input.json"), JSON.stringify(input));
  const flags = ["--O2", "--wasm", "-l", join(root, "node_modules"), "-o", dir];
  runTool("circom2", [join(root, folder, `${name}.circom`), ...flags], { stdio: toStderr });
  renameSync(join(dir, `${name}_js`, `${name}.wasm`), join(dir, "circuit.wasm"));
}

/** Each round has a new host, and the last one goes on to the repeated witnesses. */
export async function measure(hostName, circuit, options, row) {
  const [imports, firsts] = [LIBRARIES.map(() => []), LIBRARIES.map(() => [])];
  let repeated;
  for (let round = 1; round <= options.rounds; round++) {
    await withHost(hostName, "witness", options, async (host) => {
      const settled = (...message) => setTimeout(SETTLING_MS).then(() => host.call(...message));
      await host.call("open", circuit);
      for (const [i, library] of LIBRARIES.entries()) {
        imports[i].push(await settled("importLibrary", library));
        firsts[i].push(await settled("calculate", library));
      }
      if (round < options.rounds) return;
      const contenders = LIBRARIES.map((library) => () => host.call("calculate", library));
      // Short runs are noisy, and cheap to repeat.
      const isShort = median(firsts[1]) < 500;
      repeated = await interleave(contenders, options.rounds * (isShort ? 5 : 1), isShort ? 5 : 1);
    });
  }
  const report = (what, [ours, theirs], floor) =>
    row(hostName, `${circuit}, ${what}`, ms(ours), ms(theirs), atLeast(theirs / ours, floor));
  const withImport = firsts.map((samples, i) => median(samples.map((time, round) => time + imports[i][round])));
  report("repeated", repeated, FLOORS[circuit][0]);
  report("first", firsts.map(median), FLOORS[circuit][1]);
  report("first, with the import", withImport);
}

export async function run(options) {
  for (const circuit of Object.keys(FLOORS)) prepare(circuit, options);
  const row = table("Witness", "Host", "Measure", "frumious", "snarkjs", "Figure", "Floor");
  for (const host of HOSTS) {
    for (const circuit of Object.keys(FLOORS)) await measure(host, circuit, options, row);
  }
}
