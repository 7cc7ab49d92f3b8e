// Gathers the licences of the third-party code inside the bundles and the wasm.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./shell.mjs";
import { cargo, WASM_TARGET } from "./toolchain.mjs";

/** The MIT text where a package offers a choice, since it is the shortest. */
function licenceText(folder) {
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|copying)/i.test(name));
  const file = files.find((name) => /mit/i.test(name)) ?? files[0];
  return file ? readFileSync(join(folder, file), "utf8").trim() : "";
}

function npmPackages(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  return [...folders].map((folder) => ({
    ...JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8")),
    folder: join(root, folder),
  }));
}

function crates() {
  const output = (args) => cargo(args, { stdio: ["ignore", "pipe", "inherit"] });
  const tree = ["tree", "--package=frumious-wasm", `--target=${WASM_TARGET}`, "--edges=normal,no-proc-macro"];
  const lines = output([...tree, "--prefix=none"]).split("\n");
  const { packages } = JSON.parse(output(["metadata", "--format-version=1", `--filter-platform=${WASM_TARGET}`]));
  return packages
    .filter(({ name, version, source }) => source && lines.some((line) => line.startsWith(`${name} v${version}`)))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

export function thirdPartyNotices(bundledFiles) {
  const namesByText = new Map();
  for (const { name, version, license, folder } of [...npmPackages(bundledFiles), ...crates()]) {
    if (/GPL/.test(license) && !/ OR /.test(license)) throw new Error(`${name} is ${license}, and must not ship.`);
    const text = licenceText(folder);
    namesByText.set(text, [...(namesByText.get(text) ?? []), `${name} ${version} (${license})`]);
  }
  const sections = [...namesByText].map(([text, names]) => `${names.join("\n")}\n\n${text}`);
  const heading = "frumious includes the Rust standard library (MIT OR Apache-2.0) and the following software.";
  return `${[heading, ...sections].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
