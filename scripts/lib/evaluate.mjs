import { build } from "esbuild";

/** An esbuild plugin that runs each `generated.ts` now, and bundles only the values that it exports. */
export const evaluateGenerated = {
  name: "evaluate-generated",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]ts[\\/].*[\\/]generated\.ts$/ }, async ({ path }) => {
      const { outputFiles } = await build({ entryPoints: [path], bundle: true, write: false, format: "esm" });
      const values = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
      const lines = Object.entries(values).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`);
      return { contents: lines.join("\n") };
    });
  },
};
