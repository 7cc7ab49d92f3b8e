import { FrumiousError, quote, quoteUnlessData, refusal } from "../base/errors";
import { type CallOptions, Operation } from "../base/operation";
import { configure } from "../base/settings";
import { runEnginesInPlace } from "../engine/plan";
import { unsupported } from "../snarkjs/unsupported";
import { type Arguments, COMMON_OPTIONS, readArguments, UsageError } from "./arguments";
import type { Command } from "./command";
import { after, COMMANDS, findCommand, SNARKJS_ONLY } from "./commands";
import { commandHelp, generalHelp } from "./help";
import { clearProgress, flushStdout, print, printDebug, printError, printWarning, progressBar } from "./terminal";

/** As snarkjs's. */
const EXIT = { success: 0, failure: 1, usage: 99 };

const printPhases: CallOptions["onProgress"] = ({ phase, fraction }) => {
  if (fraction === 1) printDebug(`${phase} done after ${Math.round(performance.now())} ms`);
};

async function runCommand(command: Command, given: string[], options: Arguments["options"]): Promise<number> {
  const words = command.parameters.map(({ name }, index) => given[index] ?? name);
  const inputs = words.filter((_, index) => command.parameters[index]?.isInput);
  const threads = options.threads === undefined ? undefined : Number(options.threads);
  configure({ threads, insecureKeys: options["insecure-keys"] ? true : undefined });
  runEnginesInPlace();
  const onProgress = options.verbose ? printPhases : await progressBar();
  const passed = await Operation.run({ onProgress }, (operation) =>
    command.run({ operation, options, inputs }, ...(words as never[])),
  );
  return passed === false ? EXIT.failure : EXIT.success;
}

/** The options of every command, to tell an option's value from a word before the command is known. */
const ALL_OPTIONS = COMMANDS.reduce((all, { options }) => ({ ...all, ...options }), COMMON_OPTIONS);

async function dispatch(args: string[]): Promise<number> {
  const { words, options, unknown } = readArguments(args, ALL_OPTIONS);
  const found = findCommand(words);
  const missing = found ? undefined : SNARKJS_ONLY.find((name) => after(name, words));
  if (missing) throw unsupported(`the command ${quote(missing)}`);
  const known = { ...COMMON_OPTIONS, ...found?.command.options };
  const unused = Object.keys(options).filter((name) => !Object.hasOwn(known, name));
  for (const name of [...unknown, ...unused.map((each) => `The option ${quote(each)}`)])
    printWarning(`${name} is unknown, and ignored.`);

  const refuse = (problem: string | undefined) => {
    if (problem) printError(problem);
    print(found ? commandHelp(found.command) : generalHelp());
    return EXIT.usage;
  };
  if (words.length > 0 && !found)
    return refuse(`There is no command ${words.slice(0, 2).map(quoteUnlessData).join(" ")}.`);
  // Only what was asked for gives 0: a script must not take the help for a verdict.
  if (options.version && found) return refuse("--version goes alone. Nothing was run.");
  if (options.help && found?.words.length) return refuse("--help goes without arguments. Nothing was run.");
  if (options.version ?? options.help) {
    print(options.version ? PACKAGE_VERSION : found ? commandHelp(found.command) : generalHelp());
    return EXIT.success;
  }
  if (!found) return refuse(undefined);

  const { name, parameters } = found.command;
  if (found.words.length > parameters.length)
    return refuse(`Too many arguments: ${name} takes at most ${parameters.length}.`);
  const absent = parameters.slice(found.words.length).find(({ isOptional }) => !isOptional);
  return absent
    ? refuse(`Too few arguments: ${name} needs ${absent.name}.`)
    : runCommand(found.command, found.words, options);
}

export async function main(): Promise<void> {
  // Should the event loop run dry with the command unfinished, that is no success.
  process.exitCode = EXIT.failure;
  try {
    const code = await dispatch(process.argv.slice(2));
    clearProgress();
    const failure = await flushStdout();
    if (failure) throw refusal("WRITE_FAILED", `The standard output cannot be written: ${failure}.`);
    process.exitCode = code;
  } catch (error) {
    if (error instanceof UsageError) process.exitCode = EXIT.usage;
    else if (!(error instanceof FrumiousError)) throw error;
    printError(error instanceof FrumiousError ? `${error.message} (${error.code})` : error.message);
  }
}
