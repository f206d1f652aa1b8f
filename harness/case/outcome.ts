/** What a run's judgement means for its case. */

import type { ProgramEnd } from "../driver/driver.ts";
import { describeExpectedReport, reportMatches } from "../judge/endings.ts";
import type { Judgement } from "../judge/judge.ts";
import { describeRows } from "../steps/table.ts";
import type { ExpectedFailure, Plan } from "./plan.ts";

/** A control is caught, survives, or is misplaced: it fails, but not where or how it was meant to. */
export type Outcome = "passed" | "failed" | "caught" | "survived" | "misplaced";

function isAsExpected(fails: ExpectedFailure, { failure, ending }: Judgement, step: number): boolean {
  if ((fails.step ?? step) !== step) return false;
  const {
    kind,
    detail: { rows, event: cause },
  } = failure!;
  // A control that names both is meant to end, and to fail that step's check for having ended.
  const event = cause ?? (fails.step !== undefined && (kind === "mismatch" || kind === "unmet") ? ending : undefined);
  if (fails.report) return kind !== "error" && event?.kind === "report" && reportMatches(fails.report, event);
  if (fails.kind !== "check") return kind === fails.kind;
  return (kind === "mismatch" || kind === "unmet") && fails.rows?.join() === rows?.join();
}

export function outcomeOf({ fails, steps: planned }: Plan, judgement: Judgement): Outcome {
  const { failure, steps } = judgement;
  if (!fails) return failure ? "failed" : "passed";
  if (!failure) return "survived";
  return isAsExpected(fails, judgement, planned[steps.length - 1]!.firstPass) ? "caught" : "misplaced";
}

/** A program that prints its result and then ends does so within these frames of the step that saw it. */
const FRAMES_TO_END = 25;

/**
 * Rule 1. How a control had died before the check that failed it, unless the unbroken program ends that way about then.
 * A dead program fails almost any check, so that would show nothing about this one.
 */
export function earlyDeath({ fails }: Plan, { earlyEnd, steps }: Judgement, base: Judgement): ProgramEnd | undefined {
  if (!earlyEnd || fails?.kind !== "check") return undefined;
  if (earlyEnd.how === "stuck") return base.laterEnd?.how === "stuck" || !base.lookedPastEnd ? undefined : earlyEnd;
  const reports = base.steps.flatMap(({ events = [] }) => events).filter((event) => event.kind === "report");
  const ends = [...reports.map(({ frame, code }) => ({ frame, how: code })), ...(base.laterEnd ? [base.laterEnd] : [])];
  // An ending that later input brings about is another one.
  const nextInput = base.steps.slice(steps.length).flatMap(({ inputs = [] }) => inputs)[0]?.frame;
  const limit = Math.min(base.steps[steps.length - 1]!.to + FRAMES_TO_END, nextInput ?? Number.POSITIVE_INFINITY);
  return ends.some(({ frame, how }) => how === earlyEnd.how && frame <= limit) ? undefined : earlyEnd;
}

export function describeStep({ steps }: Plan, index: number, withPass = true): string {
  const { name, kind, number, passes } = steps[index]!;
  const pass = withPass && passes.length > 0 ? `, pass ${passes.join(".")}` : "";
  return kind === "table" ? "the table" : `step ${number} (${name ?? kind}${pass})`;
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
  return `${ways[kind]}${step === undefined ? "" : ` at ${describeStep(plan, step, false)}`}`;
}
