// Bandersnatch's multiplication as a TurboPlonk circuit, natively: its gates beside the paper's, and its proofs.
import { execFileSync } from "node:child_process";
import { median } from "../lib/measure.mjs";
import { buildNative } from "../lib/native.mjs";
import { atMost, ms, table } from "../lib/table.mjs";

const METHODS = [
  { method: "Glv", name: "With GLV", paper: 1669 },
  { method: "Plain", name: "Without", paper: 1865 },
];

export function run({ rounds }) {
  const program = buildNative("measure", ["--package=frumious-turboplonk"], [], "example");
  const lines = execFileSync(program, [String(1 + 4 * rounds)], { encoding: "utf8" })
    .trim()
    .split("\n");
  const samples = lines.slice(METHODS.length).map((line) => JSON.parse(line));
  const row = table("TurboPlonk", "Method", "Rows", "Witness", "Proof", "Verification", "Gates", "The paper's");
  for (const { method, name, paper } of METHODS) {
    const own = samples.filter((sample) => sample.method === method);
    const times = [0, 1, 2].map((step) => ms(median(own.map((sample) => sample.times[step]))));
    row(name, own[0].size, ...times, atMost(own[0].gates, paper, String));
  }
}
