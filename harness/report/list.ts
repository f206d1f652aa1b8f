/** The reporter for people. */

import colours from "picocolors";
import { inert } from "../base/text.ts";
import { type CaseResult, isSound, type Reporter, type RunResult } from "../run/results.ts";
import { account, evidenceChanges, indented, scopeOf, totals } from "../run/wording.ts";

const mark = (sound: boolean): string => (sound ? colours.green("✓") : colours.red("✗"));

function runLines(run: RunResult): string[] {
  const [title, ...explanation] = account(run).map(inert);
  const sign = run.outcome === "skipped" ? colours.dim("-") : run.luck ? colours.yellow("?") : mark(isSound(run));
  return [`${sign} ${title}`, ...explanation];
}

export const listReporter: Reporter = {
  caseEnded(result: CaseResult): string {
    const { file, name, status, problems, runs } = result;
    const heading = `${status === "skipped" ? colours.dim("-") : mark(status === "passed")} ${colours.bold(inert(name))}${name === file ? "" : colours.dim(`  ${inert(file)}`)}`;
    const changes = evidenceChanges(result);
    return `${[heading, ...indented([...runs.flatMap(runLines), ...[...problems, ...changes].map(inert)])].join("\n")}\n`;
  },

  finished(results: readonly CaseResult[], seconds: number): string {
    return `\n${colours.bold(totals(results))} (${seconds.toFixed(1)} s)\n${colours.dim(`Scope: ${inert(scopeOf(results))}.`)}\n`;
  },
};
