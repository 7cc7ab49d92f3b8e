// Each step of a ceremony against snarkjs's, as whole processes. At the default size snarkjs takes a quarter of an
// hour, so there is one round. CEREMONY_POWER sets another size, and CEREMONY_STEPS picks steps by a pattern.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { command, frumiousCli, snarkjsCli } from "../lib/command.mjs";
import { writeDense } from "../lib/dense.mjs";
import { atLeast, atMost, megabytes, ms, table } from "../lib/table.mjs";
import { powersOfTau, workloadsDir } from "../lib/workloads.mjs";

const POWER = Number(process.env.CEREMONY_POWER ?? 16);
const WANTED = new RegExp(process.env.CEREMONY_STEPS ?? "");
const LARGE_POWER = 20;
const ENTROPY = "--entropy=not-a-secret";

/** A step's output, if it has one, is its last argument. It must equal snarkjs's, or else pass `check`. */
const STEPS = [
  { args: ["powersoftau", "contribute", ENTROPY, "0.ptau"], output: "1.ptau", check: ["powersoftau", "verify"] },
  { args: ["powersoftau", "prepare", "phase2", "1.ptau"], output: "final.ptau" },
  { args: ["groth16", "setup", "circuit.r1cs", "final.ptau"], output: "0.zkey" },
  { args: ["zkey", "contribute", ENTROPY, "0.zkey"], output: "1.zkey", check: ["zkvi", "0.zkey", "final.ptau"] },
  // snarkjs takes these two only by their aliases.
  { name: "zkey verify r1cs", args: ["zkvr", "circuit.r1cs", "final.ptau", "1.zkey"] },
  { name: "zkey verify init", args: ["zkvi", "0.zkey", "final.ptau", "1.zkey"] },
].map((step) => ({ name: step.args.filter((word) => /^\w+$/.test(word)).join(" "), ...step }));

/** A folder with the outputs of the steps before this one, which are made on first use. */
function inputsOf(step, frumious) {
  const dir = join(workloadsDir, `ceremony-${POWER}`);
  if (!existsSync(join(dir, "0.ptau"))) {
    mkdirSync(dir, { recursive: true });
    writeDense(dir, 2 ** POWER - 8);
    command(frumious, dir, "powersoftau", "new", "bn128", String(POWER), "0.ptau");
  }
  for (const { args, output } of STEPS.slice(0, STEPS.indexOf(step))) {
    if (output && !existsSync(join(dir, output))) command(frumious, dir, ...args, output);
  }
  return dir;
}

function race({ name, args, output, check }, frumious, dir) {
  const outputs = ["ours", "theirs"].map((side) => (output ? [join(dir, `${side}-${output}`)] : []));
  const [ours, theirs] = [frumious, snarkjsCli].map((cli, side) => command(cli, dir, ...args, ...outputs[side]));
  const files = outputs.flat();
  if (check) files.forEach((file) => command(frumious, dir, ...check, file));
  else if (output && !readFileSync(files[0]).equals(readFileSync(files[1])))
    throw new Error(`${name}: the files differ`);
  files.forEach((file) => rmSync(file));
  return [ms(ours.time), ms(theirs.time), atLeast(theirs.time / ours.time, 8)];
}

/** Preparing powers of this size takes minutes, so these come from a known secret. */
function largeSetup(frumious) {
  const dir = join(workloadsDir, "ceremony-large");
  mkdirSync(dir, { recursive: true });
  writeDense(dir, 2 ** LARGE_POWER - 8);
  const outcome = command(
    frumious,
    dir,
    "groth16",
    "setup",
    "circuit.r1cs",
    powersOfTau("bn128", LARGE_POWER),
    "0.zkey",
  );
  rmSync(dir, { recursive: true });
  return outcome;
}

export function run(options) {
  const frumious = frumiousCli(options);
  const row = table("Ceremony", "Step", "Rows", "frumious", "snarkjs", "Figure", "Floor");
  for (const step of STEPS) {
    if (WANTED.test(step.name)) row(step.name, `2^${POWER}`, ...race(step, frumious, inputsOf(step, frumious)));
  }
  if (!WANTED.test("peak memory")) return;
  const { time, memory } = largeSetup(frumious);
  row("groth16 setup, peak memory", `2^${LARGE_POWER}`, ms(time), "", atMost(memory, 2 ** 31, megabytes));
}
