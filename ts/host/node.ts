import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { type Transferable, Worker } from "node:worker_threads";
import { gunzip } from "node:zlib";
import type { Host } from "./contract";
import { compileEngine } from "./fusing";
import { cores } from "./node-cores";
import { createOverflowFile, openPath } from "./node-files";
import { allowRelaxedSimd, noteStart } from "./node-fusing";
import { createOutputs, inspectOutput } from "./node-outputs";

export const host: Host = {
  cores,
  canShareMemory: () => true,
  createOverflow: createOverflowFile,
  sha256: (bytes) => Promise.resolve(createHash("sha256").update(bytes).digest()),
  variable: (name) => process.env[name],
  files: { open: openPath, inspect: inspectOutput, create: createOutputs },

  async compile(packed) {
    const bytes = await promisify(gunzip)(Buffer.from(packed as string, "base64"), { chunkSize: 2 ** 20 });
    await allowRelaxedSimd();
    return compileEngine(bytes);
  },

  spawnWorker(source, events) {
    // The parent's flags, such as --input-type or a TypeScript loader, would break or slow the worker.
    const worker = new Worker(source, { eval: true, execArgv: [] });
    noteStart(worker);
    worker.on("message", (message) => events.message(message as never));
    worker.on("messageerror", (error) => events.failure(error.message));
    worker.on("error", (error) => events.failure(error.message));
    worker.on("exit", (code) => events.failure(`it exited with code ${code}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer as Transferable[]),
      keepAlive: (needed) => (needed ? worker.ref() : worker.unref()),
      async close() {
        worker.ref();
        await worker.terminate();
      },
    };
  },
};
