/** The HTML report of `test` and `verify`. */

import { MIB } from "../../base/limits.ts";
import { counted } from "../../base/text.ts";
import { type CaseResult, isSound, type Reporter } from "../../run/results.ts";
import { evidenceChanges, scopeOf, totals } from "../../run/wording.ts";
import { type Markup, markup } from "../markup.ts";
import { item, page, sign } from "./page.ts";
import { definitions, type Gallery, runMarkup } from "./run.ts";

/** Past its share of the page, a case keeps its verdicts and findings but not its timelines. Passes cannot crowd out failures. */
const TIMELINE_BYTES = { good: 4 * MIB, bad: 4 * MIB };
const FAILURES_OPENED = 5;

export class HtmlReporter implements Reporter {
  private readonly items = { good: [] as Markup[], bad: [] as Markup[] };
  private readonly spent = { good: 0, bad: 0 };
  private readonly gallery: Gallery = new Set();
  /** Each tool's label and description, once. */
  private readonly tools = new Map<string, string>();
  private abridged = 0;

  constructor(private readonly timelineBytes = TIMELINE_BYTES) {}

  caseEnded(result: CaseResult): string {
    const { file, name, status, problems, runs } = result;
    const tone = status === "passed" || status === "skipped" ? "good" : "bad";
    for (const [label, text] of runs.flatMap(({ timeline }) => Object.entries(timeline?.tools ?? {})))
      if (label !== "Program") this.tools.set(text, label);
    const hasRoom = this.spent[tone] < this.timelineBytes[tone];
    if (!hasRoom) this.abridged++;

    const opened = runs.find((run) => !isSound(run)) ?? runs.find(({ luck }) => luck) ?? runs[0];
    const changes = evidenceChanges(result);
    const body = markup`<div>${problems.map((problem) => markup`<pre class="finding bad">${problem}</pre>`)}
      ${runs.map((run) => runMarkup(hasRoom ? run : { ...run, timeline: undefined }, run === opened, this.gallery))}
      ${changes.length > 0 && markup`<pre class="finding">${changes.join("\n")}</pre>`}</div>`;
    const lucky = runs.filter(({ luck }) => luck).length;
    const tally =
      status === "error"
        ? "could not run"
        : `${runs.filter(isSound).length} of ${counted(runs.length, "run")} as expected${lucky > 0 ? `, ${lucky} maybe by luck` : ""}`;
    const summary = markup`<span class="aside">${tally}</span>${sign(status === "skipped" ? "idle" : tone, status)} <strong>${name}</strong> ${name !== file && markup`<code>${file}</code>`}`;
    this.items[tone].push(item(tone, tone === "bad" && this.items.bad.length < FAILURES_OPENED, summary, body));
    this.spent[tone] += body.source.length;
    return "";
  }

  finished(results: readonly CaseResult[], seconds: number): string {
    const { good, bad } = this.items;
    const { length: passed } = results.filter(({ status }) => status === "passed");
    const tools = [...this.tools].map(([text, label]) => [label, text] as const).sort();
    const abridged = `To keep this page small, ${counted(this.abridged, "case")} came without pictures, plots or rows. Run fewer cases to see them.`;
    return page({
      tone: bad.length > 0 || passed === 0 ? "bad" : "good",
      heading:
        bad.length > 0
          ? `${bad.length} of ${counted(results.length, "case")} failed`
          : `${counted(passed, "case")} passed`,
      totals: `${totals(results)} (${seconds.toFixed(1)} s). ${this.abridged > 0 ? abridged : ""}`,
      onlyLabel: "Failures only",
      items: [bad, good],
      footer: markup`<h2>Tools and firmware</h2>${definitions([...tools, ["Scope", scopeOf(results)]])}`,
    });
  }
}
