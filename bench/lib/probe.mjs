// bench/probe, loaded on this thread.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModule } from "./module.mjs";
import { parseTrace } from "./replay.mjs";

export const loadProbe = () => loadModule("bench/probe");

export function loadCircuit(probe, dir) {
  return new probe.Circuit(readFileSync(join(dir, "circuit.zkey")), readFileSync(join(dir, "witness.wtns")));
}

/**
 * Runs the tracers in turn, after a warm-up. Gives the events of each, with their shortest durations: a busy host
 * only ever adds time, and a replay would take one slowed task for an imbalance.
 */
export function bestTraces(tracers, rounds) {
  const runs = Array.from({ length: rounds + 1 }, () => tracers.map((trace) => parseTrace(trace()))).slice(1);
  const best = (tracer, i) => Math.min(...runs.map((run) => run[tracer][i].duration));
  return runs[0].map((events, tracer) => events.map((event, i) => ({ ...event, duration: best(tracer, i) })));
}
