// gzip looks back 32 KiB, so a module is a twentieth smaller once functions that resemble each other are neighbours.
import { readFileSync, writeFileSync } from "node:fs";
import { countFusing, withoutFusing } from "./fusing.mjs";
import { quietly, runTool } from "./shell.mjs";

const CODE_SECTION = 10;
/** Functions resemble each other by the runs of this many bytes that they share. */
const RUN_BYTES = 6;
const WINDOW_BYTES = 12_000;
/** Keeps tiny functions, which fit anywhere, from filling the window. */
const SIZE_BIAS = 40;

/** Of the basic build. It no longer lists them itself. */
const FEATURES = [
  "threads",
  "simd",
  "relaxed-simd",
  "bulk-memory",
  "sign-ext",
  "nontrapping-float-to-int",
  "reference-types",
  "multivalue",
];

const leb = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >>> 7)]);
const sized = (bytes) => [...leb(bytes.length), ...bytes];

function bodiesOf(module) {
  let at = 8;
  const number = () => {
    const byte = module[at++];
    return byte < 0x80 ? byte : (byte & 0x7f) + 0x80 * number();
  };
  const contents = () => {
    const length = number();
    return module.subarray(at, (at += length));
  };
  while (module[at++] !== CODE_SECTION) contents();
  number();
  return Array.from({ length: number() }, contents);
}

/** Greedily takes the function of which the latest ones hold the largest share. */
function orderOf(bodies) {
  const runs = bodies.map(
    (body) => new Set(Array.from(body.subarray(RUN_BYTES - 1), (_, at) => body.readUIntLE(at, RUN_BYTES))),
  );
  const [holders, inWindow, shared] = [new Map(), new Map(), bodies.map(() => 0)];
  runs.forEach((own, index) => own.forEach((run) => holders.get(run)?.push(index) ?? holders.set(run, [index])));
  let windowBytes = 0;
  const count = (index, change) => {
    windowBytes += change * bodies[index].length;
    for (const run of runs[index]) {
      const before = inWindow.get(run) ?? 0;
      inWindow.set(run, before + change);
      if (before === 0 || before + change === 0) for (const holder of holders.get(run)) shared[holder] += change;
    }
  };
  const share = (index) => shared[index] / (runs[index].size + SIZE_BIAS);
  const [order, left] = [[], new Set(bodies.keys())];
  for (let oldest = 0; left.size > 0;) {
    const next = [...left].reduce((best, index) => (share(index) > share(best) ? index : best));
    left.delete(next);
    order.push(next);
    count(next, 1);
    while (windowBytes - bodies[order[oldest]].length >= WINDOW_BYTES) count(order[oldest++], -1);
  }
  return order;
}

/** Writes the module at `from` to `to`. Each function is named after its new place, and wasm-opt sorts them by name. */
export function reorderFunctions(from, to) {
  const module = readFileSync(from);
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(withoutFusing(module))).filter(
    ({ kind }) => kind === "function",
  );
  const order = orderOf(bodiesOf(module));
  const names = order.flatMap((_, index) => [
    ...leb(imported.length + index),
    ...sized(Buffer.from(`f${String(order.indexOf(index)).padStart(6, "0")}`)),
  ]);
  const nameSection = [0, ...sized([...sized(Buffer.from("name")), 1, ...sized([...leb(order.length), ...names])])];
  writeFileSync(to, Buffer.concat([module, Buffer.from(nameSection)]));
  const passes = ["--reorder-functions-by-name", "--generate-stack-ir", "--optimize-stack-ir"];
  runTool("wasm-opt", [to, "--quiet", ...FEATURES.map((name) => `--enable-${name}`), ...passes, "-o", to], {
    stdio: quietly,
  });
  if (countFusing(readFileSync(to)) !== countFusing(module)) throw new Error(`${to} has bytes that look like fusing.`);
}
