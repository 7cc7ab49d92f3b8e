// The first proof of a first visit: from the script tag to the proof, on a plain page in a new browser context.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as snarkjs from "snarkjs";
import { root } from "../../scripts/lib/shell.mjs";
import { command, frumiousCli } from "../lib/command.mjs";
import { link } from "../lib/link.mjs";
import { interleave } from "../lib/measure.mjs";
import { atLeast, atMost, ms, percent, table } from "../lib/table.mjs";
import { withVisitor } from "../lib/visitor.mjs";
import { workload } from "../lib/workloads.mjs";

const LINKS = { unthrottled: {}, "50 Mbit/s": { megabits: 50, roundTripMs: 40 } };
const KEYS = { ordinary: "circuit.zkey", packed: "circuit.fkey", "packed, whole points": "whole.fkey" };

/** For each link, the keys that are measured, with their floors. */
const CIRCUITS = {
  "semaphore-21": {
    unthrottled: { ordinary: 4.5 },
    "50 Mbit/s": { ordinary: 2.6, packed: 3.5, "packed, whole points": undefined },
  },
  sha256: {
    unthrottled: { ordinary: 6 },
    "50 Mbit/s": { ordinary: 1.8, packed: 4.5, "packed, whole points": undefined },
  },
  "pedersen-mimc": { unthrottled: { ordinary: undefined }, "50 Mbit/s": { ordinary: undefined, packed: undefined } },
};

/** Runs in the page. */
async function firstProof({ library, input, zkey, withProgress }) {
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const start = performance.now();
  await new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src: `/${library}.js`, onload, onerror })),
  );
  const result = await (withProgress
    ? globalThis.frumious.prove({ zkey, wasm: "/circuit.wasm" }, input, {
        onProgress: ({ fraction }) => (document.title = fraction),
      })
    : globalThis[library].groth16.fullProve(input, "/circuit.wasm", zkey));
  const time = performance.now() - start;
  await new Promise((resolve) => setTimeout(resolve, 100));
  return { ...result, time, longestTask: Math.max(0, ...tasks.map(({ duration }) => duration)) };
}

export async function run(options) {
  const row = table(
    "The first visit, in Chromium",
    "Circuit",
    "Link and key",
    "frumious",
    "snarkjs",
    "Figure",
    "Floor",
  );
  const tasks = [];
  const sizes = [];
  await withVisitor(async (visit) => {
    for (const [name, links] of Object.entries(CIRCUITS)) {
      const dir = workload(name, options);
      const [input, key] = ["input.json", "verification_key.json"].map((file) =>
        JSON.parse(readFileSync(join(dir, file))),
      );
      command(frumiousCli(options), dir, "pack", KEYS.ordinary, KEYS.packed);
      command(frumiousCli(options), dir, "pack", "--uncompressed", KEYS.ordinary, KEYS["packed, whole points"]);
      sizes.push([name, statSync(join(dir, KEYS.packed)).size / statSync(join(dir, KEYS.ordinary)).size]);

      for (const [linkName, floors] of Object.entries(links)) {
        const send = link(LINKS[linkName]);
        const routes = {
          "/frumious.js": send(join(options.dist, "frumious.min.js")),
          "/snarkjs.js": send(join(root, "node_modules/snarkjs/build/snarkjs.min.js")),
          ...Object.fromEntries(
            ["circuit.wasm", ...Object.values(KEYS)].map((file) => [`/${file}`, send(join(dir, file))]),
          ),
        };
        const contender = (library, kind, withProgress) => async () => {
          const result = await visit(routes, firstProof, { library, input, zkey: `/${KEYS[kind]}`, withProgress });
          if (!(await snarkjs.groth16.verify(key, result.publicSignals, result.proof)))
            throw new Error(`${library} gave an invalid proof.`);
          if (library === "frumious") tasks.push(result.longestTask);
          return result.time;
        };
        const kinds = Object.keys(floors);
        const contenders = [contender("snarkjs", "ordinary"), ...kinds.map((kind) => contender("frumious", kind))];
        const [theirs, ...ours] = await interleave(contenders, options.rounds, 0);
        kinds.forEach((kind, i) =>
          row(name, `${linkName}, ${kind}`, ms(ours[i]), ms(theirs), atLeast(theirs / ours[i], floors[kind])),
        );
        await contender("frumious", "ordinary", true)();
      }
    }
  });
  await globalThis.curve_bn128?.terminate();
  for (const [name, share] of sizes) row(name, "size of the packed key", "", "", atMost(share, 1 / 3, percent));
  row(
    "all",
    "longest task on the page's thread, with onProgress too",
    "",
    "",
    atMost(Math.max(...tasks), 50, (time) => (time ? ms(time) : "none over 50 ms")),
  );
}
