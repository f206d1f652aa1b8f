/** What a run's judgement means for its case. */

import type { Failure } from "../driver/failure.ts";
import { describeExpectedReport, reportMatches } from "../judge/endings.ts";
import type { Judgement } from "../judge/judge.ts";
import { describeRows } from "../steps/table.ts";
import type { ExpectedFailure, Plan } from "./plan.ts";

/** A control is caught, survives, or is misplaced: it fails, but not where or how it was meant to. */
export type Outcome = "passed" | "failed" | "caught" | "survived" | "misplaced";

function isAsExpected(fails: ExpectedFailure, { kind, detail: { rows, event } }: Failure, step: number): boolean {
  if ((fails.step ?? step) !== step) return false;
  if (fails.report) return kind !== "error" && event?.kind === "report" && reportMatches(fails.report, event);
  if (fails.kind !== "check") return kind === fails.kind;
  return (kind === "mismatch" || kind === "unmet") && fails.rows?.join() === rows?.join();
}

export function outcomeOf({ fails }: Plan, { failure, steps }: Judgement): Outcome {
  if (!fails) return failure ? "failed" : "passed";
  if (!failure) return "survived";
  return isAsExpected(fails, failure, steps.length - 1) ? "caught" : "misplaced";
}

export function describeStep({ steps }: Plan, index: number): string {
  const { name, kind } = steps[index]!;
  return kind === "table" ? "the table" : `step ${index + 1} (${name ?? kind})`;
}

/** Completes "it must fail …". */
export function describeExpectedFailure(plan: Plan): string {
  const { kind, step, rows, report } = plan.fails!;
  if (rows) return `on exactly ${describeRows(rows)}`;
  const ways = {
    check: "by a mismatch",
    report: report && `with ${describeExpectedReport(plan.model, report)}`,
    crash: "by a crash",
    guard: "by a broken guard",
    timeout: "by a timeout",
  };
  return `${ways[kind]}${step === undefined ? "" : ` at ${describeStep(plan, step)}`}`;
}
