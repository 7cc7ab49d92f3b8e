import { expect, test, vi } from "vitest";
import { EngineService } from "../../ts/engine/service";

/** Joins a pool through a port that loses its first answers, as Firefox's may. */
async function joinAfterLosing(losses) {
  const initSync = vi.fn();
  const answer = () => (losses-- > 0 ? port.onmessageerror() : port.onmessage({ data: { memory: "memory" } }));
  const port = { postMessage: () => queueMicrotask(answer), close() {} };
  const service = new EngineService({ createGlue: () => ({ initSync }) });
  await service.joinPool({ module: "module", port }, { afterReply() {} });
  return initSync.mock.calls;
}

test("a thread asks again for a memory that was lost, but not for ever", async () => {
  expect(await joinAfterLosing(2)).toEqual([[{ module: "module", memory: "memory" }]]);
  await expect(joinAfterLosing(Infinity)).rejects.toThrow(/did not reach/);
});
