/** What a run needs of another emulator. Observing and reading registers are found to be needed as it runs. */

import type { RemoteModel } from "../../machines/machine.ts";
import { type RemoteAbility, Unsupported } from "../../machines/remote.ts";
import { describeStep } from "../case/outcome.ts";
import type { Plan } from "../case/plan.ts";

type Need = RemoteAbility | keyof RemoteModel["needs"];

const TASKS: Readonly<Record<string, string>> = {
  report: "see how a program ends",
  crash: "see every crash",
  type: "type",
};

export const lacks = (emulator: string, ability: string): string => `${emulator} does not offer "${ability}"`;

/** The abilities that a run needs, each with what needs it. Throws `Unsupported` for a need that none would meet. */
export function abilitiesNeeded(plan: Plan, { needs }: RemoteModel, emulator: string): Map<RemoteAbility, string> {
  const abilities = new Map<RemoteAbility, string>();
  const add = (need: Need, by: string): void => {
    const met = need in TASKS ? needs[need as keyof typeof needs] : [need as RemoteAbility];
    if (!met) throw new Unsupported(`${emulator} cannot be used to ${TASKS[need]}, which ${by} needs`);
    for (const ability of met) if (!abilities.has(ability)) abilities.set(ability, by);
  };
  for (const [index, { traits }] of plan.steps.entries()) {
    const [step, listed] = [describeStep(plan, index), traits.remote];
    if (!listed) throw new Unsupported(`${step} is not supported on ${emulator}`);
    for (const need of listed) add(need, step);
  }
  const failure = plan.fails?.kind;
  if (failure === "report" || failure === "crash") add(failure, "the control");
  return abilities;
}
