// The command line's JSON files.
import { isInteger, isSafeNumber, parse } from "lossless-json";
import { causeOf, refusal } from "../base/errors";
import { openFile } from "../source/open";
import { readRange } from "../source/random-access";
import type { Role } from "../source/roles";
import type { Task } from "../task";

export interface JsonFile {
  name: string;
  value: unknown;
}

/** Whole numbers keep every digit. What a double would round becomes NaN, which no reader accepts. */
function exactNumber(text: string): unknown {
  if (isInteger(text)) return text;
  return isSafeNumber(text) || Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER ? Number(text) : NaN;
}

/** The parser's own message quotes the text, which may be secret. */
function locate(error: unknown, text: string): string {
  const message = causeOf(error);
  const position = Number(/position (\d+)$/.exec(message)?.[1] ?? text.length);
  const lines = text.slice(0, position).split("\n");
  const place = `at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
  if (message.startsWith("Duplicate key")) return `gives one name two different values, ${place}. Remove one of them.`;
  if (position >= text.trimEnd().length) return "ends before its JSON does. It may have been cut short.";
  const remedy =
    "Put names, and numbers other than plain decimal ones, in double quotes; remove comments and final commas.";
  return `is not valid JSON ${place}. ${remedy}`;
}

export async function readJson(path: string, role: Role, task: Task): Promise<JsonFile> {
  const file = await openFile(path, role, task);
  const { name } = file;
  const bytes = task.own(await readRange(file));
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal(
      role.code,
      `${name} is not UTF-8 text. Save it as UTF-8; PowerShell's > and Notepad may write UTF-16.`,
    );
  }
  try {
    return { name, value: parse(text, null, exactNumber) };
  } catch (error) {
    if (error instanceof RangeError) throw refusal("LIMIT_EXCEEDED", `${name} is nested too deeply.`);
    throw refusal(role.code, `${name} ${locate(error, text)}`);
  }
}

/** As snarkjs writes it: indented by one space, with no final newline. */
export function formatJson(value: unknown): string {
  return JSON.stringify(value, null, 1);
}
