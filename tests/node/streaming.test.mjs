// Proving while the key arrives, in each of the forms in which people serve it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { configure, curves, groth16, loadProver, prove, wtns, zKey } from "frumious";
import * as snarkjs from "snarkjs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { fixture, moody, PLONK, product, semaphore } from "../support/fixtures.mjs";
import { inOrder, inSectionFiles, serving, sha256, sliced, trickling } from "../support/keys.mjs";
import {
  expectRefusal,
  expectSnarkjsToAccept,
  inNewProcess,
  MODES,
  proverFor,
  scratchFolder,
  sectionOffset,
} from "../support/node.mjs";

const circuit = semaphore(4);
const key = readFileSync(circuit.zkey);
const terminate = async () => (await curves.getCurveFromName("bn128")).terminate();
const proveWith = (zkey, options) => prove({ zkey, wasm: circuit.wasm }, circuit.input, options);
const sending = (bytes, headers) => (_, response) =>
  response.writeHead(200, { "Content-Length": bytes.length, ...headers }).end(bytes);
const stalling = (_, response) => response.write(key.subarray(0, 1e6));

afterEach(() => {
  configure({});
  return terminate();
});

describe.each(MODES)("in $mode mode", (settings) => {
  test.each([
    ["a ceremony", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]],
    ["a fresh setup", [1, 2, 4, 3, 9, 8, 5, 6, 7, 10]],
    ["nobody, with the matrices last", [2, 1, 9, 7, 10, 5, 8, 3, 6, 4]],
    ["nobody, with the header last", [10, 9, 8, 7, 6, 5, 4, 3, 2, 1]],
  ])("a key proves as it arrives in the order of %s, and the drop-in keeps it", async (_, order) => {
    configure(settings);
    const url = (await serving({ "/key": trickling(inOrder(key, order)) }))("/key");
    await expectSnarkjsToAccept(circuit, await proveWith(url));
    for (const message of ["1", "2"]) {
      await expectSnarkjsToAccept(circuit, await groth16.fullProve({ ...circuit.input, message }, circuit.wasm, url));
    }
  });

  test("most of the proof is done before the last bytes come", async () => {
    configure(settings);
    let release;
    const beforeLast = new Promise((resolve) => (release = resolve));
    const url = (await serving({ "/key": trickling(key, { beforeLast }) }))("/key");
    const onProgress = ({ phase, fraction }) => phase === "proof" && fraction > 0.5 && release();
    await expectSnarkjsToAccept(circuit, await proveWith(url, { onProgress }));
  });

  test("a download that is cut or corrupt is refused by name, and the next call works", async () => {
    configure(settings);
    const corrupt = Buffer.from(key);
    corrupt[sectionOffset(key, 9) + 1e5] ^= 1;
    const url = await serving({
      "/short": trickling(key.subarray(0, 1e6)),
      "/nearly": trickling(key.subarray(0, -1)),
      "/broken": (_, response) =>
        response.setHeader("Content-Length", key.length).write(key.subarray(0, 1e6), () => response.destroy()),
      "/corrupt": trickling(corrupt),
    });
    await expectRefusal(proveWith(url("/short")), "INVALID_KEY", /short".*truncated/);
    await expectRefusal(proveWith(url("/nearly")), "INVALID_KEY", /nearly".*truncated/);
    await expectRefusal(proveWith(url("/broken")), "READ_FAILED", /broken".*broke off/);
    await expectRefusal(proveWith(url("/corrupt")), "INVALID_KEY", /corrupt".*the H query/);
    await expectSnarkjsToAccept(circuit, await proveWith(circuit.zkey));
  });
});

test("prove takes a PLONK key too", async () => {
  const url = (await serving({ "/key": trickling(readFileSync(PLONK.product.zkey)) }))("/key");
  const { proof, publicSignals } = await prove({ zkey: url, wasm: product.wasm }, product.input);
  expect(await snarkjs.plonk.verify(PLONK.product.key(), publicSignals, proof)).toBe(true);
});

const LAYOUTS = {
  gzipped: () => [gzipSync(key)],
  "gzipped slices": () => sliced(key, 10).map((slice) => gzipSync(slice)),
  "a gzipped file for each section": () => inSectionFiles(key).map((file) => gzipSync(file)),
  "a file for each section that proving reads": () =>
    inSectionFiles(key).filter((file) => !"gk".includes(file.toString("latin1", 3, 4))),
};

test.each(Object.keys(LAYOUTS))("a key works as %s, from a server and from memory", async (layout) => {
  const parts = LAYOUTS[layout]();
  const url = await serving(Object.fromEntries(parts.map((part, index) => [`/${index}`, sending(part)])));
  await expectSnarkjsToAccept(circuit, await proveWith(parts.map((_, index) => url(`/${index}`))));
  expect(await zKey.exportVerificationKey(parts)).toEqual(circuit.key());
});

test("a pin is of the unpacked bytes, and a gzip that is cut says so", async () => {
  const [packed, wasm] = [gzipSync(key), readFileSync(circuit.wasm)];
  const options = { sha256: { zkey: sha256(key), wasm: sha256(wasm) } };
  await expectSnarkjsToAccept(circuit, await prove({ zkey: packed, wasm: gzipSync(wasm) }, circuit.input, options));
  await expectRefusal(proveWith(packed.subarray(0, -999)), "READ_FAILED", /gzip is cut/);
  await expectRefusal(proveWith(inSectionFiles(key).slice(0, 7)), "INVALID_KEY", /section [89] is missing/);
});

test("no proof comes from a key that misses its pin, and no secret reaches a circuit that does", async () => {
  const onLog = vi.fn();
  const [zkey, wasm] = [product.zkey, product.wasm].map((path) => sha256(readFileSync(path)));
  const other = { ...product.files, zkey: fixture("product-other.zkey") };
  await expectRefusal(prove(other, product.input, { sha256: { zkey } }), "HASH_MISMATCH", /product-other/);
  // A hostile key must not learn, from the kind of refusal, whether it proved.
  await expectRefusal(prove({ ...other, zkey: moody.zkey }, product.input, { sha256: { zkey } }), "HASH_MISMATCH");
  await expectRefusal(prove(product.files, product.input, { sha256: { wasm: zkey }, onLog }), "HASH_MISMATCH");
  expect(onLog).not.toHaveBeenCalled();
  await expectSnarkjsToAccept(product, await prove(product.files, product.input, { sha256: { zkey, wasm }, onLog }));
  expect(onLog).toHaveBeenCalledOnce();
});

describe("download progress", () => {
  const progressOf = async (files) => {
    const events = [];
    await proverFor(files, { onProgress: (event) => event.phase === "download" && events.push(event) });
    return events;
  };

  test("goes by the bytes of all the files", async () => {
    const wasm = readFileSync(circuit.wasm);
    const url = await serving({ "/key": sending(key), "/wasm": sending(wasm) });
    const events = await progressOf({ zkey: url("/key"), wasm: url("/wasm") });
    const total = key.length + wasm.length;
    expect(events.at(-1)).toEqual({ phase: "download", fraction: 1, loaded: total, total });
    const counted = events.filter((event) => event.total !== null);
    expect(counted.length).toBeGreaterThan(5);
    for (const { fraction, loaded } of counted) expect(fraction).toBeCloseTo(loaded / total, 2);
  });

  test("says when the total is unknown", async () => {
    const url = await serving({
      "/bare": trickling(key),
      "/encoded": sending(gzipSync(key), { "Content-Encoding": "gzip" }),
    });
    for (const path of ["/bare", "/encoded"]) {
      const events = await progressOf({ zkey: url(path) });
      expect(events.slice(0, -1).every(({ total, fraction }) => total === null && fraction === 0)).toBe(true);
      expect(events.slice(-2).map(({ loaded }) => loaded)).toEqual([key.length, key.length]);
    }
  });
});

describe("a repeated call", () => {
  const [mine, other] = [product.zkey, fixture("product-other.zkey")].map((path) => readFileSync(path));
  const otherKey = async () => ({
    key: (
      (json) => () =>
        json
    )(await snarkjs.zKey.exportVerificationKey(other)),
  });

  test("reads no more of a file with the same strong ETag, or of the same Blob", async () => {
    let calls = 0;
    const route = (_, response) =>
      response.setHeader("ETag", '"v1"')[calls++ === 0 ? "end" : "write"](calls === 1 ? key : key.subarray(0, 999));
    const [url, blob] = [(await serving({ "/key": route }))("/key"), new Blob([readFileSync(circuit.wasm)])];
    await groth16.fullProve(circuit.input, blob, url);
    const slice = vi.spyOn(blob, "slice");
    await expectSnarkjsToAccept(circuit, await groth16.fullProve(circuit.input, blob, url));
    expect(calls).toBe(2);
    expect(Math.max(...slice.mock.calls.map(([, end]) => end))).toBeLessThan(1000);
  });

  test.each([undefined, 'W/"same"', "changing"])(
    "never misses a new key at the same URL, with the ETag %s",
    async (tag) => {
      let served = mine;
      const route = (_, response) => {
        if (tag) response.setHeader("ETag", tag === "changing" ? `"${sha256(served)}"` : tag);
        response.end(served);
      };
      const url = (await serving({ "/key": route }))("/key");
      for (const [bytes, expected] of [
        [mine, product],
        [other, await otherKey()],
        [mine, product],
      ]) {
        served = bytes;
        await expectSnarkjsToAccept(expected, await groth16.fullProve(product.input, product.wasm, url));
      }
    },
  );

  test("notices a change in any byte of a circuit's array", async () => {
    // The last three bytes are a section that does nothing, with an empty name.
    const bytes = Buffer.concat([readFileSync(product.wasm), Uint8Array.of(0, 1, 0)]);
    for (const position of [8, bytes.length - 2]) {
      await groth16.fullProve(product.input, bytes, product.zkey);
      bytes[position] ^= 0x70;
      await expectRefusal(groth16.fullProve(product.input, bytes, product.zkey), "INVALID_CIRCUIT");
      bytes[position] ^= 0x70;
    }
  });

  test("notices a change in any block that was read, and a cut in one that was not", async () => {
    const path = join(scratchFolder(), "circuit.zkey");
    const changed = Buffer.from(key);
    changed[sectionOffset(key, 9) + 1e5] ^= 1;
    for (const bytes of [changed, key.subarray(0, -1)]) {
      writeFileSync(path, key);
      await groth16.fullProve(circuit.input, circuit.wasm, path);
      writeFileSync(path, bytes);
      await expectRefusal(groth16.fullProve(circuit.input, circuit.wasm, path), "INVALID_KEY");
    }
  });

  test("is not held up by an old circuit that loops on the new input", async () => {
    const path = join(scratchFolder(), "circuit.wasm");
    writeFileSync(path, readFileSync(moody.wasm));
    await wtns.calculate(moody.input, path, { type: "mem" });
    writeFileSync(path, readFileSync(product.wasm));
    await expectRefusal(wtns.calculate({ mood: 1 }, path, { type: "mem" }), "INVALID_INPUT", /mood/);
  });
});

describe("workers", () => {
  test("calls for one key under many URLs load it once", async () => {
    const url = (await serving({ "/key": sending(readFileSync(product.zkey)) }))("/key");
    const started = await inNewProcess(
      async ({ configure, groth16 }, { url, input, wasm }) => {
        let workers = 0;
        process.on("worker", () => workers++);
        configure({ threads: 1 });
        await Promise.all([1, 2, 3, 4, 5, 6].map((token) => groth16.fullProve(input, wasm, `${url}?token=${token}`)));
        return workers;
      },
      { url, input: product.input, wasm: product.wasm },
    );
    expect(started).toBe(2);
  });

  test("a single proof goes on in shards if the shared mode fails while its circuit is on the way", async () => {
    const late = (...args) => setTimeout(sending(readFileSync(product.wasm)), 1500, ...args);
    const spy = join(scratchFolder(), "spy.cjs");
    const noPool = `const threads = require("node:worker_threads");
      threads.Worker = class extends threads.Worker {
        constructor(...args) {
          if ((globalThis.made = (globalThis.made ?? 0) + 1) === 4) throw new Error("no worker");
          super(...args);
        }
      };
      require("node:module").syncBuiltinESMExports();`;
    writeFileSync(spy, noPool);
    const { result, made } = await inNewProcess(
      async ({ configure, prove }, { files, input }) => {
        configure({ threads: 2 });
        return { result: await prove(files, input), made: globalThis.made };
      },
      { files: { zkey: product.zkey, wasm: (await serving({ "/wasm": late }))("/wasm") }, input: product.input },
      ["--require", spy],
    );
    expect(made).toBeGreaterThan(4);
    await expectSnarkjsToAccept(product, result);
  });
});

describe("a stalled download", () => {
  test("obeys its signal", async () => {
    const url = (await serving({ "/key": stalling }))("/key");
    await expect(proveWith(url, { signal: AbortSignal.timeout(300) })).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("blocks no later call, not even one for the same URL, and terminate ends it", async () => {
    let calls = 0;
    const url = await serving({
      "/key": (...args) => (calls++ < 2 ? stalling : sending(key))(...args),
      "/wasm": () => {},
    });
    const stalled = [url("/key"), url("/key")].map((zkey) => groth16.fullProve(circuit.input, circuit.wasm, zkey));
    stalled.push(
      groth16.fullProve(product.input, url("/wasm"), product.zkey),
      groth16.prove(product.zkey, url("/wasm")),
      groth16.fullProve(
        circuit.input,
        circuit.wasm,
        new ReadableStream({ start: (stream) => stream.enqueue(key.subarray(0, 1e6)) }),
      ),
    );
    const ended = Promise.all(stalled.map((call) => expectRefusal(call, "READ_FAILED", /stalled/)));
    await expect.poll(() => calls).toBe(2);
    await expectSnarkjsToAccept(product, await groth16.fullProve(product.input, product.wasm, product.zkey));
    await expectSnarkjsToAccept(circuit, await groth16.fullProve(circuit.input, circuit.wasm, url("/key")));
    await terminate();
    await ended;
  });

  test("of a witness holds no turn of its prover, whose dispose ends it", async () => {
    const url = await serving({ "/wtns": () => {} });
    const prover = await loadProver(product.files);
    const stalled = expectRefusal(prover.proveWitness(url("/wtns")), "DISPOSED");
    await expectSnarkjsToAccept(product, await prover.prove(product.input));
    await Promise.all([prover.dispose(), stalled]);
  });
});
