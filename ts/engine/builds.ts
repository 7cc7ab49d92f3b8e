import { host } from "#host";
import onDemand from "embedded:on-demand";
import type { CurveId } from "../base/curves";
import { causeOf, refusal } from "../base/errors";
import { forLater } from "../base/promises";
import type { Program } from "../rpc/messages";
import basic, { type Build } from "./build";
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

async function fetchBuild(name: Exclude<BuildName, "basic">): Promise<Build> {
  try {
    return (await onDemand[name]()).default;
  } catch (error) {
    throw refusal(
      "READ_FAILED",
      `The package's module for ${name} cannot be loaded (${causeOf(error)}). Serve all of dist/ together, ` +
        "with CORS headers across origins. A service worker can load no such module.",
    );
  }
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
  const build = name === "basic" ? basic : await fetchBuild(name);
  const result = loaded.get(name) ?? {
    ...build,
    source: build.worker,
    create: (nextTask) => new EngineService(build.glue, nextTask),
    module: forLater(compile(name, build)),
  };
  loaded.set(name, result);
  return result;
}
