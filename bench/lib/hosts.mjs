// A host is a fresh Node process or Chromium page. `call(name, ...args)` runs a function of bench/hosted/ in it.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { chromiumLaunchOptions } from "../../scripts/lib/browsers.mjs";
import { serve } from "../../scripts/lib/server.mjs";
import { root } from "../../scripts/lib/shell.mjs";
import { workloadsDir } from "./workloads.mjs";

/** A new browser keeps a core busy for its first seconds. */
const SETTLING_MS = 2500;

async function node(script, { dist, node: execPath }) {
  const child = fork(join(root, "bench/lib/node-host.mjs"), [script, dist, workloadsDir], { execPath });
  const ended = once(child, "exit").then(([code]) => [{ error: `the process ended with code ${code}` }]);
  const call = async (...message) => {
    child.send(message);
    const [{ result, error }] = await Promise.race([once(child, "message"), ended]);
    if (error) throw new Error(`${message[0]}: ${error}`);
    return result;
  };
  return { call, peakMemory: () => call("peakMemory"), close: () => child.kill() && ended };
}

async function page(script, { dist, isolated = true, flags = [] }) {
  const snarkjs = join(root, "node_modules/snarkjs/build");
  const mounts = {
    "/hosted/": join(root, "bench/hosted"),
    "/dist/": dist,
    "/snarkjs/": snarkjs,
    "/files/": workloadsDir,
  };
  const server = await serve({ mounts, routes: { "/": "<!doctype html><title>bench</title>" }, isolated });
  const browser = await chromium.launch(chromiumLaunchOptions(flags));
  const tab = await browser.newPage();
  await tab.goto(server.url);
  await tab.waitForTimeout(SETTLING_MS);
  await tab.evaluate(async (script) => {
    globalThis.bench = {
      frumious: (entry = "index") => import(`/dist/${entry}.browser.js`),
      async snarkjs() {
        const { document } = globalThis;
        const tag = Object.assign(document.createElement("script"), { src: "/snarkjs/snarkjs.min.js" });
        if (!globalThis.snarkjs) await new Promise((onload) => document.head.append(Object.assign(tag, { onload })));
        return globalThis.snarkjs;
      },
      locate: (name) => `/files/${name}`,
      read: async (name) => new Uint8Array(await (await fetch(`/files/${name}`)).arrayBuffer()),
    };
    globalThis.hosted = await import(`/hosted/${script}.mjs`);
  }, script);
  return {
    call: (...message) => tab.evaluate(([name, ...args]) => globalThis.hosted[name](...args), message),
    /** Of the largest renderer, which holds the page and its workers. Linux only. */
    async peakMemory() {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      const peak = ({ id }) => 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1];
      return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
    },
    close: () => browser.close().then(server.close),
  };
}

export const HOSTS = ["Node", "Chromium"];

/** Gives `use` a new host that runs bench/hosted/SCRIPT.mjs, and closes it afterwards. */
export async function withHost(name, script, options, use) {
  const host = await { Node: node, Chromium: page }[name](script, options);
  try {
    return await use(host);
  } finally {
    await host.close();
  }
}
