/** Numbers the statements of each line, for coverage and mutation. The checker lists its sites in the order of the text. */

import type { SourceLine } from "../../machine.ts";
import type { StatementStart } from "../executable.ts";
import { siteAt } from "./generator/writer.ts";

/** For each site, its number in its line, from 1. A label or a declaration takes a number too. */
function statementNumbers(sites: readonly SourceLine[]): number[] {
  let number = 0;
  return sites.map(({ file, line }, site) => {
    const previous = sites[site - 1];
    number = previous?.line === line && previous.file === file ? number + 1 : 1;
    return number;
  });
}

/** `labels` are those of the first hunk, with their offsets. */
export function statementTable(sites: readonly SourceLine[], labels: ReadonlyMap<string, number>): StatementStart[] {
  const numbers = statementNumbers(sites);
  return [...labels].flatMap(([label, offset]) => {
    const site = siteAt(label);
    return site === undefined ? [] : [{ offset, number: numbers[site]!, source: sites[site]! }];
  });
}
