// Where a proof's time goes, how much of it is multiplications, and what more cores should give.

import { loadCircuit, loadProbe, bestTraces } from "../lib/probe.mjs";
import { replay, totalTime } from "../lib/replay.mjs";
import { atLeast, ms, percent, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const CIRCUITS = ["semaphore-32", "sha256", "pedersen-mimc", "dense-16"];
const PHASES = ["constraints", "ntt", "quotient", "msm-a", "msm-b", "msm-c-h", "blinding", "verification"];
const THREADS = [8, 16];
/** By vector instructions, the product is 40% of a multiplication and the reduction the rest. */
const PRODUCT_SHARE = 0.4;

function profile(probe, dir, rounds) {
  const circuit = loadCircuit(probe, dir);
  // One multiplication is timed between the proofs, so that both see the same machine.
  const nanoseconds = [];
  const tracer = (threads) => () => {
    const start = performance.now();
    probe.multiply(1e6);
    nanoseconds.push(performance.now() - start);
    probe.counts();
    return circuit.prove(threads);
  };
  const traces = bestTraces([...THREADS, 1].map(tracer), rounds);
  const [products, reductions] = probe.counts();
  circuit.free();
  const multiplications = PRODUCT_SHARE * products + (1 - PRODUCT_SHARE) * reductions;
  return { alone: traces.pop(), split: traces, multiplications, nanoseconds: Math.min(...nanoseconds) };
}

export async function run(options) {
  const [probe, dirs] = [await loadProbe(), CIRCUITS.map((name) => workload(name, options))];
  const profiles = dirs.map((dir) => profile(probe, dir, options.rounds));

  const row = table("Phases on one thread, in Node", "Phase", ...CIRCUITS);
  const each = (label, cell) => row(label, ...profiles.map(cell));
  for (const name of PHASES) each(name, ({ alone }) => ms(totalTime(alone.filter(({ phase }) => phase === name))));
  each("**whole proof**", ({ alone }) => ms(totalTime(alone)));
  each("multiplications counted", ({ multiplications }) => `${(multiplications / 1e6).toFixed(1)} million`);
  each("time of one", ({ nanoseconds }) => `${nanoseconds.toFixed(1)} ns`);
  each("**the limit**: their product", ({ alone, multiplications, nanoseconds }) => {
    const limit = (multiplications * nanoseconds) / 1e6;
    return `${ms(limit)} (${percent(limit / totalTime(alone))})`;
  });

  const predicted = table(
    "Shared mode on more cores: a prediction",
    "Circuit",
    "Threads",
    "Time",
    "Efficiency",
    "Floor",
  );
  for (const [i, { alone, split }] of profiles.entries()) {
    for (const [j, threads] of THREADS.entries()) {
      const time = replay(split[j], threads);
      const floor = CIRCUITS[i] === "dense-16" && threads === 8 ? 0.75 : undefined;
      predicted(CIRCUITS[i], threads, ms(time), atLeast(totalTime(alone) / threads / time, floor, percent));
    }
  }
}
