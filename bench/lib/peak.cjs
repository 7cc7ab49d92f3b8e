// Preloaded into a command, to report its peak resident memory on descriptor 3.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () => require("node:fs").writeSync(3, String(1024 * process.resourceUsage().maxRSS)));
}
