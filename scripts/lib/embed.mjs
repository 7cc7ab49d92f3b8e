// esbuild plugins that put the wasm, its glue and the worker's source inside a bundle. See ts/engine/embedded.d.ts.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
import { reorderFunctions } from "./reorder.mjs";
import { root } from "./shell.mjs";

/** Serves `embedded:NAME` imports from `modules`, a map from names to source code. */
export function embed(modules) {
  return {
    name: "embed",
    setup(bundler) {
      bundler.onResolve({ filter: /^embedded:/ }, ({ path }) => ({ path: path.split(":")[1], namespace: "embedded" }));
      bundler.onLoad({ filter: /./, namespace: "embedded" }, ({ path }) => ({
        contents: modules[path],
        resolveDir: root,
      }));
    },
  };
}

// A host without workers runs the witness service in place, so a bundle has it twice: as code, and as its worker's
// source. Most of it is generated WebAssembly, which the source therefore borrows from the code.

/** For the worker's bundle. */
export const takeWitnessCode = {
  name: "take-witness-code",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]circuit[\\/]generated\.ts$/ }, () => ({
      contents: "export const { BODIES, TRANSLATOR, TYPES } = GENERATED;",
    }));
  },
};

export function withWitnessCode(worker) {
  return `import * as generated from "./ts/witness/circuit/generated.ts";
    const complete = (worker) => '"use strict";const GENERATED=' + JSON.stringify(generated) + ";" + worker;
    export default /* @__PURE__ */ complete(${JSON.stringify(worker)});`;
}

/** Lets bundled CommonJS libraries `require` Node's modules from inside an ES module. */
export const importRequiredBuiltins = {
  name: "import-required-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path) ? { path: path.replace("node:", ""), namespace: "builtin" } : null,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `export * from "node:${path}";`,
    }));
  },
};

/** Zopfli's gzip is a twentieth smaller than zlib's, but takes seconds, so it is kept beside the module. */
async function smallestGzip(wasm) {
  const path = `${wasm}.smallest.gz`;
  if (!existsSync(path)) {
    const [{ gzipAsync }, reordered] = [await import("@gfx/zopfli"), `${wasm}.${process.pid}`];
    reorderFunctions(wasm, reordered);
    await writeFileAtomic(path, await gzipAsync(readFileSync(reordered), { numiterations: 2, blocksplittingmax: 0 }));
    rmSync(reordered);
  }
  return readFileSync(path);
}

export async function wasmSource({ wasm }, smallest) {
  const gzip = smallest ? await smallestGzip(wasm) : gzipSync(readFileSync(wasm), { level: 9 });
  return `export default "${gzip.toString("base64")}";`;
}

/**
 * wasm-bindgen's glue holds one instance in module variables, and its rayon snippet spawns nested workers.
 * This wraps it in a function, once per instance, that takes our own `startWorkers`.
 */
export async function glueSource({ dir, glue }) {
  const [, initialPages, bigInt] =
    /new WebAssembly\.Memory\(\{\s*initial:\s*(\d+)(n?)/.exec(readFileSync(glue, "utf8")) ?? [];
  if (!initialPages) throw new Error(`${glue} does not create a memory: was the module built with threads?`);

  const replaceSnippet = {
    name: "replace-rayon-snippet",
    setup(bundler) {
      bundler.onLoad({ filter: /workerHelpers/ }, () => ({
        contents: "export const startWorkers = (...args) => hostStartWorkers(...args);",
      }));
    },
  };
  const { outputFiles } = await build({
    // `export *` leaves out the default export, whose URL of the .wasm file would mislead users' bundlers.
    stdin: { contents: `export * from ${JSON.stringify(glue)};`, resolveDir: dir },
    bundle: true,
    write: false,
    format: "iife",
    globalName: "glue",
    define: { "import.meta.url": '""' },
    plugins: [replaceSnippet],
  });
  return `export const initialPages = ${initialPages};
    export const memory64 = ${bigInt === "n"};
    export function createGlue(hostStartWorkers, { TextDecoder, TextEncoder }) { ${outputFiles[0].text}; return glue; }`;
}
