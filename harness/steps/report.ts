import { duration, keys, shorthand } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";
import { endingStep, reportKeys } from "./shared/endings.ts";

export const report = defineStep({
  description: "Expects a Spectrum's or ZX81's program to end with a report",
  forms: ["9", "{ code, line, statement, within }"],
  schema: shorthand("code", keys({ ...reportKeys, within: duration.optional() })),
  ...endingStep("report"),
});
