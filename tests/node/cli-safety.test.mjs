// The command gives 0 only for a job that it did, loses no file, and shows no secret.
import { spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { wtns } from "frumious";
import { beforeEach, describe, expect, test } from "vitest";
import { fixture, product, semaphore } from "../support/fixtures.mjs";
import { cliPath, execute, expectRefusal, scratchFolder } from "../support/node.mjs";

let folder;
const at = (name) => join(folder, name);
const text = (name) => readFileSync(at(name), "latin1");
const cli = (...args) => execute(process.execPath, [cliPath, ...args], { cwd: folder });
/** `frumious` in the script is the command. */
const shell = (script) =>
  execute("bash", ["-c", `frumious() { "$NODE" $FLAGS "$CLI" "$@"; }; ${script}`], {
    cwd: folder,
    env: { ...process.env, NODE: process.execPath, CLI: cliPath },
  });

beforeEach(() => {
  folder = scratchFolder();
  const files = {
    "circuit_final.zkey": product.zkey,
    "circuit.wasm": product.wasm,
    "circuit.r1cs": product.r1cs,
    "witness.wtns": product.wtns,
    "input.json": fixture("product.input.json"),
    "verification_key.json": product.keyPath,
    "pot.ptau": fixture("final.ptau"),
  };
  for (const [name, source] of Object.entries(files)) copyFileSync(source, at(name));
});

test("no option makes a bad proof pass, or a proof go unwritten", async () => {
  for (const option of ["-protocol=groth16", "-threads=2", "-hash"]) {
    expect(await cli("groth16", "fullprove", option), option).toMatchObject({ code: 0, stdout: "" });
    expect(await cli("groth16", "verify", option), option).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/OK!/),
    });
    writeFileSync(at("public.json"), '["64", "3"]');
    expect(await cli("groth16", "verify", option), option).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/Invalid/),
    });
  }
  const files = ["verification_key.json", "public.json", "proof.json"];
  for (const args of [[...files, "--help"], [...files, "-h"], ["--version"], ["--help=false"], ["--threads"]]) {
    expect((await cli("g16v", ...args)).code, String(args)).toBe(99);
  }
});

test.skipIf(!existsSync("/dev/full"))("a result that cannot be printed or written is a failure", async () => {
  await cli("g16p");
  for (const line of ["frumious zkesc > /dev/full", "frumious zkev circuit_final.zkey /dev/full"]) {
    expect(await shell(line), line).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/disk is full.*WRITE_FAILED/),
    });
  }
});

describe("outputs", () => {
  test("a disk that takes only a part leaves the old file, and nothing else", async () => {
    const circuit = semaphore(4);
    writeFileSync(at("big.json"), JSON.stringify(circuit.input));
    writeFileSync(at("hook.cjs"), 'process.on("SIGXFSZ", () => {});');
    const before = [readdirSync(folder), text("witness.wtns")];
    // Past this limit a write is short, and the next one fails, just as on a full disk.
    const outcome = await shell(`ulimit -f 16; FLAGS=--require=./hook.cjs; frumious wc '${circuit.wasm}' big.json`);
    expect(outcome).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/"witness\.wtns" cannot be written.*WRITE_FAILED/),
    });
    expect([readdirSync(folder), text("witness.wtns")]).toEqual(before);
  });

  /** Runs `g16p` with `action` in place of one of its renames. */
  const interrupted = (rename, action) => {
    writeFileSync(at("proof.json"), "old");
    writeFileSync(at("public.json"), "old");
    writeFileSync(
      at("hook.cjs"),
      `const fs = require("node:fs"); const { renameSync } = fs; let count = 0;
      fs.renameSync = (...args) => { if (++count === ${rename}) ${action}; renameSync(...args); };`,
    );
    spawnSync(process.execPath, ["--require=./hook.cjs", cliPath, "g16p"], { cwd: folder });
    return ["proof.json", "public.json"].map((name) =>
      !existsSync(at(name)) ? "none" : text(name) === "old" ? "old" : "new",
    );
  };

  test("a proof and its signals change together, whenever a signal or a failure comes", () => {
    for (const rename of [1, 2, 3, 4]) {
      expect(interrupted(rename, 'process.kill(process.pid, "SIGTERM")')).toEqual(["new", "new"]);
      expect(interrupted(rename, 'throw new Error("no")')).toEqual(["old", "old"]);
      expect(readdirSync(folder).filter((name) => name.startsWith("."))).toEqual([]);
    }
    expect(interrupted(4, 'process.kill(process.pid, "SIGKILL")')).toEqual(["new", "none"]);
  });

  test("setup replaces nothing without --force", async () => {
    const ptau = text("pot.ptau");
    expect(await cli("setup", "circuit.r1cs", "pot.ptau")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/a \.ptau file.*--force/),
    });
    expect(text("pot.ptau")).toBe(ptau);
    expect((await cli("setup")).code).toBe(0);
    const key = text("circuit.zkey");
    expect(await cli("setup")).toMatchObject({ code: 1, stderr: expect.stringMatching(/exists.*--force/) });
    expect(text("circuit.zkey")).toBe(key);
    expect((await cli("setup", "--force")).code).toBe(0);
    expect(text("circuit.zkey")).not.toBe(key);
  });

  test("no command or call takes a key, a circuit or a witness for an old output", async () => {
    writeFileSync(at("key.gz"), gzipSync(readFileSync(product.zkey)));
    const before = readdirSync(folder).map(text);
    const lines = [
      "zkev circuit_final.zkey key.gz",
      "wc circuit.wasm input.json circuit_final.zkey",
      "zkev circuit_final.zkey pot.ptau",
      "g16p circuit_final.zkey witness.wtns circuit.r1cs",
      "g16f input.json circuit.wasm circuit_final.zkey witness.wtns",
    ];
    for (const line of lines)
      expect(await cli(...line.split(" ")), line).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/would be lost/),
      });
    await expectRefusal(
      wtns.calculate(product.input, product.wasm, at("circuit_final.zkey")),
      "WRITE_FAILED",
      /would be lost/,
    );
    expect(readdirSync(folder).map(text)).toEqual(before);
  });

  test("a descriptor is appended to, by any of its names", async () => {
    symlinkSync("/dev/stdout", at("link"));
    writeFileSync(at("log"), "kept\n");
    const prove = "frumious g16p circuit_final.zkey witness.wtns /dev/null";
    expect(
      (await shell(`${prove} /dev/stdout >> log && ${prove} link >> log && ${prove} /dev/fd/3 3>> log`)).code,
    ).toBe(0);
    expect(text("log")).toBe(`kept\n${'[\n "63",\n "3"\n]'.repeat(3)}`);
  });

  test("a descriptor of another process is not taken for the command's own", async () => {
    const prove = "frumious g16p circuit_final.zkey witness.wtns /dev/null";
    expect((await shell(`exec 3>> shell; (${prove} /proc/$$/fd/3 3> own)`)).code).toBe(0);
    expect([text("shell"), text("own")]).toEqual(['[\n "63",\n "3"\n]', ""]);
  });

  test("a link is written through, and a file keeps its mode", async () => {
    symlinkSync("target.json", at("link.json"));
    await cli("zkev", "circuit_final.zkey", "link.json");
    chmodSync(at("target.json"), 0o640);
    await cli("zkev", "circuit_final.zkey", "link.json");
    expect([JSON.parse(text("target.json")), statSync(at("target.json")).mode & 0o777]).toEqual([product.key(), 0o640]);
  });
});

describe("secrets", () => {
  test("only its owner can read a witness, from its first byte on", async () => {
    chmodSync(at("witness.wtns"), 0o644);
    writeFileSync(
      at("hook.cjs"),
      `const fs = require("node:fs/promises"); const { open } = fs;
      fs.open = (path, flags, mode) => (flags && console.log(mode.toString(8)), open(path, flags, mode));`,
    );
    expect(await shell("umask 0; FLAGS=--require=./hook.cjs; frumious wc && frumious wej")).toMatchObject({
      code: 0,
      stdout: "600\n600\n",
    });
    await wtns.calculate(product.input, product.wasm, at("call.wtns"));
    for (const name of ["witness.wtns", "witness.json", "call.wtns"])
      expect(statSync(at(name)).mode & 0o777, name).toBe(0o600);
  });

  test("data in place of a path, a command or an option is not echoed", async () => {
    const json = '{"a": 8675309, "b": [1, 2]}';
    const lines = [
      ["g16f", json],
      ["g16f", `{"a": "${"8675309".repeat(99)}"}`],
      ["wc", json, "input.json"],
      ["wc", "circuit.wasm", "{a:", "8675309}"],
      ["wc", "a:8675309", "b:8675309"],
      ["wc", "circuit.wasm", "8675309"],
      ["wc", "circuit.wasm", "input.json", `absent/${json}`],
      [json],
      ["g16p", "-e=8675309"],
      ["g16p", "-e8675309"],
      ["g16p", "--entropy=8675309"],
      ["g16p", "-8675309"],
    ];
    for (const args of lines) {
      const { stdout, stderr } = await cli(...args);
      expect((stdout + stderr).replace(/\D/g, ""), String(args)).not.toMatch(/675/);
    }
    const error = await expectRefusal(
      wtns.calculate(product.input, json, { type: "mem" }),
      "READ_FAILED",
      /looks like data/,
    );
    expect(error.message).not.toContain("8675309");
  });
});

test("an input past a limit is refused without being parsed", async () => {
  for (const content of [`{"a": "${"1".repeat(2 ** 25)}`, `{"a": [${"0,".repeat(2 ** 22)}`]) {
    writeFileSync(at("input.json"), content);
    expect(await cli("wc")).toMatchObject({ code: 1, stderr: expect.stringMatching(/"input\.json".*LIMIT_EXCEEDED/) });
  }
});

test("an option whose value is missing does not take the next option for it", async () => {
  const outcome = await cli("zkey", "contribute", "circuit_final.zkey", "next.zkey", "--name", "--entropy=hunter2");
  expect(outcome).toMatchObject({ code: 99, stderr: expect.not.stringContaining("hunter2") });
  expect(existsSync(at("next.zkey"))).toBe(false);
});

test.each([
  ["groth16", "prove"],
  ["setup", "circuit.r1cs", "new.zkey"],
  ["zkey", "contribute", "circuit_final.zkey", "next.zkey", "-e=x"],
])("%s %s leaves none of its secret random bytes in JavaScript's heap", async (...args) => {
  // Secrets are drawn 64 bytes at a time. With one thread, the command's engine runs in place.
  const spy = `const [drawn, draw] = [[], crypto.getRandomValues.bind(crypto)];
    crypto.getRandomValues = (array) => (array.length === 64 && drawn.push(array), draw(array));
    process.on("exit", () => console.error(JSON.stringify(drawn.map((array) => array.some(Boolean)))));`;
  writeFileSync(at("spy.cjs"), spy);
  const outcome = await execute(process.execPath, ["-r", "./spy.cjs", cliPath, ...args, "--threads=1"], {
    cwd: folder,
  });
  expect(outcome.code).toBe(0);
  expect(new Set(JSON.parse(outcome.stderr.trim().split("\n").at(-1)))).toEqual(new Set([false]));
});
