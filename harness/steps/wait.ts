import { duration } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";

export const wait = defineStep({
  description: "Lets time pass",
  forms: ["20"],
  schema: duration,
  plan: (written, planner) => ({ frames: planner.frames(written) }),
  traits: ({ frames }) => ({ leastFrames: frames, onlyWaits: true, instant: frames === 0, remote: [] }),
  run: ({ driver }, { frames }) => driver.wait(frames),
});
