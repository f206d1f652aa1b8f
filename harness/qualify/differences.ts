/** How a run on another emulator differs from the same run here. Values are compared, and never frames or addresses. */

import { isDeepStrictEqual } from "node:util";
import { describeDifference } from "../base/pictures.ts";
import { describeStep } from "../case/outcome.ts";
import type { Plan } from "../case/plan.ts";
import type { Sample } from "../driver/facts.ts";
import { inTheirBorder } from "../emulators/paper.ts";
import type { StepEntry } from "../judge/context.ts";
import type { Judgement } from "../judge/judge.ts";

const LONGEST_VALUE = 40;

function brief(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE - 1)}…` : text;
}

const contrast = (what: string, ours: unknown, theirs: unknown): string =>
  `${what} is ${brief(theirs)} there, ${brief(ours)} here`;

type Fact = readonly [name: string, value: unknown];

/** Each system puts a program where it likes, so a symbol's value is no fact of the program's. */
const factsOfSample = ({ fields = {}, reads = {} }: Sample): Fact[] => [
  ...Object.entries(fields),
  ...Object.entries(reads).filter(([name]) => !name.startsWith("symbols.")),
];

/** A table's rows; or else the sample that decided the step, since how many came before it is a matter of timing. */
function factsOf({ samples = [] }: StepEntry): Fact[] {
  const rows = samples.flatMap((sample) => sample.rows ?? []);
  if (rows.length === 0) return samples.slice(-1).flatMap(factsOfSample);
  return rows.flatMap(({ row, observed }) =>
    Object.entries(observed).map(([field, value]): Fact => [`row ${row}'s ${field}`, value]),
  );
}

function inStep(ours: StepEntry, theirs: StepEntry): string | undefined {
  const [here, there] = [factsOf(ours), factsOf(theirs)];
  // A step that gave up on one side has no sample to compare.
  const index = here.findIndex(([, value], at) => there[at] && !isDeepStrictEqual(value, there[at][1]));
  if (index >= 0) return contrast(here[index]![0], here[index]![1], there[index]![1]);
  if (ours.verdict !== theirs.verdict) return contrast("the verdict", ours.verdict, theirs.verdict);
  return here.length === there.length ? undefined : contrast("the count of values", here.length, there.length);
}

function inSteps(plan: Plan, ours: Judgement, theirs: Judgement): string | undefined {
  for (const [index, entry] of ours.steps.slice(0, theirs.steps.length).entries()) {
    const difference = inStep(entry, theirs.steps[index]!);
    if (difference) return `${describeStep(plan, index)}: ${difference}`;
  }
  return undefined;
}

function inEvents(ours: Judgement, theirs: Judgement): string | undefined {
  const [here, there] = [ours, theirs].map(({ steps }) =>
    steps
      .flatMap(({ events = [] }) => events)
      .map((event) => (event.kind === "crash" ? event.cause : `${event.code} at ${event.line}:${event.statement}`)),
  ) as [string[], string[]];
  // A program may end just after the last step on one side, and just before it on the other.
  const index = here.findIndex((event, at) => at < there.length && event !== there[at]);
  return index < 0 ? undefined : contrast("the program's ending", here[index], there[index]);
}

/** The first differing value, and each differing picture. */
export function differencesBetween(plan: Plan, ours: Judgement, theirs: Judgement): string[] {
  const pictures = [...theirs.pictures].flatMap(([name, picture]) => {
    const expected = ours.pictures.get(name);
    const difference =
      expected && describeDifference(inTheirBorder(expected, picture, plan.model.remote!.paper), picture);
    return difference ? `the picture "${name}" ${difference}` : [];
  });
  const first = inSteps(plan, ours, theirs) ?? inEvents(ours, theirs);
  return first ? [first, ...pictures] : pictures;
}
