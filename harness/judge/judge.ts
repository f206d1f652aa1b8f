/**
 * Carries out steps against a driver. `test` and the library give it a running machine and `verify` gives it a record,
 * so they cannot disagree about what a step means.
 */

import type { Clip } from "../base/clips/clip.ts";
import type { Rgba } from "../base/pictures.ts";
import { counted } from "../base/text.ts";
import type { Driver, ProgramEnd, TimedReport } from "../driver/driver.ts";
import { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import { type ExpectedPictures, RunContext, type RunListener, type Step, type StepEntry } from "./context.ts";
import type { Oracles } from "./oracle.ts";
import type { Setting, Traits } from "./script.ts";

/** How many of the latest screens later steps can ask about. */
const VIEWS_KEPT = 200;
/** Long enough to run off the last lines of a listing, or to open or close a window. */
const FRAMES_TO_LEAVE = 50;

export interface Judgement {
  /** One entry for each step that began. A failure belongs to the last. */
  readonly steps: readonly StepEntry[];
  readonly pictures: ReadonlyMap<string, Rgba>;
  readonly clips: ReadonlyMap<string, Clip>;
  readonly failure?: Failure;
  /** The guest's last report. */
  readonly ending?: TimedReport;
  /** How the program would have ended in the frames after the last step. */
  readonly laterEnd?: ProgramEnd;
  /** Whether those frames were run at all. */
  readonly lookedPastEnd?: boolean;
  /** How it had ended, with no step expecting that, when the step that a control names began. */
  readonly earlyEnd?: ProgramEnd;
  /** How much of the serial port's text the steps hold. */
  readonly serialKept: number;
}

/** A file of routines has no program to go on with, so a run of nothing but routines looks no further. */
const framesPastEnd = ({ setting, learnt }: RunContext): number =>
  learnt.ranRoutine && !learnt.ranProgram ? 0 : setting.lookahead;

/** Rule 3. */
export function lookPastEnd(context: RunContext): ProgramEnd | undefined {
  const { driver } = context;
  const lastFrame = driver.frame;
  try {
    return driver.finish(framesPastEnd(context));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const advice = `If that is meant, expect it with a step, or set \`lookahead\` to less than ${driver.frame - lastFrame}.`;
    throw error.withDetails([
      `This came ${counted(driver.frame - lastFrame, "frame")} after the last step.`,
      rule(3, advice),
    ]);
  }
}

function runStep(context: RunContext, step: Step): void {
  const { driver, learnt } = context;
  const { traits } = step;
  if (traits.awaitsProgram) {
    driver.passBoot();
    context.entry.from = driver.frame;
  }
  if (traits.needsLiveProgram) driver.requireAlive("before this step");
  // A step that observes after its own input, as a press with `until` does, makes the fields current again.
  if (traits.givesInput || traits.writes) learnt.latestIsStale = true;
  if (traits.givesInput) learnt.sawLastAnswer = learnt.shownWords !== undefined;
  if (traits.givesInput && learnt.shownWords) {
    learnt.earlierWords = [...new Set([...(learnt.earlierWords ?? []), ...learnt.shownWords])];
    learnt.shownWords = undefined;
  }
  if (traits.onlyWaits || traits.givesInput || traits.writes || !traits.instant) learnt.afterWait = traits.onlyWaits;
  if (traits.givesInput || !(traits.instant || traits.watchesAnswer)) learnt.afterInput = traits.givesInput;
  if (traits.borrowsCpu) learnt.ranRoutine = true;
  else if (!traits.instant) learnt.ranProgram = true;
  step.run(context);
}

interface Stretch {
  readonly done?: readonly StepEntry[];
  readonly end?: number;
}

/** Done as parts of the step with that index: one before it, and one after it has held. */
interface Hooks {
  before?(index: number): void;
  after?(index: number): void;
}

/** Stops at the first failure, or before the step `end`. It starts after the steps that are `done`. */
export function runSteps(
  context: RunContext,
  steps: readonly Step[],
  hooks: Hooks = {},
  { done = [], end = steps.length }: Stretch = {},
): Judgement {
  const { driver, learnt } = context;
  const entries = [...done];
  let failure: Failure | undefined;
  for (let index = done.length; index < end; index++) {
    const step = steps[index]!;
    context.beginStep(steps, index);
    const { entry } = context;
    entries.push(entry);
    try {
      hooks.before?.(index);
      runStep(context, step);
      hooks.after?.(index);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      failure = context.endings.underlying(error);
      const isCheck = failure.kind === "mismatch" || failure.kind === "unmet";
      if (isCheck && driver.pressNote) failure = failure.withDetails([driver.pressNote]);
    }
    entry.to = driver.frame;
    entry.samplesKept = entry.samples?.length;
    entry.verdict = failure?.kind ?? "held";
    if (entry.view) learnt.views = [...learnt.views.slice(1 - VIEWS_KEPT), entry.view];
    context.listener?.stepEnded(entry, driver);
    if (failure) break;
  }
  const { pictures, clips } = context;
  return { steps: entries, pictures, clips, failure, ending: driver.ending, serialKept: learnt.serialKept };
}

/** A step that no case writes. An error or a crash during `run` fails it. */
export function bareStep(run: Step["run"], traits: Traits = {}): Step {
  return { kind: "", action: { do: "" }, traits, oracles: [], symbols: [], checkProgram() {}, run };
}

type Script = Setting & {
  readonly steps: readonly (Step & { readonly firstPass?: number })[];
  readonly fails?: { readonly step?: number };
};

/** A whole run, from frame 0. */
export const judge = (
  script: Script,
  driver: Driver,
  oracles: Oracles,
  expectedPicture: ExpectedPictures,
  listener?: RunListener,
): Judgement => judgeRest(script, new RunContext(script, driver, oracles, expectedPicture, listener), []);

/** A program that ends so soon after a step began, and with no input, was already on its way out. */
function endAsStepBegan({ programState: state }: Driver, { from, inputs, leaving }: StepEntry): ProgramEnd | undefined {
  const ending = state.kind === "ended" && !state.expected ? state.report : undefined;
  const end = leaving ?? (ending && { frame: ending.frame, how: ending.code });
  return end && !inputs?.length && end.frame <= from + FRAMES_TO_LEAVE ? end : undefined;
}

/** The rest of a run, whose context stands as the steps that are `done` left it. */
export function judgeRest(script: Script, context: RunContext, done: readonly StepEntry[]): Judgement {
  const { driver } = context;
  const ends: { earlyEnd?: ProgramEnd; laterEnd?: ProgramEnd } = {};
  const judgement = runSteps(
    context,
    script.steps,
    {
      before(index) {
        if (script.fails && script.steps[index]!.firstPass === script.fails.step)
          ends.earlyEnd = driver.unexpectedEnd();
      },
      after(index) {
        if (index === script.steps.length - 1) ends.laterEnd = lookPastEnd(context);
      },
    },
    { done },
  );
  context.dropRecordings();
  if (script.fails && script.steps[judgement.steps.length - 1]?.firstPass === script.fails.step)
    ends.earlyEnd ??= endAsStepBegan(driver, judgement.steps.at(-1)!);
  return { ...judgement, ...ends, lookedPastEnd: framesPastEnd(context) > 0 };
}
