// Native gnark-crypto: a peer, and the source of the MSM inputs and of their expected sums.
import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { cacheDir, findProgram, root, run, toStderr } from "../../scripts/lib/shell.mjs";
import { workloadsDir } from "./workloads.mjs";

export function startGnark() {
  if (!findProgram(["go"])) throw new Error("This suite measures against gnark-crypto, which needs Go. Install Go.");
  const binary = join(cacheDir, "gnark-peer");
  run("go", ["build", "-o", binary, "."], { cwd: join(root, "bench/gnark"), stdio: toStderr });
  const child = spawn(binary, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (line) => {
    child.stdin.write(`${line}\n`);
    return (await lines.next()).value.split(" ");
  };
  return {
    /** Writes msm.points and msm.scalars among the workloads. */
    async make(group, count) {
      mkdirSync(workloadsDir, { recursive: true });
      await ask(`make ${group} ${count} ${JSON.stringify(join(workloadsDir, "msm"))}`);
    },
    async msm(count) {
      const [time, sum] = await ask(`msm ${count}`);
      return { time: Number(time), sum };
    },
    close: () => child.stdin.end(),
  };
}
