// Native gnark and gnark-crypto: peers, and the source of the MSM inputs and of their expected sums.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { findProgram, root, run, toStderr } from "../../scripts/lib/shell.mjs";
import { startPeer } from "./peer.mjs";
import { workloadsDir } from "./workloads.mjs";

export function startGnark() {
  if (!findProgram(["go"])) throw new Error("This suite measures against gnark, which needs Go. Install Go.");
  const binary = join(root, "target", "gnark-peer");
  run("go", ["build", "-o", binary, "."], { cwd: join(root, "bench/gnark"), stdio: toStderr });
  const peer = startPeer(binary);
  return {
    ...peer,
    /** Writes NAME.points and NAME.scalars among the workloads, and gives their path without the ending. */
    async make(group, count, name = "msm") {
      mkdirSync(workloadsDir, { recursive: true });
      const prefix = join(workloadsDir, name);
      await peer.ask(`make ${group} ${count} ${JSON.stringify(prefix)}`);
      return prefix;
    },
  };
}
