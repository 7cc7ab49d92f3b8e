// Groth16 against snarkjs: whole and warm proofs, verification, loading, memory, the command line and the download.
// Then against native gnark.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { barChart } from "../lib/chart.mjs";
import { checkProof, command, frumiousCli, snarkjsCli } from "../lib/command.mjs";
import { startGnark } from "../lib/gnark.mjs";
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { atLeast, atMost, megabytes, ms, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const FLOORS = { "semaphore-32": 10, sha256: 10, "pedersen-mimc": 10, "dense-16": 10, "dense-bls-14": 8 };
const VERIFICATION_FLOORS = { Node: 5, Chromium: 2 };
const LIBRARIES = ["frumious", "snarkjs"];

async function inHost(name, options, row, bars) {
  const both = (host, action) => LIBRARIES.map((library) => () => host.call(action, library));
  for (const [circuit, floor] of Object.entries(FLOORS)) {
    await withHost(name, "groth16", options, async (host) => {
      await host.call("open", circuit);
      const whole = await interleave(both(host, "fullProve"), options.rounds);
      row(name, `\`fullProve\`, ${circuit}`, ...whole.map(ms), atLeast(whole[1] / whole[0]));
      bars.push({ label: `${circuit}, ${name}`, ours: whole[0], theirs: whole[1] });
      await host.call("load");
      const [ours, theirs] = await interleave(both(host, "prove"), options.rounds);
      row(name, `warm proof, ${circuit}`, ms(ours), ms(theirs), atLeast(theirs / ours, floor));
      if (circuit === "semaphore-32") {
        const [ours, theirs] = await interleave(both(host, "verify"), 5 * options.rounds, 5);
        row(name, `verification, ${circuit}`, ms(ours), ms(theirs), atLeast(theirs / ours, VERIFICATION_FLOORS[name]));
      } else if (circuit === "dense-16") {
        const [load] = await interleave([() => host.call("load")], options.rounds, 0);
        row(name, `loadProver ÷ our warm proof, ${circuit}`, ms(load), "", atMost(load / ours, 0.5));
      }
    });
  }
  for (const circuit of ["semaphore-32", "dense-16"]) {
    const peak = (library) => () =>
      withHost(name, "groth16", options, async (host) => {
        await host.call("open", circuit);
        if (library === "frumious") await host.call("load");
        await host.call("prove", library, false);
        return host.peakMemory();
      });
    const [ours, theirs] = await interleave(LIBRARIES.map(peak), 1, 0);
    row(name, `peak memory, ${circuit}`, megabytes(ours), megabytes(theirs), atMost(ours / theirs, 1));
  }
}

async function onCommandLine(options, row) {
  const both = (circuit, measure, ...args) =>
    [frumiousCli(options), snarkjsCli].map((cli) => () => {
      const result = command(cli, workload(circuit), "groth16", ...args, "proof.json", "public.json");
      checkProof(workload(circuit));
      return result[measure];
    });
  const fullProve = both("semaphore-32", "time", "fullprove", "input.json", "circuit.wasm", "circuit.zkey");
  const time = await interleave(fullProve, options.rounds);
  row("CLI", "`fullprove`, semaphore-32, whole process", ...time.map(ms), atLeast(time[1] / time[0], 5));
  const memory = await interleave(both("dense-16", "memory", "prove", "circuit.zkey", "witness.wtns"), 1, 0);
  row("CLI", "`prove`, dense-16, peak memory", ...memory.map(megabytes), atMost(memory[0] / memory[1], 0.6));
}

/** gnark sums one more query, B in G1, and does not verify. Each library makes its own key. */
export async function againstGnark(options) {
  const gnark = startGnark();
  try {
    await gnark.ask(`dense ${2 ** 16 - 8}`);
    const row = table("A warm dense-16 proof, against native code", "Host", "frumious", "gnark", "Figure", "Floor");
    for (const name of HOSTS) {
      await withHost(name, "groth16", { ...options, isolated: false }, async (host) => {
        await host.call("open", "dense-16");
        await host.call("load");
        const contenders = [() => host.call("prove", "frumious"), async () => (await gnark.timed("prove")).time];
        const [ours, theirs] = await interleave(contenders, options.rounds);
        row(name, ms(ours), ms(theirs), atMost(ours / theirs, 1));
      });
    }
  } finally {
    gnark.close();
  }
}

export async function run(options) {
  for (const circuit of Object.keys(FLOORS)) workload(circuit, options);
  const row = table("Groth16", "Host", "Measure", "frumious", "snarkjs", "Figure", "Floor");
  const bars = [];
  for (const host of HOSTS) await inHost(host, options, row, bars);
  await onCommandLine(options, row);
  const kilobytes = (bytes) => `${(bytes / 1000).toFixed(0)} KB`;
  const download = gzipSync(readFileSync(join(options.dist, "frumious.min.js"))).length;
  row("Page", "download for BN254 Groth16, gzipped", kilobytes(download), "", atMost(download, 275_000, kilobytes));
  barChart(options, "groth16.svg", "Groth16, from an input to a proof (shorter is faster)", bars);
  await againstGnark(options);
}
