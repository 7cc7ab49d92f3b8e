// Fixed-base tables: each of the thesis's methods against our Pippenger, the planner's choice, and whole proofs.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { buildPackage } from "../../scripts/lib/package.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { buildWasm } from "../../scripts/lib/wasm.mjs";
import { startGnark } from "../lib/gnark.mjs";
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { duel, interleave } from "../lib/measure.mjs";
import { loadModule } from "../lib/module.mjs";
import { atLeast, atMost, ms, table, times } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const POWERS = [10, 12, 14, 16, 18];
const JUDGED = [12, 16];
/** A construction, then a framework. */
const METHODS = ["bgmw", ...["I", "II", "III", "IV", "V"].flatMap((name) => [`${name}/I`, `${name}/II`])];
const TITLES = { none: "Pippenger", bgmw: "BGMW", "I/I": "Method I", "I/II": "Method II" };
const PROOF_BUDGET = 512 * 2 ** 20;
const PROOF_FLOORS = { "semaphore-32": 1.2, "dense-16": 1.15 };

/** From chapter 5 of Luo's thesis, for each of the powers: additions, milliseconds in G1 and G2, and MiB in G1. */
const THESIS = {
  none: {
    additions: [3.69e4, 1.2e5, 4.06e5, 1.39e6, 4.72e6],
    1: [15.1, 48.7, 165, 551, 1930],
    2: [37.2, 120, 401, 1350, 4720],
  },
  bgmw: {
    additions: [2.46e4, 8.6e4, 2.95e5, 1.05e6, 3.93e6],
    1: [9.89, 34.2, 118, 425, 1620],
    2: [24.5, 83.2, 289, 1040, 3920],
    memory: [2.06, 7.5, 25.5, 90, 336],
  },
  "I/I": {
    additions: [2.22e4, 8.12e4, 2.8e5, 1.03e6, 3.63e6],
    1: [8.96, 32.3, 114, 431, 1500],
    2: [22, 78.9, 278, 1050, 3640],
    memory: [5.62, 21.3, 72, 252, 936],
  },
  "I/II": {
    additions: [3.23e4, 1.09e5, 3.62e5, 1.31e6, 4.49e6],
    1: [13.8, 44.3, 149, 524, 1830],
    2: [34, 108, 363, 1280, 4450],
    memory: [0.288, 1.13, 4.5, 18, 72],
  },
};

const titleOf = (method) => TITLES[method] ?? method;
const thousands = (count) => `${(count / 1000).toFixed(count < 1e5 ? 1 : 0)}k`;
const mebibytes = (count) => `${count.toFixed(count < 100 ? 1 : 0)} MiB`;
const beside = (ours, theirs, format) => format(ours) + (theirs ? ` (${format(theirs)})` : "");
const breakEven = (build, saved) => (saved > 0 ? Math.ceil(build / saved) : "never");

/** The package, with a BLS12-381 build that also knows the constructions by name. */
function withEveryConstruction() {
  const onDemand = { "bls12-381": buildWasm({ features: ["bls12-381", "every-construction"] }) };
  return buildPackage({ outDir: join(root, "target", "every-construction"), codeOnly: true, onDemand });
}

/** A short MSM is noisier, and cheap to repeat. */
function race(host, names, power, rounds) {
  const repeats = power > 16 ? Math.ceil(rounds / 2) : rounds * Math.max(1, 16 - power);
  const contenders = names.map((name) => () => host.call("msm", name));
  return interleave(contenders, repeats, power < 14 ? 3 : 0);
}

/** Gives each method's bytes and speed. Those of a judged size stay loaded. */
async function compareMethods(host, { degree, power, countOf, row, rounds }) {
  const [index, results] = [POWERS.indexOf(power), [{ method: "none", bytes: 0, speed: 1 }]];
  const additions = (method) => beside(countOf(method)[0], THESIS[method]?.additions[index], thousands);
  const loading = await host.call("prepare", "none", "frumious", {});
  row(
    `2^${power}`,
    titleOf("none"),
    "",
    additions("none"),
    ms((await race(host, ["none"], power, rounds))[0]),
    "",
    "",
    "",
    "",
  );
  for (const method of METHODS) {
    const build = (await host.call("prepare", method, "frumious", { precompute: method })) - loading;
    const [plain, time] = await race(host, ["none", method], power, rounds);
    const [[, bytes, radix, glv], thesis] = [countOf(method), THESIS[method]];
    row(
      `2^${power}`,
      titleOf(method),
      `${Math.ceil(Math.log2(radix))}${glv ? ", GLV" : ""}`,
      additions(method),
      ms(time),
      beside(plain / time, thesis && THESIS.none[degree][index] / thesis[degree][index], times),
      beside(bytes / 2 ** 20, thesis && degree * thesis.memory[index], mebibytes),
      ms(Math.max(build, 0)),
      breakEven(Math.max(build, 1), plain - time),
    );
    results.push({ method, bytes, speed: plain / time });
    if (!JUDGED.includes(power)) await host.call("dispose", method);
  }
  return results;
}

/** The budgets are those of the three named methods. The rival is the fastest of all that fit. */
async function judge(host, results, label, power, rounds) {
  const [plain, methodOne] = await race(host, ["none", "I/I"], power, 2 * rounds + 1);
  const rows = [[label, "Method I against Pippenger", ms(methodOne), ms(plain), atLeast(plain / methodOne, 1.2)]];
  for (const { bytes } of results.filter(({ method }) => method !== "none" && TITLES[method])) {
    const [best] = results.filter((result) => result.bytes <= bytes).toSorted((a, b) => b.speed - a.speed);
    await host.call("prepare", "auto", "frumious", { precomputeBytes: bytes });
    const [auto, rival] = await race(host, ["auto", best.method], power, 2 * rounds + 1);
    const measure = `auto in ${mebibytes(bytes / 2 ** 20)} against ${titleOf(best.method)}`;
    rows.push([label, measure, ms(auto), ms(rival), atMost(auto / rival, 1.1)]);
  }
  return rows;
}

export async function sums(options) {
  const [dist, counts, gnark, verdicts] = [
    await withEveryConstruction(),
    await loadModule("bench/counts"),
    startGnark(),
    [],
  ];
  try {
    for (const degree of [1, 2]) {
      const group = `bls12-381/g${degree}`;
      const scalars = readFileSync(`${await gnark.make(group, 2 ** POWERS.at(-1))}.scalars`);
      const columns = ["Points", "Method", "Window", "Additions", "Time", "Speed-up", "Memory", "Build", "Pays after"];
      const row = table(`Tables on ${group}, all cores, in Node, with the thesis's figures in brackets`, ...columns);
      for (const power of POWERS) {
        await withHost("Node", "msm", { dist }, async (host) => {
          await host.call("open", group, 2 ** power, (await gnark.msm(2 ** power)).sum);
          const countOf = (method) =>
            counts.additions(degree, method, scalars.subarray(0, 32 << power), availableParallelism());
          const results = await compareMethods(host, { degree, power, countOf, row, ...options });
          if (JUDGED.includes(power))
            verdicts.push(...(await judge(host, results, `G${degree}, 2^${power}`, power, options.rounds)));
        });
      }
    }
  } finally {
    gnark.close();
  }
  const row = table("Method I and the planner", "Points", "Measure", "Time", "Rival", "Figure", "Floor");
  for (const cells of verdicts) row(...cells);
}

export async function proofs(options) {
  const columns = ["Host", "Circuit", "With tables", "Without", "Figure", "Floor", "Build", "Pays after"];
  const row = table("A warm proof with 512 MiB for tables", ...columns);
  for (const [circuit, floor] of Object.entries(PROOF_FLOORS)) {
    workload(circuit, options);
    for (const name of HOSTS) {
      await withHost(name, "groth16", options, async (host) => {
        await host.call("open", circuit);
        const loading = await host.call("load");
        const build = (await host.call("load", "tables", { precomputeBytes: PROOF_BUDGET })) - loading;
        const contenders = ["tables", "frumious"].map((library) => () => host.call("prove", library));
        const [fast, plain, ratio] = await duel(contenders, 5 * options.rounds);
        const proofsToPay = breakEven(build, plain * (1 - ratio));
        row(name, circuit, ms(fast), ms(plain), atLeast(1 / ratio, floor), ms(build), proofsToPay);
      });
    }
  }
}

export async function run(options) {
  await sums(options);
  await proofs(options);
}
