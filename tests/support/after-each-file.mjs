import { curves } from "frumious";
import { afterAll } from "vitest";

afterAll(async () => {
  // snarkjs's workers, if it started any, and then our caches.
  await globalThis.curve_bn128?.terminate();
  await globalThis.curve_bls12381?.terminate();
  await (await curves.getCurveFromName("bn128")).terminate();
});
