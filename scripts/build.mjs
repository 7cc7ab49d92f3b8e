import { setUpAndBuild } from "./lib/set-up.mjs";
import { main } from "./lib/shell.mjs";

await main(setUpAndBuild);
