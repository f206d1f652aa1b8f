import { duration } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";

export const survives = defineStep({
  description: "Checks that this much time passes with no error, no crash and the program not stuck. It may end",
  forms: ["250"],
  schema: duration,
  plan: (written, planner) => ({ frames: planner.frames(written, 1) }),
  traits: ({ frames }) => ({ checks: true, awaitsProgram: true, leastFrames: frames, remote: ["report"] }),
  run({ driver }, { frames }) {
    driver.wait(frames);
    driver.requireNotStuck(`within ${frames} frames`);
  },
});
