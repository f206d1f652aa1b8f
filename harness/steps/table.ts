/** A table: rows go to the guest through the handshake or a routine, and an oracle says what must come back. */

import * as z from "zod";
import { InputError } from "../../machines/machine.ts";
import type { Row } from "../driver/facts.ts";
import { Failure } from "../driver/failure.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";
import type { Table } from "../judge/script.ts";
import { type Address, DEFAULT_WITHIN } from "../judge/script.ts";
import { KINDS_OF_JUNK } from "./shared/junk.ts";
import { addressOf } from "./shared/places.ts";
import { requireRoutine } from "./shared/routines.ts";
import { judgeGenerated } from "./table/generated.ts";
import { Handshake } from "./table/handshake.ts";
import type { Answerer, TableStep } from "./table/questions.ts";
import { hasWrongValue, isWrong, type Question, questionsFor } from "./table/questions.ts";
import { RoutineRows } from "./table/routine-rows.ts";
import { Trials } from "./table/trials.ts";

const ROWS_EXPLAINED = 20;
/** The first so many rows are tried with each kind of junk. */
const ROWS_TRIED = 50;
/** The default `within` grows by this many frames for each further record in a batch. */
const FRAMES_PER_RECORD = 100;

/** What the oracle expects does not depend on the program, so its mutants need not each ask again. */
const asked = new WeakMap<Table, Question[]>();

function placesOf({ routine }: Table): Address[] {
  const users = routine ? [routine.routine, ...[...routine.given, ...routine.results].map(({ home }) => home)] : [];
  return users.flatMap((user) => ("at" in user ? [user.at] : []));
}

/** Rule 6. Rows can hold by luck with one junk, so this gives another with which they do not, if there is one. */
function failingJunk(
  context: RunContext,
  { oracle }: TableStep,
  answerer: Answerer,
  rows: Question[],
): number | undefined {
  return context.driver.chooseJunk((rewind) => {
    const trials = new Trials(context, oracle, answerer, rewind);
    const fails = (kind: number): boolean => {
      context.entry.junk = kind;
      return !trials.holdAfresh(rows);
    };
    return KINDS_OF_JUNK.find(fails) || undefined;
  });
}

function runTable(context: RunContext, action: TableStep): void {
  const table = context.setting.table!;
  // A record has only a summary of generated rows, so the symbols that they use are looked up outside it.
  for (const at of placesOf(table)) addressOf(context, at);
  const questions = asked.get(table) ?? questionsFor(context, action.oracle, table.rows);
  if (table.forMutants) asked.set(table, questions);
  const answerer: Answerer = table.routine ? new RoutineRows(context, action) : new Handshake(context, action);
  if (table.routine?.routine.do === "call")
    context.entry.junk = failingJunk(context, action, answerer, questions.slice(0, ROWS_TRIED));
  if (table.generated && !table.forMutants) {
    judgeGenerated(context, action, answerer, questions);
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
  const advice = failing.some(hasWrongValue) ? (answerer.advice ?? []) : [];
  throw new Failure("mismatch", message, { rows, details: [...details, ...advice] });
}

export const table = defineStep({
  description: "Runs the case's table at this point, in place of after the last step",
  forms: ["here"],
  schema: z.literal("here", 'must be "here": it marks where the table runs among the steps'),
  plan(_, planner): TableStep {
    const { table, observer } = planner.setting;
    if (!table) throw new InputError("the case has no table");
    const { routine } = table;
    if (routine) requireRoutine(routine.routine, planner);
    for (const { home } of routine ? [...routine.given, ...routine.results] : [])
      if ("at" in home) planner.place(home.at);
    const forRecords = FRAMES_PER_RECORD * (routine ? 0 : observer!.records.count - 1);
    return { oracle: planner.oracle(table.expect), within: planner.within(table.within, DEFAULT_WITHIN + forRecords) };
  },
  traits: (_, { table }) => ({
    checks: true,
    awaitsProgram: true,
    writes: true,
    borrowsCpu: table!.routine !== undefined,
    name: "table",
    remote: [],
  }),
  run: runTable,
});

export function describeRows(rows: readonly number[]): string {
  const more = rows.length > ROWS_EXPLAINED ? ` and ${rows.length - ROWS_EXPLAINED} more` : "";
  return `${rows.length === 1 ? "row" : "rows"} ${rows.slice(0, ROWS_EXPLAINED).join(", ")}${more}`;
}
