/** A worker's job: one mutant in one run. */

import { InputError, type Program } from "../../machines/machine.ts";
import { shown } from "../base/files.ts";
import type { Rgba } from "../base/pictures.ts";
import { describeDifference } from "../base/pictures.ts";
import { loadCase } from "../case/load.ts";
import { describeStep } from "../case/outcome.ts";
import { runLabel } from "../case/plan.ts";
import { describeEvent } from "../driver/events.ts";
import { forNewDisplays } from "../driver/view.ts";
import type { ExpectedPictures } from "../judge/context.ts";
import type { Judgement } from "../judge/judge.ts";
import { isSameProgram } from "../program/files.ts";
import type { JobServices, Options } from "../run/options.ts";
import { MutantRunner } from "./mutant-runner.ts";
import type { Detection, Mutant, MutantOutcome } from "./results.ts";
import type { Run } from "./survey.ts";

/** How far from its screenshot a mutant may show the right picture. It is enough for either phase of a slow blink. */
const PICTURE_SLACK_FRAMES = 16;

export interface Trial {
  readonly verdict: MutantOutcome;
  readonly frames: number;
  readonly notes: readonly string[];
}

export class Trials {
  readonly runner: MutantRunner;
  private readonly pictures: ReadonlyMap<string, Rgba> | undefined;
  private readonly frameLimit: number;
  private frames = 0;

  constructor(
    readonly run: Run,
    options: Options,
    services: JobServices,
  ) {
    const plan = loadCase(run.path, options.maxFrames).plans.find((each) => runLabel(each) === run.label)!;
    this.runner = new MutantRunner(plan, run.reloads, options, services);
    this.frameLimit = options.maxFrames;
    // Retained pictures were taken after another way of loading.
    if (plan.steps.some(({ kind }) => kind === "screenshot"))
      this.pictures = this.runner.reference(this.frameLimit, services).judgement.pictures;
  }

  try(mutant: Mutant, services: JobServices): Trial {
    const { plan, unbroken } = this.runner;
    const notes: string[] = [];
    this.frames = 0;
    const ended = (verdict: MutantOutcome): Trial => ({ verdict, frames: this.frames, notes });
    const files = this.runner.filesWith(mutant);
    if (!files) return ended({ outcome: "not covered" });
    try {
      const program = plan.build(files);
      if (isSameProgram(program, unbroken))
        return ended({ outcome: "equivalent", reason: "it builds to the same bytes" });
      return ended(this.outcomeOf(program, this.judge(program, services, notes)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { message } = error;
      if (this.frames === 0) return ended({ outcome: "unbuildable", reason: message });
      return ended({ outcome: "killed", by: { ...this.place, message } });
    }
  }

  private get place(): Pick<Detection, "case" | "run"> {
    return { case: shown(this.run.path), run: this.run.label };
  }

  private outcomeOf(program: Program, { failure, steps, ending }: Judgement): MutantOutcome {
    if (!failure) return { outcome: "survived" };
    const { plan } = this.runner;
    const index = steps.length - 1;
    const { kind, message } = failure;
    const when = { line: plan.steps[index]!.line, step: describeStep(plan, index), frame: steps[index]!.to };
    const by = { ...this.place, ...when, kind, message };
    if (kind !== "timeout") return { outcome: "killed", by };
    if (!ending || this.run.ends) return { outcome: "timed out", by };
    const ended = `the program ended with ${describeEvent(plan.model, program, ending)}, and never finished the step`;
    return { outcome: "killed", by: { ...by, message: ended } };
  }

  /** Any change to a program moves its timing a little, so a picture that comes early or late is not held against it. */
  private judge(program: Program, services: JobServices, notes: string[]): Judgement {
    const excused = new Set<string>();
    const pictures: ExpectedPictures = (name) => (excused.has(name) ? "any" : this.pictures?.get(name));
    for (;;) {
      const driver = this.runner.driverFor(program, { frameLimit: this.frameLimit, onFrame: () => this.frames++ });
      const judgement = this.runner.judge(driver, pictures, services);
      const name = judgement.failure?.detail.pictures?.name;
      if (name === undefined || excused.has(name) || !this.showsNearby(program, judgement, pictures, services))
        return judgement;
      excused.add(name);
      notes.push(`it drew the picture "${name}" of ${shown(this.run.path)}, but at another frame`);
    }
  }

  /** Runs the mutant again, and compares each frame around its failed screenshot with the unbroken program's picture. */
  private showsNearby(program: Program, failed: Judgement, pictures: ExpectedPictures, services: JobServices): boolean {
    const { name, framing } = failed.failure!.detail.pictures!;
    const expected = this.pictures!.get(name)!;
    const failedAt = failed.steps.at(-1)!.to;
    const isExpected = forNewDisplays((view) => !describeDifference(expected, view.shot(framing)));
    let found = false;
    const driver = this.runner.driverFor(program, {
      onFrame: (frame) => {
        this.frames++;
        found ||= frame >= failedAt - PICTURE_SLACK_FRAMES && isExpected(driver.view());
      },
    });
    this.runner.judge(driver, pictures, services);
    driver.beginStep({});
    driver.poll(failedAt + PICTURE_SLACK_FRAMES, () => found || undefined);
    return found;
  }
}

/** Mutants come one run at a time. */
let latest: Trials | undefined;

export function tryMutant(run: Run, mutant: Mutant, options: Options, services: JobServices): Trial {
  if (latest?.run.path !== run.path || latest.run.label !== run.label) latest = new Trials(run, options, services);
  return latest.try(mutant, services);
}
