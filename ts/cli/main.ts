import { parseArgs } from "node:util";
import { runEnginesInPlace } from "../engine/plan";
import { FrumiousError, quote } from "../base/errors";
import { configure } from "../settings";
import { lacks } from "../snarkjs/lacking";
import { Task } from "../task";
import type { Work } from "../types";
import { after, type Command, findCommand, SNARKJS_ONLY } from "./commands";
import { commandHelp, generalHelp } from "./help";
import { checkOutputs } from "./outputs";
import { clearProgress, print, printDebug, printError, printWarning, progressBar } from "./terminal";

/** As snarkjs's. */
const EXIT = { success: 0, failure: 1, usage: 99 };

const OPTIONS = {
  threads: { type: "string" },
  verbose: { type: "boolean", short: "v" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

const printPhases: Work["onProgress"] = ({ phase, fraction }) => {
  if (fraction === 1) printDebug(`${phase} done after ${Math.round(performance.now())} ms`);
};

async function runCommand(command: Command, given: string[], verbose: boolean): Promise<number> {
  const paths = [...command.inputs, ...command.outputs].map((fallback, index) => given[index] ?? fallback);
  await checkOutputs(paths.slice(command.inputs.length), paths.slice(0, command.inputs.length));
  runEnginesInPlace();
  const onProgress = verbose ? printPhases : await progressBar();
  const passed = await Task.run({ onProgress }, (task) => command.run({ task, verbose }, ...paths));
  return passed === false ? EXIT.failure : EXIT.success;
}

async function main(): Promise<number> {
  // Not strict, because snarkjs ignores options that it does not know, and scripts pass them.
  const { values, positionals: words } = parseArgs({ options: OPTIONS, strict: false, allowPositionals: true });
  for (const name of Object.keys(values)) {
    if (!Object.hasOwn(OPTIONS, name)) printWarning(`The option ${quote(name)} is unknown, and ignored.`);
  }
  const found = findCommand(words);
  const lacking = found ? undefined : SNARKJS_ONLY.find((name) => after(name, words));
  if (lacking) throw lacks(`the command ${quote(lacking)}`);

  if (values.version) print(PACKAGE_VERSION);
  else if (values.help) print(found ? commandHelp(found.command) : generalHelp());
  if (values.version ?? values.help) return EXIT.success;

  if (!found) {
    if (words.length > 0) printError(`There is no command ${quote(words.slice(0, 3).join(" "))}.`);
    print(generalHelp());
    return EXIT.usage;
  }
  const { command, paths } = found;
  const most = command.inputs.length + command.outputs.length;
  if (paths.length > most) {
    printError(`Too many arguments: ${command.name} takes at most ${most} files.`);
    print(commandHelp(command));
    return EXIT.usage;
  }
  const { threads } = values;
  if (threads !== undefined) configure({ threads: typeof threads === "string" ? Number(threads) : NaN });
  return runCommand(command, paths, values.verbose !== undefined);
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => undefined);

main().then(
  (code) => {
    clearProgress();
    process.exitCode = code;
  },
  (error: unknown) => {
    process.exitCode = EXIT.failure;
    if (!(error instanceof FrumiousError)) throw error;
    printError(`${error.message} (${error.code})`);
  },
);
