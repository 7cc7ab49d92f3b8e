// Stacked bars of the time that each phase took, all on one scale.

const PHASE_NAMES = { download: "Download", key: "Load the key", witness: "Witness", proof: "Proof" };

export const totalOf = (phases) => Object.values(phases).reduce((sum, ms) => sum + ms, 0);
const format = (ms) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`);

export function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function swatch(phase, ...children) {
  const node = element("span", "", ...children);
  node.style.setProperty("--colour", `var(--${phase})`);
  return node;
}

/** `runs` are `{ label, phases }`, where `phases` maps names to milliseconds. */
export function drawChart(container, runs) {
  const longest = Math.max(...runs.map(({ phases }) => totalOf(phases)));
  const rows = runs.map(({ label, phases }) => {
    const entries = Object.entries(phases);
    const segments = entries.map(([phase, ms]) => {
      const segment = swatch(phase);
      segment.style.width = `${(100 * ms) / longest}%`;
      return segment;
    });
    return element(
      "div",
      "row",
      element("div", "row-title", element("span", "", label), element("b", "", format(totalOf(phases)))),
      element("div", "bar", ...segments),
      element(
        "div",
        "parts quiet",
        ...entries.map(([phase, ms]) => swatch(phase, `${PHASE_NAMES[phase]} ${format(ms)}`)),
      ),
    );
  });
  container.replaceChildren(...rows);
}
