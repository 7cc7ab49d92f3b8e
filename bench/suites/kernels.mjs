// Whole proofs on each field kernel, in Chromium. One would ship if it were 10% faster on a host that has it.
import { join } from "node:path";
import { buildPackage } from "../../scripts/lib/package.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { buildWasm } from "../../scripts/lib/wasm.mjs";
import { withHost } from "../lib/hosts.mjs";
import { interleave } from "../lib/measure.mjs";
import { ms, table, times } from "../lib/table.mjs";
import { workload } from "../lib/workloads.mjs";

const KERNELS = [
  { name: "9×29 bits (shipped)", flags: ["--js-flags=--no-enable-fma3"] },
  { name: "5×51 bits, fused multiply-add (shipped)" },
  {
    name: "4×64 bits, wide arithmetic (behind a flag)",
    build: { features: ["kernel-words"], targetFeatures: ["wide-arithmetic"] },
    flags: ["--js-flags=--wasm-wide-arithmetic"],
  },
];
const CIRCUITS = ["semaphore-32", "dense-16"];

/** Opens a browser for each kernel, and keeps them all open while `use` runs. */
function withPages([first, ...rest], use, pages = []) {
  return first ? withHost("Chromium", "groth16", first, (page) => withPages(rest, use, [...pages, page])) : use(pages);
}

export async function run(options) {
  const hosts = [];
  for (const [i, { build, flags }] of KERNELS.entries()) {
    const outDir = join(root, "target", `kernel-${i}`);
    hosts.push({
      flags,
      dist: build ? await buildPackage({ outDir, codeOnly: true, module: buildWasm(build) }) : options.dist,
    });
  }
  const row = table("Field kernels, in Chromium", "Circuit", "Kernel", "Warm proof", "Speed beside the first");
  for (const circuit of CIRCUITS) {
    workload(circuit, options);
    const medians = await withPages(hosts, async (pages) => {
      for (const page of pages) await page.call("open", circuit).then(() => page.call("load"));
      return interleave(
        pages.map((page) => () => page.call("prove", "frumious")),
        options.rounds,
      );
    });
    KERNELS.forEach(({ name }, i) => row(circuit, name, ms(medians[i]), times(medians[0] / medians[i])));
  }
}
