// The child process of a Node host.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [script, dist, files] = process.argv.slice(2);
globalThis.bench = {
  frumious: (entry = "index") => import(pathToFileURL(join(dist, `${entry}.node.js`))),
  snarkjs: () => import("snarkjs"),
  locate: (name) => join(files, name),
  read: (name) => readFile(join(files, name)),
};
const hosted = import(`../hosted/${script}.mjs`);
const peakMemory = () => 1024 * process.resourceUsage().maxRSS;

process.on("disconnect", () => process.exit());
process.on("message", async ([name, ...args]) => {
  try {
    process.send({ result: await { peakMemory, ...(await hosted) }[name](...args) });
  } catch (error) {
    process.send({ error: String(error?.stack ?? error) });
  }
});
