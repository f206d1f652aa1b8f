/** Says where a reset or a forbidden write came from. Following each instruction is slow, so that takes a second run. */

import type { Model, Program, Trail } from "../../machines/machine.ts";
import type { Plan } from "../case/plan.ts";
import { namedAddress } from "../driver/events.ts";
import type { Failure } from "../driver/failure.ts";
import { LiveDriver } from "../driver/live-driver.ts";
import type { ExpectedPictures } from "../judge/context.ts";
import { judge } from "../judge/judge.ts";
import { emulatorOf, firmwareOf, oraclesFor } from "./execute.ts";
import type { JobServices, Options } from "./options.ts";

/** Long enough for a slide through 48K of NOPs. */
const FRAMES_FOLLOWED = 5;

function describeTrail(model: Model, program: Program, { culprit, inRam, jump, line }: Trail): string[] {
  const named = (address: number): string => namedAddress(model, program, address);
  const source = program.lines?.find(({ number }) => number === line)?.source;
  return [
    `by the instruction at ${named(culprit)}${culprit === inRam ? "" : ", in the ROM"}`,
    inRam !== undefined && inRam !== culprit && `the last instruction in RAM was at ${named(inRam)}`,
    jump && `the last jump in RAM was from ${named(jump.from)} to ${named(jump.to)}`,
    source && `BASIC was at line ${line} (${source.file}:${source.line})`,
  ].filter((each) => typeof each === "string");
}

/** Further lines for a failure's explanation. */
export function whereItCrashed(
  plan: Plan,
  program: Program,
  { detail: { event } }: Failure,
  pictures: ExpectedPictures,
  options: Options,
  services: JobServices,
): string[] {
  const { model } = plan;
  if (event?.kind !== "crash" || !model.debugger || plan.external) return [];
  if (event.cause === "halt") return program.addresses ? [`at ${namedAddress(model, program, event.address)}`] : [];
  const driver = new LiveDriver(emulatorOf(plan, firmwareOf(plan, options, services)), program, {
    frameLimit: options.maxFrames,
  });
  const end = driver.debugger.follow(event.frame - FRAMES_FOLLOWED);
  judge(plan, driver, oraclesFor(plan, services), pictures);
  const trail = end();
  return trail ? describeTrail(model, program, trail) : [];
}
