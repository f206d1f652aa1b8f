/** A step as it is written: one key of `STEPS`, and perhaps an `id`. */

import type * as z from "zod";
import { InputError } from "../../machines/machine.ts";
import { keys, text } from "../base/schema.ts";
import type { Step } from "../judge/context.ts";
import { planStep, type StepDefinition } from "../judge/define-step.ts";
import type { Planner } from "../judge/planner.ts";
import { STEPS } from "./index.ts";

export const definitions: Readonly<Record<string, StepDefinition>> = STEPS;

export type WrittenStep = { readonly id?: string } & Readonly<Record<string, unknown>>;

export const stepSchema: z.ZodType<WrittenStep> = keys(
  {
    ...Object.fromEntries(Object.entries(definitions).map(([kind, { schema }]) => [kind, schema.optional()])),
    id: text.optional(),
  },
  ". A step's options go inside it, as in `screen: { shows: HI, within: 50 }`",
);

export function planWritten({ id: _, ...written }: WrittenStep, planner: Planner): Step {
  const [kind, other] = Object.keys(written);
  if (!kind) throw new InputError("this step does nothing");
  if (other) throw new InputError(`a step does one thing, but this has ${kind} and ${other}. Start each with a dash`);
  return planStep(kind, definitions[kind]!, written[kind], planner);
}
