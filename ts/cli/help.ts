import { COMMON_OPTIONS } from "./arguments";
import type { Command, Option } from "./command";
import { COMMANDS } from "./commands";

function optionsHelp(options: Record<string, Option>): string {
  const lines = Object.entries(options).map(([name, { short, value, summary }]) => {
    const spelling = `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`;
    return `  ${spelling.padEnd(18)} ${summary}`;
  });
  return ["Options:", ...lines].join("\n");
}

function usage({ name, parameters }: Command): string {
  return [name, ...parameters.map((parameter) => (parameter.isOptional ? `[${parameter.name}]` : parameter.name))].join(
    " ",
  );
}

export function generalHelp(): string {
  return [
    `frumious ${PACKAGE_VERSION}: Groth16 and PLONK proofs for circom circuits, with snarkjs's commands and files.`,
    "Usage: frumious COMMAND [FILE...] [OPTION...]\nA file that is left out has the name in brackets.",
    `Commands:\n${COMMANDS.map((command) => `  ${usage(command)}\n      ${command.summary}`).join("\n")}`,
    optionsHelp(COMMON_OPTIONS),
    "For FFLONK, and to exchange challenges or bellman's files, use snarkjs.",
  ].join("\n\n");
}

export function commandHelp(command: Command): string {
  return [
    `${command.summary}.`,
    `Usage: frumious ${usage(command)}\nAliases: ${command.aliases.join(", ") || "none"}`,
    optionsHelp({ ...command.options, ...COMMON_OPTIONS }),
  ].join("\n\n");
}
