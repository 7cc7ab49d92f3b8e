// Says what a file is when it is not what was asked for. A wrong file is far more common than a corrupt one.
import { refusal } from "../base/errors";
import { type InputFile, readRange } from "./random-access";
import type { Role } from "./roles";

interface Kind {
  pattern: RegExp;
  what: string;
  remedy?: string;
}

const FORMATS = {
  zkey: { pattern: /^zkey/, what: "a .zkey proving key" },
  wtns: { pattern: /^wtns/, what: "a .wtns witness" },
  wasm: { pattern: /^\0asm/, what: "a circuit's .wasm module" },
  r1cs: { pattern: /^r1cs/, what: "an .r1cs constraint file" },
  ptau: { pattern: /^ptau/, what: "a .ptau file" },
  blobSetup: { pattern: /^\s*\d+\s/, what: "Ethereum's trusted_setup.txt" },
  json: { pattern: /^\s*[[{]/, what: "JSON" },
  // It has no signature. Its first bytes are random, so it is whatever has none of the others.
  arkworks: { pattern: /^(?!zkey|wtns|r1cs|ptau|\0asm|\s*<[!?a-z]{4}|version |$)/i, what: "an arkworks proving key" },
} satisfies Record<string, Kind>;

/** What a server or a checkout leaves in a file's place. Any part of a file may be one. */
const STAND_INS: Kind[] = [
  {
    pattern: /^\s*<(!doctype html|html|head|body|!--)/i,
    what: "an HTML page",
    remedy: "The server probably sent an error or fallback page: check the URL, and that the file is deployed.",
  },
  {
    pattern: /^\s*<\?xml/,
    what: "an XML document",
    remedy: "Storage services send one when a file is missing or private: check the URL and its permissions.",
  },
  {
    pattern: /^version https:\/\/git-lfs/,
    what: "a Git LFS pointer",
    remedy: "Fetch the real file with `git lfs pull`.",
  },
];

const OTHERS: Kind[] = [
  { pattern: /^$/, what: "empty", remedy: "Download or generate it again." },
  { pattern: /^ptau/, what: "a .ptau file", remedy: "`snarkjs groth16 setup` makes a proving key from it." },
  // eslint-disable-next-line no-control-regex -- these are the signatures of gzip and zip
  { pattern: /^(\x1f\ufffd|PK\x03\x04)/, what: "a compressed archive", remedy: "Unpack it first." },
  {
    pattern: /^\s*(pragma circom|include "|template )/,
    what: "circom source",
    remedy: "Compile it with circom first.",
  },
];

async function startOf(file: InputFile): Promise<string> {
  return new TextDecoder().decode(await readRange(file, 0, 128));
}

function wrongKind(file: InputFile, role: Role, { what, remedy = "Are the arguments in the right order?" }: Kind) {
  return refusal(role.code, `${file.name} is ${what}, not ${FORMATS[role.format].what}. ${remedy}`);
}

export async function checkFormat(file: InputFile, role: Role): Promise<void> {
  const start = await startOf(file);
  const expected = FORMATS[role.format];
  if (expected.pattern.test(start)) return;
  const signed = Object.values(FORMATS).filter((format) => format !== FORMATS.arkworks);
  const kind = [...STAND_INS, ...OTHERS, ...signed].find(({ pattern }) => pattern.test(start));
  if (kind) throw wrongKind(file, role, kind);
  // The JSON parser can say where the text goes wrong.
  if (role.format === "json") return;
  throw refusal(
    role.code,
    `${file.name} does not begin like ${expected.what}. Check that it is the right file, and whole.`,
  );
}

export async function checkPart(part: InputFile, role: Role): Promise<void> {
  const start = await startOf(part);
  const kind = STAND_INS.find(({ pattern }) => pattern.test(start));
  if (kind) throw wrongKind(part, role, kind);
}
