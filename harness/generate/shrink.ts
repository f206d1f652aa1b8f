/** Makes a failing row as small as it can be while it still fails. */

import type { Fields } from "../driver/block.ts";
import { Unanswerable } from "../expressions/cel.ts";
import { allows, type Domain, lookupIn, originOf, type Range, wrapped } from "./domain.ts";
import { fastCheck } from "./fast-check.ts";

/** Each one is run on the guest. */
const MOST_CANDIDATES = 2000;

/** What else changes when a field is moved `by` some amount, so that a relation which the failure needs still holds. */
type Companion = (row: Fields, by: number) => Fields;

function companionsOf(moved: Range, { ranges, related }: Domain): Companion[] {
  const others = ranges.filter((range) => range !== moved);
  const set = (row: Fields, range: Range, value: number): Fields => ({ ...row, [range.name]: wrapped(value, range) });
  return [
    (row) => row,
    ...others.flatMap((other) =>
      [1, -1].map(
        (sign): Companion =>
          (row, by) =>
            set(row, other, row[other.name]! + sign * by),
      ),
    ),
    ...related.flatMap(({ name, formula }) =>
      others
        .filter((other) => other.name === name)
        .map(
          (other): Companion =>
            (row) =>
              set(row, other, formula.value(lookupIn(row))),
        ),
    ),
  ];
}

/** The first field that differs decides, so that one field can shrink at the cost of a later one. */
function isSmaller({ ranges }: Domain, candidate: Fields, row: Fields): boolean {
  const range = ranges.find(({ name }) => candidate[name] !== row[name])!;
  const sizeIn = (fields: Fields): number => Math.abs(fields[range.name]! - originOf(range));
  return sizeIn(candidate) < sizeIn(row);
}

/** `firstFailing` runs some rows, and gives the first that fails as the original did. */
export function shrink(
  domain: Domain,
  failing: Fields,
  firstFailing: (candidates: readonly Fields[]) => Fields | undefined,
): Fields {
  const tried = new Set<string>();

  const smallerThan = (row: Fields, range: Range, companion: Companion): Fields[] => {
    const value = row[range.name]!;
    return [...fastCheck().integer(range).shrink(value, undefined)].flatMap(({ value: smaller }) => {
      try {
        const candidate = companion({ ...row, [range.name]: smaller }, smaller - value);
        const isNew = !tried.has(JSON.stringify(candidate));
        return isNew && isSmaller(domain, candidate, row) && allows(domain, candidate) ? [candidate] : [];
      } catch (error) {
        if (error instanceof Unanswerable) return [];
        throw error;
      }
    });
  };

  let best = failing;
  for (let before: Fields | undefined; before !== best; ) {
    before = best;
    for (const range of domain.ranges) {
      for (const companion of companionsOf(range, domain)) {
        while (tried.size < MOST_CANDIDATES) {
          const candidates = smallerThan(best, range, companion);
          const found = firstFailing(candidates);
          for (const candidate of candidates) {
            tried.add(JSON.stringify(candidate));
            if (candidate === found) break;
          }
          if (!found) break;
          best = found;
        }
      }
    }
  }
  return best;
}
