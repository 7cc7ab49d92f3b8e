// Verdicts and results go to stdout; warnings, errors and the progress bar go to stderr.
import type { SingleBar } from "cli-progress";
import type { Work } from "../types";

const LABELS: Record<string, string> = {
  download: "downloading",
  key: "reading the key",
  witness: "witness",
  proof: "proving",
};

let bar: SingleBar | undefined;

export function clearProgress(): void {
  bar?.stop();
}

/** Only on a terminal, and only there is the library loaded. */
export async function progressBar(): Promise<Work["onProgress"]> {
  if (!process.stderr.isTTY) return undefined;
  const { default: library } = await import("cli-progress");
  // With `linewrap` off the library changes the terminal's settings, which an interrupted process would leave behind.
  const options = { format: "{bar} {percentage}% {label}", clearOnComplete: true, linewrap: true, barsize: 30 };
  const shown = (bar = new library.SingleBar(options, library.Presets.shades_classic));
  return ({ phase, fraction }) => {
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

export const print = printer("stdout", "");
export const printPass = printer("stdout", "[INFO]  frumious: ");
export const printFail = printer("stdout", "[ERROR] frumious: ");
export const printDebug = printer("stderr", "[DEBUG] frumious: ");
export const printWarning = printer("stderr", "[WARN]  frumious: ");
export const printError = printer("stderr", "[ERROR] frumious: ");
