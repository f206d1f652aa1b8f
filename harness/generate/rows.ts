/** Rows from a seed, leaning towards the values and the coincidences at which programs go wrong. */

import type { Arbitrary } from "fast-check";
import { InputError } from "../../machines/machine.ts";
import type { Fields } from "../driver/block.ts";
import { Unanswerable } from "../expressions/cel.ts";
import { allows, type Domain, lookupIn, originOf, type Range, rowText, wrapped } from "./domain.ts";
import { fastCheck } from "./fast-check.ts";

/** Where a byte, a word or a long changes its sign or runs out. */
const EDGE_BITS = [7, 8, 15, 16, 31];
const SMALL = 16;
/** `where` must let through at least one row in this many. */
const MOST_DRAWS_PER_ROW = 200;
const LEAST_DRAWS = 10_000;
/** A large table is allowed fewer draws for each row, so that it is made or refused in seconds. */
const MOST_VALUES_DRAWN = 8_000_000;

/** Sets one field from the others, or leaves the row as it is. */
type Relation = (row: Fields) => Fields;

function valuesIn(range: Range): Arbitrary<number> {
  const fc = fastCheck();
  const { min, max } = range;
  const origin = originOf(range);
  const edges = [min, max, 0, ...EDGE_BITS.flatMap((bits) => [2 ** bits, -(2 ** bits)])]
    .flatMap((edge) => [edge - 1, edge, edge + 1])
    .filter((value) => value >= min && value <= max);
  return fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...new Set(edges)) },
    { weight: 2, arbitrary: fc.integer({ min: Math.max(min, origin - SMALL), max: Math.min(max, origin + SMALL) }) },
    { weight: 3, arbitrary: fc.integer({ min, max }) },
  );
}

/** A field at, or one beside, another field, the sum or difference of two, or what the case says it is related to. */
function relationsIn({ ranges, related }: Domain): Arbitrary<Relation> {
  const fc = fastCheck();
  const nudges = fc.constantFrom(0, 0, -1, 1);
  const setting = (range: Range, nudge: number, value: (row: Fields) => number): Relation => {
    return (row) => ({ ...row, [range.name]: wrapped(value(row) + nudge, range) });
  };
  const among = (count: number) => fc.shuffledSubarray([...ranges], { minLength: count, maxLength: count });

  const choices: Arbitrary<Relation>[] = [fc.constant((row: Fields) => row)];
  if (ranges.length >= 2)
    choices.push(fc.tuple(among(2), nudges).map(([[to, a], nudge]) => setting(to!, nudge, (row) => row[a!.name]!)));
  if (ranges.length >= 3) {
    choices.push(
      fc
        .tuple(among(3), fc.constantFrom(1, -1), nudges)
        .map(([[to, a, b], sign, nudge]) => setting(to!, nudge, (row) => row[a!.name]! + sign * row[b!.name]!)),
    );
  }
  for (const { name, formula } of related) {
    const range = ranges.find((each) => each.name === name)!;
    choices.push(
      nudges.map((nudge) => setting(range, nudge, (row) => asking(row, () => formula.value(lookupIn(row))))),
    );
  }
  return fc.oneof(...choices);
}

/** Does `work`, which evaluates one of the case's expressions. */
function asking<Answer>(row: Fields, work: () => Answer): Answer {
  try {
    return work();
  } catch (error) {
    throw error instanceof Unanswerable ? new InputError(`for the row ${rowText(row)}: ${error.message}`) : error;
  }
}

/** A larger count gives the same rows first. */
export function generateRows(domain: Domain, count: number, seed: number): Fields[] {
  const fc = fastCheck();
  const unrelated = fc.tuple(...domain.ranges.map(valuesIn));
  const drawsPerRow = Math.min(MOST_DRAWS_PER_ROW, MOST_VALUES_DRAWN / (count * domain.ranges.length));
  let draws = 0;
  let kept = 0;
  const rows = fc
    .tuple(unrelated, relationsIn(domain))
    .map(([values, relate]) => relate(Object.fromEntries(domain.ranges.map(({ name }, at) => [name, values[at]!]))))
    .filter((row) => {
      if (++draws > LEAST_DRAWS + drawsPerRow * kept)
        throw new InputError(`\`where\` let through only ${kept} of ${draws - 1} rows. Narrow the ranges instead`);
      const allowed = asking(row, () => allows(domain, row));
      kept += Number(allowed);
      return allowed;
    });
  return fc.sample(rows, { seed, numRuns: count, unbiased: true });
}
