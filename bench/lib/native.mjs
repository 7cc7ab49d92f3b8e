// The native programs: our crates, and arkworks.
import { join } from "node:path";
import { root, toStderr } from "../../scripts/lib/shell.mjs";
import { cargo, toolchainEnv } from "../../scripts/lib/toolchain.mjs";
import { interleave } from "./measure.mjs";

/** `kind` is "bin" or "example". */
export function buildNative(name, args, rustFlags = [], kind = "bin") {
  cargo(["build", "--profile=native", `--${kind}=${name}`, ...args], { rustFlags, stdio: toStderr });
  return join(
    toolchainEnv(rustFlags).CARGO_TARGET_DIR ?? join(root, "target"),
    "native",
    kind === "bin" ? "" : "examples",
    name,
  );
}

export const buildOurs = () => buildNative("frumious-native-bench", ["--package=frumious-native-bench"]);

/** arkworks takes its assembly only if built for this processor. Ours is built for any, and asks at run time. */
export const buildArkworks = () =>
  buildNative("arkworks-native", ["--package=arkworks-peer", "--features=native"], ["-Ctarget-cpu=native"]);

/** The median times of some requests, each a peer and a line, which must all give one sum. */
export function race(requests, rounds) {
  let expected;
  const contenders = requests.map(([peer, line]) => async () => {
    const { time, sum } = await peer.timed(line);
    if (sum !== (expected ??= sum)) throw new Error(`The contenders disagree on "${line}".`);
    return time;
  });
  return interleave(contenders, rounds);
}
