// The one-party setup against `snarkjs groth16 setup`. snarkjs takes a minute, so there is one round.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkProof, command, frumiousCli, snarkjsCli } from "../lib/command.mjs";
import { atLeast, ms, table } from "../lib/table.mjs";
import { powersOfTau, workload } from "../lib/workloads.mjs";

export function run(options) {
  const [r1cs, witness] = ["circuit.r1cs", "witness.wtns"].map((file) => join(workload("dense-16", options), file));
  const [ptau, dir, frumious] = [powersOfTau("bn128", 16), mkdtempSync(join(tmpdir(), "setup-")), frumiousCli(options)];
  const [ours, theirs] = [
    [frumious, "setup", r1cs],
    [snarkjsCli, "groth16", "setup", r1cs, ptau],
  ].map(([cli, ...args]) => {
    const { time } = command(cli, dir, ...args, "key.zkey");
    command(snarkjsCli, dir, "zkey", "export", "verificationkey", "key.zkey", "verification_key.json");
    command(frumious, dir, "groth16", "prove", "key.zkey", witness, "proof.json", "public.json");
    checkProof(dir);
    return time;
  });
  rmSync(dir, { recursive: true });
  const row = table("Setup", "Circuit", "Measure", "frumious", "snarkjs", "Figure", "Floor");
  row("dense-16", "whole process", ms(ours), ms(theirs), atLeast(theirs / ours, 10));
}
