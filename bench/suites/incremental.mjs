// A prover that keeps its last proof's sums, against one that does not. Witnesses are made beforehand.
import { HOSTS, withHost } from "../lib/hosts.mjs";
import { duel } from "../lib/measure.mjs";
import { atLeast, atMost, ms, table } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const CIRCUIT = "semaphore-32";

export async function run(options) {
  workload(CIRCUIT, options);
  const row = table("Incremental proofs", "Host", "What changes", "incremental", "plain", "Figure", "Floor");
  for (const name of HOSTS) {
    await withHost(name, "incremental", { ...options, isolated: false }, async (host) => {
      await host.call("open", CIRCUIT);
      const race = (change) =>
        duel(
          ["incremental", "plain"].map((prover) => () => host.call("prove", prover, change)),
          3 * options.rounds,
          2,
        );
      const [message, everything] = [await race("message"), await race("everything")];
      row(name, "message and scope: speed", ms(message[0]), ms(message[1]), atLeast(1 / message[2], 1.8));
      row(name, "everything: time", ms(everything[0]), ms(everything[1]), atMost(everything[2], 1.05));
    });
  }
}
