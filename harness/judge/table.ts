/** A table: rows go to the guest through the handshake or a routine, and an oracle says what must come back. */

import type { ActionOf, Table } from "../case/plan.ts";
import type { Row } from "../evidence/format.ts";
import { Failure } from "./failure.ts";
import { judgeGenerated } from "./generated.ts";
import { Handshake } from "./handshake.ts";
import type { Hearing } from "./hearing.ts";
import { isWrong, type Question, questionsFor } from "./questions.ts";
import { RoutineRows } from "./routine-rows.ts";

const ROWS_EXPLAINED = 20;

/** What the oracle expects does not depend on the program, so its mutants need not each ask again. */
const asked = new WeakMap<Table, Question[]>();

export function judgeTable(hearing: Hearing, action: ActionOf<"table">): void {
  const table = hearing.plan.table!;
  const questions = asked.get(table) ?? questionsFor(hearing, action.oracle, table.rows);
  if (table.forMutants) asked.set(table, questions);
  const answerer = table.routine ? new RoutineRows(hearing, action) : new Handshake(hearing, action);
  if (table.generated && !table.forMutants) {
    judgeGenerated(hearing, action, answerer, questions);
    return;
  }

  const failing: Row[] = [];
  for (let first = 0; first < questions.length; first += answerer.size) {
    for (const row of answerer.ask(questions.slice(first, first + answerer.size))) if (isWrong(row)) failing.push(row);
    if (table.forMutants && failing.length > 0) break;
  }
  if (failing.length === 0) return;
  const rows = failing.map(({ row }) => row);
  const details = failing.slice(0, ROWS_EXPLAINED).map((row) => answerer.explain(row));
  if (failing.length > ROWS_EXPLAINED) details.push(`and ${failing.length - ROWS_EXPLAINED} more`);
  const message = `the oracle ${action.oracle} disagrees with ${describeRows(rows)} of ${questions.length}`;
  throw new Failure("mismatch", message, { rows, details });
}

export function describeRows(rows: readonly number[]): string {
  const more = rows.length > ROWS_EXPLAINED ? ` and ${rows.length - ROWS_EXPLAINED} more` : "";
  return `${rows.length === 1 ? "row" : "rows"} ${rows.slice(0, ROWS_EXPLAINED).join(", ")}${more}`;
}
