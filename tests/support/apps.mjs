// Fresh projects, outside the repository, that install the package as users do.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { capture } from "../../scripts/lib/shell.mjs";

/** `npm test` hands its own settings down, among them the repository as the folder to install into. */
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_local_prefix)|^NODE_ENV$/.test(name),
);

/** The tools are to reach the registry, and nothing else. */
export const userEnv = {
  ...Object.fromEntries(inherited),
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  YARN_ENABLE_TELEMETRY: "0",
  npm_config_audit: "false",
  npm_config_fund: "false",
};

/**
 * Writes `files` and a package.json, packs `dist/` into `frumious.tgz` beside them, and runs `install`.
 * Returns the folder, the tarball's file names, `run` for commands in it, `tool` for the path of one that it installed,
 * `write` for more files, and `remove`.
 */
export function createApp(manifest, files = {}, install = ["npm", "install"]) {
  const folder = mkdtempSync(join(tmpdir(), "frumious-app-"));
  const run = (command, ...args) => capture(command, args, { cwd: folder, env: userEnv });
  const write = (contents) => {
    for (const [name, content] of Object.entries(contents)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  };
  const [packed] = JSON.parse(capture("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", folder]));
  run("mv", packed.filename, "frumious.tgz");

  const packageJson = JSON.stringify({ private: true, dependencies: { frumious: "file:frumious.tgz" }, ...manifest });
  write({ ...files, "package.json": packageJson });
  run(...install);
  return {
    folder,
    packedFiles: packed.files.map(({ path }) => path),
    run,
    tool: (name) => join(folder, "node_modules", ".bin", name),
    write,
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
