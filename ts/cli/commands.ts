// The commands, with snarkjs's aliases and default file names.
import type { Protocol } from "../base/types";
import * as actions from "./actions";
import { CEREMONY_COMMANDS } from "./ceremony";
import { type Command, input, output } from "./command";

function commandsOf(
  protocol: Protocol,
  zkey: string,
  aliases: Record<"fullProve" | "prove" | "verify", string[]>,
): Command[] {
  return [
    {
      name: `${protocol} fullprove`,
      aliases: aliases.fullProve,
      summary: "Run the circuit on an input, and prove the result",
      parameters: [
        input("input.json"),
        input("circuit.wasm"),
        input(zkey),
        output("proof.json"),
        output("public.json"),
      ],
      run: (context, ...paths: [string, string, string, string, string]) =>
        actions.fullProve({ ...context, protocol }, ...paths),
    },
    {
      name: `${protocol} prove`,
      aliases: aliases.prove,
      summary: "Prove a witness",
      parameters: [input(zkey), input("witness.wtns"), output("proof.json"), output("public.json")],
      run: (context, ...paths: [string, string, string, string]) => actions.prove({ ...context, protocol }, ...paths),
    },
    {
      name: `${protocol} verify`,
      aliases: aliases.verify,
      summary: "Verify a proof",
      parameters: [input("verification_key.json"), input("public.json"), input("proof.json")],
      run: (context, ...paths: [string, string, string]) => actions.verify({ ...context, protocol }, ...paths),
    },
  ];
}

export const COMMANDS: Command[] = [
  ...commandsOf("groth16", "circuit_final.zkey", {
    fullProve: ["g16f", "g16i"],
    prove: ["g16p", "zpw", "proof", "zksnark proof"],
    verify: ["g16v", "verify"],
  }),
  ...commandsOf("plonk", "circuit.zkey", { fullProve: ["pkf"], prove: ["pkp"], verify: ["pkv"] }),
  {
    name: "setup",
    aliases: [],
    summary: "Make a Groth16 key alone, for development or for a verifier who runs this itself",
    parameters: [input("circuit.r1cs"), output("circuit.zkey")],
    run: actions.setup,
  },
  {
    name: "pack",
    aliases: [],
    summary: "Write a Groth16 key with only what proving reads, in about a quarter of the bytes",
    parameters: [input("circuit.zkey"), output("circuit.fkey")],
    options: { uncompressed: { summary: "Keep whole points: twice the bytes, and no square roots to load them" } },
    run: actions.pack,
  },
  {
    name: "wtns calculate",
    aliases: ["wc", "calculatewitness"],
    summary: "Run the circuit on an input, and write the witness",
    parameters: [input("circuit.wasm"), input("input.json"), output("witness.wtns")],
    run: actions.calculateWitness,
  },
  {
    name: "wtns check",
    aliases: ["wchk"],
    summary: "Check a witness against the constraints",
    parameters: [input("circuit.r1cs"), input("witness.wtns")],
    run: actions.checkWitness,
  },
  {
    name: "wtns export json",
    aliases: ["wej"],
    summary: "Write a witness's values as JSON",
    parameters: [input("witness.wtns"), output("witness.json")],
    run: actions.exportWitness,
  },
  {
    name: "zkey export verificationkey",
    aliases: ["zkev"],
    summary: "Write a proving key's verification key",
    parameters: [input("circuit_final.zkey"), output("circuit_vk.json")],
    run: actions.exportVerificationKey,
  },
  {
    name: "zkey export soliditycalldata",
    aliases: ["zkesc", "generatecall"],
    summary: "Print a proof as the arguments of a Solidity verifier",
    parameters: [input("public.json"), input("proof.json")],
    run: actions.exportCallData,
  },
  ...CEREMONY_COMMANDS,
];

/** How snarkjs's other commands begin. */
export const SNARKJS_ONLY = [
  ...["fflonk", "file info", "wtns debug", "zkey bellman", "zkey import", "zkey export bellman"],
  ...["export", "challenge", "import", "convert"].map((word) => `powersoftau ${word}`),
  ...["ptec", "ptcc", "ptir", "ptcv", "ptej", "wd", "fi", "zkeb", "zkbc", "zkib", "ffs", "ffp", "fff", "ffv"],
];

/** The arguments after `name`, if `words` begin with it in any case. */
export function after(name: string, words: string[]): string[] | undefined {
  const expected = name.split(" ");
  return expected.every((word, i) => word === words[i]?.toLowerCase()) ? words.slice(expected.length) : undefined;
}

export function findCommand(words: string[]): { command: Command; words: string[] } | undefined {
  for (const command of COMMANDS) {
    for (const name of [command.name, ...command.aliases]) {
      const rest = after(name, words);
      if (rest) return { command, words: rest };
    }
  }
  return undefined;
}
