// Fresh projects, outside the repository, that install the package as users do.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { capture } from "../../scripts/lib/shell.mjs";

/** `npm test` hands its own settings down, among them the repository as the folder to install into. */
export const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_local_prefix)|^NODE_ENV$/.test(name)),
);

/**
 * Writes `files` and a package.json, packs `dist/` into `frumious.tgz` beside them, and runs `npm install`.
 * Returns the folder, the tarball's file names, `run` for commands in it, and `remove`.
 */
export function createApp(manifest, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "frumious-app-"));
  const run = (command, ...args) => capture(command, args, { cwd: folder, env: userEnv });
  const [packed] = JSON.parse(capture("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", folder]));
  run("mv", packed.filename, "frumious.tgz");

  const packageJson = JSON.stringify({ private: true, dependencies: { frumious: "file:frumious.tgz" }, ...manifest });
  for (const [name, content] of Object.entries({ ...files, "package.json": packageJson })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  run("npm", "install", "--no-audit", "--no-fund");
  return {
    folder,
    packedFiles: packed.files.map(({ path }) => path),
    run,
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
