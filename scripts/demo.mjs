// npm run demo [-- --port N] [--isolated]
import { parseArgs } from "node:util";
import { setUpAndBuild } from "./lib/set-up.mjs";
import { main } from "./lib/shell.mjs";

await main(async () => {
  const { values } = parseArgs({ options: { port: { type: "string", default: "0" }, isolated: { type: "boolean" } } });
  await setUpAndBuild({ codeOnly: true });
  const { serveDemo } = await import("./lib/demo-server.mjs");
  const { url } = await serveDemo({ port: Number(values.port), isolated: values.isolated });
  console.log(`The demo is at ${url}/demo/ (Ctrl-C stops it)`);
});
