import { setUpAndBuild } from "./lib/set-up.mjs";
import { main, run } from "./lib/shell.mjs";

await main(async () => {
  await setUpAndBuild({ codeOnly: true, only: [] });
  run(process.execPath, ["examples/semaphore.mjs"]);
});
