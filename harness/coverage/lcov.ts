/** Coverage in the tracefile format of geninfo(1). */

import type { LineCount } from "../../machines/outline.ts";

/** lcov has no record for a statement, so each statement of a line that has several is a branch of block 0. */
function branchRecords(lines: readonly LineCount[]): string[] {
  const branches = lines
    .filter(({ statements }) => statements.length > 1)
    .flatMap(({ line, count, statements }) =>
      statements.map((each, branch) => ({
        record: `BRDA:${line},0,${branch},${count === 0 ? "-" : each.count}`,
        isHit: each.count > 0,
      })),
    );
  const hit = branches.filter(({ isHit }) => isHit);
  return [...branches.map(({ record }) => record), `BRF:${branches.length}`, `BRH:${hit.length}`];
}

export function lcovOf(files: ReadonlyMap<string, readonly LineCount[]>): string {
  const records = [...files].flatMap(([file, lines]) => [
    "TN:",
    `SF:${file.replace(/[\r\n]/g, " ")}`,
    ...branchRecords(lines),
    ...lines.map(({ line, count }) => `DA:${line},${count}`),
    `LF:${lines.length}`,
    `LH:${lines.filter(({ count }) => count > 0).length}`,
    "end_of_record",
  ]);
  return records.map((record) => `${record}\n`).join("");
}
