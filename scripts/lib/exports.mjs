// Writes ts/engine/exports.d.ts: the types that wasm-bindgen derives from rust/wasm, of all its builds together.
// It is kept in the repository, so that the TypeScript can be checked without a build.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { root } from "./shell.mjs";

export const EXPORTS_PATH = join(root, "ts/engine/exports.d.ts");

const HEADER = "// Generated from rust/wasm by `npm run build`. Change the Rust, and not this file.";
/** ts/engine/instance.ts starts the module by itself. */
const UNUSED = /^(__wbg_init|initSync|(Sync)?Init(Input|Output)|\[Symbol\.dispose\])$/;

const nameOf = (node) => node.name?.getText() ?? "constructor";
const textOf = (node) => [...(node.jsDoc ?? []).slice(-1), node].map((part) => part.getText()).join("\n");
const sorted = (map) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));

/** A class has more methods in one build than in another, so classes merge member by member. */
function merge(declarations, text) {
  for (const node of ts.createSourceFile("module.d.ts", text, ts.ScriptTarget.Latest, true).statements) {
    if (!node.name || UNUSED.test(nameOf(node))) continue;
    if (!ts.isClassDeclaration(node)) {
      declarations.set(nameOf(node), textOf(node).replace(/^type /m, "export type "));
      continue;
    }
    const members = declarations.get(nameOf(node))?.members ?? new Map();
    for (const member of node.members) if (!UNUSED.test(nameOf(member))) members.set(nameOf(member), textOf(member));
    declarations.set(nameOf(node), { comment: node.jsDoc?.at(-1).getText(), members });
  }
}

/** With only some of the builds, what the others export is left as it is. */
export function writeExports(builds, { areAll }) {
  const old = existsSync(EXPORTS_PATH) ? readFileSync(EXPORTS_PATH, "utf8") : "";
  const declarations = new Map();
  for (const text of [areAll ? "" : old, ...builds.map(({ types }) => readFileSync(types, "utf8"))])
    merge(declarations, text);
  const printed = sorted(declarations).map(([name, found]) => {
    if (typeof found === "string") return found;
    const members = sorted(found.members).map(([, member]) => `    ${member.replace(/\*\/\n/, "*/\n    ")}`);
    return [found.comment, `export class ${name} {`, ...members, "}"].filter(Boolean).join("\n");
  });
  const text = `${[HEADER, ...printed].join("\n\n")}\n`;
  if (text !== old) writeFileSync(EXPORTS_PATH, text);
}
