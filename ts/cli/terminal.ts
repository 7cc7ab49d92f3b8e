// Verdicts and results go to stdout; warnings, errors and the progress bar go to stderr.
import type { SingleBar } from "cli-progress";
import type { CallOptions } from "../base/operation";
import { reasonFor } from "../host/node-files";

const LABELS: Record<string, string> = {
  download: "downloading",
  key: "reading the key",
  witness: "witness",
  proof: "proving",
  pack: "packing",
};

let bar: SingleBar | undefined;

export function clearProgress(): void {
  bar?.stop();
}

/** Only on a terminal, and only there is the library loaded. */
export async function progressBar(): Promise<CallOptions["onProgress"]> {
  if (!process.stderr.isTTY) return undefined;
  const { default: library } = await import("cli-progress");
  // With `linewrap` off the library changes the terminal's settings, which an interrupted process would leave behind.
  const options = { format: "{bar} {percentage}% {label}", clearOnComplete: true, linewrap: true, barsize: 30 };
  let isProving = false;
  const shown = (bar = new library.SingleBar(options, library.Presets.shades_classic));
  return ({ phase, fraction }) => {
    // A key is read while it proves, and the bar follows the proof.
    if (phase === "key" && isProving) return;
    isProving ||= phase === "proof";
    const payload = { label: LABELS[phase] ?? phase };
    if (shown.isActive) shown.update(fraction, payload);
    else shown.start(1, fraction, payload);
  };
}

function printer(stream: "stdout" | "stderr", prefix: string) {
  return (text: string): void => {
    clearProgress();
    process[stream].write(`${prefix}${text}\n`);
  };
}

let stdoutFailure: NodeJS.ErrnoException | undefined;
process.stdout.on("error", (error: NodeJS.ErrnoException) => (stdoutFailure ??= error));

/** Why what was printed did not get there, if it did not. A reader such as `head` may close the pipe early. */
export async function flushStdout(): Promise<string | undefined> {
  const last = await new Promise<Error | null | undefined>((done) => process.stdout.write("", done));
  const failure: NodeJS.ErrnoException | undefined = process.stdout.errored ?? stdoutFailure ?? last ?? undefined;
  return failure && failure.code !== "EPIPE" ? reasonFor(failure) : undefined;
}

export const print = printer("stdout", "");
export const printPass = printer("stdout", "[INFO]  frumious: ");
export const printFail = printer("stdout", "[ERROR] frumious: ");
export const printDebug = printer("stderr", "[DEBUG] frumious: ");
export const printWarning = printer("stderr", "[WARN]  frumious: ");
export const printError = printer("stderr", "[ERROR] frumious: ");
