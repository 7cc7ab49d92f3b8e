import type { DownloadCache } from "./contract";

/** A change to what is stored needs a new name. */
const CACHE_NAME = "frumious-v1";

/** Cache Storage wants URLs for keys. Nothing is ever fetched from this one. */
const keyFor = (sha256: string) => `https://frumious.invalid/sha256/${sha256}`;

async function withCache<T>(action: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await action(await caches.open(CACHE_NAME));
  } catch {
    return undefined;
  }
}

export const downloads: DownloadCache = {
  get: (sha256) => withCache(async (cache) => (await cache.match(keyFor(sha256)))?.blob()),
  put: (sha256, content) => withCache((cache) => cache.put(keyFor(sha256), new Response(content))),
};
