// The examples of the README and the manual.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`),
];

/** Its steps build on each other, so it has a test of its own. */
export const TUTORIAL = "docs/tutorial.md";

/** The code blocks in one language, each with its page and its line. */
export const examples = (language, pages = PAGES.filter((page) => page !== TUTORIAL)) =>
  pages.flatMap((page) => {
    const text = readFileSync(join(root, page), "utf8");
    return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map((match) => ({
      page,
      line: text.slice(0, match.index).split("\n").length,
      code: match[1],
    }));
  });
