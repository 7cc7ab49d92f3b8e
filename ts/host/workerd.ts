// Cloudflare's runtime has no threads, and runs only WebAssembly that was imported as a module.
import { host as browser } from "./browser";
import type { Host } from "./contract";

export const host: Host = {
  ...browser,
  cores: () => 1,
  canShareMemory: () => false,
  compile: (module) => Promise.resolve(module),
  spawnWorker() {
    throw new Error("this host has no workers");
  },
};
