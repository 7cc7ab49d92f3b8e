// What scripts/lib/package.mjs provides for the code of ceremonies.

/** A chunk of its own wherever the bundle's format has chunks, and for a script tag a module beside it. */
declare module "embedded:ceremony" {
  export default function load(): Promise<typeof import("./ceremony-calls")>;
}

declare module "*.ejs" {
  const text: string;
  export default text;
}

/** The build of EJS that reads no files, and so runs on every host. */
declare module "ejs/ejs.min.js" {
  const ejs: { render(template: string, data: object): string };
  export default ejs;
}
