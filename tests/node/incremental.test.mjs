import { describe, expect, test } from "vitest";
import { PLONK, product, semaphore } from "../support/fixtures.mjs";
import { expectRefusal, expectSnarkjsToAccept, MODES, proverFor } from "../support/node.mjs";

const circuit = semaphore(4);

describe.each(MODES)("in $mode mode", (settings) => {
  test.each([0, 2 ** 24])("each proof holds, whatever changed, with %i bytes of tables", async (precomputeBytes) => {
    const prover = await proverFor(circuit.files, { settings, incremental: true, precomputeBytes });
    const changes = [{}, {}, { message: "1" }, { message: "2", scope: "3" }, { secret: "987654321" }, {}];
    const proofs = new Set();
    for (const change of changes) {
      const result = await prover.prove({ ...circuit.input, ...change }, { verify: false });
      await expectSnarkjsToAccept(circuit, result);
      proofs.add(result.proof.pi_a[0]).add(result.proof.pi_c[0]);
    }
    expect(proofs.size).toBe(2 * changes.length);
  });

  test("an abort or a failure leaves nothing stale", async () => {
    const prover = await proverFor(circuit.files, { settings, incremental: true });
    const expectSound = async (message) =>
      expectSnarkjsToAccept(circuit, await prover.prove({ ...circuit.input, message }, { verify: false }));
    await expectSound("1");
    const controller = new AbortController();
    const onProgress = ({ phase }) => phase === "proof" && controller.abort("stop");
    await expect(
      prover.prove({ ...circuit.input, secret: "5" }, { signal: controller.signal, onProgress }),
    ).rejects.toBe("stop");
    await expectSound("2");
    await expectRefusal(prover.proveWitness(product.wtns), "WITNESS_MISMATCH");
    await expectSound("3");
  });
});

test("it is for Groth16", () =>
  expectRefusal(proverFor(PLONK.product.files, { incremental: true }), "UNSUPPORTED_FEATURE", /incremental/));
