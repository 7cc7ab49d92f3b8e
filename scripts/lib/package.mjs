// Bundles ts/ and the wasm into the files that the npm package ships.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embed, glueSource, importRequiredBuiltins, wasmSource } from "./embed.mjs";
import { evaluateGenerated } from "./evaluate.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { buildPoints } from "./points.mjs";
import { root } from "./shell.mjs";
import { buildWasm, buildWasmInBackground } from "./wasm.mjs";

/** The builds that load on demand, with their cargo features. There is also `wasm64`. */
const ON_DEMAND = { bn254: ["full"], "bls12-381": ["bls12-381"], "bls12-377": ["bls12-377"], edwards: ["edwards"] };

const ENTRY_POINTS = {
  index: "ts/index.ts",
  msm: "ts/msm/index.ts",
  arkworks: "ts/arkworks/index.ts",
  kzg: "ts/kzg/index.ts",
};

/** These are bundles of their own, the same on every host, so that they load no prover. */
const CURVE_ENTRY_POINTS = { bandersnatch: "ts/edwards/bandersnatch.ts", jubjub: "ts/edwards/jubjub.ts" };

const BUNDLES = [
  { file: "node.js", host: "node", format: "esm", plugins: [importRequiredBuiltins] },
  { file: "node.cjs", host: "node", format: "cjs" },
  { file: "cli.cjs", host: "node", format: "cjs", entry: "ts/cli/main.ts", banner: { js: "#!/usr/bin/env node" } },
  { file: "browser.js", host: "browser", format: "esm", minify: true },
  {
    file: "frumious.min.js",
    host: "browser",
    format: "iife",
    minify: true,
    entry: "ts/index.ts",
    globalName: "frumious",
  },
];

const buildFile = (name, host) => `engine-${name}.${host === "node" ? "node.cjs" : "browser.js"}`;

function bundle({ host, entry = "ts/bundle.ts", plugins = [], ...options }) {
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
    plugins: [evaluateGenerated, ...plugins],
    ...options,
  });
}

/** The sources of the `embedded:` modules that make up one build, for each host. */
async function sourcesOf(module, smallest = false) {
  const [wasm, glue] = [await wasmSource(module, smallest), await glueSource(module)];
  const forHost = async (host) => {
    const options = { format: "iife", minify: true, write: false, plugins: [embed({ glue })] };
    const { outputFiles } = await bundle({ host, entry: `ts/platform/${host}-worker.ts`, ...options });
    return { wasm, glue, worker: `export default ${JSON.stringify(outputFiles[0].text)};` };
  };
  return { node: await forHost("node"), browser: await forHost("browser") };
}

/** Users' bundlers follow a literal path. A script tag from another origin must resolve it against its own URL. */
function onDemandSource(host, format) {
  const locate = (path) => (format === "iife" ? `base ? new URL("${path}", base) : "${path}"` : `"${path}"`);
  const importers = [...Object.keys(ON_DEMAND), "wasm64"].map(
    (name) => `"${name}": () => import(${locate(`./${buildFile(name, host)}`)})`,
  );
  const base = format === "iife" ? "const base = globalThis.document?.currentScript?.src;" : "";
  return `${base} export default { ${importers.join(", ")} };`;
}

async function writeOnDemand(outDir, name, module) {
  for (const [host, sources] of Object.entries(await sourcesOf(module))) {
    const entry = "ts/engine/build.ts";
    const options = {
      host,
      entry,
      minify: true,
      outfile: join(outDir, buildFile(name, host)),
      plugins: [embed(sources)],
    };
    // Importing CommonJS gives `module.exports` as the default, from Node and from every bundler.
    const commonJs = { format: "cjs", footer: { js: "module.exports = module.exports.default;" } };
    await bundle({ ...options, ...(host === "node" ? commonJs : { format: "esm" }) });
  }
}

/** For each entry point, the small files that pick its names from a bundle. See ts/bundle.ts. */
async function writeEntryPoints(outDir) {
  for (const [name, entry] of Object.entries(ENTRY_POINTS)) {
    const { metafile } = await bundle({ host: "node", entry, format: "esm", write: false, external: ["embedded:*"] });
    const names = Object.values(metafile.outputs)[0].exports.join(", ");
    const [esm, pick] =
      name === "index"
        ? [(from) => `export { ${names} } from "${from}";\n`, ""]
        : [(from) => `import { ${name} } from "${from}";\nexport const { ${names} } = ${name};\n`, `.${name}`];
    writeFileSync(join(outDir, `${name}.node.js`), esm("./node.js"));
    writeFileSync(join(outDir, `${name}.browser.js`), esm("./browser.js"));
    const commonJs = `const { ${names} } = require("./node.cjs")${pick};\nmodule.exports = { ${names} };\n`;
    writeFileSync(join(outDir, `${name}.node.cjs`), commonJs);
  }
}

async function writeCurves(outDir) {
  const plugins = [embed({ points: `export default "${readFileSync(buildPoints(), "base64")}";` })];
  for (const [name, entry] of Object.entries(CURVE_ENTRY_POINTS)) {
    const options = { host: "browser", entry, plugins };
    await bundle({ ...options, format: "esm", outfile: join(outDir, `${name}.js`) });
    await bundle({ ...options, host: "node", format: "cjs", outfile: join(outDir, `${name}.cjs`) });
  }
}

async function writeDeclarations(outDir) {
  const entryPoints = { ...ENTRY_POINTS, ...CURVE_ENTRY_POINTS };
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const output = { noBanner: true, exportReferencedTypes: false };
  const entries = Object.values(entryPoints).map((entry) => ({ filePath: join(root, entry), output }));
  const declarations = generateDtsBundle(entries, { preferredConfigPath: join(root, "tsconfig.json") });
  for (const [index, name] of Object.keys(entryPoints).entries()) {
    for (const kind of ["d.ts", "d.cts"]) writeFileSync(join(outDir, `${name}.${kind}`), declarations[index]);
  }
}

/**
 * Builds the package's files into `outDir`. `features`, `targetFeatures` and `wasmOpt` go to `buildWasm`.
 * `module`, an earlier result of it, is used as the basic build, and `onDemand` maps the others' names to theirs;
 * with `module` alone, or `onDemand: {}`, the others are left out. `codeOnly` leaves out the types and the
 * notices, and compresses the basic build quickly in place of well.
 */
export async function buildPackage({
  outDir = join(root, "dist"),
  codeOnly = false,
  module,
  onDemand,
  only,
  features = [],
  ...wasmOptions
} = {}) {
  const buildWith = (more) => buildWasm({ ...wasmOptions, features: [...features, ...more] });
  if (only) {
    const wanted = Object.entries(ON_DEMAND).filter(([name]) => only.includes(name));
    onDemand = Object.fromEntries(wanted.map(([name, more]) => [name, buildWith(more)]));
  } else if (!module && !onDemand) {
    // A link uses one core, and cargo runs one build at a time for each target.
    const building = buildWasmInBackground({ ...wasmOptions, features: [...features, "tables"], memory64: true });
    onDemand = Object.fromEntries(Object.entries(ON_DEMAND).map(([name, more]) => [name, buildWith(more)]));
    onDemand.wasm64 = await building;
  }
  const sources = await sourcesOf(module ?? buildWith([]), !codeOnly);

  mkdirSync(outDir, { recursive: true });
  const results = await Promise.all(
    BUNDLES.map(({ file, plugins = [], ...options }) => {
      const { host, format } = options;
      return bundle({
        ...options,
        outfile: join(outDir, file),
        external: ["./engine-*"],
        // Jest cannot `import()` from CommonJS.
        supported: { "dynamic-import": format !== "cjs" },
        plugins: [embed({ ...sources[host], "on-demand": onDemandSource(host, format) }), ...plugins],
      });
    }),
  );
  for (const [name, built] of Object.entries(onDemand ?? {})) await writeOnDemand(outDir, name, built);
  await writeEntryPoints(outDir);
  if (onDemand?.edwards) await writeCurves(outDir);
  if (codeOnly) return outDir;

  const bundledFiles = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outDir, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(bundledFiles));
  await writeDeclarations(outDir);
  return outDir;
}
