// Playwright cannot drive the system's Firefox and WebKitGTK, so the page reports back to its server.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { findOrInstall } from "../../scripts/lib/browsers.mjs";
import { findProgram } from "../../scripts/lib/shell.mjs";
import { expectSnarkjsToAccept, onSite, proveAndReport, test } from "../support/browser.mjs";
import { semaphore } from "../support/fixtures.mjs";
import { whileRunning } from "../support/processes.mjs";

const circuit = semaphore(4);

const PAGE = `<!doctype html><script src="/dist/frumious.min.js"></script><script>
  frumious.configure({ threads: 2 });
  (${proveAndReport})(${JSON.stringify(onSite(circuit))}).catch(String)
    .then((report) => fetch("/report", { method: "POST", body: JSON.stringify(report) }));
</script>`;

const findMiniBrowser = () =>
  findProgram(["xvfb-run"]) &&
  readdirSync("/usr/lib")
    .flatMap((folder) => ["4.1", "4.0"].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`))
    .find(existsSync);

const FIREFOX = {
  find: () => findOrInstall(() => findProgram(["firefox-esr", "firefox"]), ["firefox-esr"]),
  command: (program, url, home) => [program, "--headless", "--no-remote", "--profile", home, url],
};
const WEBKIT = {
  find: () => findOrInstall(findMiniBrowser, ["webkit2gtk-driver", "xvfb", "xauth"]),
  command: (program, url) => ["xvfb-run", "--auto-servernum", program, url],
};

const CASES = {
  Firefox: { ...FIREFOX, isolated: false, mode: "sharded" },
  "Firefox, isolated": { ...FIREFOX, isolated: true, mode: "shared" },
  WebKitGTK: { ...WEBKIT, isolated: false, mode: "sharded" },
  "WebKitGTK, isolated but unable to share memory": { ...WEBKIT, isolated: true, mode: "sharded" },
  "WebKitGTK, isolated": { ...WEBKIT, isolated: true, mode: "shared", env: { JSC_useSharedArrayBuffer: "1" } },
};

for (const [name, { find, command, isolated, mode, env }] of Object.entries(CASES)) {
  test(`${name}: proves in ${mode} mode`, async ({ site }, testInfo) => {
    const program = find();
    test.skip(!program, "This browser is not installed.");
    let report;
    const receive = async (request, response) => {
      report = await json(request);
      response.end();
    };
    const url = await site({ isolated, routes: { "/": PAGE, "/report": receive } });
    const home = testInfo.outputPath("home");
    mkdirSync(home);
    await whileRunning(command(program, url, home), { env: { ...process.env, HOME: home, ...env } }, () =>
      expect.poll(() => report, { timeout: 120_000 }).toBeDefined(),
    );
    expect(report).toMatchObject({ mode, threads: 2, valid: true });
    await expectSnarkjsToAccept(circuit, report);
  });
}
