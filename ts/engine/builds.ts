import { host } from "#host";
import { builtIn, importers } from "embedded:on-demand";
import type { CurveId } from "../base/curves";
import { causeOf, refusal } from "../base/errors";
import { forLater } from "../base/promises";
import type { Program } from "../rpc/messages";
import basic, { type Build } from "./build";
import { registry } from "./registry";
import { EngineService } from "./service";

/**
 * The basic build is Groth16 on BN254, and is always there. The others load on demand: a curve's has everything for
 * that curve, and wasm64 only proves.
 */
export type BuildName = "basic" | CurveId | "edwards" | "ceremony" | "blobs" | "wasm64";

export interface LoadedBuild extends Build, Program<EngineService> {
  /** Compiled once, and shared by every instance, so that each profits from the code that the others made hot. */
  module: Promise<WebAssembly.Module>;
}

const loaded = new Map<BuildName, LoadedBuild>();

/** The smallest build that proves and verifies Groth16 on this curve. */
export function provingBuild({ id }: { id: CurveId }): BuildName {
  return id === "bn254" ? "basic" : id;
}

async function fetchBuild(name: BuildName): Promise<Build> {
  const importer = importers[name];
  if (!importer) throw refusal("UNSUPPORTED_HOST", `The package has no module for ${name} on this host. Use Node.`);
  const cause = await importer().then(() => "it is of another version", causeOf);
  const build = registry()[name];
  if (build) return build;
  throw refusal(
    "READ_FAILED",
    `The package's module for ${name} cannot be loaded (${cause}). Serve all of dist/ together, with CORS headers ` +
      `across origins. A service worker must load it at its start: import "frumious/engines/${name}", or ` +
      `importScripts of engine-${name}.browser.js.`,
  );
}

async function compile(name: BuildName, { wasm }: Build): Promise<WebAssembly.Module> {
  try {
    return await host.compile(wasm);
  } catch (error) {
    loaded.delete(name);
    throw refusal(
      "UNSUPPORTED_HOST",
      `The prover's WebAssembly cannot be compiled here (${causeOf(error)}). It needs SIMD and atomics ` +
        "(Node 20, Chrome 100, Firefox 113, Safari 16.4), and 'wasm-unsafe-eval' in any Content-Security-Policy.",
    );
  }
}

/** Does not wait for the module to compile, so that workers start meanwhile. */
export async function loadBuild(name: BuildName): Promise<LoadedBuild> {
  const build = builtIn.includes(name) ? basic : (loaded.get(name) ?? (await fetchBuild(name)));
  const result = loaded.get(name) ?? {
    ...build,
    source: build.worker,
    create: (nextTask) => new EngineService(build.glue, nextTask),
    module: forLater(compile(name, build)),
  };
  loaded.set(name, result);
  return result;
}
