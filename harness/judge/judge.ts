/**
 * Carries out steps against a driver. `test` and the library give it a running machine and `verify` gives it a record,
 * so they cannot disagree about what a step means.
 */

import type { Rgba } from "../base/pictures.ts";
import type { Driver, TimedReport } from "../driver/driver.ts";
import { Failure } from "../driver/failure.ts";
import { type ExpectedPictures, RunContext, type RunListener, type Step, type StepEntry } from "./context.ts";
import type { Oracles } from "./oracle.ts";
import type { Setting } from "./script.ts";

/** How many of the latest screens later steps can ask about. */
const VIEWS_KEPT = 200;

export interface Judgement {
  /** One entry for each step that began. A failure belongs to the last. */
  readonly steps: readonly StepEntry[];
  readonly pictures: ReadonlyMap<string, Rgba>;
  readonly failure?: Failure;
  /** The guest's last report. */
  readonly ending?: TimedReport;
  /** How much of the serial port's text the steps hold. */
  readonly serialKept: number;
}

/** Stops at the first failure. `afterLast` is done as a part of the last step. */
export function runSteps(context: RunContext, steps: readonly Step[], afterLast?: () => void): Judgement {
  const { driver, learnt } = context;
  const entries: StepEntry[] = [];
  let failure: Failure | undefined;
  for (const [index, step] of steps.entries()) {
    context.beginStep(steps, index);
    const { entry } = context;
    entries.push(entry);
    try {
      step.run(context);
      if (index === steps.length - 1) afterLast?.();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failure = context.endings.underlying(error);
    }
    entry.to = driver.frame;
    entry.samplesKept = entry.samples?.length;
    entry.verdict = failure?.kind ?? "held";
    if (entry.view) learnt.views = [...learnt.views.slice(1 - VIEWS_KEPT), entry.view];
    context.listener?.stepEnded(entry, driver);
    if (failure) break;
  }
  return { steps: entries, pictures: context.pictures, failure, ending: driver.ending, serialKept: learnt.serialKept };
}

/** A whole run, from frame 0. */
export function judge(
  script: Setting & { readonly steps: readonly Step[] },
  driver: Driver,
  oracles: Oracles,
  expectedPicture: ExpectedPictures,
  listener?: RunListener,
): Judgement {
  const context = new RunContext(script, driver, oracles, expectedPicture, listener);
  return runSteps(context, script.steps, () => driver.finish());
}
