import { configure, loadProver, runtime, verify, wtns } from "frumious";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../../scripts/lib/server.mjs";
import { moody, product, semaphore, semaphoreDir } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, inNewProcess, MODES, proverFor } from "../support/node.mjs";

const large = semaphore(32);
const memoryBytes = async () => (await runtime()).memoryBytes;

/** Options that call `action(controller)` when `phase` is under way. */
function during(phase, action) {
  const controller = new AbortController();
  const onProgress = (progress) => progress.phase === phase && progress.fraction > 0 && action(controller);
  return { signal: controller.signal, onProgress };
}

function watchWorkers() {
  const workers = [];
  const add = (worker) => workers.push(worker);
  process.on("worker", add);
  onTestFinished(() => process.off("worker", add));
  return workers;
}

describe.each(MODES)("in $mode mode", (settings) => {
  test("progress rises to 1 in each phase", async () => {
    const server = await serve({ mounts: { "/": semaphoreDir } });
    onTestFinished(server.close);
    const phases = {};
    const onProgress = ({ phase, fraction }) => (phases[phase] ??= []).push(fraction);
    const files = { zkey: `${server.url}/${large.name}.zkey`, wasm: large.wasm };
    await (await proverFor(files, { settings, onProgress })).prove(large.input, { onProgress });

    expect(Object.keys(phases)).toEqual(["download", "key", "witness", "proof"]);
    for (const fractions of Object.values(phases)) {
      expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
      expect(fractions.at(-1)).toBe(1);
    }
    expect(Math.min(phases.download.length, phases.key.length, phases.proof.length)).toBeGreaterThan(2);
  });

  test("an abort in mid-proof rejects with its reason, and the prover still works", async () => {
    const prover = await proverFor(large.files, { settings });
    const reason = new Error("changed my mind");
    const options = during("proof", (controller) => controller.abort(reason));
    await expect(prover.prove(large.input, options)).rejects.toBe(reason);
    await expectSnarkjsToAccept(large, await prover.prove(large.input));
  });

  test("a worker that dies rejects the call, and takes its peers with it", async () => {
    const witness = { type: "mem" };
    await wtns.calculate(large.input, large.wasm, witness);
    const baseline = await memoryBytes();
    const workers = watchWorkers();
    const prover = await proverFor({ zkey: large.zkey }, { settings });
    const options = during("proof", () => workers.at(-1).terminate());
    await expectRefusal(prover.proveWitness(witness.data, options), "WORKER_FAILED", /Load the prover again/);
    await expectRefusal(prover.proveWitness(witness.data), "WORKER_FAILED");
    await prover.dispose();
    expect(workers.map(({ threadId }) => threadId)).toEqual(workers.map(() => -1));
    expect(await memoryBytes()).toBe(baseline);
  });

  test("memory is the same after 200 proofs as after 5, and dispose returns it", async () => {
    const baseline = await memoryBytes();
    const prover = await proverFor(product.files, { settings });
    const prove = async (times) => {
      for (let a = 0; a < times; a++) await prover.prove({ ...product.input, a });
      return memoryBytes();
    };
    const afterFive = await prove(5);
    expect(afterFive).toBeGreaterThan(baseline);
    expect(await prove(195)).toBe(afterFive);
    const { proof, publicSignals } = await prover.prove(product.input);
    expect(await verify(product.key(), publicSignals, proof)).toBe(true);
    await prover.dispose();
    expect(await memoryBytes()).toBe(baseline);
  });

  test("a process ends by itself, without dispose", async () => {
    const script = async ({ configure, loadProver, verify }, { settings, files, input }) => {
      configure(settings);
      const prover = await loadProver(files);
      const { proof, publicSignals } = await prover.prove(input);
      return verify(prover.verificationKey, publicSignals, proof);
    };
    // That its output is only this also shows that log() is dropped.
    expect(await inNewProcess(script, { settings, ...product })).toBe(true);
  });
});

test("an abort while loading leaves nothing behind", async () => {
  const baseline = await memoryBytes();
  await expect(loadProver(large.files, { signal: AbortSignal.abort("early") })).rejects.toBe("early");
  const options = during("key", (controller) => controller.abort("late"));
  await expect(loadProver(large.files, options)).rejects.toBe("late");
  await expect.poll(memoryBytes).toBe(baseline);
});

test.each([
  ["loops", 1],
  ["logs", 4],
])("a circuit that %s for ever is aborted, and the prover still works", async (_, mood) => {
  const prover = await proverFor(moody.files, { onLog: () => {} });
  await expect(prover.prove({ mood }, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  await expectSnarkjsToAccept(moody, await prover.prove(moody.input));
});

test("concurrent calls finish in order, each with the input that it was given", async () => {
  const prover = await proverFor(product.files);
  const [input, finished, controller] = [{ ...product.input }, [], new AbortController()];
  const calls = [1, 2, 3, 4, 5].map(async (a) => {
    input.a = a;
    input.flag = a === 2 ? 7 : 0;
    const outcome = await prover.prove(input, a === 4 ? { signal: controller.signal } : {}).then(
      ({ publicSignals }) => publicSignals[0],
      (error) => error.code ?? error,
    );
    finished.push(outcome);
  });
  controller.abort("aborted in the queue");
  await Promise.all(calls);
  expect(finished).toEqual(["aborted in the queue", "21", "CIRCUIT_FAILED", "63", "105"]);
});

test("dispose rejects running, waiting and later calls, and may be repeated", async () => {
  const prover = await proverFor(moody.files);
  const calls = [prover.prove({ mood: 1 }), prover.prove(moody.input)].map((call) => expectRefusal(call, "DISPOSED"));
  await prover.dispose();
  await Promise.all([...calls, expectRefusal(prover.proveWitness(moody.wtns), "DISPOSED"), prover.dispose()]);
});

test("a callback that throws rejects the call with its error", async () => {
  const prover = await proverFor(product.files);
  const error = new Error("a bug in the app");
  const onProgress = () => {
    throw error;
  };
  await expect(prover.prove(product.input, { onProgress })).rejects.toBe(error);
  await expectSnarkjsToAccept(product, await prover.prove(product.input));
});

test("runtime reports the latest live prover, and else the settings", async () => {
  await proverFor(product.files, { settings: { mode: "sharded", threads: 2 } });
  const latest = await proverFor(product.files, { settings: { mode: "shared", threads: 1 } });
  expect(await runtime()).toMatchObject({ mode: "single", threads: 1 });
  await latest.dispose();
  configure({ threads: 5 });
  expect(await runtime()).toMatchObject({ mode: "sharded", threads: 2 });
  configure({});
});

test("exhausted memory rejects the call, and a smaller key then loads", async () => {
  const baseline = await memoryBytes();
  await proverFor({ zkey: product.zkey }, { settings: { threads: 1 } });
  const pagesForSmallKey = Math.max(baseline, (await memoryBytes()) - baseline) / 2 ** 16;

  const script = async ({ configure, loadProver }, { large, product }) => {
    configure({ threads: 1 });
    const code = await loadProver({ zkey: large.zkey }).catch((error) => error.code);
    return [code, (await (await loadProver({ zkey: product.zkey })).proveWitness(product.wtns)).publicSignals];
  };
  const outcome = await inNewProcess(script, { large, product }, [`--wasm-max-mem-pages=${pagesForSmallKey}`]);
  expect(outcome).toEqual(["OUT_OF_MEMORY", ["63", "3"]]);
});

test("where workers are forbidden, it proves in place", async () => {
  const script = async ({ configure, loadProver, runtime }, { files, input }) => {
    const { publicSignals } = await (await loadProver(files)).prove(input);
    const { mode } = await runtime();
    configure({ mode: "sharded", threads: 2 });
    return [publicSignals, mode, await loadProver(files).catch((error) => error.code)];
  };
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  expect(await inNewProcess(script, product, [flag, "--allow-fs-read=*"])).toEqual([
    ["63", "3"],
    "single",
    "UNSUPPORTED_HOST",
  ]);
});

test("resident memory does not climb over 50 rounds of load and dispose", async () => {
  const script = async ({ configure, loadProver }, { files }) => {
    configure({ threads: 2 });
    const resident = [];
    for (let round = 0; round < 50; round++) {
      await (await loadProver(files)).dispose();
      resident.push(process.memoryUsage.rss() / 2 ** 20);
    }
    return resident;
  };
  const resident = await inNewProcess(script, large);
  // A round takes some 60 MiB. Over these 30 rounds, a leak of 1 MiB in each would show.
  expect(Math.min(...resident.slice(40)) - Math.min(...resident.slice(10, 20))).toBeLessThan(25);
});
