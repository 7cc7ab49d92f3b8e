// Visits pages, each in a new browser context with no debugger attached, since one holds back every worker's start.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { chromiumLaunchOptions } from "../../scripts/lib/browsers.mjs";
import { serve } from "../../scripts/lib/server.mjs";

/** A new browser keeps a core busy for its first seconds, and a new context for a moment. */
const SETTLING_MS = { browser: 2500, context: 500 };

/** Gives `use` a function that runs `body(argument)` on a plain page of a host with `routes`, and gives its result. */
export async function withVisitor(use, flags = []) {
  const browser = await chromium.launch(chromiumLaunchOptions(flags));
  const session = await browser.newBrowserCDPSession();
  await sleep(SETTLING_MS.browser);

  async function visit(routes, body, argument) {
    const script = `setTimeout(async () => {
      const outcome = await (${body})(${JSON.stringify(argument)}).then((result) => ({ result }), (error) => ({ error: String(error) }));
      fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) });
    }, ${SETTLING_MS.context});`;
    let onOutcome;
    const outcome = new Promise((resolve) => (onOutcome = resolve));
    const server = await serve({
      routes: {
        ...routes,
        "/": `<!doctype html><link rel="icon" href="data:,"><script>${script}</script>`,
        "/outcome": (request, response) => onOutcome(json(request).finally(() => response.end())),
      },
    });
    const { browserContextId } = await session.send("Target.createBrowserContext");
    await session.send("Target.createTarget", { url: server.url, browserContextId });
    const { result, error } = await outcome;
    await session.send("Target.disposeBrowserContext", { browserContextId });
    await server.close();
    if (error) throw new Error(error);
    return result;
  }

  try {
    return await use(visit);
  } finally {
    await browser.close();
  }
}
