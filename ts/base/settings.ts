import { BOOLEAN, checkOptions, oneOf, type Rules, wholeNumber } from "./options";

/** One memory and a rayon pool; one memory per worker; or one thread. */
export type Mode = "shared" | "sharded" | "single";

export interface Configuration {
  threads?: number;
  mode?: Mode;
  memory64?: boolean;
  /** Verify under, and export, keys for which anyone can forge proofs. For an app's own tests only. */
  insecureKeys?: boolean;
}

/** How one thing is loaded: the configuration at its call, and what the call adds. */
export interface Settings extends Configuration {
  /** What fixed-base tables may take, in all its engines together. */
  tableBytes: number;
}

const RULES: Rules<Configuration> = {
  threads: wholeNumber(1, 64),
  mode: oneOf("shared", "sharded", "single"),
  memory64: BOOLEAN,
  insecureKeys: BOOLEAN,
};

let current: Configuration = {};

export function currentSettings({ precomputeBytes = 0 }: { precomputeBytes?: number } = {}): Settings {
  return { ...current, tableBytes: Math.floor(Math.min(precomputeBytes, Number.MAX_SAFE_INTEGER)) };
}

/**
 * Optional. Applies to whatever is loaded afterwards. Each call replaces the last one,
 * and what it leaves out goes back to the default: the fastest that the host allows.
 */
export function configure(options: Configuration): void {
  checkOptions("configure", options, RULES);
  const { threads, mode, memory64, insecureKeys } = options;
  current = { threads, mode, memory64, insecureKeys };
}
