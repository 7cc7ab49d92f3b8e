import { createHash } from "node:crypto";
import { openAsBlob, readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { loadProver } from "frumious";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { serve } from "../../scripts/lib/server.mjs";
import { fixture, fixturesDir, product } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, proverFor, scratchFolder } from "../support/node.mjs";

const HTML = "\ufeff<!DOCTYPE html>\r\n<html><body>Not found</body></html>";
const sha256 = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");
const settings = { threads: 1 };

let server;
beforeAll(async () => {
  const routes = {
    "/fallback.zkey": HTML,
    "/gzip.zkey": (_, response) =>
      response.setHeader("Content-Encoding", "gzip").end(gzipSync(readFileSync(product.zkey))),
    "/cut.zkey": (_, response) => response.setHeader("Content-Length", 9999).write("zkey", () => response.destroy()),
    "/stalled.zkey": (_, response) => response.write("zkey"),
  };
  server = await serve({ mounts: { "/": fixturesDir }, routes });
});
afterAll(() => server.close());

function streamOf(chunks) {
  const iterator = chunks[Symbol.iterator]();
  return new ReadableStream({
    pull(controller) {
      const { done, value } = iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}

const SOURCES = {
  path: (name) => fixture(name),
  "file URL": (name) => pathToFileURL(fixture(name)),
  "http string": (name) => `${server.url}/${name}`,
  "http URL": (name) => new URL(name, server.url),
  Buffer: (name) => readFileSync(fixture(name)),
  "view at an odd offset": (name) => Uint8Array.from([9, ...readFileSync(fixture(name)), 9]).subarray(1, -1),
  ArrayBuffer: (name) => Uint8Array.from(readFileSync(fixture(name))).buffer,
  Blob: (name) => openAsBlob(fixture(name)),
  Response: (name) => fetch(`${server.url}/${name}`),
  "stream of single bytes": (name) => streamOf(Array.from(readFileSync(fixture(name)), (byte) => Uint8Array.of(byte))),
  "mixed parts": (name) => {
    const bytes = readFileSync(fixture(name));
    const [a, b, c] = [bytes.subarray(0, 3), bytes.subarray(3, 101), bytes.subarray(101)];
    return [a, [new Blob([b]), new Uint8Array()], new Response(c)];
  },
};

test.each(Object.keys(SOURCES))("a key, circuit and witness load from a %s", async (kind) => {
  const open = (extension) => SOURCES[kind](`product.${extension}`);
  const prover = await proverFor({ zkey: await open("zkey"), wasm: await open("wasm") }, { settings });
  await expectSnarkjsToAccept(product, await prover.prove(product.input));
  await expectSnarkjsToAccept(product, await prover.proveWitness(await open("wtns")));
});

test("a compressed download works", async () => {
  expect((await proverFor({ zkey: `${server.url}/gzip.zkey` }, { settings })).verificationKey).toEqual(product.key());
});

test("a stream too long for memory is spooled, and leaves no file", async () => {
  const temporary = scratchFolder();
  vi.stubEnv("TMPDIR", temporary);
  // A reader skips sections that it does not know. This one pushes the real ones past the part kept in memory.
  const zkey = readFileSync(product.zkey);
  const start = Buffer.alloc(24);
  zkey.copy(start, 0, 0, 12);
  start.writeUInt32LE(zkey.readUInt32LE(8) + 1, 8);
  start.writeUInt32LE(99, 12);
  const padding = new Uint8Array(40 * 2 ** 20 - 1000);
  start.writeUInt32LE(padding.length, 16);
  const prover = await proverFor({ zkey: streamOf([start, padding, zkey.subarray(12)]) }, { settings });
  vi.unstubAllEnvs();
  await expectSnarkjsToAccept(product, await prover.proveWitness(product.wtns));
  expect(readdirSync(temporary)).toEqual([]);
});

test("a file that is something else is named as such", async () => {
  const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 3\n";
  const cases = [
    [`${server.url}/fallback.zkey`, /fallback\.zkey" is an HTML page/],
    [[product.zkey, `${server.url}/fallback.zkey`], /part 2 .* is an HTML page/],
    [Buffer.from(pointer), /Git LFS pointer.*git lfs pull/],
    [product.r1cs, /\.r1cs constraint file, not a \.zkey.*right order/],
    [product.keyPath, /is JSON, not a \.zkey/],
    [fixture("final.ptau"), /\.ptau/],
    [gzipSync(gzipSync(readFileSync(product.zkey))), /Unpack/],
    [new Uint8Array(), /empty/],
    [new Uint8Array(100), /does not begin like/],
  ];
  for (const [zkey, message] of cases) await expectRefusal(loadProver({ zkey }), "INVALID_KEY", message);
  await expectRefusal(loadProver({ zkey: product.zkey, wasm: product.zkey }), "INVALID_CIRCUIT", /right order/);
  const emptyModule = Buffer.from("\0asm\x01\0\0\0");
  await expectRefusal(loadProver({ zkey: product.zkey, wasm: emptyModule }), "INVALID_CIRCUIT", /circom/);
});

test("a file that cannot be read is named, without the secrets of its URL", async () => {
  const used = new Response("zkey");
  await used.text();
  const cases = [
    [fixture("absent.zkey"), /absent\.zkey" cannot be read: there is no such file/],
    [fixturesDir, /it is a folder/],
    [`${server.url}/absent.zkey?token=hunter2`, /absent\.zkey" cannot be read.*404/],
    [`${server.url}/cut.zkey?token=hunter2`, /cut\.zkey" cannot be read/],
    [used, /read already/],
    [streamOf(["zkey"]), /Uint8Array/],
  ];
  for (const [zkey, message] of cases) {
    expect((await expectRefusal(loadProver({ zkey }), "READ_FAILED", message)).message).not.toContain("hunter2");
  }
  await expectRefusal(loadProver({ zkey: Promise.resolve(product.zkey) }), "INVALID_ARGUMENT", /Await/);
  await expectRefusal(loadProver({ zkey: new Array(5000).fill(0) }), "LIMIT_EXCEEDED", /parts/);
});

test("a stalled download can be aborted", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort("enough") };
  await expect(loadProver({ zkey: `${server.url}/stalled.zkey` }, options)).rejects.toBe("enough");
});

test("pins are checked", async () => {
  const pins = { zkey: sha256(product.zkey), wasm: sha256(product.wasm).toUpperCase() };
  const prover = await proverFor(product.files, { sha256: pins, cache: true });
  await expectSnarkjsToAccept(product, await prover.prove(product.input));

  const refuses = (options, ...refusal) => expectRefusal(loadProver(product.files, options), ...refusal);
  await refuses({ sha256: { zkey: pins.wasm } }, "HASH_MISMATCH", new RegExp(`product\\.zkey.*${pins.zkey}`));
  await refuses({ sha256: { wasm: pins.zkey } }, "HASH_MISMATCH", /product\.wasm/);
  for (const mistake of [pins.zkey, { zKey: pins.zkey }, { zkey: "abc" }])
    await refuses({ sha256: mistake }, "INVALID_ARGUMENT");
  await refuses({ cache: true }, "INVALID_ARGUMENT", /sha256/);
});
