// npm run bench -- [SUITE...] [--check] [--rounds N] [--charts FOLDER] [--dist FOLDER]
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { setUpAndBuild } from "../scripts/lib/set-up.mjs";
import { main, root } from "../scripts/lib/shell.mjs";
import { missedFloors } from "./lib/table.mjs";

const SUITES = [
  ...["visit", "groth16", "witness", "scale", "profile", "page", "incremental", "setup", "ceremony", "large"],
  ...["msm", "fixed-base", "plonk", "kzg", "bandersnatch"],
  ...["kernels", "native", "pmns", "turboplonk"],
];

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      check: { type: "boolean" },
      rounds: { type: "string", default: "5" },
      charts: { type: "string", default: join(root, "target", "charts") },
      dist: { type: "string" },
    },
  });
  const unknown = positionals.find((name) => !SUITES.includes(name));
  if (unknown) throw new Error(`No suite is called ${unknown}. The suites are ${SUITES.join(", ")}.`);
  if (!/^[1-9]\d*$/.test(values.rounds)) throw new Error("--rounds takes a whole number from 1.");

  if (!values.dist) await setUpAndBuild();
  const options = {
    rounds: Number(values.rounds),
    charts: values.charts,
    dist: resolve(values.dist ?? join(root, "dist")),
  };
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}, median of ${options.rounds} rounds`,
  );
  for (const name of positionals.length > 0 ? positionals : SUITES) {
    const suite = await import(`./suites/${name}.mjs`);
    await suite.run(options);
  }
  if (missedFloors.length > 0) console.log(`\nMissed: ${missedFloors.join("; ")}`);
  if (values.check && missedFloors.length > 0) process.exitCode = 1;
});
