// Whole processes of the two command lines.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

export const snarkjsCli = join(root, "node_modules/snarkjs/build/cli.cjs");
export const frumiousCli = ({ dist }) => join(dist, "cli.cjs");

/** Runs a command line in `cwd`. Gives its wall time in milliseconds, and its peak resident memory in bytes. */
export function command(cli, cwd, ...args) {
  const start = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--require", join(root, "bench/lib/peak.cjs"), cli, ...args],
    {
      cwd,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      encoding: "utf8",
    },
  );
  const time = performance.now() - start;
  if (status !== 0) throw new Error(`${cli} ${args.join(" ")} failed: ${output[1]}${output[2]}`);
  return { time, memory: Number(output[3]) };
}

/** Throws unless snarkjs accepts the proof that a command left in `cwd`. */
export function checkProof(cwd) {
  command(snarkjsCli, cwd, "groth16", "verify", "verification_key.json", "public.json", "proof.json");
}
