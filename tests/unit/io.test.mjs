import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { Operation } from "../../ts/base/operation";
import { fileOf, hasBytes, readRange, readWhole } from "../../ts/io/file";
import { openArriving } from "../../ts/io/open";
import { KEY } from "../../ts/io/roles";

afterEach(() => vi.useRealTimers());

test("any parts, of any kinds, gzipped or not, read as the one file that they make", async () => {
  const KINDS = [
    (bytes) => bytes,
    (bytes) => new Blob([bytes]),
    (bytes) => new Response(bytes),
    (bytes) => new Blob([bytes]).stream(),
  ];
  const part = fc.tuple(fc.oneof(fc.nat(9), fc.nat(1.2e6)), fc.constantFrom(...KINDS));
  const ranges = fc.array(fc.tuple(fc.nat(3e6), fc.nat(2e6)), { maxLength: 3 });
  const content = Buffer.from(Uint32Array.from({ length: 2e6 }, (_, i) => i).buffer).fill("zkey", 0, 4);
  const property = fc.asyncProperty(fc.array(part, { maxLength: 4 }), fc.boolean(), ranges, (parts, isGzip, reads) =>
    Operation.run({}, async (operation) => {
      let size = 0;
      const sources = [[4, KINDS[0]], ...parts].map(([length, as]) => {
        const bytes = content.subarray(size, (size += length));
        return as(isGzip ? gzipSync(bytes, { level: 0 }) : bytes);
      });
      const file = await openArriving(sources, KEY, operation);
      for (const [start, length] of reads.map(([offset, length]) => [offset % size, length])) {
        expect(
          content.subarray(start, Math.min(size, start + length)).equals(await readRange(file, start, length)),
        ).toBe(true);
      }
      expect(content.subarray(0, size).equals(await readWhole(file))).toBe(true);
    }),
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a download fails after two silent minutes, but not while it trickles", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  let controller;
  const response = new Response(new ReadableStream({ start: (given) => (controller = given) }));
  const settled = vi.fn();
  const reading = Operation.run({}, async (operation) => readWhole(await openArriving(response, KEY, operation)));
  reading.then(settled, settled);
  for (let minute = 0; minute < 5; minute++) {
    controller.enqueue(Buffer.from("zkey"));
    await vi.advanceTimersByTimeAsync(100_000);
  }
  expect(settled).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(21_000);
  await expect(reading).rejects.toMatchObject({
    code: "READ_FAILED",
    message: expect.stringMatching(/stalled.* 120 s/),
  });
});

test("a comparison of bytes notices a change at any place, and a file that is shorter", async () => {
  for (const length of [1, 7, 2 ** 18, 2 ** 18 + 6]) {
    const bytes = Uint8Array.from({ length }, (_, i) => i % 251);
    expect(await hasBytes(fileOf("It", bytes.slice()), bytes)).toBe(true);
    expect(await hasBytes(fileOf("It", bytes.slice(0, -1)), bytes)).toBe(false);
    for (const place of [0, length >> 1, Math.max(0, length - 3), length - 1]) {
      const changed = bytes.with(place, bytes[place] ^ 0x80);
      expect(await hasBytes(fileOf("It", changed), bytes), `${place} of ${length}`).toBe(false);
    }
  }
});
