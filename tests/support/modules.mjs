// Circuits' modules from several releases of circom, and edits to a module's bytes.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, toStderr } from "../../scripts/lib/shell.mjs";

/** The folder of a compiler: one of the project's own two, or of tests/compilers, which are installed on first use. */
function compilerOf(version) {
  const own = { latest: "circom2", "0.5.46": "circom" }[version];
  if (own) return join(root, "node_modules", own);
  const cwd = join(root, "tests", "compilers");
  const folder = join(cwd, "node_modules", `circom-${version}`);
  if (!existsSync(folder)) run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd, stdio: toStderr });
  return folder;
}

/** The bytes of a circuit's module, which is compiled once and kept in target/. */
export function compile(source, version = "latest", prime = "bn128") {
  const compiler = compilerOf(version);
  const hash = createHash("sha256").update(readFileSync(join(compiler, "package.json")));
  const cwd = join(root, "target", "circuits", hash.update(prime).update(source).digest("hex").slice(0, 16));
  const module = join(cwd, "done.wasm");
  if (!existsSync(module)) {
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, "main.circom"), source);
    const args = [join(compiler, "cli.js"), "main.circom", "--wasm", ...(prime === "bn128" ? [] : ["--prime", prime])];
    // The compiler is WebAssembly too, and optimising it takes longer than these circuits do.
    run(process.execPath, ["--liftoff-only", ...args], { cwd, stdio: ["ignore", "ignore", "inherit"] });
    renameSync(join(cwd, version.startsWith("0.") ? "main.wasm" : "main_js/main.wasm"), module);
  }
  return new Uint8Array(readFileSync(module));
}

const leb = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...leb(number >>> 7)]);
const sized = (bytes) => [...leb(bytes.length), ...bytes];
const listed = (items) => [...leb(items.length), ...items.flat()];

function reading(bytes) {
  let at = 0;
  const reader = {
    done: () => at >= bytes.length,
    take: (count = bytes.length - at) => bytes.slice(at, (at += count)),
    /** The bytes of a number. */
    digits: () => (bytes[at] < 128 ? reader.take(1) : [bytes[at++], ...reader.digits()]),
    number: () => reader.digits().reduceRight((high, byte) => 128 * high + (byte & 127), 0),
    sized: () => reader.take(reader.number()),
    list: (read) => Array.from({ length: reader.number() }, read),
  };
  return reader;
}

/** `edits` maps a section's id to a function from a reader of it to its new bytes, or to undefined to drop it. */
export function editSections(module, edits) {
  const reader = reading([...module]);
  const parts = [reader.take(8)];
  while (!reader.done()) {
    const [id, old] = [reader.number(), reader.sized()];
    const contents = edits[id] ? edits[id](reading(old)) : old;
    if (contents) parts.push([id], sized(contents));
  }
  return Uint8Array.from(parts.flat());
}

const editingBodies = (edit) => (code) => listed(code.list((_, index) => sized(edit(code.sized(), index))));

/** `edit` takes the bytes of each function that the module defines, and its number among those. */
export const editBodies = (module, edit) => editSections(module, { 10: editingBodies(edit) });

function immediatesOf(opcode) {
  if (opcode === 0x11 || (opcode >= 0x28 && opcode <= 0x3e)) return 2;
  return Number([2, 3, 4, 0x0c, 0x0d, 0x10, 0x20, 0x21, 0x22, 0x3f, 0x40, 0x41, 0x42].includes(opcode));
}

/** `edit` takes the number after each such opcode, and its bytes, and returns new bytes. */
const editingNumbers = (wanted, edit) =>
  editingBodies((body) => {
    const reader = reading(body);
    const parts = [listed(reader.list(() => [...reader.digits(), ...reader.take(1)]))];
    while (!reader.done()) {
      const [opcode] = reader.take(1);
      const immediates = Array.from({ length: immediatesOf(opcode) }, reader.digits).flat();
      parts.push(opcode, opcode === wanted ? edit(reading(immediates).number(), immediates) : immediates);
    }
    return parts.flat();
  });

/** A later module as circom 2.2.0 writes it, with a fifth import. No registry has that compiler. */
export function withPrintDebug(module) {
  const renumber = (index) => leb(index < 4 ? index : index + 1);
  const text = (name) => sized([...Buffer.from(name)]);
  const takesI32 = 1;
  return editSections(module, {
    0: () => undefined,
    2: (imports) => [imports.number() + 1, ...imports.take(), ...text("runtime"), ...text("printDebug"), 0, takesI32],
    7: (exports) =>
      listed(
        exports.list(() => {
          const [name, kind, index] = [exports.sized(), exports.number(), exports.number()];
          return [...sized(name), kind, ...(kind === 0 ? renumber(index) : [index])];
        }),
      ),
    9: (table) => [...table.take(5), ...listed(table.list(() => renumber(table.number())))],
    10: editingNumbers(0x10, renumber),
  });
}

/** Moves the constants and the stack up by two bytes. Like those above 512 MB, they then have no short address. */
export function withOddConstants(module) {
  const segments = [];
  const signed = (number) => (number < 64 ? [number] : [(number & 127) | 128, ...signed(number >>> 7)]);
  editSections(module, {
    11: (data) => data.list(() => segments.push([data.take(2), data.number(), data.take(1), data.sized()])),
  });
  const [, start, , { length }] = segments.at(-1);
  const move = (number) => (number >= start && number < start + length ? number + 2 : number);
  segments.findLast(([, address]) => address === 0)[3][0] += 2;
  return editSections(module, {
    10: editingNumbers(0x41, (number, digits) => (move(number) === number ? digits : signed(move(number)))),
    11: () => listed(segments.map(([head, at, end, bytes]) => [...head, ...signed(move(at)), ...end, ...sized(bytes)])),
  });
}
