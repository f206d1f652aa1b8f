/** A worker's job: one mutant in one run. */

import { InputError, type Program } from "../../machines/machine.ts";
import { isSameProgram } from "../case/changes.ts";
import { loadCase } from "../case/load.ts";
import { runLabel } from "../case/plan.ts";
import type { Rgba } from "../evidence/pictures.ts";
import { shown } from "../files.ts";
import type { ExpectedPictures } from "../judge/hearing.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import { Oracles } from "../judge/oracle.ts";
import { describeStep } from "../judge/outcome.ts";
import { DisplayView, forNewDisplays } from "../observe/view.ts";
import { describeEvent } from "../report/events.ts";
import { LiveWitness } from "../run/live.ts";
import type { Host, Options } from "../run/task.ts";
import type { Detection, Fate, Mutant } from "./results.ts";
import { Rig } from "./rig.ts";
import type { Run } from "./survey.ts";

/** How far from its screenshot a mutant may show the right picture. It is enough for either phase of a slow blink. */
const PICTURE_SLACK_FRAMES = 16;

export interface Trial {
  readonly fate: Fate;
  readonly frames: number;
  readonly notes: readonly string[];
}

export class Trials {
  readonly rig: Rig;
  private readonly pictures: ReadonlyMap<string, Rgba> | undefined;
  private readonly frameLimit: number;
  private frames = 0;

  constructor(
    readonly run: Run,
    options: Options,
    host: Host,
  ) {
    const plan = loadCase(run.path, options.maxFrames).plans.find((each) => runLabel(each) === run.label)!;
    this.rig = new Rig(plan, run.reloads, options, host);
    this.frameLimit = options.maxFrames;
    // Retained pictures were taken after another way of loading.
    if (plan.steps.some(({ action }) => action.do === "screenshot"))
      this.pictures = this.rig.reference(this.frameLimit, host).judgement.pictures;
  }

  try(mutant: Mutant, host: Host): Trial {
    const { plan, unbroken } = this.rig;
    const notes: string[] = [];
    this.frames = 0;
    const ended = (fate: Fate): Trial => ({ fate, frames: this.frames, notes });
    const files = this.rig.filesWith(mutant);
    if (!files) return ended({ outcome: "not covered" });
    try {
      const program = plan.build(files);
      if (isSameProgram(program, unbroken))
        return ended({ outcome: "equivalent", reason: "it builds to the same bytes" });
      return ended(this.fateOf(program, this.judge(program, host, notes)));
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

  private fateOf(program: Program, { failure, steps, ending }: Judgement): Fate {
    if (!failure) return { outcome: "survived" };
    const { plan } = this.rig;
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
  private judge(program: Program, host: Host, notes: string[]): Judgement {
    const excused = new Set<string>();
    const pictures: ExpectedPictures = (name) => (excused.has(name) ? "any" : this.pictures?.get(name));
    for (;;) {
      const judgement = this.rig.judge(this.rig.start(program), pictures, this.frameLimit, host, () => this.frames++);
      const name = judgement.failure?.particulars.pictures?.name;
      if (name === undefined || excused.has(name) || !this.showsNearby(program, judgement, pictures, host))
        return judgement;
      excused.add(name);
      notes.push(`it drew the picture "${name}" of ${shown(this.run.path)}, but at another frame`);
    }
  }

  /** Runs the mutant again, and puts each frame around its failed screenshot to that step. */
  private showsNearby(program: Program, { steps }: Judgement, pictures: ExpectedPictures, host: Host): boolean {
    const { plan } = this.rig;
    const step = plan.steps[steps.length - 1]!;
    if (step.action.do !== "screenshot") return false;
    const alone = { ...plan, steps: [{ ...step, action: { ...step.action, oracle: undefined } }] };
    const failedAt = steps.at(-1)!.to;
    const machine = this.rig.start(program);
    const passes = forNewDisplays(
      () =>
        !judge(alone, new LiveWitness(plan.model, machine, this.rig.origin, 0), new Oracles(undefined), pictures)
          .failure,
    );
    const isShown = (): boolean => passes(DisplayView.of(plan.model, machine, 0));

    let found = false;
    this.rig.judge(machine, pictures, this.frameLimit, host, (frame) => {
      this.frames++;
      found ||= frame >= failedAt - PICTURE_SLACK_FRAMES && isShown();
    });
    for (let later = 0; later < PICTURE_SLACK_FRAMES && !found; later++, this.frames++) {
      machine.runFrame();
      found = isShown();
    }
    return found;
  }
}

/** Mutants come one run at a time. */
let latest: Trials | undefined;

export function tryMutant(run: Run, mutant: Mutant, options: Options, host: Host): Trial {
  if (latest?.run.path !== run.path || latest.run.label !== run.label) latest = new Trials(run, options, host);
  return latest.try(mutant, host);
}
