// The commands of ceremonies, setups and constraint files, with snarkjs's aliases and default file names.
import { parse } from "node:path";
import { createInterface } from "node:readline";
import { curveNamed } from "../base/curves";
import { currentSettings } from "../base/settings";
import { constraintsToObject, describeConstraints, readInfo, readSymbols } from "../ceremony/constraints";
import { beacon, person } from "../ceremony/contributor";
import { keyToObject } from "../ceremony/key-json";
import * as keys from "../ceremony/keys";
import * as powers from "../ceremony/powers";
import type { PathTarget } from "../io/sinks";
import { readVerificationKey } from "../prover/verification-key";
import { type Command, type Context, forcedIfAsked, input, output, type Parameter, writeFiles } from "./command";
import { formatJson } from "./json";
import { printFail, printPass, printWarning } from "./terminal";

const required = (parameter: Parameter): Parameter => ({ ...parameter, isOptional: false });

/** Defaults that follow from another argument. */
const [SYMBOLS, JSON_FILE, NEW_POWERS] = ["CIRCUIT.sym", "CIRCUIT.json", "powersOfTauPOWER_0000.ptau"];

const NAME = { short: "n", value: "TEXT", summary: "The name to record" };
const ENTROPY = {
  short: "e",
  value: "TEXT",
  summary: "Text to mix with the system's randomness (default: ask for it)",
};

const LOG = { info: printPass, warn: printWarning, error: printFail };
const step = ({ operation }: Context) => ({ operation, settings: currentSettings(), log: LOG });
const target = (context: Context, path: string): PathTarget => forcedIfAsked(context, { path });
const stem = (path: string) => path.slice(0, path.length - parse(path).ext.length);

/** A line from the terminal, unseen, or from a pipe. An input that has ended gives none. */
function askForEntropy(): Promise<string | undefined> {
  const terminal = process.stdin.isTTY;
  if (terminal) process.stderr.write("Type some random text, which is not shown, and then Enter: ");
  const lines = createInterface({ input: process.stdin, terminal });
  return new Promise<string | undefined>((resolve) => {
    lines.once("line", resolve).once("close", resolve);
    lines.once("SIGINT", () => process.kill(process.pid, "SIGINT"));
  }).finally(() => {
    lines.close();
    if (terminal) process.stderr.write("\n");
    // A pipe that stays open would keep the process alive.
    else process.stdin.destroy();
  });
}

/** The two ways to contribute to a kind of file. */
function contributions(
  [kind, alias]: [string, string],
  [old, next]: [string, string],
  contribute: typeof keys.contribute,
): Command[] {
  const files = [input(old), output(next)].map(required);
  return [
    {
      name: `${kind} contribute`,
      aliases: [`${alias}c`],
      summary: "Add a secret of your own, which is then erased",
      parameters: files,
      options: { name: NAME, entropy: ENTROPY },
      async run(context, from: string, to: string) {
        const { name, entropy = await askForEntropy() } = context.options;
        await contribute(from, target(context, to), person(name, entropy, context.operation), step(context));
      },
    },
    {
      name: `${kind} beacon`,
      aliases: [`${alias}b`],
      summary: "Add a public random value, hashed 2^LOG2_ITERATIONS times",
      parameters: [...files, ...["HEX", "LOG2_ITERATIONS"].map(output).map(required)],
      options: { name: NAME },
      run: (context, from: string, to: string, hex: string, log: string) =>
        contribute(from, target(context, to), beacon(context.options.name, hex, log), step(context)),
    },
  ];
}

function verification(kind: "r1cs" | "init", origin: string, aliases: string[], summary: string): Command {
  return {
    name: `zkey verify ${kind}`,
    aliases,
    summary,
    parameters: [origin, "powersoftau.ptau", "circuit_final.zkey"].map(input),
    run: (context, ...files: [string, string, string]) => keys.verify(kind, files, step(context)),
  };
}

function writeJson(context: Context, path: string, read: () => Promise<unknown>): Promise<void> {
  return writeFiles(context, [{ path }], async ([sink]) => sink.write(formatJson(await read())));
}

export const CEREMONY_COMMANDS: Command[] = [
  {
    name: "powersoftau new",
    aliases: ["ptn"],
    summary: "Start the powers of tau for circuits of up to 2^POWER rows, on bn128 or bls12381",
    parameters: [required(output("CURVE")), required(output("POWER")), output(NEW_POWERS)],
    run(context, curve: string, power: string, path: string) {
      const to = target(context, path === NEW_POWERS ? path.replace("POWER", power) : path);
      return powers.start(curveNamed(curve)?.name, power, to, step(context));
    },
  },
  ...contributions(["powersoftau", "pt"], ["old.ptau", "new.ptau"], powers.contribute),
  {
    name: "powersoftau prepare phase2",
    aliases: ["pt2"],
    summary: "Add the forms that keys are made from",
    parameters: [input("old.ptau"), output("new.ptau")].map(required),
    run: (context, from: string, to: string) => powers.prepare(from, target(context, to), step(context)),
  },
  {
    name: "powersoftau verify",
    aliases: ["ptv"],
    summary: "Check the powers and each contribution to them",
    parameters: [required(input("powersoftau.ptau"))],
    run: (context, ptau: string) => powers.verify(ptau, step(context)),
  },
  {
    name: "powersoftau truncate",
    aliases: ["ptt"],
    summary: "Write a file for each lower power, beside this one",
    parameters: [required(input("powersoftau.ptau"))],
    run: (context, ptau: string) => powers.truncate(ptau, target(context, `${stem(ptau)}_`), step(context)),
  },
  {
    name: "groth16 setup",
    aliases: ["g16s", "zkn", "zkey new"],
    summary: "Make the first Groth16 key of a circuit, which then needs a contribution",
    parameters: [input("circuit.r1cs"), input("powersoftau.ptau"), output("circuit_0000.zkey")],
    run: (context, r1cs: string, ptau: string, to: string) =>
      keys.startGroth16(r1cs, ptau, target(context, to), step(context)),
  },
  {
    name: "plonk setup",
    aliases: ["pks"],
    summary: "Make the PLONK key of a circuit",
    parameters: [input("circuit.r1cs"), input("powersoftau.ptau"), output("circuit.zkey")],
    run: (context, r1cs: string, ptau: string, to: string) =>
      keys.setUpPlonk(r1cs, ptau, target(context, to), step(context)),
  },
  ...contributions(["zkey", "zk"], ["circuit_old.zkey", "circuit_new.zkey"], keys.contribute),
  // Before the next, whose alias starts its name.
  verification("init", "circuit_0000.zkey", ["zkvi"], "Check a key and each contribution to it, against the first key"),
  verification("r1cs", "circuit.r1cs", ["zkv", "zkvr", "zkey verify"], "The same, against the circuit"),
  {
    name: "zkey export json",
    aliases: ["zkej"],
    summary: "Write every number of a Groth16 key as JSON",
    parameters: [input("circuit_final.zkey"), output("circuit_final.zkey.json")],
    run: (context, zkey: string, to: string) => writeJson(context, to, () => keyToObject(zkey, context.operation)),
  },
  {
    name: "zkey export solidityverifier",
    aliases: ["zkesv", "generateverifier"],
    summary: "Write a contract that verifies a key's proofs",
    parameters: [input("circuit_final.zkey"), output("verifier.sol")],
    run: (context, zkey: string, path: string) =>
      writeFiles(context, [{ path }], async ([sink]) => {
        const { renderVerifier } = await import("../ceremony/solidity");
        await sink.write(new TextEncoder().encode(renderVerifier(await readVerificationKey(zkey, context.operation))));
      }),
  },
  {
    name: "r1cs info",
    aliases: ["ri", "info"],
    summary: "Print a circuit's curve and sizes",
    parameters: [input("circuit.r1cs")],
    run: (context, r1cs: string) => readInfo(r1cs, step(context)),
  },
  {
    name: "r1cs print",
    aliases: ["rp", "print"],
    summary: "Print the constraints, with their signals' names",
    parameters: [input("circuit.r1cs"), input(SYMBOLS)],
    async run({ operation }, r1cs: string, sym: string) {
      const info = await readInfo(r1cs, { operation });
      const symbols = await readSymbols(sym === SYMBOLS ? `${stem(r1cs)}.sym` : sym, operation);
      for (const line of describeConstraints(info, symbols)) printPass(line);
    },
  },
  {
    name: "r1cs export json",
    aliases: ["rej"],
    summary: "Write the constraints as JSON",
    parameters: [input("circuit.r1cs"), output(JSON_FILE)],
    run: (context, r1cs: string, to: string) =>
      writeJson(context, to === JSON_FILE ? `${stem(r1cs)}.json` : to, () =>
        constraintsToObject(r1cs, context.operation),
      ),
  },
];
