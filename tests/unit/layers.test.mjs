import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";

// Without types, files that do not exist can be linted, and quickly.
const eslint = new ESLint({ overrideConfig: typescript.configs.disableTypeChecked });

test.each([
  ["ts/io/file.ts", 'export { rust } from "../engine/requests";', "import-x/no-restricted-paths"],
  ["ts/msm/bases.ts", 'export type { Kzg } from "../kzg/types";', "import-x/no-restricted-paths"],
  ["ts/io/file.ts", 'import { openFile } from "./open";\nexport const again = openFile;', "import-x/no-cycle"],
  ["ts/io/file.ts", 'export { open } from "node:fs";', "no-restricted-imports"],
  ["ts/base/values.ts", 'import "#host";', "no-restricted-syntax"],
  ["ts/loose.ts", "export const loose = 1;", "no-restricted-syntax"],
])("the linter refuses, in %s: %s", async (filePath, code, rule) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.map(({ ruleId }) => ruleId)).toContain(rule);
});
