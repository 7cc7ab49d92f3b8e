import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quietly, root, run, step } from "./shell.mjs";

const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

/** Runs `npm ci` unless every direct dependency is there in its locked version. */
export function ensureDependencies() {
  const { packages } = readJson("package-lock.json");
  const isInstalled = (name) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(join(root, manifest)) && readJson(manifest).version === packages[`node_modules/${name}`].version;
  };
  if (Object.keys(packages[""].devDependencies).every(isInstalled)) return;
  step("Installing the development dependencies");
  // Without --ignore-scripts, our own `preprepare` would start a second build.
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { stdio: quietly });
}
