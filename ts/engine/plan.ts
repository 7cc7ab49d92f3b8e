import { platform } from "#platform";
import type { Settings } from "../settings";
import type { Mode } from "../types";

/** Beyond these, another thread costs more in start-up and memory than it saves. A shard has a memory of its own. */
const DEFAULT_THREAD_LIMIT = { shared: 32, sharded: 16 };

export interface Plan {
  mode: Mode;
  threads: number;
}

export const SINGLE: Plan = { mode: "single", threads: 1 };

/** The ways to run under these settings, fastest first. A mode that was asked for has no fallback. */
export function plansFor({ mode, threads }: Settings): Plan[] {
  if (mode === "single" || (threads ?? platform.cores()) === 1) return [SINGLE];
  const parallel = (kind: "shared" | "sharded"): Plan => ({
    mode: kind,
    threads: threads ?? Math.min(platform.cores(), DEFAULT_THREAD_LIMIT[kind]),
  });
  if (mode) return [parallel(mode)];
  return [...(platform.canShareMemory() ? [parallel("shared")] : []), parallel("sharded"), SINGLE];
}

let inPlace = false;

/** For a command-line process, whose thread has nothing else to do: a worker would only add its start-up time. */
export function runEnginesInPlace(): void {
  inPlace = true;
}

export function enginesRunInPlace(): boolean {
  return inPlace;
}
