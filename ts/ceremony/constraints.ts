// A .r1cs over any prime, as snarkjs's `r1cs` functions show it.
import { refusal } from "../base/errors";
import type { Operation } from "../base/operation";
import { MIB } from "../base/values";
import { readWhole } from "../io/file";
import { openFile } from "../io/open";
import { R1CS, type Role } from "../io/roles";
import type { Context } from "./job";
import { type Cursor, Sections } from "./sections";
import type { Constraint, R1csHeader, R1csInfo, R1csJson, Symbols } from "./types";

const [HEADER, CONSTRAINTS, LABELS, GATES, GATE_USES] = [1, 2, 3, 4, 5];

const SYMBOLS: Role = { title: "The symbol file", format: "json", code: "INVALID_R1CS", maxBytes: 256 * MIB };

const CURVES = new Map([
  [0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001n, { name: "bn128", title: "bn-128" }],
  [0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001n, { name: "bls12381", title: "bls12-381" }],
]);

function readHeader(sections: Sections): Promise<R1csHeader> {
  return sections.read(HEADER, (cursor) => {
    const [n8, prime] = cursor.prime();
    return {
      ...{ n8, prime, nVars: cursor.u32(), nOutputs: cursor.u32(), nPubInputs: cursor.u32() },
      ...{ nPrvInputs: cursor.u32(), nLabels: cursor.u64(), nConstraints: cursor.u32() },
      useCustomGates: sections.has(GATES) && sections.has(GATE_USES),
    };
  });
}

function constraintsIn<T>(
  cursor: Cursor,
  { n8, nConstraints }: R1csHeader,
  convert: (value: bigint) => T,
): Constraint<T>[] {
  const sum = () => Object.fromEntries(cursor.list(cursor.u32(), () => [cursor.u32(), convert(cursor.integer(n8))]));
  return cursor.whole(() => cursor.list(nConstraints, () => [sum(), sum(), sum()] as Constraint<T>));
}

async function readGates<T>(sections: Sections, { n8, useCustomGates }: R1csHeader, convert: (value: bigint) => T) {
  const counted = <Item>(id: number, item: (cursor: Cursor) => Item) =>
    useCustomGates ? sections.read(id, (cursor) => cursor.list(cursor.u32(), () => item(cursor))) : [];
  return {
    customGates: await counted(GATES, (cursor) => ({
      templateName: cursor.text(),
      parameters: cursor.list(cursor.u32(), () => convert(cursor.integer(n8))),
    })),
    customGatesUses: await counted(GATE_USES, (cursor) => ({
      id: cursor.u32(),
      signals: cursor.list(cursor.u32(), () => cursor.u64()),
    })),
  };
}

/** Most callers want only the counts, so the constraints become objects when they are first asked for. */
export async function readInfo(r1cs: unknown, { operation, log }: Omit<Context, "settings">): Promise<R1csInfo> {
  const sections = await Sections.of(r1cs, R1CS, operation);
  const header = await readHeader(sections);
  for (const line of describeHeader(header)) log?.info?.(line);
  const bytes = sections.isTooLarge ? undefined : await sections.open(CONSTRAINTS);
  const F = { p: header.prime, toString: (value: bigint, radix?: number) => value.toString(radix), toObject: BigInt };
  const name = CURVES.get(header.prime)?.name;
  let constraints: Constraint<bigint>[] | undefined;
  return {
    ...header,
    ...(name && { curve: { name, Fr: F } }),
    F,
    get constraints() {
      if (!bytes) throw sections.tooLarge();
      return (constraints ??= constraintsIn(bytes, header, BigInt));
    },
    ...(await readGates(sections, header, BigInt)),
  };
}

export async function constraintsToObject(r1cs: unknown, operation: Operation): Promise<R1csJson> {
  const sections = await Sections.of(r1cs, R1CS, operation);
  if (sections.isTooLarge) throw sections.tooLarge();
  const header = await readHeader(sections);
  return {
    ...header,
    prime: String(header.prime),
    constraints: constraintsIn(await sections.open(CONSTRAINTS), header, String),
    map: await sections.read(LABELS, (cursor) => cursor.list(header.nVars, () => cursor.u64())),
    ...(await readGates(sections, header, String)),
  };
}

function describeHeader(header: R1csHeader): string[] {
  const title = CURVES.get(header.prime)?.title;
  const counts = {
    Wires: header.nVars,
    Constraints: header.nConstraints,
    "Private Inputs": header.nPrvInputs,
    "Public Inputs": header.nPubInputs,
    Labels: header.nLabels,
    Outputs: header.nOutputs,
  };
  return [
    title ? `Curve: ${title}` : `Unknown Curve. Prime: ${String(header.prime)}`,
    ...Object.entries(counts).map(([name, count]) => `# of ${name}: ${count}`),
  ];
}

/** The names of the wires, from the lines `label,wire,component,name` of a .sym. Signals that share a wire are joined. */
export async function readSymbols(sym: unknown, operation: Operation): Promise<Symbols> {
  const file = await openFile(sym, SYMBOLS, operation);
  const text = new TextDecoder().decode(await readWhole(file));
  const names = new Map([[0, "one"]]);
  for (const [, wire, name = ""] of text.matchAll(/^-?\d+,(\d+),-?\d+,([^,\r\n]*)\r?$/gm)) {
    const known = names.get(Number(wire));
    names.set(Number(wire), known === undefined ? name : `${known}|${name}`);
  }
  if (names.size === 1 && text.trim() !== "") {
    throw refusal(
      SYMBOLS.code,
      `${file.name} names no signal. Compile the circuit with --sym, and keep that file as UTF-8.`,
    );
  }
  return { varIdx2Name: Object.fromEntries(names) };
}

/** `r1cs` may also come from the package r1csfile, whose coefficients only its own field can show. */
export function* describeConstraints({ constraints, F, curve }: R1csInfo, { varIdx2Name }: Symbols): Generator<string> {
  const field = curve?.Fr ?? F;
  const term = ([wire, coefficient]: [string, bigint]) => {
    const [factor, name = `wire${wire}`] = [field.toString(coefficient), varIdx2Name[Number(wire)]];
    return factor.replace(/^(-?)1$/, "$1") + (name === "one" ? "1" : name);
  };
  for (const constraint of constraints) {
    const [a, b, c] = constraint.map((sum) => Object.entries(sum).map(term).join(" +").replaceAll(" +-", " -"));
    yield `[ ${String(a)} ] * [ ${String(b)} ] - [ ${String(c)} ] = 0`;
  }
}
