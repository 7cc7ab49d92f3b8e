// Paths and child processes. Only Node's own modules: this runs before `npm ci` has.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Tools live outside the checkout, so that a second clone reuses them. */
export const cacheDir = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "frumious");

/** For set-up commands: stdout stays clean for callers such as `npm pack --json`. */
export const toStderr = ["ignore", 2, 2];

/** Runs a command in the repository, and throws if it fails. Returns its output when `stdio` pipes it. */
export function run(command, args, options = {}) {
  const result = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    ...options,
  });
  if (result.status !== 0) {
    const cause = result.error?.message ?? result.signal ?? `exit code ${result.status}`;
    throw new Error(`${result.stderr ?? ""}${[command, ...args].join(" ")} failed: ${cause}`);
  }
  return result.stdout;
}

/** Says what is being done, on stderr. */
export const step = (text) => console.error(`${text}…`);

/** For a command whose output matters only if it fails, which `run` then tells. */
export const quietly = ["ignore", "pipe", "pipe"];

/** Runs a command and returns what it printed. */
export function capture(command, args, options = {}) {
  return run(command, args, { stdio: ["ignore", "pipe", "inherit"], ...options });
}

/** Runs a command of one of the development dependencies. */
export function runTool(name, args, options = {}) {
  return run(join(root, "node_modules", ".bin", name), args, options);
}

/** The full path of the first of these programs that is on the path. */
export function findProgram(names, path = process.env.PATH ?? "") {
  return names.flatMap((name) => path.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a script's body. A failure prints one line, since the failed command has already said the rest. */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
