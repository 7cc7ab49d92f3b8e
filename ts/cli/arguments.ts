// The words and options of a command line. Any of them may be a secret, so none is echoed that looks like data.
import { parseArgs } from "node:util";
import { quote } from "../base/errors";
import type { Option } from "./command";

export const COMMON_OPTIONS: Record<string, Option> = {
  threads: { value: "N", summary: "Work on N threads (default: every core)" },
  force: { summary: "Let an output replace a file that would otherwise be kept" },
  "insecure-keys": { summary: "Verify under, and export, a key for which anyone can forge proofs; for tests" },
  verbose: {
    short: "v",
    summary: "Print the time of each phase, and the circuit's log() lines, which may hold secrets",
  },
  help: { short: "h", summary: "Print this help, or a command's" },
  version: { summary: "Print the version" },
};

/** A mistake in the command line itself. */
export class UsageError extends Error {}

export interface Arguments {
  words: string[];
  options: Partial<Record<string, string>>;
  /** For each option that is ignored, how a warning may name it. */
  unknown: string[];
}

/** snarkjs takes `-name` and `-n=value` for `--name` and `--n=value`, where parseArgs sees a group of letters. */
function spelledOut(argument: string, known: Record<string, Option>): string {
  const [, name, rest = ""] = /^--?([a-z][^=]*)(=.*)?$/is.exec(argument) ?? [];
  if (name === undefined) return argument;
  return `--${Object.entries(known).find(([, { short }]) => short === name)?.[0] ?? name}${rest}`;
}

export function readArguments(all: string[], known: Record<string, Option>): Arguments {
  const end = all.includes("--") ? all.indexOf("--") : all.length;
  const args = all.map((argument, index) => (index < end ? spelledOut(argument, known) : argument));
  const types = Object.entries(known).map(
    ([name, { value }]) => [name, { type: value ? "string" : "boolean" }] as const,
  );
  // Not strict, because snarkjs ignores options that it does not know, and scripts pass them.
  const { tokens } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true });
  const read: Arguments = { words: [], options: {}, unknown: [] };
  for (const token of tokens) {
    if (token.kind === "positional") read.words.push(token.value);
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(known, token.name) && token.rawName.startsWith("--") ? known[token.name] : undefined;
    if (option && (token.value === undefined) !== (option.value === undefined)) {
      throw new UsageError(`The option --${token.name} takes ${option.value ? "a value" : "no value"}.`);
    }
    // As when a script's variable is empty. In `--name --entropy=…`, the name would be published.
    if (option && token.inlineValue === false && token.value.startsWith("-")) {
      throw new UsageError(`The option --${token.name} lacks its value. Give one that begins with a dash after "=".`);
    }
    // In -eSECRET, nothing tells the name from the value.
    const isName = /^(--[a-z-]{1,24}|-[a-z]$|-[a-z-]{1,24}=)(=|$|(?<==))/i.test(all[token.index] ?? "");
    if (option) read.options[token.name] = token.value ?? "true";
    else read.unknown.push(isName ? `The option ${quote(token.name)}` : `The option in argument ${token.index + 1}`);
  }
  return { ...read, unknown: [...new Set(read.unknown)] };
}
