import { fromBlob } from "../source/random-access";
import type { Reply } from "../thread/messages";
import { downloads } from "./browser-cache";
import { nextTask } from "./browser-tasks";
import type { Platform } from "./platform";

const workerUrls = new Map<string, string>();
let sharesMemory: boolean | undefined;

/** `crossOriginIsolated` can be true where posting a memory still throws, so this tries it. */
function probeSharedMemory(): boolean {
  const { port1 } = new MessageChannel();
  try {
    port1.postMessage(new WebAssembly.Memory({ initial: 0, maximum: 1, shared: true }));
    return true;
  } catch {
    return false;
  } finally {
    port1.close();
  }
}

export const platform: Platform = {
  cores: () => (globalThis as { navigator?: Partial<Navigator> }).navigator?.hardwareConcurrency ?? 1,
  canShareMemory: () => (sharesMemory ??= probeSharedMemory()),
  nextTask,
  release: (buffer) => void (buffer as { transfer?: (length: number) => unknown }).transfer?.(0),
  keepsFunctionNames: false,
  downloads,

  async unpack(packed) {
    const text = atob(packed);
    const gzip = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) gzip[i] = text.charCodeAt(i);
    const stream = new Response(gzip).body?.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  },

  // The browser keeps blobs outside the page's heap, and on disk when they are large.
  createOverflow: () =>
    Promise.resolve({
      store: (bytes) => Promise.resolve(fromBlob(new Blob([bytes]))),
      close: () => Promise.resolve(),
    }),

  spawnWorker(source, events) {
    // A blob has the page's origin wherever this script came from, and no bundler needs to find it.
    const url = workerUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    workerUrls.set(source, url);
    const worker = new Worker(url, { name: "frumious" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => events.message(data);
    worker.onmessageerror = () => events.failure("a message from it could not be read");
    worker.onerror = (event) => {
      event.preventDefault();
      events.failure(event.message || "its script was blocked");
    };
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      keepAlive: () => undefined,
      close() {
        worker.terminate();
        return Promise.resolve();
      },
    };
  },
};
