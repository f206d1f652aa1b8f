/** Line coverage, added up over runs, for people and as lcov. */

import type { LineCount } from "../../machines/outline.ts";
import { inert } from "../base/text.ts";
import type { CaseResult } from "../run/results.ts";

/** Runs of lines that were missed. Lines with no code do not break one. */
function missedRanges(lines: readonly LineCount[]): string {
  const ranges = lines.flatMap(({ line, count }, index) => {
    if (count > 0 || lines[index - 1]?.count === 0) return [];
    let last = index;
    while (lines[last + 1]?.count === 0) last++;
    return [last === index ? `${line}` : `${line}-${lines[last]!.line}`];
  });
  return ranges.join(", ");
}

const hitIn = (lines: readonly LineCount[]): number => lines.filter(({ count }) => count > 0).length;

type Files = readonly (readonly [file: string, lines: readonly LineCount[]])[];

function totalsOf(results: readonly CaseResult[]): Files {
  const counts = new Map<string, Map<number, number>>();
  for (const { file, line, count } of results.flatMap(({ runs }) => runs).flatMap(({ coverage = [] }) => coverage)) {
    const lines = counts.get(file) ?? new Map<number, number>();
    counts.set(file, lines.set(line, (lines.get(line) ?? 0) + count));
  }
  return [...counts.keys()].sort().map((file) => {
    const lines = [...counts.get(file)!].map(([line, count]) => ({ file, line, count }));
    return [file, lines.sort((a, b) => a.line - b.line)];
  });
}

function lcovOf(files: Files): string {
  const rows = files.flatMap(([file, lines]) => [
    "TN:",
    `SF:${file.replace(/[\r\n]/g, " ")}`,
    ...lines.map(({ line, count }) => `DA:${line},${count}`),
    `LF:${lines.length}`,
    `LH:${hitIn(lines)}`,
    "end_of_record",
  ]);
  return rows.map((row) => `${row}\n`).join("");
}

function tableOf(files: Files): string {
  if (files.length === 0) return "There are no lines to cover: no case that ran has a listing in BASIC.";
  const row = (name: string, lines: readonly LineCount[], missed: string): string[] => {
    const percent = Math.floor((100 * hitIn(lines)) / lines.length);
    return [inert(name), `${hitIn(lines)}/${lines.length}`, `${percent}%`, missed];
  };
  const all = files.flatMap(([, lines]) => lines);
  const rows = [
    ["File", "Lines", "Run", "Never run"],
    ...files.map(([file, lines]) => row(file, lines, missedRanges(lines))),
    row("All", all, ""),
  ];
  const widths = [0, 1, 2].map((column) => Math.max(...rows.map((cells) => cells[column]!.length)));
  const padded = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column] ?? 0);
  return rows.map((cells) => cells.map(padded).join("  ").trimEnd()).join("\n");
}

/** The text of an lcov file, and the table to print. */
export function coverageOf(results: readonly CaseResult[]): { lcov: string; table: string } {
  const files = totalsOf(results);
  return { lcov: lcovOf(files), table: `\n${tableOf(files)}\n` };
}
