/** Turns a judgement into a result that explains itself. */

import { basename } from "node:path";
import type { GuestEvent, Program, SourceLine } from "../../machines/machine.ts";
import { shown } from "../base/files.ts";
import { describeExpectedFailure, describeStep, earlyDeath, outcomeOf } from "../case/outcome.ts";
import { type Case, isCheck, type Plan } from "../case/plan.ts";
import { describeEvent, ENDING_STEPS, sourceOf } from "../driver/events.ts";
import type { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import type { Judgement } from "../judge/judge.ts";
import type { Finding, RunResult } from "./results.ts";

/** A compiled program's report has only the last part of the file's name. */
function compiledSourceOf(plan: Plan, event: GuestEvent): SourceLine | undefined {
  if (event.kind !== "report" || !event.file) return undefined;
  const [only, other] = plan.files().filter(({ name }) => basename(name) === event.file);
  return only && !other ? { file: only.name, line: event.line } : undefined;
}

/** For a control that fails at the step that it names, but not by that step's check. */
function otherWayToFail({ fails, steps, model }: Plan, { kind, detail: { event } }: Failure, index: number): string[] {
  if (fails?.kind !== "check" || fails.step !== steps[index]!.firstPass) return [];
  const ending = kind === "report" && event?.kind === "report" && `${ENDING_STEPS[model.endings.kind]}: ${event.code}`;
  const way = ["timeout", "crash", "guard"].includes(kind) ? `${kind}: true` : ending;
  return way ? [`If the control is meant to fail in this way, add \`${way}\` to its \`fails\`.`] : [];
}

function findingOf(
  theCase: Case,
  plan: Plan,
  program: Program,
  { failure, steps, ending }: Judgement,
): Finding | undefined {
  if (!failure) return undefined;
  const { expected, observed, rows, details = [], event } = failure.detail;
  const earlier =
    ending && !event
      ? [`at frame ${ending.frame} the program had ended with ${describeEvent({ model: plan.model, program }, ending)}`]
      : [];
  const index = steps.length - 1;
  return {
    message: failure.message,
    file: shown(theCase.path),
    line: plan.steps[index]!.line,
    kind: failure.kind,
    step: describeStep(plan, index),
    frame: steps[index]!.to,
    expected,
    observed,
    rows,
    details: [...details, ...earlier, ...otherWayToFail(plan, failure, index)],
    source: event && (sourceOf(program, event) ?? compiledSourceOf(plan, event)),
  };
}

export function resultOf(
  theCase: Case,
  plan: Plan,
  program: Program,
  judgement: Judgement,
  screen: readonly string[],
): RunResult {
  const outcome = outcomeOf(plan, judgement);
  const finding = findingOf(theCase, plan, program, judgement);
  const survival = { message: "the control passed every step", file: shown(theCase.path), line: plan.line };
  return {
    kind: plan.kind,
    name: plan.name,
    outcome,
    frames: judgement.steps.at(-1)?.to,
    checks: plan.steps.slice(0, judgement.steps.length).filter(isCheck).length,
    mustFail: outcome === "survived" || outcome === "misplaced" ? describeExpectedFailure(plan) : undefined,
    finding: outcome === "survived" ? survival : finding && { ...finding, screen },
  };
}

/** A control's result, unless it was caught only because its program had died. */
export function unlessDead(plan: Plan, result: RunResult, judgement: Judgement, base: Judgement): RunResult {
  const death = result.outcome === "caught" ? earlyDeath(plan, judgement, base) : undefined;
  if (!death) return result;
  const { luck: _, finding, ...rest } = result;
  const [how, remedy] =
    death.how === "stuck"
      ? ["was stuck", "catch it with an `always` step and `fails: { timeout: true }`"]
      : [
          `had ended at frame ${death.frame}`,
          `add \`${ENDING_STEPS[plan.model.endings.kind]}: ${death.how}\` to its \`fails\``,
        ];
  const message = `the control ${how} before this step, unlike the unbroken program, so the step shows nothing`;
  const advice = `Break the program so that it runs on. If it is meant to die, ${remedy}.`;
  return {
    ...rest,
    outcome: "misplaced",
    mustFail: describeExpectedFailure(plan),
    finding: { ...finding!, message, details: [finding!.message, ...finding!.details!, rule(1, advice)] },
  };
}

/** The result of a run that was never judged. */
export function unjudged(plan: Plan, outcome: RunResult["outcome"], finding?: Finding): RunResult {
  return { kind: plan.kind, name: plan.name, outcome, finding };
}
