// Compiles the circuit, and makes its key and its verifiers. The one contributor here could forge proofs: for real
// use, start from a public .ptau, and have others contribute to the key.
import { execSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { curves, powersOfTau, zKey } from "frumious";

for (const folder of ["build", "public"]) mkdirSync(folder, { recursive: true });
execSync("circom2 factors.circom --r1cs --wasm -o build", { stdio: "inherit" });
copyFileSync("build/factors_js/factors.wasm", "public/factors.wasm");

const [blank, contributed, powers, firstKey] = Array.from({ length: 4 }, () => ({ type: "mem" }));
await powersOfTau.newAccumulator(await curves.getCurveFromName("bn128"), 7, blank);
await powersOfTau.contribute(blank, contributed, "development", randomBytes(32));
await powersOfTau.preparePhase2(contributed, powers);
await zKey.newZKey("build/factors.r1cs", powers, firstKey);
await zKey.contribute(firstKey, "public/factors.zkey", "development", randomBytes(32));

writeFileSync("build/verification_key.json", JSON.stringify(await zKey.exportVerificationKey("public/factors.zkey")));
writeFileSync("Groth16Verifier.sol", await zKey.exportSolidityVerifier("public/factors.zkey"));
