import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import importX, { createNodeResolver } from "eslint-plugin-import-x";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of ts/, from the top. A folder imports only from itself and from the rows below its own. */
const LAYERS = [
  ["entries"],
  ["cli"],
  ["snarkjs"],
  ["prover", "ceremony", "msm", "kzg", "edwards"],
  ["engine", "witness", "json"],
  ["io", "rpc"],
  ["host"],
  ["base"],
];

const zones = LAYERS.flatMap((row, index) =>
  row.map((folder) => ({
    target: `ts/${folder}`,
    from: "ts",
    except: [folder, ...LAYERS.slice(index + 1).flat()],
    message: "Imports point down: see the layers in eslint.config.js.",
  })),
);

const refused = (selector, message) => ({ "no-restricted-syntax": ["error", { selector, message }] });

export default defineConfig(
  globalIgnores(["dist", "target", "test-results", "ts/engine/exports.d.ts"]),
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-new-func": "error", "prefer-const": "error" } },
  {
    // Tests and benchmarks hold functions that run in a page, beside those that run in Node.
    files: ["**/*.{js,mjs,cjs}"],
    languageOptions: {
      globals: { ...globals.node, ...globals.browser },
      parserOptions: { ecmaFeatures: { jsx: true } },
    },
  },
  {
    files: ["ts/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/resolver-next": [createNodeResolver({ extensions: [".ts", ".d.ts"] })],
    },
    rules: {
      "import-x/no-restricted-paths": ["error", { zones }],
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      // An abort rejects with the signal's reason, which may be anything.
      "@typescript-eslint/prefer-promise-reject-errors": ["error", { allowThrowingUnknown: true }],
    },
  },
  {
    files: ["ts/**/*.ts"],
    ignores: ["ts/host/**", "ts/cli/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex: "^node:|/host/(?!contract)", message: "Hosts differ only in ts/host: import #host." }] },
      ],
    },
  },
  { files: ["ts/base/**"], rules: refused("ImportDeclaration[source.value=/^#/]", "base is below host.") },
  {
    files: ["ts/**/*.ts"],
    ignores: LAYERS.flat().map((folder) => `ts/${folder}/**`),
    rules: refused("Program", "Every module of ts/ belongs in one of the layers of eslint.config.js."),
  },
);
