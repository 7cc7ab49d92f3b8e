// Whether time and memory for each constraint hold up as circuits grow.
import { statSync } from "node:fs";
import { join } from "node:path";
import { checkProof, command, frumiousCli } from "../lib/command.mjs";
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { atMost, megabytes, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const POWERS = [16, 19];

/** A one-off proof holds one part of the key at a time. */
function oneOff(options) {
  const row = table("One proof from the command line", "Circuit", "Peak memory", "Key file", "Figure", "Floor");
  const dir = workload("dense-19", options);
  const { memory } = command(frumiousCli(options), dir, "groth16", "prove", "circuit.zkey", "witness.wtns");
  checkProof(dir);
  const { size } = statSync(join(dir, "circuit.zkey"));
  row("dense-19", megabytes(memory), megabytes(size), atMost(memory / size, 1));
}

export async function run(options) {
  for (const power of POWERS) workload(`dense-${power}`, options);
  oneOff(options);
  const row = table("Scale", "Host", "For each constraint", "dense-16", "dense-19", "Figure", "Floor");
  for (const name of HOSTS) {
    const measure = async (...hosts) => {
      for (const [i, host] of hosts.entries()) {
        await host.call("open", `dense-${POWERS[i]}`);
        await host.call("load");
      }
      const time = await interleave(
        hosts.map((host) => () => host.call("prove", "frumious")),
        options.rounds,
      );
      const memory = await Promise.all(hosts.map(async (host) => (await host.call("runtime")).memoryBytes));
      const peak = await Promise.all(hosts.map((host) => host.peakMemory()));
      const report = (what, values, format) => {
        const [small, large] = values.map((value, i) => value / 2 ** POWERS[i]);
        row(name, what, format(small), format(large), atMost(large / small, 1));
      };
      report("warm proof", time, (value) => `${(1000 * value).toFixed(1)} µs`);
      report("wasm memory", memory, (value) => `${value.toFixed(0)} B`);
      report("peak resident memory", peak, (value) => `${value.toFixed(0)} B`);
    };
    await withHost(name, "groth16", options, (small) =>
      withHost(name, "groth16", options, (large) => measure(small, large)),
    );
  }
}
