// The command line's JSON files.
import { isInteger, isSafeNumber, parse } from "lossless-json";
import { causeOf, refusal } from "../base/errors";
import { openFile } from "../io/open";
import { erasedAtEnd, readWhole } from "../io/file";
import type { Role } from "../io/roles";
import type { Operation } from "../base/operation";
import { MAX_ITEMS } from "../witness/input";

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

/** There is one between any two values. */
function countCommas(bytes: Uint8Array): number {
  let commas = 0;
  for (let index = 0; index < bytes.length; index++) if (bytes[index] === 0x2c) commas++;
  return commas;
}

export async function readJson(path: string, role: Role, operation: Operation): Promise<JsonFile> {
  const file = await openFile(path, role, operation);
  const { name } = file;
  const bytes = erasedAtEnd(operation, await readWhole(file));
  if (countCommas(bytes) >= MAX_ITEMS) throw refusal("LIMIT_EXCEEDED", `${name} has more than ${MAX_ITEMS} values.`);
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
export function formatJson(value: unknown): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(JSON.stringify(value, null, 1));
}

/** The same for a list of numbers as strings, in pieces, since one string holds only half a gigabyte. */
export function* formatNumbers(numbers: bigint[]): Generator<Uint8Array<ArrayBuffer>> {
  const perPiece = 2 ** 14;
  for (let start = 0; start < numbers.length; start += perPiece) {
    const lines = numbers.slice(start, start + perPiece).map((number) => `\n "${number}"`);
    yield new TextEncoder().encode(`${start === 0 ? "[" : ","}${lines.join()}`);
  }
  yield new TextEncoder().encode(numbers.length > 0 ? "\n]" : "[]");
}
