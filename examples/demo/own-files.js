// The visitor's files, picked or dropped.
import { element } from "./chart.js";

const KINDS = { zkey: "Proving key (.zkey)", wasm: "Circuit (.wasm)", json: "Input (.json)" };
const chosen = {};

function showChosen() {
  const lines = Object.entries(KINDS).map(([kind, title]) =>
    element("li", "", `${title}: `, element(chosen[kind] ? "b" : "span", "", chosen[kind]?.name ?? "not chosen")),
  );
  document.querySelector("#chosen").replaceChildren(...lines);
}

/** `onIgnored` gets the names of files that are none of the three kinds. */
export function watchForFiles(onIgnored) {
  function add(files) {
    const ignored = [];
    for (const file of files) {
      const kind = file.name.split(".").at(-1).toLowerCase().replace("fkey", "zkey");
      if (Object.hasOwn(KINDS, kind)) chosen[kind] = file;
      else ignored.push(file.name);
    }
    document.querySelector("#own").checked = true;
    showChosen();
    if (ignored.length > 0) onIgnored(ignored);
  }

  document.querySelector("#files").addEventListener("change", ({ target }) => {
    add(target.files);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") add(event.dataTransfer.files);
    });
  }
  showChosen();
}

/** Keeps every digit of a big integer. Where a browser does not give the source, frumious refuses the rounded number. */
const keepDigits = (_, value, context) => (/^-?\d+$/.test(context?.source ?? "") ? context.source : value);

export async function ownCircuit() {
  const missing = Object.keys(KINDS).filter((kind) => !chosen[kind]);
  if (missing.length > 0) throw new Error(`Still needed: ${missing.map((kind) => KINDS[kind]).join(", ")}.`);
  const text = await chosen.json.text();
  try {
    return { zkey: chosen.zkey, wasm: chosen.wasm, input: JSON.parse(text, keepDigits) };
  } catch (error) {
    throw new Error(`${chosen.json.name} is not valid JSON: ${error.message}`, { cause: error });
  }
}
