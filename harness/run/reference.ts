/** Runs a screenshot's reference program, on a machine of its own. */

import type { Machine, Model, Program } from "../../machines/machine.ts";
import type { Reference } from "../case/screenshot.ts";
import { Failure } from "../judge/failure.ts";
import { DisplayView } from "../observe/view.ts";
import { describeEvent, isFault } from "../report/events.ts";

/** What a machine runs, and how to start another beside it. */
export interface Origin {
  readonly program: Program;
  start(program: Program): Machine;
}

/** Mutants share an origin, and need not each run the reference again. */
const seen = new WeakMap<Origin, Map<Reference, DisplayView>>();

export function referenceView(model: Model, origin: Origin, reference: Reference): DisplayView {
  const views = seen.get(origin) ?? new Map<Reference, DisplayView>();
  seen.set(origin, views);
  if (!views.has(reference)) views.set(reference, run(model, origin.start(reference.build()), reference));
  return views.get(reference)!;
}

/** A fault in the reference says nothing about the program, so it never catches a control. */
function run(model: Model, machine: Machine, reference: Reference): DisplayView {
  let last = reference.wait;
  let frame = 0;
  while (frame !== last) {
    if (last === undefined && frame === reference.within) {
      throw new Failure(
        "error",
        `the reference did not end within ${frame} frames. Give it a longer \`within\`, or a \`wait\` if it never ends`,
      );
    }
    const event = machine.runFrame();
    frame++;
    if (!event) continue;
    if (isFault(model, event))
      throw new Failure("error", `the reference failed: ${describeEvent(model, reference.build(), event)}`);
    last ??= frame + model.reportFrames;
  }
  return DisplayView.of(model, machine, frame);
}
