import type { Thread } from "./contract";

export const thread: Thread = {
  // A message comes back at once, where a timer is clamped to 4 ms, or to a second in a hidden tab.
  nextTask: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        port1.close();
        resolve();
      };
      port2.postMessage(undefined);
    }),

  release: (buffer) => void (buffer as { transfer?: (length: number) => unknown }).transfer?.(0),
  createChannel: () => new MessageChannel(),

  listen(onMessage) {
    onmessage = ({ data }) => onMessage(data as never);
    onmessageerror = () => {
      throw new Error("a message to it could not be read");
    };
    return (message, transfer) => postMessage(message, { transfer });
  },
};
