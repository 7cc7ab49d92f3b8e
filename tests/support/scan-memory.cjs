// For `node --require`: as the process ends, prints which of the byte strings in SEEK are in a WebAssembly memory.
const memories = [];
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, args) => memories[memories.push(new Memory(...args)) - 1],
});
process.on("exit", () => {
  const isThere = ([, hex]) => memories.some(({ buffer }) => Buffer.from(buffer).includes(hex, "hex"));
  const found = Object.entries(JSON.parse(process.env.SEEK)).filter(isThere);
  if (require("node:worker_threads").isMainThread) console.log(`found: ${found.map(([name]) => name).join()}.`);
});
