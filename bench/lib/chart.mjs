// SVG charts. Every label is one of ours, so none needs escaping.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ms } from "./table.mjs";

const COLOURS = ["#0969da", "#9a6700", "#1a7f37", "#8250df", "#cf222e", "#57606a"];
const WIDTH = 760;

const text = (x, y, label, more = "") => `<text x="${x.toFixed(0)}" y="${y.toFixed(0)}" ${more}>${label}</text>`;

function save({ charts }, file, title, height, shapes) {
  const frame = `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13"`;
  const head = [`<rect width="100%" height="100%" fill="white"/>`, text(16, 26, title, 'font-weight="bold"')];
  mkdirSync(charts, { recursive: true });
  writeFileSync(join(charts, file), [`<svg ${frame}>`, ...head, ...shapes, "</svg>\n"].join("\n"));
}

/** `rows` are `{ label, ours, theirs }`, in milliseconds. Each pair of bars has its own scale. */
export function barChart(options, file, title, rows) {
  const shapes = rows.flatMap(({ label, ours, theirs }, i) => [
    text(196, 70 + 48 * i, label, 'text-anchor="end"'),
    ...Object.entries({ frumious: ours, snarkjs: theirs }).flatMap(([name, time], j) => {
      const [y, width] = [48 + 48 * i + 18 * j, (420 * time) / Math.max(ours, theirs)];
      const bar = `<rect x="206" y="${y}" width="${width.toFixed(0)}" height="16" fill="${COLOURS.at(-j)}"/>`;
      return [bar, text(212 + width, y + 13, `${name} ${ms(time)}`)];
    }),
  ]);
  save(options, file, title, 52 + 48 * rows.length, shapes);
}

/** Each panel is `{ title, powers, series }`, and a series maps a name to milliseconds. Plots time for each point. */
export function sweepChart(options, file, title, panels) {
  const shapes = panels.flatMap(({ title, powers, series }, panel) => {
    const top = 70 + 250 * panel;
    const x = (i) => 70 + (500 * i) / (powers.length - 1);
    const y = (micros) => top + 190 - (190 * Math.log10(micros / 2)) / Math.log10(500);
    const grid = [3, 10, 30, 100, 300, 1000].flatMap((micros) => [
      `<path d="M70 ${y(micros).toFixed(0)}h500" stroke="#d0d7de"/>`,
      text(62, y(micros) + 4, `${micros} µs`, 'text-anchor="end"'),
    ]);
    const ticks = powers.map((power, i) => text(x(i), top + 206, `2^${power}`, 'text-anchor="middle"'));
    const lines = Object.entries(series).flatMap(([name, times], n) => {
      const at = (time, i) => (time ? [`${x(i).toFixed(0)},${y((1000 * time) / 2 ** powers[i]).toFixed(0)}`] : []);
      const line = `<polyline points="${times.flatMap(at).join(" ")}" fill="none" stroke="${COLOURS[n]}" stroke-width="2"/>`;
      return [line, text(596, top + 14 + 20 * n, name, `fill="${COLOURS[n]}"`)];
    });
    return [text(70, top - 14, title), ...grid, ...ticks, ...lines];
  });
  save(options, file, title, 50 + 250 * panels.length, shapes);
}
