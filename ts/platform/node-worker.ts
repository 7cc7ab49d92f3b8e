// The entry point of a worker in Node.
import * as glue from "embedded:glue";
import { setImmediate } from "node:timers/promises";
import { parentPort, type Transferable } from "node:worker_threads";
import { createServer } from "../thread/server";

parentPort?.on(
  "message",
  createServer(glue, (message, transfer) => parentPort?.postMessage(message, transfer as Transferable[]), setImmediate),
);
