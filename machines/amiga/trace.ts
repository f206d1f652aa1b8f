/** Counts the lines and statements of a compiled program by watching the CPU, so that the program is not changed or slowed. */

import type { SourceLine } from "../machine.ts";
import type { LineTrace } from "../outline.ts";
import type { Board } from "./board.ts";
import type { StatementStart } from "./executable.ts";

/** `code` is the address of the first hunk. */
export function traceLines(board: Board, code: number, statements: readonly StatementStart[]): LineTrace {
  const counts = new Float64Array(statements.reduce((end, { offset }) => Math.max(end, offset + 1), 0));
  board.onInstruction = (address) => {
    const offset = address - code;
    if (offset >= 0 && offset < counts.length) counts[offset]!++;
  };
  return () => {
    board.onInstruction = undefined;
    const lines = new Map<string, { source: SourceLine; byNumber: number[] }>();
    for (const { offset, number, source } of statements) {
      const key = `${source.line} ${source.file}`;
      if (!lines.has(key)) lines.set(key, { source, byNumber: [] });
      const { byNumber } = lines.get(key)!;
      byNumber[number] = Math.max(counts[offset]!, byNumber[number] ?? 0);
    }
    return [...lines.values()].map(({ source: { file, line }, byNumber }) => {
      const onLine = byNumber.flatMap((count, number) => [{ number, count }]);
      // A line counts as often as the statement in it that ran most.
      return { file, line, count: Math.max(...onLine.map(({ count }) => count)), statements: onLine };
    });
  };
}
