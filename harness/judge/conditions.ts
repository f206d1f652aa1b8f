/** The steps that judge an expression: once, until it holds, or for as long as it must. */

import { Unanswerable } from "../case/cel.ts";
import type { Condition } from "../case/expression.ts";
import { DEFAULT_WITHIN } from "../case/plan.ts";
import { watchesObserver } from "../case/steps.ts";
import type { Lookup } from "../case/terms.ts";
import type { Sample } from "../evidence/format.ts";
import { Failure } from "./failure.ts";
import type { Hearing } from "./hearing.ts";

interface Look {
  readonly sample: Sample;
  readonly lookup: Lookup;
}

/** A variable that does not exist is an error, unless `whenAbsent` answers for it. */
function holds(condition: Condition, lookup: Lookup, whenAbsent?: (absence: string) => boolean): boolean {
  try {
    return condition.holds(lookup);
  } catch (error) {
    if (!(error instanceof Unanswerable)) throw error;
    if (whenAbsent && error.missingVariable) return whenAbsent(error.message);
    throw new Failure("error", `\`${condition.source}\` cannot be worked out: ${error.message}`);
  }
}

function falsehood(kind: "mismatch" | "unmet", message: string, condition: Condition, lookup: Lookup): Failure {
  const { expected, observed, values } = condition.explain(lookup);
  return new Failure(kind, message, { expected, observed, details: values });
}

const observes = ({ plan }: Hearing, condition: Condition): boolean =>
  watchesObserver(plan, plan.table?.input !== undefined, condition);

/** The next fresh observation, or else the next frame. The guest has until `deadline` at least to show life. */
function nextLook(hearing: Hearing, condition: Condition, deadline: number): Look {
  const { witness, plan, entry } = hearing;
  if (!observes(hearing, condition)) {
    const sighting = witness.lookAgain();
    const sample = hearing.keep({ number: sighting.number, frame: sighting.frame });
    return { sample, lookup: hearing.lookup(sighting, sample) };
  }
  if (plan.once && entry.samples) witness.passTo(witness.frame + 1);
  const { sighting, sample } = hearing.observeFields(Math.max(deadline, witness.frame + DEFAULT_WITHIN));
  return { sample, lookup: hearing.lookup(sighting, sample) };
}

export function judgeExpect(hearing: Hearing, condition: Condition): void {
  const sighting = hearing.witness.look();
  const sample: Sample = { number: sighting.number, frame: sighting.frame };
  const lookup = hearing.lookup(sighting, sample);
  try {
    if (!holds(condition, lookup)) throw falsehood("mismatch", `\`${condition.source}\` is false`, condition, lookup);
  } finally {
    if (sample.reads) hearing.keep(sample);
  }
}

/** Keeps the sample that decides, and the one before it. */
export function judgeUntil(hearing: Hearing, condition: Condition, after: number, within: number): void {
  const { entry } = hearing;
  const deadline = entry.from + within;
  const quoted = `\`${condition.source}\``;
  const neverCame = (absence: string): never => {
    throw new Failure("unmet", `${quoted} was still waiting after ${within} frames: ${absence}`);
  };
  for (;;) {
    const { sample, lookup } = nextLook(hearing, condition, deadline);
    entry.samples = entry.samples!.slice(-2);
    const elapsed = sample.frame - entry.from;
    if (sample.number === 1 && elapsed > within) {
      throw new Failure("timeout", `no observation completed within ${within} frames: the first took ${elapsed}`);
    }
    // A sample past the deadline cannot pass. It shows that the guest was alive, so that the wait was not a hang.
    const held = holds(condition, lookup, elapsed < within ? () => false : neverCame);
    if (held && elapsed >= after && elapsed <= within) return;
    if (held) {
      const [kind, when] = elapsed < after ? (["mismatch", "early"] as const) : (["unmet", "late"] as const);
      throw new Failure(kind, `${quoted} became true too ${when}`, {
        expected: `after ${after} to ${within} frames`,
        observed: `after ${elapsed}`,
      });
    }
    if (elapsed >= within)
      throw falsehood("unmet", `${quoted} was still false after ${within} frames`, condition, lookup);
  }
}

/** Judges every look, up to the first that reaches the end. Keeps one sample for each set of values read, and the last. */
export function judgeAlways(hearing: Hearing, condition: Condition, frames: number): void {
  const { entry } = hearing;
  const valuesSeen = new Set<string>();
  let lastWasRepeat = false;
  for (;;) {
    const { sample, lookup } = nextLook(hearing, condition, entry.from);
    if (lastWasRepeat) entry.samples!.splice(-2, 1);
    const values: unknown[] = [];
    const noting: Lookup = (term) => {
      values.push(lookup(term));
      return values.at(-1) as ReturnType<Lookup>;
    };
    const elapsed = sample.frame - entry.from;
    if (!holds(condition, noting)) {
      throw falsehood(
        "mismatch",
        `\`${condition.source}\` was false after ${elapsed} of ${frames} frames`,
        condition,
        lookup,
      );
    }
    if (elapsed >= frames) return;
    lastWasRepeat = valuesSeen.has(JSON.stringify(values));
    valuesSeen.add(JSON.stringify(values));
  }
}
