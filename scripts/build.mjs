// npm run build [-- --only NAME,…]
import { parseArgs } from "node:util";
import { setUpAndBuild } from "./lib/set-up.mjs";
import { main } from "./lib/shell.mjs";

await main(() => {
  const { only } = parseArgs({ options: { only: { type: "string" } } }).values;
  return setUpAndBuild(only === undefined ? {} : { only: only.split(","), codeOnly: true });
});
