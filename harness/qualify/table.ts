/** The qualification table: a row for each run of each case. */

import { counted } from "../base/text.ts";
import { type CaseResult, isSound, type RunResult } from "../run/results.ts";
import { headline, runTitle, summary } from "../run/wording.ts";

const VERDICTS = ["agrees", "differs", "failed", "not supported", "not run", "error"] as const;

export interface TableRow {
  readonly file: string;
  readonly case: string;
  /** Left out for what concerns the case as a whole. */
  readonly run?: string;
  readonly verdict: (typeof VERDICTS)[number];
  /** For a run that was compared: whether it passed there, or was caught there. */
  readonly holds?: boolean;
  readonly details: readonly string[];
}

function verdictOn(run: RunResult): Pick<TableRow, "verdict" | "holds" | "details"> {
  const { differences, outcome, reason, finding } = run;
  if (outcome === "skipped")
    return { verdict: reason ? "not supported" : "not run", details: [reason ?? summary(run)] };
  if (!differences) return { verdict: "failed", details: [finding?.message ?? summary(run)] };
  const holds = isSound(run);
  if (holds && differences.length === 0) return { verdict: "agrees", holds, details: [] };
  const there = run.mustFail || !finding ? `the control ${summary(run)}` : `it fails there: ${headline(finding)}`;
  return { verdict: "differs", holds, details: [...differences, holds ? "its checks still hold there" : there] };
}

export function rowsOf({ file, name, status, problems, runs }: CaseResult): TableRow[] {
  const whole = { file, case: name, verdict: status === "error" ? "error" : "failed", details: problems } as const;
  const each = runs.map((run) => ({ file, case: name, run: runTitle(run), ...verdictOn(run) }));
  return problems.length > 0 ? [...each, whole] : each;
}

/** A qualification in which nothing was compared has shown nothing. */
export function exitCodeOfTable(rows: readonly TableRow[]): number {
  const has = (...verdicts: TableRow["verdict"][]): boolean => rows.some(({ verdict }) => verdicts.includes(verdict));
  if (has("error")) return 2;
  if (has("differs", "failed")) return 1;
  return has("agrees") ? 0 : 2;
}

const RUN_COLUMN = 32;
const VERDICT_COLUMN = 13;

/** One case's part of the table. A case of which no run is supported, for one reason, takes one line. */
export function linesOf(rows: readonly TableRow[]): string[] {
  const [{ file, case: name, verdict, details }] = rows as [TableRow];
  const allAlike = verdict === "not supported" && rows.every((row) => row.details[0] === details[0]);
  const line = (run: string, word: string, detail = ""): string =>
    `  ${run.padEnd(RUN_COLUMN)}  ${word.padEnd(VERDICT_COLUMN)}  ${detail}`.trimEnd();
  const lines = (allAlike ? [{ ...rows[0]!, run: "every run" }] : rows).flatMap((row) => {
    const [first, ...rest] = row.details.flatMap((detail) => detail.split("\n"));
    return [line(row.run ?? "the case", row.verdict, first), ...rest.map((detail) => line("", "", detail))];
  });
  return [name === file ? file : `${name}  ${file}`, ...lines];
}

export function totalsOf(rows: readonly TableRow[]): string {
  const counts = VERDICTS.flatMap((verdict) => {
    const { length } = rows.filter((row) => row.verdict === verdict);
    return length > 0 ? `${verdict} ${length}` : [];
  });
  return `${counted(rows.length, "run")}: ${counts.join(", ")}`;
}
