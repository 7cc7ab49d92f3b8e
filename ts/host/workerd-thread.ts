import { thread as browser } from "./browser-thread";
import type { Thread } from "./contract";

export const thread: Thread = {
  ...browser,
  // Requests share the engine, but a timer or a port belongs to one of them, and ends with it.
  nextTask: () => Promise.resolve(),
};
