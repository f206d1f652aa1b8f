import { defineStep } from "../judge/define-step.ts";
import { callOf, callSchema, routineStep } from "./shared/routines.ts";

export const call = defineStep({
  description: "Runs one machine-code routine until it returns, within a budget of `tstates` if you give one",
  forms: ["multiply", "{ at, tstates, interrupts, within }"],
  schema: callSchema,
  ...routineStep(callOf),
});
