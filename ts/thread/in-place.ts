import { platform } from "#platform";
import type { Glue } from "../engine/binding";
import type { Link, LinkEvents } from "./messages";
import { createServer } from "./server";

/** Stands in for a worker on the caller's own thread. Each request waits a turn, so that the host stays responsive. */
export function linkInPlace(glue: Glue, events: LinkEvents): Link {
  let handle: ReturnType<typeof createServer> | undefined = createServer(glue, events.message, async () => {
    await platform.nextTask();
    if (!handle) throw new Error("it was ended");
  });
  return {
    post: (request) => void platform.nextTask().then(() => handle?.(request)),
    keepAlive: () => undefined,
    close() {
      handle = undefined;
      return Promise.resolve();
    },
  };
}
