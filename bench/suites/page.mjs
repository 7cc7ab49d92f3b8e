// A page without COOP and COEP, where frumious runs in shards.
import { withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { loadCircuit, loadProbe, bestTraces } from "../lib/probe.mjs";
import { replayShards, totalTime } from "../lib/replay.mjs";
import { atLeast, atMost, ms, percent, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const FLOORS = {
  "semaphore-32": { warm: 3.5, repeated: 7 },
  sha256: { warm: 4, repeated: 7 },
  "dense-16": { warm: 4.5 },
};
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

function predict(probe, options) {
  const row = table(`Sharded mode on ${WORKERS} workers: a prediction`, "Circuit", "Time", "Efficiency", "Floor");
  for (const name of Object.keys(FLOORS)) {
    const [whole, sharded] = [1, WORKERS].map((shards) => loadCircuit(probe, workload(name), shards));
    const [alone, inShards] = bestTraces([() => whole.prove(1), () => sharded.proveInShards()], options.rounds);
    for (const circuit of [whole, sharded]) circuit.free();
    const time = replayShards(inShards);
    row(name, ms(time), atLeast(totalTime(alone) / WORKERS / time, name === "dense-16" ? 0.6 : undefined, percent));
  }
}

export async function run(options) {
  for (const circuit of Object.keys(FLOORS)) workload(circuit, options);
  const probe = await loadProbe();
  await race(options);
  predict(probe, options);
}
