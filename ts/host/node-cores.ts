// Node 20 counts the host's cores, and ignores a container's quota of them.
// The files are those of the Linux kernel's "Control Group v2" and "CFS Bandwidth Control".
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path/posix";

function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** A group without a quota has "max" or -1, or no file. */
function quotaOf(folder: string): number {
  const text =
    textOf(`${folder}/cpu.max`) || textOf(`${folder}/cpu.cfs_quota_us`) + textOf(`${folder}/cpu.cfs_period_us`);
  const [quota = NaN, period = NaN] = text.split(/\s/).map(Number);
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Infinity;
}

/** The least quota of this process's group and those above it, in whole cores. A container may show only the top one. */
export function coreQuota(root = "/"): number {
  let least = Infinity;
  for (const [, controllers = "", group = "/"] of textOf(join(root, "proc/self/cgroup")).matchAll(
    /^\d+:(.*?):(\/.*)$/gm,
  )) {
    if (controllers !== "" && !controllers.split(",").includes("cpu")) continue;
    const mount = join(root, "sys/fs/cgroup", controllers && "cpu");
    for (let path = group; path !== "/"; path = dirname(path)) least = Math.min(least, quotaOf(mount + path));
    least = Math.min(least, quotaOf(mount));
  }
  return least;
}

let counted: number | undefined;

export function cores(): number {
  return (counted ??= Math.min(availableParallelism(), coreQuota()));
}
