import { text } from "../base/schema.ts";
import { listed } from "../base/text.ts";
import { Failure } from "../driver/failure.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import { GuestReader } from "../judge/guest-reader.ts";
import { differences, entriesOf, expectedFields } from "../judge/oracle.ts";
import { EXPECTATIONS } from "./check/expectations.ts";

const DIFFERENCES_EXPLAINED = 20;
const KINDS = Object.keys(EXPECTATIONS).join(", ");

/** Compares one key of an oracle's answer, and notes in the record what was expected. */
function compare(context: RunContext, guest: GuestReader, key: string, part: unknown): readonly string[] {
  const { setting, learnt, entry } = context;
  const { samples } = learnt;
  const sample = samples.get(key);
  if (sample) {
    const expected = expectedFields(part, setting.observer!, `${guest.oracle}, for the sample "${key}",`);
    entry.expected = { ...entry.expected, [key]: expected };
    return differences(expected, sample.fields).map((each) => `sample ${key}, frame ${sample.frame}: ${each}`);
  }
  if (!Object.hasOwn(EXPECTATIONS, key)) {
    throw guest.error(
      `returned the unknown sample "${key}". The samples so far are: ${listed([...samples.keys()])}. It can also return: ${KINDS}`,
    );
  }
  const comparison = EXPECTATIONS[key as keyof typeof EXPECTATIONS](part, guest, setting.model);
  entry.expectedGuest = { ...entry.expectedGuest, [key]: comparison.expected };
  return comparison.differences;
}

function askOracle(context: RunContext, { oracle }: { oracle: string }): void {
  const { oracles, entry } = context;
  const { samples } = context.learnt;
  const guest = new GuestReader(context, `the oracle ${oracle}`);
  const [answer] = guest.lend((argument) => oracles.call(oracle, [[argument]]));
  const parts =
    typeof answer === "boolean"
      ? []
      : entriesOf(answer, guest.oracle, `true or false, expected fields by sample name, or any of: ${KINDS}`);
  const details = parts.flatMap(([key, part]) => compare(context, guest, key, part));

  if (samples.size === 0 && !guest.hasRead)
    throw guest.error("checks nothing: no sample comes before it, and it read and compared nothing of the guest");
  if (answer === false) {
    throw new Failure("mismatch", `${guest.oracle} returned false`, {
      details: [...samples].map(([name, { fields }]) => `${name} = ${JSON.stringify(fields)}`),
    });
  }
  if (details.length === 0) return;
  const more = details.splice(DIFFERENCES_EXPLAINED).length;
  if (more > 0) details.push(`and ${more} more`);
  throw new Failure("mismatch", `${guest.oracle} disagrees with the ${entry.expectedGuest ? "guest" : "samples"}`, {
    details,
  });
}

export const check = defineStep({
  description: "Has an oracle judge the samples so far, the screen, variables or memory",
  forms: ["rules"],
  schema: text,
  plan: (name, planner) => ({ oracle: planner.oracle(name) }),
  // Its oracle may read the screen.
  traits: ({ oracle }) => ({ checks: true, instant: true, name: oracle, remote: ["picture"] }),
  run: askOracle,
});
