// Predicts a sharded proof's time with a core for each worker, from the time of each step on one.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { median } from "./measure.mjs";

function time(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** The time of one round of messages: from each worker through this thread to every other. */
export async function roundTime(count) {
  const source = `const { parentPort: port } = require("node:worker_threads");
    port.on("message", (letters) => port.postMessage(letters, letters));`;
  const workers = Array.from({ length: count }, () => new Worker(source, { eval: true }));
  let held = workers.map(() => Array.from({ length: count - 1 }, () => new ArrayBuffer(2 ** 16)));
  const times = [];
  while (times.length < 200) {
    const start = performance.now();
    workers.forEach((worker, i) => worker.postMessage(held[i], held[i]));
    held = await Promise.all(workers.map(async (worker) => (await once(worker, "message"))[0]));
    times.push(performance.now() - start);
  }
  await Promise.all(workers.map((worker) => worker.terminate()));
  return median(times);
}

export function loadShards(probe, dir, count) {
  const [zkey, wtns] = ["circuit.zkey", "witness.wtns"].map((name) => readFileSync(join(dir, name)));
  return { wtns, workers: Array.from({ length: count }, (_, index) => new probe.Worker(zkey, index, count)) };
}

/**
 * Makes a verified proof. Gives its steps in order, each as one time for each worker: the caller's copy of the witness,
 * the first stage, A and B, each later stage, and the finish. A stage includes the copies of its letters, in and out.
 */
export function timeShards({ wtns, workers }) {
  const copies = [];
  let [inboxes, isDone] = [[], false];
  const stage = (work) => {
    const received = inboxes;
    inboxes = workers.map(() => []);
    const send = (worker, from) => {
      inboxes.forEach((inbox, to) => to !== from && inbox.push(worker.letterFor(to)));
      worker.keepOwn();
    };
    return workers.map((worker, i) =>
      time(() => {
        received[i]?.forEach((letter) => worker.take(letter));
        isDone = work(worker, i);
        if (!isDone) send(worker, i);
      }),
    );
  };
  const steps = [
    workers.map(() => time(() => copies.push(new Uint8Array(wtns)))),
    stage((worker, i) => worker.begin(copies[i])),
    workers.map((worker) => time(() => worker.sumAAndB())),
  ];
  while (!isDone) steps.push(stage((worker) => worker.advance()));
  const [first, ...others] = workers;
  for (const other of others) first.collect(other);
  // The other shards' A and B came before the last stage.
  steps.at(-1)[0] += time(() => first.prepare());
  return [...steps, [time(() => first.finish())]];
}

/** A worker that sums sees a message only at its next pause, which in G2 is up to this long away. */
const PAUSE_MS = 2.5;

/** No stage starts before all have ended the one before, and a round has passed. A and B fill those waits. */
export function replayShards([copies, first, aAndB, ...stages], round) {
  let copied = 0;
  const workers = first.map((time, i) => ({ free: (copied += copies[i]) + time, unsummed: aAndB[i] }));
  const nextBarrier = () => Math.max(...workers.map(({ free }) => free)) + round;
  const [finish, last] = [stages.pop(), stages.pop()];
  for (const times of [...stages, last]) {
    const barrier = nextBarrier();
    for (const [i, worker] of workers.entries()) {
      const summed = Math.min(worker.unsummed, times === last ? Infinity : barrier - worker.free + PAUSE_MS);
      worker.free = Math.max(barrier, worker.free + summed) + times[i];
      worker.unsummed -= summed;
    }
  }
  return nextBarrier() + finish[0] + round;
}
