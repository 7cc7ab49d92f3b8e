// The MSM library: against native gnark-crypto on all cores, and against WebAssembly peers on one thread.
import { sweepChart } from "../lib/chart.mjs";
import { startGnark } from "../lib/gnark.mjs";
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { atLeast, atMost, ms, table } from "../lib/table.mjs";
import { wasmPeers } from "../lib/wasm-peers.mjs";

const NATIVE_FLOORS = { "bn254/g1": 1, "bn254/g2": 1, "bls12-381/g1": 1.2, "bls12-377/g1": 1.2 };
const SWEEPS = {
  "bls12-377/g1": { forms: ["auto", "xyzz", "edwards"], peers: ["arkworks", "mcl-wasm"] },
  "bls12-381/g1": { forms: ["auto"], peers: ["ffjavascript", "mcl-wasm", "montgomery"] },
  "bn254/g1": { forms: ["auto"], peers: ["ffjavascript", "mcl-wasm"] },
};
const POWERS = [8, 10, 12, 14, 16, 18];
const HEADLINE = 16;

async function open(host, gnark, group, power) {
  await host.call("open", group, 2 ** power, (await gnark.msm(2 ** power)).sum);
}

export async function againstNative(gnark, options) {
  const row = table(
    `MSM of 2^${HEADLINE} points, all cores`,
    "Group",
    "Host",
    "frumious",
    "gnark-crypto",
    "Figure",
    "Floor",
  );
  for (const [group, floor] of Object.entries(NATIVE_FLOORS)) {
    await gnark.make(group, 2 ** HEADLINE);
    for (const name of HOSTS) {
      await withHost(name, "msm", options, async (host) => {
        await open(host, gnark, group, HEADLINE);
        await host.call("prepare", "ours", "frumious", {});
        const contenders = [() => host.call("msm", "ours"), async () => (await gnark.msm(2 ** HEADLINE)).time];
        const [ours, theirs] = await interleave(contenders, 2 * options.rounds + 1);
        row(group, name, ms(ours), ms(theirs), atMost(ours / theirs, floor));
      });
    }
  }
}

/** Gives the times of each form and peer, size by size. */
async function sweep(host, gnark, group, settings, { rounds }) {
  const { forms, peers } = SWEEPS[group];
  const names = [...forms, ...peers];
  const series = Object.fromEntries(names.map((name) => [name, []]));
  const row = table(`MSM on ${group}, one thread, in Node`, "Points", ...names, "Lead of auto", "Floor");
  await gnark.make(group, 2 ** POWERS.at(-1));
  for (const power of POWERS) {
    await open(host, gnark, group, power);
    for (const coordinates of forms) await host.call("prepare", coordinates, "frumious", { coordinates, threads: 1 });
    for (const peer of peers) await host.call("prepare", peer, peer, settings[peer]);
    // The smaller sizes have warmed the code, and the larger take the peers seconds to a minute.
    const [count, warmUps] = power < 14 ? [rounds, 2] : [Math.max(1, rounds >> 1), 0];
    const medians = await interleave(
      names.map((name) => () => host.call("msm", name)),
      count,
      warmUps,
    );
    names.forEach((name, i) => series[name].push(medians[i]));
    row(`2^${power}`, ...medians.map(ms), atLeast(Math.min(...medians.slice(forms.length)) / medians[0], 1));
  }
  return series;
}

/** The wasm memory that more bases add, over their packed size. It includes their scalars and buckets. */
async function memoryRatio(host, gnark, coordinates) {
  const sizes = [];
  for (const power of [HEADLINE, HEADLINE + 2]) {
    await open(host, gnark, "bls12-377/g1", power);
    await host.call("prepare", coordinates, "frumious", { coordinates, threads: 1 });
    sizes.push(await host.call("memoryBytes"));
  }
  return (sizes[1] - sizes[0]) / (3 * 2 ** HEADLINE * 96);
}

export async function run(options) {
  const [settings, gnark, panels] = [wasmPeers(), startGnark(), []];
  try {
    await againstNative(gnark, options);
    for (const group of Object.keys(SWEEPS)) {
      await withHost("Node", "msm", options, async (host) => {
        const series = await sweep(host, gnark, group, settings, options);
        panels.push({ title: group, powers: POWERS, series });
        if (!series.edwards) return;
        const at = (name) => series[name][POWERS.indexOf(HEADLINE)];
        const row = table(`BLS12-377 G1 at 2^${HEADLINE}, one thread`, "Measure", "Against", "Figure", "Floor");
        row("Edwards", "our XYZZ", atLeast(at("xyzz") / at("edwards"), 1.25));
        row("auto", "arkworks built for wasm", atLeast(at("arkworks") / at("auto"), 5));
        row("memory for each further base", "its packed size", atMost(await memoryRatio(host, gnark, "auto"), 2));
      });
    }
  } finally {
    gnark.close();
  }
  sweepChart(options, "msm.svg", "MSM time for each point, on one thread (lower is faster)", panels);
}
