/** The `check` step: an oracle says what each sample should have held. */

import type { ActionOf } from "../case/plan.ts";
import { Failure } from "./failure.ts";
import type { Hearing } from "./hearing.ts";
import { differences, entriesOf, expectedFields } from "./oracle.ts";

export function judgeCheck({ plan, samples, inputs, oracles, entry }: Hearing, action: ActionOf<"check">): void {
  const oracle = `the oracle ${action.oracle}`;
  const each = <Part>(part: (sample: { frame: number; fields: object }) => Part): Record<string, Part> =>
    Object.fromEntries([...samples].map(([name, sample]) => [name, part(sample)]));
  const history = {
    samples: each(({ fields }) => fields),
    frames: each(({ frame }) => frame),
    inputs,
    params: plan.params,
  };
  const [answer] = oracles.call(action.oracle, [[structuredClone(history)]]);
  if (answer === true) return;
  if (answer === false)
    throw new Failure("mismatch", `${oracle} returned false`, {
      details: [...samples].map(([name, { fields }]) => `${name} = ${JSON.stringify(fields)}`),
    });

  const details: string[] = [];
  entry.expected = {};
  for (const [name, fields] of entriesOf(answer, oracle, "expected fields by sample name, or true or false")) {
    const sample = samples.get(name);
    if (!sample)
      throw new Failure(
        "error",
        `${oracle} returned the unknown sample "${name}". The samples so far are: ${[...samples.keys()].join(", ")}`,
      );
    const expected = expectedFields(fields, plan.observer!, `${oracle}, for the sample "${name}",`);
    entry.expected[name] = expected;
    details.push(
      ...differences(expected, sample.fields).map(
        (difference) => `sample ${name}, frame ${sample.frame}: ${difference}`,
      ),
    );
  }
  if (details.length > 0) throw new Failure("mismatch", `${oracle} disagrees with the samples`, { details });
}
