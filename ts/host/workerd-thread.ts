import { refusal } from "../base/errors";
import { thread as browser } from "./browser-thread";
import type { Thread } from "./contract";

export const thread: Thread = {
  ...browser,
  // Requests share the engine, but a timer or a port belongs to one of them, and ends with it.
  nextTask: () => Promise.resolve(),

  // With one thread, only a circuit's witness would travel by a channel.
  createChannel() {
    const remedy = "Calculate the witness elsewhere, and prove from its .wtns.";
    throw refusal("UNSUPPORTED_HOST", `This host compiles no WebAssembly, so it cannot run a circuit. ${remedy}`);
  },
};
