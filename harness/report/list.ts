/** The reporter for people. */

import colours from "picocolors";
import { SCOPE } from "../version.ts";
import { type CaseResult, type Finding, isSound, type Reporter, type RunResult } from "./results.ts";
import { counted, inert, screenLines } from "./text.ts";

const indented = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => line.split("\n")).map((line) => `  ${line}`);
const mark = (sound: boolean): string => (sound ? colours.green("✓") : colours.red("✗"));

function explain({
  file,
  line,
  step,
  frame,
  message,
  expected,
  observed,
  details = [],
  source,
  screen,
  images = [],
}: Finding): string[] {
  const when = step ? `${step}, frame ${frame}: ` : "";
  return [
    `${file}${line ? `:${line}` : ""}: ${when}${message}`,
    ...indented([
      ...(source ? [`in ${source.file}:${source.line}`] : []),
      ...(expected === undefined ? [] : [`expected: ${expected}`, `observed: ${observed}`]),
      ...details,
      ...(screen ? ["screen:", ...indented(screenLines(screen))] : []),
      ...images.map((path) => `picture: ${path}`),
    ]),
  ].map(inert);
}

function summary({ outcome, checks = 0, frames = 0, mustFail, finding }: RunResult): string {
  switch (outcome) {
    case "passed":
      return `${counted(checks, "check")} held in ${counted(frames, "frame")}`;
    case "caught":
      return `caught by ${finding!.step}: ${finding!.message}`;
    case "survived":
      return `survived. It must fail ${mustFail}`;
    case "misplaced":
      return `failed in the wrong place or way. It must fail ${mustFail}`;
    case "unbuildable":
      return "does not build";
    case "skipped":
      return "skipped, since the base run must hold first";
    default:
      return outcome;
  }
}

function runLines(run: RunResult): string[] {
  const title = run.kind === "base" ? "base" : `${run.kind} ${run.name}`;
  const symbol = run.outcome === "skipped" ? colours.dim("-") : mark(isSound(run));
  return [
    `${symbol} ${inert(`${title}: ${summary(run)}`)}`,
    ...(run.finding && !isSound(run) ? indented(explain(run.finding)) : []),
  ];
}

export const listReporter: Reporter = {
  caseEnded({ file, name, status, problems, runs, updated = [], removed = [] }: CaseResult): string {
    const heading = `${mark(status === "passed")} ${colours.bold(inert(name))}${name === file ? "" : colours.dim(`  ${inert(file)}`)}`;
    const changes = [...updated.map((path) => `updated ${path}`), ...removed.map((path) => `removed ${path}`)];
    return `${[heading, ...indented([...runs.flatMap(runLines), ...[...problems, ...changes].map(inert)])].join("\n")}\n`;
  },

  finished(results: readonly CaseResult[], seconds: number): string {
    const having = (status: CaseResult["status"]): number =>
      results.filter((result) => result.status === status).length;
    const controls = results.flatMap(({ runs }) => runs).filter(({ kind }) => kind === "control");
    const caught = `${controls.filter(isSound).length} of ${counted(controls.length, "control")} caught`;
    const errors = having("error") > 0 ? `, ${having("error")} could not run` : "";
    const totals = `${counted(results.length, "case")}: ${having("passed")} passed, ${having("failed")} failed${errors}; ${caught}`;
    return `\n${colours.bold(totals)} (${seconds.toFixed(1)} s)\n${colours.dim(`Scope: ${SCOPE}.`)}\n`;
  },
};
