import { duration, keys, shorthand } from "../base/schema.ts";
import { defineStep } from "../judge/define-step.ts";
import { endingStep, exitKeys } from "./shared/endings.ts";

export const exits = defineStep({
  description: "Expects an Amiga's program to end with a return code",
  forms: ["0", "{ code, within }"],
  schema: shorthand("code", keys({ ...exitKeys, within: duration.optional() })),
  ...endingStep("return code"),
});
