// What must never go wrong in silence: forgeable keys, options that check nothing, and secrets that stay.
import { closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { bn254 } from "@noble/curves/bn254.js";
import { configure, curves, groth16, loadProver, plonk, prove, setup, verify, zKey } from "frumious";
import * as arkworks from "frumious/arkworks";
import { loadBlobKzg, loadKzg } from "frumious/kzg";
import { loadBases } from "frumious/msm";
import * as snarkjs from "snarkjs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { fixture, PLONK, product, Q, R, semaphore } from "../support/fixtures.mjs";
import { sha256 } from "../support/keys.mjs";
import {
  cliPath,
  execute,
  expectRefusal,
  expectSnarkjsToAccept,
  inNewProcess,
  proverFor,
  scratchFolder,
} from "../support/node.mjs";

afterEach(() => {
  configure({});
  vi.unstubAllEnvs();
});

describe("a key for which anyone can forge", () => {
  const G1 = bn254.G1.Point;
  const fromJson = ([x, y, z]) => (z === "0" ? G1.ZERO : G1.fromAffine({ x: BigInt(x), y: BigInt(y) }));
  const toJson = (point) => [...Object.values(point.toAffine()).map(String), "1"];
  const FALSEHOOD = ["64", "3"];
  const inputsOf = ({ IC }) =>
    FALSEHOOD.reduce((sum, signal, i) => sum.add(fromJson(IC[i + 1]).multiply(BigInt(signal))), fromJson(IC[0]));

  const CASES = {
    "γ = δ": {
      zkey: fixture("product-fresh.zkey"),
      remedy: /γ = δ.*zkey contribute/,
      forge: (key) => ({ pi_a: key.vk_alpha_1, pi_b: key.vk_beta_2, pi_c: toJson(inputsOf(key).negate()) }),
    },
    "β = γ": {
      zkey: fixture("uncontributed.zkey"),
      remedy: /β = γ.*powersoftau contribute/,
      forge: (key) => ({
        pi_a: toJson(fromJson(key.vk_alpha_1).add(inputsOf(key))),
        pi_b: key.vk_beta_2,
        pi_c: ["0", "1", "0"],
      }),
    },
  };

  test.each(Object.keys(CASES))("is refused wherever it verifies or is exported: %s", async (name) => {
    const { zkey, remedy, forge } = CASES[name];
    const key = await snarkjs.zKey.exportVerificationKey(zkey);
    expect(await snarkjs.groth16.verify(key, FALSEHOOD, forge(key))).toBe(true);

    const prover = await proverFor({ zkey });
    const calls = [
      () => verify(key, FALSEHOOD, forge(key)),
      () => groth16.verify(key, FALSEHOOD, forge(key)),
      () => zKey.exportVerificationKey(zkey),
      () => arkworks.serialize(key),
      async () => prover.verificationKey,
    ];
    for (const call of calls) await expectRefusal(call(), "UNSAFE_KEY", remedy);
    await expectSnarkjsToAccept({ key: () => key }, await prover.proveWitness(product.wtns));

    configure({ insecureKeys: true });
    for (const call of calls) expect(await call()).toBeTruthy();
    vi.stubEnv("FRUMIOUS_INSECURE_KEYS", "1");
    configure({ insecureKeys: false });
    await expectRefusal(calls[0](), "UNSAFE_KEY");
    configure({});
    expect(await calls[0]()).toBe(true);
  });

  test("is refused in any notation, with a point negated, and with β = δ", async () => {
    const key = product.key();
    const { proof, publicSignals } = await groth16.prove(product.zkey, product.wtns);
    const [x, y] = key.vk_gamma_2;
    const hex = (numbers) => numbers.map((number) => `0x${BigInt(number).toString(16)}`);
    for (const vk_delta_2 of [[hex(x), hex(y)], [x, y.map((part) => String(Q - BigInt(part)))], key.vk_beta_2]) {
      await expectRefusal(verify({ ...key, vk_delta_2 }, publicSignals, proof), "UNSAFE_KEY");
    }
  });

  test("is refused for PLONK with τ = 1, on both curves", async () => {
    await expectRefusal(zKey.exportVerificationKey(fixture("uncontributed-plonk.zkey")), "UNSAFE_KEY", /τ = 1/);
    for (const circuit of [PLONK.product, PLONK.bls]) {
      const { G2 } = await snarkjs.curves.getCurveFromName(circuit.key().curve);
      const { proof, publicSignals } = await plonk.prove(circuit.zkey, circuit.wtns);
      const key = { ...circuit.key(), X_2: G2.toObject(G2.toAffine(G2.g)) };
      await expectRefusal(plonk.verify(key, publicSignals, proof), "UNSAFE_KEY", /powersoftau contribute/);
    }
  });

  test.each(Object.keys(CASES))("only proves on the command line, with a warning: %s", async (name) => {
    const [cwd, { zkey, remedy }] = [scratchFolder(), CASES[name]];
    const cli = (args, env) => execute(process.execPath, [cliPath, ...args], { cwd, env: { ...process.env, ...env } });
    expect(await cli(["g16p", zkey, product.wtns])).toMatchObject({ code: 0, stderr: expect.stringMatching(remedy) });
    const refused = { code: 1, stdout: "", stderr: expect.stringMatching(/UNSAFE_KEY/) };
    expect(await cli(["zkev", zkey, "key.json"])).toEqual(refused);
    expect(await cli(["zkev", zkey, "key.json", "--insecure-keys"])).toMatchObject({ code: 0 });
    expect(await cli(["g16v", "key.json"])).toEqual(refused);
    expect(await cli(["g16v", "key.json", "--insecure-keys=false"])).toMatchObject({ code: 99 });
    expect(await cli(["g16v", "key.json"], { FRUMIOUS_INSECURE_KEYS: "1" })).toMatchObject({ code: 0 });
  });
});

test("an option that is unknown or empty is refused by name", async () => {
  const pin = sha256(readFileSync(product.zkey));
  const prover = await proverFor(product.files);
  const point = [{ x: 1n, y: 2n }];
  const [bases, kzg] = [await loadBases("bn254/g1", point), await loadKzg(fixture("1.ptau"))];
  const cases = [
    [() => loadProver({ ...product.files, sha256: { zkey: pin } }), /no file "sha256"/],
    [() => prove({ ...product.files, sha256: { zkey: pin } }, product.input), /no file "sha256"/],
    [() => arkworks.loadProver({ provingKey: "", r1cs: "", sha256: {} }), /no file "sha256"/],
    [() => loadProver(product.files, { sha265: { zkey: pin } }), /no option "sha265"/],
    [() => loadProver(product.files, { sha256: { zkey: undefined } }), /pin zkey.*undefined/],
    [() => loadProver(product.files, { sha256: { zkey: pin, wasm: "" } }), /pin wasm/],
    [() => loadProver(product.files, { sha256: undefined }), /option sha256.*undefined/],
    [() => loadProver(product.files, { sha256: {} }), /sha256 is empty/],
    [() => loadProver(product.files, { sha256: new Map([["zkey", pin]]) }), /sha256 takes its pins in an object/],
    [() => loadProver(product.files, { sha256: null }), /sha256 takes its pins in an object/],
    [() => loadProver(product.files, { incremental: "false" }), /option incremental/],
    [() => prover.prove(product.input, { sha256: { zkey: pin } }), /no option "sha256"/],
    [() => prover.proveWitness(product.wtns, { verify: 0 }), /option verify/],
    [() => setup(product.r1cs, { sha256: pin }), /no option "sha256"/],
    [() => loadKzg(fixture("1.ptau"), { sha256: pin }), /no option "sha256"/],
    [() => loadBlobKzg(fixture("trusted_setup.txt"), { sha256: pin }), /no option "sha256"/],
    [() => kzg.commit([1n], { sginal: 1 }), /no option "sginal"/],
    [() => loadBases("bn254/g1", point, { subgroupcheck: true }), /no option "subgroupcheck"/],
    [() => bases.msm([1n], { threads: 1 }), /no option "threads"/],
    [() => arkworks.serialize(product.key(), { compress: true }), /no option "compress"/],
  ];
  for (const [call, message] of cases) await expectRefusal(call(), "INVALID_ARGUMENT", message);
  await Promise.all([bases.dispose(), kzg.dispose()]);
  await expectSnarkjsToAccept(product, await prover.prove(product.input, { signal: undefined, onProgress: undefined }));
});

describe("a file that is overwritten while it loads", () => {
  const [mine, other] = [product.zkey, fixture("product-other.zkey")].map((path) => readFileSync(path));
  const overwrite = (path, bytes) => {
    const file = openSync(path, "r+");
    writeSync(file, bytes);
    closeSync(file);
  };

  test.each(["path", "array"])("never passes the pin as another key, in a %s", async (kind) => {
    const [path, bytes] = [join(scratchFolder(), "circuit.zkey"), Buffer.from(mine)];
    writeFileSync(path, mine);
    const onProgress = ({ phase }) => phase === "key" && (overwrite(path, other), other.copy(bytes));
    const loading = proverFor({ zkey: kind === "path" ? path : bytes }, { sha256: { zkey: sha256(mine) }, onProgress });
    await expectRefusal(loading, "HASH_MISMATCH", /changed while it was being read/);
  });

  test("leaves no other key in the drop-in's cache", async () => {
    const path = join(scratchFolder(), "circuit.zkey");
    for (let delay = 0; delay < 120; delay += 8) {
      await (await curves.getCurveFromName("bn128")).terminate();
      writeFileSync(path, mine);
      const overwritten = new Promise((resolve) => setTimeout(() => resolve(overwrite(path, other)), delay));
      await Promise.allSettled([groth16.prove(path, product.wtns), overwritten]);
      await expectSnarkjsToAccept(product, await groth16.prove(product.zkey, product.wtns));
    }
  });
});

describe("the witness", () => {
  const circuit = semaphore(4);
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";

  /** Without workers every memory is made on this thread, where it can be searched for the secret. */
  const search = async ({ loadProver }, { files, input, needles, options }) => {
    const memories = [];
    const watch = (name, memoryOf) => {
      const construct = (Real, args) => {
        const made = new Real(...args);
        memories.push(memoryOf(made));
        return made;
      };
      WebAssembly[name] = new Proxy(WebAssembly[name], { construct });
    };
    watch("Memory", (memory) => memory);
    watch("Instance", ({ exports }) => exports.memory);
    const holds = (memory) => needles.some((needle) => Buffer.from(memory.buffer).includes(Buffer.from(needle, "hex")));
    const isFound = () => memories.filter(Boolean).some(holds);

    const prover = await loadProver(files, options);
    await prover.prove(input);
    const afterProof = isFound();
    const controller = new AbortController();
    const onProgress = ({ phase, fraction }) => phase === "proof" && fraction > 0 && controller.abort();
    await prover.prove({ ...input, message: "1" }, { signal: controller.signal, onProgress }).catch(() => undefined);
    await new Promise((resolve) => setTimeout(resolve, 500));
    const afterAbort = isFound();
    await prover.prove(input);
    await prover.dispose();
    return { afterProof, afterAbort, afterDispose: isFound() };
  };

  const secret = 0x5ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e75ec2e7n;
  const littleEndian = (number) => Buffer.from(number.toString(16).padStart(64, "0"), "hex").reverse().toString("hex");
  const argument = {
    files: circuit.files,
    input: { ...circuit.input, secret: String(secret) },
    needles: [secret, (secret << 256n) % R].map(littleEndian),
  };
  const searchWith = (options) => inNewProcess(search, { ...argument, options }, [flag, "--allow-fs-read=*"]);

  test("is erased from every memory after a proof and after an abort", async () => {
    expect(await searchWith({})).toEqual({ afterProof: false, afterAbort: false, afterDispose: false });
  });

  test("stays with incremental, until a failure or dispose", async () => {
    expect(await searchWith({ incremental: true })).toMatchObject({ afterProof: true, afterDispose: false });
  });

  test("goes from the circuit's worker to the engines without reaching the caller's thread", async () => {
    const workers = [];
    const seen = [];
    const watch = (worker) => workers.push(worker.on("message", (message) => seen.push(message)));
    process.on("worker", watch);
    const prover = await proverFor(circuit.files, { settings: { mode: "sharded", threads: 2 } });
    process.off("worker", watch);
    await prover.prove(argument.input);
    const arrays = (value) =>
      ArrayBuffer.isView(value) ? [value] : Object(value) === value ? Object.values(value).flatMap(arrays) : [];
    expect(workers).toHaveLength(3);
    // The chains that shards exchange are moved on, and so are empty here.
    expect(Math.max(...seen.flatMap(arrays).map(({ length }) => length))).toBeLessThan(2000);
  });
});
