// One module serves every host: it multiplies in doubles only where that is exact.
import { readFileSync } from "node:fs";
import { runtime } from "frumious";
import { expect, test } from "vitest";
import { checkFusing, countFusing } from "../../scripts/lib/fusing.mjs";
import { semaphore } from "../support/fixtures.mjs";
import { execute, expectSnarkjsToAccept } from "../support/node.mjs";

const isX64 = process.arch === "x64";
const isNode20 = process.versions.node.startsWith("20.");
const circuit = semaphore(4);

/** The proof is not verified by us, so that snarkjs alone judges it. */
async function arithmeticOfAProof({ flags = [], prelude = "" }) {
  const script = `${prelude}
    const { prove, runtime } = await import("frumious");
    const result = await prove(${JSON.stringify(circuit.files)}, ${JSON.stringify(circuit.input)}, { verify: false });
    console.log(JSON.stringify({ ...result, ...(await runtime()) }));`;
  const { stdout, stderr } = await execute(process.execPath, [...flags, "--input-type=module", "--eval", script]);
  expect(stderr).toBe("");
  await expectSnarkjsToAccept(circuit, JSON.parse(stdout));
  return JSON.parse(stdout).arithmetic;
}

test("x86-64 fuses by default, and no other processor does", async () => {
  expect((await runtime()).arithmetic).toBe(isX64 ? "simd128+fma" : "simd128");
});

test("a host without relaxed SIMD is given none, and proves", async () => {
  const prelude = `const { compile } = WebAssembly;
    WebAssembly.validate = () => false;
    WebAssembly.compile = (bytes) => {
      if (Buffer.from(bytes).includes(Buffer.of(0xfd, 0x87, 0x02))) throw new WebAssembly.CompileError("relaxed SIMD");
      return compile(bytes);
    };`;
  expect(await arithmeticOfAProof({ prelude })).toBe("simd128");
});

test.runIf(isX64)("a processor that rounds the product proves without it", async () => {
  expect(await arithmeticOfAProof({ flags: ["--no-enable-fma3"] })).toBe("simd128");
});

test.runIf(isNode20)("Node 20's flag is left as its user set it", async () => {
  expect(await arithmeticOfAProof({ flags: ["--no-experimental-wasm-relaxed-simd"] })).toBe("simd128");
});

test("the module that a host must take as it is has no relaxed SIMD", () => {
  expect(countFusing(readFileSync(new URL("../../dist/engine-basic.wasm", import.meta.url)))).toBe(0);
});

test("the build refuses a module in which the instruction could not be replaced", () => {
  const [once, text] = [Buffer.of(0xfd, 0x87, 0x02), "(f64x2.relaxed_madd"];
  checkFusing("m", once, text);
  expect(() => checkFusing("m", Buffer.concat([once, once]), text)).toThrow(/no such instruction/);
  expect(() => checkFusing("m", once, `${text} (f64x2.relaxed_min`)).toThrow(/relaxed_min/);
});
