// Timelines with a lane for each phase, all on one scale.

const PHASE_NAMES = { download: "Download", key: "Load the key", witness: "Witness", proof: "Proof" };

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

/** `runs` are `{ label, total, phases }`, where `phases` maps names to their start and end, in milliseconds. */
export function drawChart(container, runs) {
  const longest = Math.max(...runs.map(({ total }) => total));
  const percent = (ms) => `${(100 * ms) / longest}%`;
  const rows = runs.map(({ label, total, phases }) => {
    const entries = Object.entries(phases);
    const lanes = entries.map(([phase, [start, end]]) => {
      const lane = swatch(phase);
      Object.assign(lane.style, { marginLeft: percent(start), width: percent(end - start) });
      return lane;
    });
    const legend = entries.map(([phase, [start, end]]) =>
      swatch(phase, `${PHASE_NAMES[phase]} ${format(end - start)}`),
    );
    return element(
      "div",
      "row",
      element("div", "row-title", element("span", "", label), element("b", "", format(total))),
      element("div", "bar", ...lanes),
      element("div", "parts quiet", ...legend),
    );
  });
  container.replaceChildren(...rows);
}
