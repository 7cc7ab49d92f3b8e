// esbuild plugins that put the wasm, its glue and the worker's source inside a bundle. See ts/engine/embedded.d.ts.
import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";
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
  const path = `${wasm}.gz`;
  if (!existsSync(path)) {
    const { gzipAsync } = await import("@gfx/zopfli");
    await writeFileAtomic(path, await gzipAsync(readFileSync(wasm), { numiterations: 2, blocksplittingmax: 0 }));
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
    export function createGlue(hostStartWorkers) { ${outputFiles[0].text}; return glue; }`;
}
