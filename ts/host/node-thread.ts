import { setImmediate } from "node:timers/promises";
import { MessageChannel as NodeChannel, parentPort, type Transferable } from "node:worker_threads";
import type { Thread } from "./contract";

export const thread: Thread = {
  nextTask: () => setImmediate(),

  release(buffer) {
    // Node 20 has no ArrayBuffer.transfer, but a message that is never delivered is freed with its channel.
    const { port1, port2 } = new NodeChannel();
    port1.postMessage(buffer, [buffer]);
    port2.close();
  },

  createChannel: () => new NodeChannel() as unknown as MessageChannel,

  listen(onMessage) {
    parentPort?.on("message", (message) => onMessage(message as never));
    return (message, transfer) => parentPort?.postMessage(message, transfer as Transferable[]);
  },
};
