// A static host behind a link of a given speed, on loopback.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const PACKET_BYTES = 2 ** 15;

/** As static hosts do, it gzips scripts and wasm, and not keys. */
const GZIPPED = { js: "text/javascript", wasm: "application/wasm" };

/** Without `megabits` it is as fast as loopback. All its connections share the speed. */
export function link({ megabits, roundTripMs = 0 } = {}) {
  const connected = new WeakSet();
  let freeAt = 0;

  async function send(response, body) {
    if (!megabits) return response.end(body);
    const closed = once(response, "close");
    for (let start = 0; start < body.length && !response.destroyed; start += PACKET_BYTES) {
      const packet = body.subarray(start, start + PACKET_BYTES);
      // A timer that fires late must not slow the link, and an idle link saves nothing up.
      freeAt = Math.max(freeAt, performance.now() - 10) + (8 * packet.length) / (1000 * megabits);
      await sleep(Math.max(0, freeAt - performance.now()));
      if (!response.write(packet)) await Promise.race([once(response, "drain"), closed]);
    }
    response.end();
  }

  /** A route for the file at `path`. */
  return (path) => {
    const type = GZIPPED[path.split(".").at(-1)];
    const body = type ? gzipSync(readFileSync(path)) : readFileSync(path);
    const headers = {
      "Content-Length": body.length,
      ...(type && { "Content-Type": type, "Content-Encoding": "gzip" }),
    };
    return async (request, response) => {
      // A new connection costs a round trip of its own.
      const roundTrips = connected.has(request.socket) ? 1 : 2;
      connected.add(request.socket);
      if (roundTripMs > 0) await sleep(roundTrips * roundTripMs);
      await send(response.writeHead(200, headers), body);
    };
  };
}
