// A .zkey as people serve it, and servers that are slow about it.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { serve } from "../../scripts/lib/server.mjs";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Each with its number and its length in front. */
export function sectionsOf(file) {
  const sections = [];
  for (let start = 12; start < file.length; start += sections.at(-1).length) {
    sections.push(file.subarray(start, start + 12 + file.readUInt32LE(start + 4)));
  }
  return sections;
}

export function inOrder(file, order) {
  const sections = sectionsOf(file);
  return Buffer.concat([
    file.subarray(0, 12),
    ...order.map((id) => sections.find((each) => each.readUInt32LE() === id)),
  ]);
}

/** zk-email's files: one for each section, lettered from b. */
export function inSectionFiles(file) {
  return sectionsOf(file).map((section) => {
    const start = Buffer.from(`zky${String.fromCharCode(97 + section.readUInt32LE())}\x01\0\0\0\x01\0\0\0`, "latin1");
    return Buffer.concat([start, section.subarray(4)]);
  });
}

export function sliced(file, count) {
  const size = Math.ceil(file.length / count);
  return Array.from({ length: count }, (_, index) => file.subarray(index * size, (index + 1) * size));
}

/** A server that ends with the test. Resolves to a function from a path to its URL. */
export async function serving(routes) {
  const server = await serve({ routes });
  onTestFinished(server.close);
  return (path) => server.url + path;
}

/** A route that sends `bytes` in pieces, without a length. It waits for `beforeLast` before the last of them. */
export function trickling(bytes, { pieces = 24, beforeLast } = {}) {
  return async (_, response) => {
    const all = sliced(bytes, pieces);
    for (const piece of all.slice(0, -1)) {
      response.write(piece);
      await sleep(10);
    }
    await beforeLast;
    response.end(all.at(-1));
  };
}
