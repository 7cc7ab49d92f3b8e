// node scripts/test.mjs [STAGE...]: runs the named stages, or all but `smoke` and the slow `packaging`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureDependencies } from "./lib/dependencies.mjs";
import { main, root, run, runTool } from "./lib/shell.mjs";
import { toolchainEnv } from "./lib/toolchain.mjs";

const cargoWith = (env, ...args) =>
  run(process.execPath, ["scripts/cargo.mjs", ...args], { env: { ...process.env, ...env } });
const cargo = (...args) => cargoWith({}, ...args);
const packages = (...names) => names.map((name) => `--package=frumious-${name}`);
const ARITHMETIC = packages("field", "curve", "edwards", "msm", "pmns", "poly", "snark", "formats", "ceremony");
const DENY_WARNINGS = ["--", "-D", "warnings"];

const FORMATTED = ["ts", "scripts", "tests", "examples", "bench", "*.js"];
const EXPORTS = join(root, "ts/engine/exports.d.ts");

const NEED_PACKAGE = ["smoke", "node", "browser", "packaging"];

/** Linking a module takes one core, so the package is built while the earlier stages run. */
function startBuild(flags) {
  // Two processes must not install the tools at once.
  toolchainEnv();
  mkdirSync(join(root, "target"), { recursive: true });
  const log = join(root, "target", "build.log");
  const [output, exportsBefore] = [openSync(log, "w"), readFileSync(EXPORTS, "utf8")];
  const child = spawn(process.execPath, ["scripts/build.mjs", ...flags], {
    cwd: root,
    stdio: ["ignore", output, output],
  });
  const exit = once(child, "exit");
  return {
    stop: () => child.kill(),
    async finish() {
      if (child.exitCode === null) console.log("Waiting for the build, which writes to target/build.log.");
      const [code] = await exit;
      if (code !== 0) throw new Error(`${readFileSync(log, "utf8")}\nThe build failed.`);
      if (readFileSync(EXPORTS, "utf8") !== exportsBefore) {
        throw new Error("ts/engine/exports.d.ts was behind rust/wasm. The build has rewritten it: commit that.");
      }
    },
  };
}

const STAGES = {
  types: () => runTool("tsc", []),
  unit: () => runTool("vitest", ["run", "--project=unit"]),
  smoke: () => runTool("vitest", ["run", "--project=node", "node/prove.test", "node/verify.test"]),
  lint() {
    runTool("prettier", ["--check", "--log-level=warn", ...FORMATTED]);
    runTool("eslint", ["--max-warnings=0"]);
    // cargo fmt does not follow the modules that `cfg_select!` declares.
    const files = readdirSync(join(root, "rust"), { recursive: true }).filter((name) => name.endsWith(".rs"));
    cargo("fmt", "--all", "--check", "--", ...files.map((name) => join("rust", name)));
    cargo("clippy", "--workspace", "--all-targets", ...DENY_WARNINGS);
    cargoWith({ RUSTDOCFLAGS: "-D warnings" }, "doc", "--workspace", "--no-deps");
    cargo("clippy", ...packages("parity"), "--features=program", ...DENY_WARNINGS);
    cargo("--simd", "clippy", ...ARITHMETIC, ...packages("points"), "--lib", "--tests", ...DENY_WARNINGS);
    cargo("--simd", "clippy", ...packages("counts", "probe", "pmns-bench"), "--lib", ...DENY_WARNINGS);
    for (const features of ["", "verifier", "bls12-381", "bls12-377", "edwards", "ceremony", "blobs"]) {
      cargo("--threads", "clippy", ...packages("wasm"), `--features=${features}`, ...DENY_WARNINGS);
    }
  },
  rust: () => cargo("test", "--workspace"),
  "rust-wasm": () => cargo("--simd", "test", ...ARITHMETIC, "--tests"),
  parity: () => run(process.execPath, ["tests/parity/run.mjs"]),
  node: () => runTool("vitest", ["run", "--project=node"]),
  browser: () => runTool("playwright", ["test", "--project=browser"]),
  packaging: () => runTool("playwright", ["test", "--project=packaging"]),
};

await main(async () => {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !Object.hasOwn(STAGES, name));
  if (unknown) throw new Error(`There is no stage "${unknown}". The stages are: ${Object.keys(STAGES).join(", ")}.`);

  ensureDependencies();
  const stages =
    asked.length > 0 ? asked : Object.keys(STAGES).filter((stage) => !["smoke", "packaging"].includes(stage));
  const users = stages.filter((name) => NEED_PACKAGE.includes(name));
  const build =
    users.length > 0 ? startBuild(users.every((name) => name === "smoke") ? ["--only=basic"] : []) : undefined;
  try {
    for (const name of stages) {
      const start = performance.now();
      console.log(`\n== ${name}`);
      if (NEED_PACKAGE.includes(name)) await build.finish();
      STAGES[name]();
      console.log(`== ${name} passed in ${Math.round((performance.now() - start) / 1000)} s`);
    }
  } finally {
    build?.stop();
  }
});
