import { platform } from "#platform";
import onDemand from "embedded:on-demand";
import { causeOf, refusal } from "../base/errors";
import type { Build, BuildName } from "./binding";
import basic from "./build";

const compiled = new Map<Build, Promise<WebAssembly.Module>>();

export async function loadBuild(name: BuildName): Promise<Build> {
  if (name === "basic") return basic;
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

async function compile(build: Build): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(await platform.unpack(build.wasm));
  } catch (error) {
    compiled.delete(build);
    throw refusal(
      "UNSUPPORTED_HOST",
      `The prover's WebAssembly cannot be compiled here (${causeOf(error)}). It needs SIMD and atomics ` +
        "(Node 20, Chrome 100, Firefox 113, Safari 16.4), and 'wasm-unsafe-eval' in any Content-Security-Policy.",
    );
  }
}

/** Compiled once, and shared by every instance, so that each profits from the code that the others made hot. */
export function moduleOf(build: Build): Promise<WebAssembly.Module> {
  const module = compiled.get(build) ?? compile(build);
  compiled.set(build, module);
  // Callers await it only after their workers have started.
  module.catch(() => undefined);
  return module;
}
