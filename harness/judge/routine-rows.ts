/** Puts each row of a table through a routine. */

import type { ActionOf } from "../case/plan.ts";
import type { Operand, TableRoutine } from "../case/routine-table.ts";
import type { Row } from "../evidence/format.ts";
import { fromHex } from "../evidence/hex.ts";
import { rowText } from "../generate/domain.ts";
import { decode, encode, rangeOf } from "../observe/block.ts";
import { outsideRam } from "../observe/location.ts";
import { type Arrival, addressOf, assign, runRoutine } from "./errands.ts";
import { Failure } from "./failure.ts";
import type { Hearing } from "./hearing.ts";
import { type Answerer, explainRow, junkFor, type Question } from "./questions.ts";

const junkValue = (operand: Operand, { expected }: Question): number =>
  operand.size < 1 ? Number(!expected[operand.name]) : decode(operand, junkFor(operand, expected));

export class RoutineRows implements Answerer {
  readonly size = 1;
  private readonly table: TableRoutine;

  constructor(
    private readonly hearing: Hearing,
    private readonly action: ActionOf<"table">,
  ) {
    this.table = hearing.plan.table!.routine!;
    hearing.entry.samples ??= [];
  }

  ask([question]: readonly Question[]): Row[] {
    const { routine, given, results } = this.table;
    const { row, given: values } = question!;
    // An argument that shares a register with a result goes in after the junk.
    this.put([
      ...results.map((operand) => [operand, junkValue(operand, question!)] as const),
      ...given.map((operand) => [operand, values[operand.name]!] as const),
    ]);
    const arrival = runRoutine(this.hearing, routine, this.action.within, [`in row ${row}: ${rowText(values)}`]);
    const observed = Object.fromEntries(results.map((operand) => [operand.name, this.get(operand, arrival)]));
    const excess = arrival.tstates - (routine.tstates ?? arrival.tstates);
    arrival.sample.rows = [{ ...question!, observed, overBudget: excess > 0 ? excess : undefined }];
    return arrival.sample.rows;
  }

  explain(row: Row): string {
    const { routine, results } = this.table;
    const untouched = results.filter(
      (operand) =>
        operand.size >= 1 && operand.name in row.expected && row.observed[operand.name] === junkValue(operand, row),
    );
    const late =
      row.overBudget && `${routine.tstates! + row.overBudget} T-states, over the budget of ${routine.tstates}`;
    return explainRow(row, untouched, late ? [late] : []);
  }

  private put(values: readonly (readonly [Operand, number])[]): void {
    const { witness } = this.hearing;
    const variables = values.flatMap(([{ home }, value]) => (home.kind === "variable" ? [[home.name, value]] : []));
    if (variables.length > 0) assign(this.hearing, Object.fromEntries(variables), this.action.within);
    for (const [operand, value] of values) {
      const { home, size } = operand;
      if (home.kind === "register") witness.setRegister(home.name, value & (2 ** (8 * size) - 1));
      else if (home.kind === "memory") witness.write(this.addressOf(operand), encode(operand, value));
    }
  }

  private get(operand: Operand, { sighting, sample, tstates }: Arrival): number {
    const { home, size } = operand;
    const read = this.hearing.lookup(sighting, sample);
    if (home.kind === "tstates") return tstates;
    if (home.kind === "memory")
      return decode(operand, fromHex(read({ kind: "read", address: this.addressOf(operand), length: size }) as string));
    const value = read(home);
    if (typeof value !== "number") throw new Failure("error", `vars.${home.name} is no longer a number`);
    return home.kind === "register" && value > rangeOf(operand)[1] ? value - 2 ** (8 * size) : value;
  }

  private addressOf({ home, offset, size }: Operand): number {
    const at = addressOf(this.hearing, (home as Extract<Operand["home"], { kind: "memory" }>).at) + offset;
    const complaint = outsideRam(this.hearing.plan.model, at, size);
    if (complaint) throw new Failure("error", complaint);
    return at;
  }
}
