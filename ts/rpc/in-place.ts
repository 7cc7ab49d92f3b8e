import { thread } from "#thread";
import type { Link, LinkEvents } from "../host/contract";
import type { Program, Reply, Request, Service } from "./messages";
import { answer } from "./server";

/** Stands in for a worker on the caller's own thread. Requests wait a turn, so that the host stays responsive. */
export function linkInPlace({ create }: Program<Service>, events: LinkEvents): Link {
  let service: Service | undefined = create(async () => {
    await thread.nextTask();
    if (!service) throw new Error("it was ended");
  });
  const waiting: Request[] = [];
  const reply = (message: Reply) => events.message(message as never);
  const answerWaiting = () => {
    for (const request of waiting.splice(0)) if (service) void answer(service, request, reply);
  };
  queueMicrotask(() => reply({ kind: "started" }));
  return {
    post(request) {
      if (waiting.push(request as Request) === 1) void thread.nextTask().then(answerWaiting);
    },
    keepAlive: () => undefined,
    close() {
      service?.close?.();
      service = undefined;
      return Promise.resolve();
    },
  };
}
