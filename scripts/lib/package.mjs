// Bundles ts/ and the wasm into the files that the npm package ships.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embed, glueSource, importRequiredBuiltins, wasmSource } from "./embed.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { root } from "./shell.mjs";
import { buildWasm } from "./wasm.mjs";

const BUNDLES = [
  { file: "node.js", host: "node", format: "esm", plugins: [importRequiredBuiltins] },
  { file: "node.cjs", host: "node", format: "cjs" },
  { file: "cli.cjs", host: "node", format: "cjs", entry: "ts/cli/main.ts", banner: { js: "#!/usr/bin/env node" } },
  { file: "browser.js", host: "browser", format: "esm", minify: true },
  { file: "frumious.min.js", host: "browser", format: "iife", minify: true, globalName: "frumious" },
];

function bundle({ host, entry = "ts/index.ts", ...options }) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    metafile: true,
    platform: host,
    target: host === "node" ? "node20" : ["es2022", "safari16.4"],
    alias: { "#platform": `./ts/platform/${host}.ts` },
    // write-file-atomic mixes __filename into its temporary names, and an ES module has none.
    define: { PACKAGE_VERSION: JSON.stringify(version), __filename: '"frumious"' },
    ...options,
  });
}

async function workerSource(host, glue) {
  const options = { format: "iife", minify: true, write: false, plugins: [embed({ glue })] };
  const { outputFiles } = await bundle({ host, entry: `ts/platform/${host}-worker.ts`, ...options });
  return `export default ${JSON.stringify(outputFiles[0].text)};`;
}

async function writeDeclarations(outDir) {
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const entry = { filePath: join(root, "ts/index.ts"), output: { noBanner: true, exportReferencedTypes: false } };
  const [declarations] = generateDtsBundle([entry], { preferredConfigPath: join(root, "tsconfig.json") });
  for (const file of ["index.d.ts", "index.d.cts"]) writeFileSync(join(outDir, file), declarations);
}

/**
 * Builds the package's files into `outDir`. `features`, `targetFeatures` and `wasmOpt` go to `buildWasm`;
 * `module`, an earlier result of it, takes their place. `codeOnly` leaves out the types and the notices.
 */
export async function buildPackage({ outDir = join(root, "dist"), codeOnly = false, module, ...wasmOptions } = {}) {
  module ??= buildWasm(wasmOptions);
  const [wasm, glue] = [wasmSource(module), await glueSource(module)];
  const workers = { node: await workerSource("node", glue), browser: await workerSource("browser", glue) };

  mkdirSync(outDir, { recursive: true });
  const results = await Promise.all(
    BUNDLES.map(({ file, plugins = [], ...options }) =>
      bundle({
        ...options,
        outfile: join(outDir, file),
        plugins: [embed({ wasm, glue, worker: workers[options.host] }), ...plugins],
      }),
    ),
  );
  if (codeOnly) return outDir;

  const bundledFiles = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outDir, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(bundledFiles));
  await writeDeclarations(outDir);
  return outDir;
}
