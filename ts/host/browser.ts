import { downloads } from "./browser-cache";
import { thread } from "./browser-thread";
import type { Host } from "./contract";
import { compileEngine } from "./fusing";

/** A few milliseconds of work. Each further slice waits behind the chunks of a download. */
const BASE64_SLICE = 2 ** 19;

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

/** The bytes of base64 text, a slice in each turn of the event loop. */
function decoded(base64: string): ReadableStream<Uint8Array<ArrayBuffer>> {
  let offset = 0;
  return new ReadableStream({
    async pull(controller) {
      await thread.nextTask();
      const text = atob(base64.slice(offset, (offset += BASE64_SLICE)));
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      controller.enqueue(bytes);
      if (offset >= base64.length) controller.close();
    },
  });
}

const subtle = (globalThis as { crypto?: Partial<Crypto> }).crypto?.subtle;

export const host: Host = {
  cores: () => (globalThis as { navigator?: Partial<Navigator> }).navigator?.hardwareConcurrency ?? 1,
  canShareMemory: () => (sharesMemory ??= probeSharedMemory()),
  sha256: subtle && (async (bytes) => new Uint8Array(await subtle.digest("SHA-256", bytes))),
  variable: () => undefined,
  downloads,

  async compile(packed) {
    const stream = decoded(packed as string).pipeThrough(new DecompressionStream("gzip"));
    return compileEngine(new Uint8Array(await new Response(stream).arrayBuffer()));
  },

  // The browser keeps blobs outside the page's heap, and on disk when they are large.
  createOverflow: () =>
    Promise.resolve({ store: (bytes) => Promise.resolve(new Blob([bytes])), close: () => Promise.resolve() }),

  spawnWorker(source, events) {
    // A blob has the page's origin wherever this script came from, and no bundler needs to find it.
    const url = workerUrls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    workerUrls.set(source, url);
    const worker = new Worker(url, { name: "frumious" });
    worker.onmessage = ({ data }) => events.message(data as never);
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
