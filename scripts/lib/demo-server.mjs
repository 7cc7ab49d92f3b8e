import { join } from "node:path";
import { serve } from "./server.mjs";
import { root } from "./shell.mjs";

/** Serves examples/, with the package, Semaphore's files and snarkjs where the demo page looks for them. */
export function serveDemo(options) {
  const mounts = {
    "/": "examples",
    "/frumious/": "dist",
    "/semaphore/": "node_modules/@zk-kit/semaphore-artifacts",
    "/snarkjs/": "node_modules/snarkjs/build",
  };
  return serve({
    mounts: Object.fromEntries(Object.entries(mounts).map(([prefix, folder]) => [prefix, join(root, folder)])),
    routes: { "/": (_, response) => response.writeHead(302, { Location: "/demo/" }).end() },
    ...options,
  });
}
