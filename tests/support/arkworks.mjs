// ark-groth16, through the command in tests/oracle.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { serialize } from "frumious/arkworks";
import { capture, root } from "../../scripts/lib/shell.mjs";
import { cargo } from "../../scripts/lib/toolchain.mjs";
import { scratchFolder } from "./node.mjs";

let program;

function oracle(curve, compressed, ...args) {
  if (!program) {
    cargo(["build", "--quiet", "--package=arkworks-oracle", "--target-dir=target"]);
    program = join(root, "target", "debug", "arkworks-oracle");
  }
  return capture(program, [curve, compressed ? "compressed" : "plain", ...args]).trim();
}

/** Returns the paths of the keys that ark-groth16 makes. */
export function arkworksSetup(curve, r1cs, compressed = false) {
  const folder = scratchFolder();
  const [provingKey, verifyingKey] = ["proving.bin", "verifying.bin"].map((name) => join(folder, name));
  oracle(curve, compressed, "setup", r1cs, provingKey, verifyingKey);
  return { provingKey, verifyingKey };
}

/** `key` is the path of arkworks' own file, or our JSON. */
export async function arkworksAccepts(key, { proof, publicSignals }, compressed = false) {
  const save = async (value) => {
    const path = join(scratchFolder(), "value.bin");
    writeFileSync(path, await serialize(value, { compressed }));
    return path;
  };
  const keyPath = typeof key === "string" ? key : await save(key);
  return oracle(proof.curve, compressed, "verify", keyPath, await save(proof), ...publicSignals) === "true";
}
