/** A run against time: its steps, keys and samples, and a plot of each field. */

import type { Point, Span, Timeline, TimelineStep } from "../../run/timeline/timeline.ts";
import { type Content, type Markup, markup } from "../markup.ts";

/** A plot is drawn in a box of this size, and stretched to its lane. */
const [WIDTH, HEIGHT, MARGIN] = [1000, 100, 14];
/** With more points than this, dots would hide the line. */
const MOST_DOTS = 40;
const AXIS_LABELS = 3;

export const framesText = ({ from, to }: Pick<TimelineStep, "from" | "to">): string =>
  from === to ? `frame ${from}` : `frames ${from}–${to}`;

function bar(span: Span, frames: number, kind: string, label = span.text): Markup {
  const percent = (count: number): number => Number(((100 * count) / frames).toFixed(2));
  const style = `left:${percent(span.from)}%;width:${percent(span.to - span.from)}%`;
  return markup`<b class="${kind}" style="${style}" title="${span.text}, ${framesText(span)}">${label && markup`<span>${label}</span>`}</b>`;
}

const lane = (name: string, bars: readonly Markup[]): Content =>
  bars.length > 0 && markup`<div>${name}</div><div class="lane">${bars}</div>`;

/** A value is drawn as staying until it is next seen. */
function plot(name: string, points: readonly Point[], frames: number): Markup {
  const values = points.map(([, value]) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const placed = points.map(([frame, value]) => {
    const height = most === least ? 0.5 : (value - least) / (most - least);
    return [Math.round((WIDTH * frame) / frames), Math.round(HEIGHT - MARGIN - height * (HEIGHT - 2 * MARGIN))];
  });
  const line = placed.map(([x, y], at) => (at === 0 ? `M${x} ${y}` : `H${x}V${y}`)).join("");
  const dots = points.length <= MOST_DOTS && placed.map(([x, y]) => `M${x} ${y}h0`).join("");
  const range = least === most ? `${least}` : `${least} to ${most}`;
  return markup`<div>${name}<small>${range}</small></div>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="${name}: ${range}, ending at ${values.at(-1)}"><path d="${line}"/>${dots && markup`<path class="dots" d="${dots}"/>`}</svg>`;
}

export function timelineChart({ frames, steps, keys, moments, plots }: Timeline): Content {
  if (frames === 0) return undefined;
  const reached = steps.filter(({ verdict }) => verdict);
  const stepBars = reached.map(({ number, action, name, from, to, verdict }) => {
    const span = { text: `step ${number}, ${action}${name ? ` ${name}` : ""}`, from: from!, to: to! };
    return bar(span, frames, verdict === "held" ? "good" : "bad", `${number}`);
  });
  const samples = reached.filter(({ fields }) => fields).map(({ name, to }) => ({ text: name!, from: to!, to: to! }));
  const points = (spans: readonly Span[]): Markup[] => spans.map((span) => bar(span, frames, "point", ""));
  const axis = Array.from({ length: AXIS_LABELS }, (_, at) => Math.round((frames * at) / (AXIS_LABELS - 1)));
  return markup`<section><h2>Timeline</h2><div class="timeline">
    ${lane("steps", stepBars)}${lane(
      "keys",
      keys.map((span) => bar(span, frames, "key")),
    )}${lane("samples", points(samples))}${lane("events", points(moments))}
    ${Object.entries(plots).map(([name, each]) => plot(name, each, frames))}
    <div class="dim">frame</div><div class="axis">${axis.map((frame) => markup`<span>${frame}</span>`)}</div></div></section>`;
}
