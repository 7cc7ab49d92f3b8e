import { causeOf } from "../base/errors";
import type { Operation } from "../base/operation";
import { type Chunks, chunksOfStream } from "./chunks";
import { downloadsOf, type Transfer } from "./downloads";

export interface Fetching {
  operation: Operation;
  transfer: Transfer;
  onClose: (cancel: () => void) => void;
  /** Goes past the HTTP cache, and renews its entry. */
  reload: boolean;
}

export interface Download {
  chunks: Chunks;
  /** The same for two downloads only if the server vouches that their bytes are: a strong ETag (RFC 9110, 8.8.1). */
  version: string | undefined;
}

async function request(url: string | URL, signal: AbortSignal, reload: boolean): Promise<Response> {
  try {
    return await fetch(url, { signal, ...(reload && { cache: "reload" }) });
  } catch (error) {
    // Some hosts quote the whole URL, query and all.
    const cause = causeOf(error).replaceAll(String(url), "the URL");
    // eslint-disable-next-line preserve-caught-error -- its text may hold the URL's secrets
    throw new Error(`the download failed (${cause}). Check the URL, and across origins its CORS headers`);
  }
}

export async function download(source: string | URL | Response, fetching: Fetching): Promise<Download> {
  const { operation, transfer, onClose, reload } = fetching;
  const controller = new AbortController();
  let cancelBody: (() => void) | undefined;
  const watch = downloadsOf(operation).watch(
    (seconds) => `the download stalled, with no byte for ${seconds} s. Check the connection, and try again`,
    () => {
      controller.abort();
      cancelBody?.();
    },
  );
  onClose(watch.abort);

  const isUrl = typeof source === "string" || "href" in source;
  const response = isUrl ? await request(source, controller.signal, reload).catch(watch.fail) : source;
  if (response.bodyUsed) watch.fail(new Error("the body of its Response has been read already"));
  const next = response.body && chunksOfStream(response.body, (cancel) => (cancelBody = cancel));
  if (!response.ok) watch.fail(new Error(`the server answered with status ${response.status}. Check the URL`));

  const { headers, url } = response;
  transfer.begin(headers.has("content-encoding") ? undefined : Number(headers.get("content-length")) || undefined);
  const tag = headers.get("etag");
  return {
    version: url && tag?.startsWith('"') ? `${url} ${tag}` : undefined,
    async chunks() {
      const chunk = await next?.().catch((error: unknown) => {
        watch.fail(new Error(`the download broke off (${causeOf(error)}). Try again`));
      });
      if (chunk) {
        transfer.advance(chunk.length);
        return chunk;
      }
      watch.end();
      transfer.finish();
      return undefined;
    },
  };
}
