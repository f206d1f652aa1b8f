/** The HTML report of `mutate`: each listing, with the mutants that no case noticed under their lines. */

import { counted } from "../../base/text.ts";
import { SCOPE } from "../../base/version.ts";
import { isDetected, isMissed, type MutantResult, type MutationResult } from "../../mutate/results.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { item, page, sign } from "./page.ts";
import { HtmlReporter } from "./reporter.ts";

function tally(mutants: readonly MutantResult[]): string {
  const counts = new Map<string, number>();
  for (const { outcome } of mutants) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return [...counts].map(([outcome, count]) => `${count} ${outcome}`).join(", ");
}

function outcomeText(mutant: MutantResult): string {
  if ("reason" in mutant) return `${mutant.outcome}: ${mutant.reason}`;
  if (!("by" in mutant)) return mutant.outcome;
  return `${mutant.outcome} ${isDetected(mutant) ? "by" : "at"} ${[mutant.by.case, mutant.by.step].filter(Boolean).join(", ")}`;
}

function mutantMarkup(lines: readonly string[], mutant: MutantResult): Markup {
  const { start, end, replacement, mutator, notes } = mutant;
  const before = lines[start.line - 1]?.slice(0, start.column - 1);
  const after = lines[end.line - 1]?.slice(end.column - 1);
  const note = [`${mutator}, ${outcomeText(mutant)}`, ...notes].join("; ");
  return markup`<div>${before}<ins>${replacement.trim() || "(nothing)"}</ins>${after}  <span class="dim">${note}</span></div>`;
}

function lineMarkup(lines: readonly string[], index: number, mutants: readonly MutantResult[]): Content {
  const missed = mutants.filter(isMissed);
  const others = mutants.filter((mutant) => !isMissed(mutant));
  const tone = missed.length > 0 ? "bad" : mutants.some(isDetected) ? "good" : "idle";
  const listed = (each: readonly MutantResult[]): Content => each.map((mutant) => mutantMarkup(lines, mutant));
  const rest =
    others.length > 0 && markup`<details><summary class="dim">${tally(others)}</summary>${listed(others)}</details>`;
  return markup`<tr class="${tone}"><th>${missed.length > 0 && sign("bad", "has survivors")}${index + 1}</th>
    <td><div class="line">${lines[index]}</div>${listed(missed)}${rest}</td></tr>`;
}

function fileMarkup(path: string, source: string, mutants: readonly MutantResult[]): Markup {
  const lines = source.trimEnd().split("\n");
  const byLine: MutantResult[][] = lines.map(() => []);
  for (const mutant of mutants) byLine[mutant.start.line - 1]?.push(mutant);
  const tone = mutants.some(isMissed) ? "bad" : "good";
  const summary = markup`<span class="aside">${tally(mutants)}</span>${sign(tone, tone === "bad" ? "has survivors" : "no survivors")} <strong>${path}</strong>`;
  const table = markup`<table class="source">${byLine.map((each, index) => lineMarkup(lines, index, each))}</table>`;
  return item(tone, tone === "bad", summary, table);
}

/** If an unbroken run failed there are no mutants, and the page shows that failure. */
export function mutationPage({ ok, score, threshold, cases, sources, mutants }: MutationResult): string {
  if (cases.some(({ status }) => status !== "passed")) {
    const reporter = new HtmlReporter();
    for (const result of cases) reporter.caseEnded(result);
    return reporter.finished(cases, process.uptime());
  }
  const missed = mutants.filter(isMissed).length;
  const against = threshold === undefined ? "" : `, against a threshold of ${threshold}%`;
  return page({
    tone: !ok ? "bad" : missed > 0 && threshold === undefined ? "idle" : "good",
    heading: `${missed} of ${counted(mutants.length, "mutant")} went unnoticed`,
    totals: `${score === undefined ? "" : `Score ${score}%${against}. `}${tally(mutants)}; ${counted(cases.length, "case")}.`,
    onlyLabel: "Files with survivors only",
    items: Object.entries(sources).map(([path, source]) =>
      fileMarkup(
        path,
        source,
        mutants.filter(({ file }) => file === path),
      ),
    ),
    footer: markup`<p class="dim">Scope: ${SCOPE}.</p>`,
  });
}
