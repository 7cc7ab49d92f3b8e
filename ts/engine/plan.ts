import { host } from "#host";
import type { Mode, Settings } from "../base/settings";

/** Beyond these, another thread costs more in start-up and memory than it saves. A shard has a memory of its own. */
const DEFAULT_THREAD_LIMIT = { shared: 32, sharded: 16 };

export interface Plan {
  mode: Mode;
  threads: number;
}

export const SINGLE: Plan = { mode: "single", threads: 1 };

/** The ways to run under these settings, fastest first. A mode that was asked for has no fallback. */
export function plansFor({ mode, threads }: Settings): Plan[] {
  if (mode === "single" || (threads ?? host.cores()) === 1) return [SINGLE];
  const parallel = (kind: "shared" | "sharded"): Plan => ({
    mode: kind,
    threads: threads ?? Math.min(host.cores(), DEFAULT_THREAD_LIMIT[kind]),
  });
  if (mode) return [parallel(mode)];
  return [...(host.canShareMemory() ? [parallel("shared")] : []), parallel("sharded"), SINGLE];
}

/** The engines that a key will most likely be split among. */
export function likelyShards(settings: Settings): number {
  const [{ mode, threads } = SINGLE] = plansFor(settings);
  return mode === "sharded" ? threads : 1;
}

let inPlace = false;

/** For a command-line process, whose thread has nothing else to do: a worker would only add its start-up time. */
export function runEnginesInPlace(): void {
  inPlace = true;
}

export function enginesRunInPlace(): boolean {
  return inPlace;
}
