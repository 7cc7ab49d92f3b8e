// Bundles ts/ and the wasm into the files that the npm package ships.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embed, glueSource, importRequiredBuiltins, wasmSource } from "./embed.mjs";
import { evaluateGenerated } from "./evaluate.mjs";
import { writeExports } from "./exports.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { buildPoints } from "./points.mjs";
import { root, step } from "./shell.mjs";
import { buildWasm, buildWasmInBackground } from "./wasm.mjs";

/** The builds that load on demand, with their cargo features. There is also `wasm64`. */
const ON_DEMAND = {
  bn254: ["full"],
  "bls12-381": ["bls12-381"],
  "bls12-377": ["bls12-377"],
  edwards: ["edwards"],
  ceremony: ["ceremony"],
  blobs: ["blobs"],
};

const entries = (...names) => Object.fromEntries(names.map((name) => [name, `ts/entries/${name}.ts`]));

const ENTRY_POINTS = entries("index", "msm", "arkworks", "kzg");

/** The code of ceremonies, which loads on demand. */
const CEREMONY = "./ts/snarkjs/ceremony-calls.ts";

/** These are bundles of their own, the same on every host, so that they load no prover. */
const CURVE_ENTRY_POINTS = entries("bandersnatch", "jubjub");

/** As ES modules, the entry points share chunks: so one `configure` serves all, and none carries another's code. */
const modules = (host) => ({
  host,
  format: "esm",
  entryPoints: ENTRY_POINTS,
  splitting: true,
  entryNames: `[name].${host}`,
  chunkNames: `chunk-[hash].${host}`,
});

const BUNDLES = [
  { ...modules("node"), plugins: [importRequiredBuiltins] },
  { ...modules("browser"), entryPoints: { ...ENTRY_POINTS, ceremony: CEREMONY }, minify: true },
  { file: "node.cjs", host: "node", format: "cjs", entry: "bundle" },
  { file: "cli.cjs", host: "node", format: "cjs", entry: "cli", banner: { js: "#!/usr/bin/env node" } },
  { file: "frumious.min.js", host: "browser", format: "iife", minify: true, entry: "index", globalName: "frumious" },
];

const buildFile = (name, host) => `engine-${name}.${host === "node" ? "node.cjs" : "browser.js"}`;

/** `entry` names a file of ts/entries. */
function bundle({ host, entry, plugins = [], ...options }) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return build({
    absWorkingDir: root,
    entryPoints: [`ts/entries/${entry}.ts`],
    bundle: true,
    metafile: true,
    platform: host,
    target: host === "node" ? "node20" : ["es2022", "safari16.4"],
    alias: { "#host": `./ts/host/${host}.ts`, "#thread": `./ts/host/${host}-thread.ts` },
    loader: { ".ejs": "text" },
    define: { PACKAGE_VERSION: JSON.stringify(version) },
    plugins: [evaluateGenerated, ...plugins],
    ...options,
  });
}

async function workerSource(entry, host, sources = {}) {
  const { outputFiles } = await bundle({
    host,
    entry,
    format: "iife",
    minify: true,
    write: false,
    plugins: [embed(sources)],
  });
  return `export default ${JSON.stringify(outputFiles[0].text)};`;
}

/** The sources of the `embedded:` modules that make up one build, for each host. */
async function sourcesOf(module, smallest = false) {
  const [wasm, glue] = [await wasmSource(module, smallest), await glueSource(module)];
  const forHost = async (host) => ({
    wasm,
    glue,
    "engine-worker": await workerSource("engine-worker", host, { glue }),
  });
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

/** A script has no chunks, so it borrows that of the ES modules. */
function ceremonySource(format) {
  if (format !== "iife") return `export default () => import("${CEREMONY}");`;
  return `const base = globalThis.document?.currentScript?.src;
    export default () => import(new URL("./ceremony.browser.js", base ?? location.href));`;
}

async function writeOnDemand(outDir, name, module) {
  for (const [host, sources] of Object.entries(await sourcesOf(module))) {
    const options = {
      host,
      entryPoints: ["ts/engine/build.ts"],
      minify: true,
      outfile: join(outDir, buildFile(name, host)),
      plugins: [embed(sources)],
    };
    // Importing CommonJS gives `module.exports` as the default, from Node and from every bundler.
    const commonJs = { format: "cjs", footer: { js: "module.exports = module.exports.default;" } };
    await bundle({ ...options, ...(host === "node" ? commonJs : { format: "esm" }) });
  }
}

/** For each entry point, the small file that picks its names from the CommonJS bundle. See ts/entries/bundle.ts. */
function writeCommonJsEntryPoints(outDir, { outputs }) {
  for (const [name, entry] of Object.entries(ENTRY_POINTS)) {
    const names = Object.values(outputs)
      .find(({ entryPoint }) => entryPoint === entry)
      .exports.join(", ");
    const commonJs = `const { ${names} } = require("./node.cjs").${name};\nmodule.exports = { ${names} };\n`;
    writeFileSync(join(outDir, `${name}.node.cjs`), commonJs);
  }
}

async function writeCurves(outDir) {
  const plugins = [embed({ points: `export default "${readFileSync(buildPoints(), "base64")}";` })];
  for (const name of Object.keys(CURVE_ENTRY_POINTS)) {
    const options = { host: "browser", entry: name, plugins };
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
 * with `module` alone the others are left out, and with `only` all but those that it names. `codeOnly` leaves out the types and the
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
  const buildsAll = !only && !module && !onDemand;
  if (only) {
    const wanted = Object.entries(ON_DEMAND).filter(([name]) => only.includes(name));
    onDemand = Object.fromEntries(wanted.map(([name, more]) => [name, buildWith(more)]));
  } else if (buildsAll) {
    // A link uses one core, and cargo runs one build at a time for each target.
    const building = buildWasmInBackground({ ...wasmOptions, features: [...features, "tables"], memory64: true });
    onDemand = Object.fromEntries(Object.entries(ON_DEMAND).map(([name, more]) => [name, buildWith(more)]));
    onDemand.wasm64 = await building;
  }
  const basic = module ?? buildWith([]);
  step("Bundling");
  if (buildsAll || only) writeExports([basic, ...Object.values(onDemand)], { areAll: buildsAll });
  const sources = await sourcesOf(basic, !codeOnly);

  mkdirSync(outDir, { recursive: true });
  for (const name of readdirSync(outDir)) if (name.startsWith("chunk-")) rmSync(join(outDir, name));
  const results = await Promise.all(
    BUNDLES.map(async ({ file, plugins = [], ...options }) => {
      const { host, format } = options;
      const others = {
        "on-demand": onDemandSource(host, format),
        ceremony: ceremonySource(format),
        "witness-worker": await workerSource("witness-worker", host),
      };
      return bundle({
        ...options,
        ...(file ? { outfile: join(outDir, file) } : { outdir: outDir }),
        external: ["./engine-*.browser.js", "./engine-*.node.cjs"],
        // Jest cannot `import()` from CommonJS.
        supported: { "dynamic-import": format !== "cjs" },
        plugins: [embed({ ...sources[host], ...others }), ...plugins],
      });
    }),
  );
  for (const [name, built] of Object.entries(onDemand ?? {})) await writeOnDemand(outDir, name, built);
  writeCommonJsEntryPoints(outDir, results[0].metafile);
  if (onDemand?.edwards) await writeCurves(outDir);
  if (codeOnly) return outDir;

  const bundledFiles = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outDir, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(bundledFiles));
  await writeDeclarations(outDir);
  return outDir;
}
