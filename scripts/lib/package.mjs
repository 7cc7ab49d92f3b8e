// Bundles ts/ and the wasm into the files that the npm package ships.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { embed, glueSource, importRequiredBuiltins, takeWitnessCode, wasmSource, withWitnessCode } from "./embed.mjs";
import { evaluateGenerated } from "./evaluate.mjs";
import { writeExports } from "./exports.mjs";
import { withoutFusing } from "./fusing.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { buildPoints } from "./points.mjs";
import { root, step } from "./shell.mjs";
import { buildWasm, buildWasmInBackground } from "./wasm.mjs";

/** The builds that load on demand, with their cargo features. There are also `wasm64` and `verifier`. */
const ON_DEMAND = {
  bn254: ["full"],
  "bls12-381": ["bls12-381"],
  "bls12-377": ["bls12-377"],
  edwards: ["edwards"],
  ceremony: ["ceremony"],
  blobs: ["blobs"],
};

/** Those that workerd gets besides the basic one. It must upload each that its code names. */
const IN_WORKERD = ["bn254", "bls12-381"];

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

/** A script cannot export. Run as a module it has no `this`, and its `var` would be lost. */
const script = (moduleFile) => ({
  host: "browser",
  format: "iife",
  minify: true,
  globalName: "frumious",
  footer: {
    js: `globalThis.frumious=frumious;this||console.warn("This script only sets the global frumious. To import it, take ${moduleFile}.");`,
  },
});

const SANDBOX_LACKS = [
  "AbortController",
  "DecompressionStream",
  "ReadableStream",
  "TextDecoder",
  "TextEncoder",
  "structuredClone",
];

/** See ts/host/node-globals.ts. */
const WITH_NODE_GLOBALS = {
  inject: ["ts/host/node-globals.ts"],
  define: { fetch: "nodeFetch", ...Object.fromEntries(SANDBOX_LACKS.map((name) => [name, `nodeGlobals.${name}`])) },
};

const BUNDLES = [
  { ...modules("node"), plugins: [importRequiredBuiltins] },
  { ...modules("browser"), entryPoints: { ...ENTRY_POINTS, ceremony: CEREMONY }, minify: true },
  { file: "node.cjs", host: "node", format: "cjs", entry: "bundle", ...WITH_NODE_GLOBALS },
  { file: "cli.cjs", host: "node", format: "cjs", entry: "cli", banner: { js: "#!/usr/bin/env node" } },
  { file: "frumious.min.js", entry: "index", ...script("index.browser.js") },
  { file: "index.workerd.js", host: "workerd", format: "esm", minify: true, entry: "index" },
];

/** These hold the build that only verifies, in place of the basic one. */
const VERIFYING_BUNDLES = [
  { file: "verify.browser.js", host: "browser", format: "esm", minify: true, entry: "verify" },
  { file: "frumious-verify.min.js", entry: "verify", ...script("verify.browser.js") },
];

const buildFile = (name, host) => `engine-${name}.${host}.${host === "node" ? "cjs" : "js"}`;

/** `entry` names a file of ts/entries. */
function bundle({ host, entry, define, plugins = [], ...options }) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return build({
    absWorkingDir: root,
    entryPoints: [`ts/entries/${entry}.ts`],
    bundle: true,
    metafile: true,
    platform: host === "node" ? "node" : "browser",
    target: host === "node" ? "node20" : ["es2022", "safari16.4"],
    alias: { "#host": `./ts/host/${host}.ts`, "#thread": `./ts/host/${host}-thread.ts` },
    loader: { ".ejs": "text" },
    define: { PACKAGE_VERSION: JSON.stringify(version), ...define },
    plugins: [...plugins, evaluateGenerated],
    ...options,
  });
}

async function workerCode(entry, host, plugin) {
  if (host === "workerd") return "";
  const { outputFiles } = await bundle({ host, entry, format: "iife", minify: true, write: false, plugins: [plugin] });
  return outputFiles[0].text;
}

/** The sources of the `embedded:` modules that make up one build, for each host. workerd's import the .wasm file. */
async function sourcesOf(name, module, smallest = false) {
  const [packed, glue] = [await wasmSource(module, smallest), await glueSource(module)];
  const forHost = async (host, wasm) => ({
    name: `export default "${name}";`,
    wasm,
    glue,
    "engine-worker": `export default ${JSON.stringify(await workerCode("engine-worker", host, embed({ glue })))};`,
  });
  return {
    node: await forHost("node", packed),
    browser: await forHost("browser", packed),
    workerd: await forHost("workerd", `export { default } from "./engine-${name}.wasm";`),
  };
}

/** Users' bundlers follow a literal path. A script tag from another origin must resolve it against its own URL. */
function onDemandSource(host, format, builtIn) {
  const locate = (path) => (format === "iife" ? `base ? new URL("${path}", base) : "${path}"` : `"${path}"`);
  const importers = (host === "workerd" ? IN_WORKERD : [...Object.keys(ON_DEMAND), "wasm64"])
    .filter((name) => !builtIn.includes(name))
    .map((name) => `"${name}": async () => import(${locate(`./${buildFile(name, host)}`)})`);
  const base = format === "iife" ? "const base = globalThis.document?.currentScript?.src;" : "";
  return `${base} export const builtIn = ${JSON.stringify(builtIn)}, importers = { ${importers.join(", ")} };`;
}

/** A script has no chunks, so it borrows that of the ES modules. */
function ceremonySource(format) {
  if (format !== "iife") return `export default () => import("${CEREMONY}");`;
  return `const base = globalThis.document?.currentScript?.src;
    export default () => import(new URL("./ceremony.browser.js", base ?? location.href));`;
}

/** It compiles the file as it is, so that must be the one that every host takes. */
function writeForWorkerd(outDir, name, { wasm }) {
  writeFileSync(join(outDir, `engine-${name}.wasm`), withoutFusing(readFileSync(wasm)));
}

async function writeOnDemand(outDir, name, module) {
  const sources = await sourcesOf(name, module);
  const hosts = ["node", "browser", ...(IN_WORKERD.includes(name) ? ["workerd"] : [])];
  if (hosts.includes("workerd")) writeForWorkerd(outDir, name, module);
  for (const host of hosts) {
    await bundle({
      host,
      entry: "engine",
      format: host === "workerd" ? "esm" : "iife",
      minify: true,
      outfile: join(outDir, buildFile(name, host)),
      external: ["./engine-*.wasm"],
      plugins: [embed(sources[host])],
    });
  }
}

/** `sources` are those of the build inside these bundles, and `builtIn` names the builds that it serves for. */
function writeBundles(outDir, bundles, sources, builtIn) {
  return Promise.all(
    bundles.map(async ({ file, plugins = [], ...options }) => {
      const { host, format } = options;
      const others = {
        "on-demand": onDemandSource(host, format, builtIn),
        ceremony: ceremonySource(format),
        "witness-worker": withWitnessCode(await workerCode("witness-worker", host, takeWitnessCode)),
      };
      return bundle({
        ...options,
        ...(file ? { outfile: join(outDir, file) } : { outdir: outDir }),
        external: ["./engine-*.js", "./engine-*.cjs", "./engine-*.wasm"],
        // Jest cannot `import()` from CommonJS.
        supported: { "dynamic-import": format !== "cjs" },
        plugins: [embed({ ...sources[host], ...others }), ...plugins],
      });
    }),
  );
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
  const entryPoints = { ...ENTRY_POINTS, ...CURVE_ENTRY_POINTS, ...entries("verify") };
  const { generateDtsBundle } = await import("dts-bundle-generator");
  const output = { noBanner: true, exportReferencedTypes: false };
  const files = Object.values(entryPoints).map((entry) => ({ filePath: join(root, entry), output }));
  const declarations = generateDtsBundle(files, { preferredConfigPath: join(root, "tsconfig.json") });
  for (const [index, name] of Object.keys(entryPoints).entries()) {
    for (const kind of ["d.ts", "d.cts"]) writeFileSync(join(outDir, `${name}.${kind}`), declarations[index]);
  }
  writeFileSync(join(outDir, "engines.d.ts"), "export {};\n");
}

/**
 * Builds the package's files into `outDir`. `features`, `targetFeatures` and `wasmOpt` go to `buildWasm`.
 * `module`, an earlier result of it, is used as the basic build, `verifier` as that one, and `onDemand` maps the others' names to theirs;
 * with `module` alone the others are left out, and with `only` all but those that it names. `codeOnly` leaves out the types and the
 * notices, and compresses the basic build quickly in place of well.
 */
export async function buildPackage({
  outDir = join(root, "dist"),
  codeOnly = false,
  module,
  onDemand,
  verifier,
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
  if (buildsAll || only?.includes("verifier")) verifier = buildWith(["verifier"]);
  step("Bundling");
  if (buildsAll || only) writeExports([basic, ...Object.values(onDemand)], { areAll: buildsAll });
  const sources = await sourcesOf("basic", basic, !codeOnly);

  mkdirSync(outDir, { recursive: true });
  for (const name of readdirSync(outDir)) if (name.startsWith("chunk-")) rmSync(join(outDir, name));
  const results = await writeBundles(outDir, BUNDLES, sources, ["basic"]);
  writeForWorkerd(outDir, "basic", basic);
  if (verifier) {
    await writeBundles(outDir, VERIFYING_BUNDLES, await sourcesOf("verifier", verifier, !codeOnly), ["basic", "bn254"]);
  }
  for (const [name, built] of Object.entries(onDemand ?? {})) await writeOnDemand(outDir, name, built);
  writeCommonJsEntryPoints(outDir, results[0].metafile);
  if (onDemand?.edwards) await writeCurves(outDir);
  if (codeOnly) return outDir;

  const bundledFiles = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(outDir, "THIRD-PARTY-NOTICES.txt"), thirdPartyNotices(bundledFiles));
  await writeDeclarations(outDir);
  return outDir;
}
