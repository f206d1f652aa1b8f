/** Counts the lines and statements that BASIC runs, by watching the CPU in the ROM. */

import type { Program } from "../../machine.ts";
import type { LineCount, LineTrace } from "../../outline.ts";
import { wordAt } from "../../words.ts";
import { type Interpreter, onLine, onStatement } from "./interpreter.ts";

interface Counter {
  starts: number;
  /** By the statement's number. */
  readonly statements: number[];
}

/** `earlier` has the counts up to now. Without it, the program has just begun its first line. */
export function traceLines(
  interpreter: Interpreter,
  { lines }: Program,
  earlier?: readonly LineCount[],
): LineTrace | undefined {
  if (!lines) return undefined;
  const { memory, variables, resumes } = interpreter;
  const { PPC, SUBPPC } = variables;
  const active = lines.filter(({ statements }) => statements.length > 0);
  const counters = new Map<number, Counter>();
  for (const [index, { number }] of active.entries()) {
    const statements: number[] = [];
    const before = earlier?.[index];
    for (const each of before?.statements ?? []) statements[each.number] = each.count;
    counters.set(number, { starts: before?.count ?? Number(number === wordAt(memory, PPC)), statements });
  }

  let statement = 0;
  const endLines = onLine(interpreter, (line) => {
    statement = 0;
    const counter = counters.get(line);
    // A FOR loop that is skipped can reach a line for the first time in its middle.
    if (counter && (counter.starts === 0 || !resumes?.())) counter.starts++;
  });
  const endStatements = onStatement(interpreter, () => {
    // With no SUBPPC, a line always runs from its start.
    statement = SUBPPC === undefined ? statement + 1 : memory[SUBPPC]!;
    const counts = counters.get(wordAt(memory, PPC))?.statements;
    if (counts) counts[statement] = (counts[statement] ?? 0) + 1;
  });

  return () => {
    endLines();
    endStatements();
    return active.map((line) => {
      const counter = counters.get(line.number)!;
      const statements = line.statements.map((number) => ({ number, count: counter.statements[number] ?? 0 }));
      const count = statements.some((each) => each.count > 0) ? Math.max(counter.starts, 1) : 0;
      return { ...line.source, ...(line.rows > 1 && { rows: line.rows }), count, statements };
    });
  };
}
