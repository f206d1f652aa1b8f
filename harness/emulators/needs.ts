/** What a run needs of another emulator. Observing and reading registers are found to be needed as it runs. */

import type { Model, RemoteModel } from "../../machines/machine.ts";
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

/** Another emulator cannot go back or be looked into, so these parts of the rules of a verdict do not hold on it. */
export function rulesNotApplied({ remote, screen }: Model): string[] {
  if (!remote) return [];
  return [
    "rule 1 for a program that is stuck",
    "rule 2",
    ...(remote.needs.crash ? [] : ["rule 3 for some crashes"]),
    "rule 4 for hidden text that comes back",
    ...(screen.systemTextAtStart ? ["rule 4 for what the loader left on the screen"] : []),
    "rule 5",
    "rule 6",
  ];
}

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
