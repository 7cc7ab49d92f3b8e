// Finds the system's browsers. Playwright's own downloads are not needed.
import { existsSync } from "node:fs";
import { findProgram, run, toStderr } from "./shell.mjs";

/** The program that `find` gives, after installing Debian `packages` if it gives none and we are root. */
export function findOrInstall(find, packages) {
  if (!find() && process.getuid?.() === 0 && findProgram(["apt-get"])) {
    const options = { stdio: toStderr, env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
    run("apt-get", ["update", "-qq"], options);
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], options);
  }
  return find();
}

/** The path of Chromium or Chrome: $CHROMIUM, or the one on the path. */
export function findChromium() {
  const find = () =>
    process.env.CHROMIUM ??
    findProgram(["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]) ??
    ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"].find(existsSync);
  const path = findOrInstall(find, ["chromium"]);
  if (!path) throw new Error("Chromium was not found. Install it, or set CHROMIUM to the path of Chromium or Chrome.");
  return path;
}

/** Options for Playwright's `chromium.launch`. */
export function chromiumLaunchOptions(args = []) {
  return { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic", ...args] };
}
