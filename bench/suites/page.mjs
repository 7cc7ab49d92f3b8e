// A page without COOP and COEP, where frumious runs in shards.
import { withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { loadCircuit, loadProbe, bestTraces } from "../lib/probe.mjs";
import { totalTime } from "../lib/replay.mjs";
import { loadShards, replayShards, roundTime, timeShards } from "../lib/shards.mjs";
import { atLeast, atMost, ms, percent, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const FLOORS = {
  "semaphore-32": { warm: 10, repeated: 7 },
  sha256: { warm: 10, repeated: 7 },
  "pedersen-mimc": { warm: 10 },
  "dense-16": { warm: 10 },
  "dense-bls-14": { warm: 8 },
};
/** The probe is built for BN254. */
const REPLAYED = Object.keys(FLOORS).filter((name) => !name.includes("bls"));
const LIBRARIES = ["frumious", "snarkjs"];
const WORKERS = 8;

const onNewPage = (options, use) => withHost("Chromium", "groth16", { ...options, isolated: false }, use);

/** On pages of its own, so that collecting the garbage of snarkjs's proofs is not counted as ours. */
export async function longestTask(options) {
  const tasks = [];
  for (const [circuit, floors] of Object.entries(FLOORS)) {
    await onNewPage(options, async (page) => {
      await page.call("open", circuit);
      if (floors.repeated) for (let call = 0; call < 2; call++) await page.call("fullProve", "frumious");
      await page.call("load");
      await page.call("prove", "frumious");
      tasks.push(await page.call("longestTaskOfOurs"));
    });
  }
  return Math.max(...tasks);
}

async function race(options) {
  const row = table(
    "A page without isolation, in Chromium",
    "Circuit",
    "Measure",
    "frumious",
    "snarkjs",
    "Figure",
    "Floor",
  );

  for (const [circuit, floors] of Object.entries(FLOORS)) {
    const report = (measure, [ours, theirs], floor) =>
      row(circuit, measure, ms(ours), ms(theirs), atLeast(theirs / ours, floor));
    await onNewPage(options, async (page) => {
      const both = (action) =>
        interleave(
          LIBRARIES.map((library) => () => page.call(action, library)),
          options.rounds,
        );
      await page.call("open", circuit);
      await page.call("load");
      const { mode, threads } = await page.call("runtime");
      if (threads > 1 && mode !== "sharded") throw new Error(`The page ran in the ${mode} mode.`);
      report("warm proof from a witness", await both("prove"), floors.warm);
      if (floors.repeated) report("`fullProve`, repeated", await both("fullProve"), floors.repeated);
    });
  }
  row(
    "all",
    "longest main-thread task",
    "",
    "",
    atMost(await longestTask(options), 50, (time) => (time ? ms(time) : "none over 50 ms")),
  );
}

export async function predict(options) {
  const probe = await loadProbe();
  const row = table(`Sharded mode on ${WORKERS} workers: a prediction`, "Circuit", "Time", "Efficiency", "Floor");
  const round = await roundTime(WORKERS);
  row("one round of messages", ms(round), "", "");
  for (const name of REPLAYED) {
    const [whole, shards, runs] = [loadCircuit(probe, workload(name)), loadShards(probe, workload(name), WORKERS), []];
    const both = () => (runs.push(timeShards(shards)), whole.prove(1));
    const [alone] = bestTraces([both], options.rounds);
    for (const held of [whole, ...shards.workers]) held.free();
    const best = runs[0].map((times, step) => times.map((_, i) => Math.min(...runs.map((run) => run[step][i]))));
    const time = replayShards(best, round);
    row(name, ms(time), atLeast(totalTime(alone) / WORKERS / time, 0.7, percent));
  }
}

export async function run(options) {
  for (const circuit of Object.keys(FLOORS)) workload(circuit, options);
  await race(options);
  await predict(options);
}
