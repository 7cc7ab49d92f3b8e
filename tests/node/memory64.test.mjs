// The 64-bit build, in a Node that has memory64; and the refusals of one that has not.
import { createReadStream, statSync } from "node:fs";
import { configure, groth16, loadProver, runtime, setup, verify } from "frumious";
import { loadBases } from "frumious/msm";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { hasMemory64, nodeWithMemory64 } from "../../scripts/lib/new-node.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { chain, product, semaphore } from "../support/fixtures.mjs";
import { hollow } from "../support/hollow.mjs";
import { expectRefusal, expectSnarkjsToAccept, inNewProcess, MODES, scratchFolder } from "../support/node.mjs";

const node = nodeWithMemory64();
const inNewNode = (body, argument) => inNewProcess(body, argument, [], node);

/** Its bases alone pass 4 GiB, both in the file and in memory. */
const LARGE = 15e6;

afterEach(() => configure({}));

/** Serves a file, and counts what was read of it. */
async function served(path) {
  const streams = [];
  const send = (_, response) =>
    streams[streams.push(createReadStream(path, { highWaterMark: 2 ** 20 })) - 1].pipe(response);
  const server = await serve({ routes: { "/key": send } });
  onTestFinished(() => server.close().then(() => streams.forEach((stream) => stream.destroy())));
  return { url: `${server.url}/key`, bytesRead: () => streams.at(-1).bytesRead };
}

describe.skipIf(!node)("with memory64", () => {
  test.each(MODES)("$mode mode proves on request, in memory that dispose gives back", async (settings) => {
    const circuit = semaphore(4);
    const script = async ({ configure, loadProver, runtime }, { settings, files, input }) => {
      const before = await runtime();
      configure({ ...settings, memory64: true });
      const prover = await loadProver(files);
      configure({});
      const [result, during] = [await prover.prove(input), await runtime()];
      await prover.dispose();
      return { result, before, during, after: await runtime() };
    };
    const { result, before, during, after } = await inNewNode(script, { ...circuit, settings });
    await expectSnarkjsToAccept(circuit, result);
    expect(during).toMatchObject({ ...settings, memory64: true });
    expect(before.memory64).toBe(false);
    expect(after).toEqual({ ...before, witnessPath: "rewritten" });
  });

  test.each(["bls12381", "bls12377"])("it proves on %s, and the 32-bit build verifies", async (curve) => {
    const script = async ({ configure, loadProver, runtime, setup }, { r1cs, wasm, input }) => {
      const zkey = await setup(r1cs);
      const outcomes = [];
      for (const mode of ["shared", "sharded"]) {
        configure({ mode, threads: 2, memory64: true });
        const prover = await loadProver({ zkey, wasm });
        outcomes.push({ ...(await prover.prove(input)), key: prover.verificationKey, ...(await runtime()) });
      }
      return outcomes;
    };
    for (const { key, publicSignals, proof, memory64 } of await inNewNode(script, chain(curve))) {
      expect([memory64, proof.curve, await verify(key, publicSignals, proof)]).toEqual([true, curve, true]);
    }
  });

  const proveLarge = async ({ configure, loadProver, runtime }, { zkey, wtns }) => {
    configure({ threads: 2 });
    const prover = await loadProver({ zkey });
    return { result: await prover.proveWitness(wtns), ...(await runtime()) };
  };

  test.each(["disk", "HTTP"])("a key beyond 4 GiB streams from %s, and takes wasm64 by itself", async (from) => {
    const { zkey, wtns } = hollow(product, LARGE, scratchFolder());
    expect(statSync(zkey).size).toBeGreaterThan(2 ** 32);
    const source = from === "disk" ? zkey : (await served(zkey)).url;
    const { result, memory64, memoryBytes } = await inNewNode(proveLarge, { zkey: source, wtns });
    await expectSnarkjsToAccept(product, result);
    expect([memory64, memoryBytes > 2 ** 32]).toEqual([true, true]);
  });

  test("a key beyond 2 GiB that wasm32 holds stays there", async () => {
    const files = hollow(product, 7e6, scratchFolder());
    expect(statSync(files.zkey).size).toBeGreaterThan(2 ** 31);
    const { result, memory64 } = await inNewNode(proveLarge, files);
    await expectSnarkjsToAccept(product, result);
    expect(memory64).toBe(false);
  });

  test("memory64: false forbids it", async () => {
    const script = ({ configure, loadProver }, { zkey }) => {
      configure({ memory64: false });
      return loadProver({ zkey }).catch(({ code, message }) => [code, message]);
    };
    const refusal = await inNewNode(script, hollow(product, LARGE, scratchFolder()));
    expect(refusal).toEqual(["OUT_OF_MEMORY", expect.stringMatching(/Leave memory64 out of configure/)]);
  });
});

describe.skipIf(hasMemory64)("without memory64", () => {
  const HOSTS = /Node 24, Chrome 133 or Firefox 134/;

  test("a large key is refused at its header, with its need and the hosts that can hold it", async () => {
    const { zkey, wtns } = hollow(product, LARGE, scratchFolder());
    const { url, bytesRead } = await served(zkey);
    const baseline = (await runtime()).memoryBytes;
    for (const call of [() => loadProver({ zkey }), () => loadProver({ zkey: url }), () => groth16.prove(url, wtns)]) {
      const { message } = await expectRefusal(
        call(),
        "OUT_OF_MEMORY",
        /^The proving key ".+needs (at least )?[56]\d{3} MiB/,
      );
      expect(message).toMatch(HOSTS);
    }
    expect(bytesRead()).toBeLessThan(2 ** 28);
    await expect.poll(async () => (await runtime()).memoryBytes).toBe(baseline);
    await expectSnarkjsToAccept(product, await groth16.prove(product.zkey, product.wtns));
  });

  test("asking for it names the hosts that have it", async () => {
    configure({ memory64: true });
    await expectRefusal(loadProver(product.files), "UNSUPPORTED_HOST", HOSTS);
  });
});

test("what has no 64-bit build is refused by name", async () => {
  configure({ memory64: true });
  await expectRefusal(setup(product.r1cs), "UNSUPPORTED_FEATURE", /setup.+leave memory64 out/);
  await expectRefusal(loadBases("bn254/g1", [{ x: 1n, y: 2n }]), "UNSUPPORTED_FEATURE", /frumious\/msm/);
});
