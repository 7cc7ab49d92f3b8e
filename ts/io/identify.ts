// Says what a file is when it is not what was asked for. A wrong file is far more common than a corrupt one.
import { refusal } from "../base/errors";
import { type InputFile, readRange } from "./file";
import type { Format, Role } from "./roles";

interface Kind {
  pattern: RegExp;
  what: string;
  remedy?: string;
}

const FORMATS = {
  zkey: { pattern: /^zkey/, what: "a .zkey proving key" },
  fkey: { pattern: /^fkey/, what: "a packed proving key", remedy: "This needs the .zkey that it was packed from." },
  zkeySections: { pattern: /^zky[a-z]/, what: "a section of a proving key" },
  wtns: { pattern: /^wtns/, what: "a .wtns witness" },
  wasm: { pattern: /^\0asm/, what: "a circuit's .wasm module" },
  r1cs: { pattern: /^r1cs/, what: "an .r1cs constraint file" },
  ptau: { pattern: /^ptau/, what: "a .ptau file" },
  blobSetup: { pattern: /^\s*\d+\s/, what: "Ethereum's trusted_setup.txt" },
  json: { pattern: /^\s*[[{]/, what: "JSON" },
  // It has no signature. Its first bytes are random, so it is whatever has none of the others.
  arkworks: {
    pattern: /^(?![zf]key|wtns|r1cs|ptau|\0asm|\s*<[!?a-z]{4}|version |$)/i,
    what: "an arkworks proving key",
  },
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

const CIRCOM_SOURCE: Kind = {
  pattern: /^\s*(pragma circom|include "|template )/,
  what: "circom source",
  remedy: "Compile it with circom first.",
};

const ARCHIVE: Kind = {
  // eslint-disable-next-line no-control-regex -- these are the signatures of gzip and zip
  pattern: /^(\x1f\ufffd|PK\x03\x04)/,
  what: "a compressed archive",
  remedy: "Unpack it first: only one layer of gzip is read.",
};

const OTHERS: Kind[] = [
  { pattern: /^$/, what: "empty", remedy: "Download or generate it again." },
  { pattern: /^ptau/, what: "a .ptau file", remedy: "`frumious groth16 setup` makes a proving key from it." },
  ARCHIVE,
  CIRCOM_SOURCE,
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
  if ([role.format, ...(role.otherFormats ?? [])].some((format) => FORMATS[format].pattern.test(start))) return;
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

/** What a file is, if it is one that a command should not take for an old output of this format. */
export function otherKindThan(format: Format | undefined, start: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(start);
  const inputs = (["zkey", "fkey", "zkeySections", "ptau", "r1cs", "wasm", "wtns"] as const).filter(
    (each) => each !== format,
  );
  return [...inputs.map((each) => FORMATS[each]), CIRCOM_SOURCE, ARCHIVE].find(({ pattern }) => pattern.test(text))
    ?.what;
}
