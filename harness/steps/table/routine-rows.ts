/** Puts each row of a table through a routine. */

import { fromHex } from "../../base/hex.ts";
import { decode, encode, rangeOf } from "../../driver/block.ts";
import type { Row } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import { outsideRam } from "../../driver/location.ts";
import { rule } from "../../driver/rules.ts";
import { rowText } from "../../generate/domain.ts";
import type { RunContext } from "../../judge/context.ts";
import type { Operand, TableRoutine } from "../../judge/script.ts";
import { junkRegisters, registersSet } from "../shared/junk.ts";
import { addressOf } from "../shared/places.ts";
import { type Arrival, assign, runRoutine, unpreserved } from "../shared/routines.ts";
import type { TableStep } from "./questions.ts";
import { type Answerer, explainRow, junkFor, type Question } from "./questions.ts";

/**
 * A result starts as what it must not be, so that one which is left alone fails. For a flag that gives the answer away, so
 * with the other kinds of junk a result in a register has the junk of any other.
 */
const junkValue = (operand: Operand, { expected }: Question): number =>
  operand.size < 1 ? Number(!expected[operand.name]) : decode(operand, junkFor(operand, expected));

export class RoutineRows implements Answerer {
  private readonly settings: [name: string, value: number][];
  readonly size = 1;
  private readonly table: TableRoutine;

  constructor(
    private readonly context: RunContext,
    private readonly action: TableStep,
  ) {
    this.table = context.setting.table!.routine!;
    this.settings = registersSet(context);
    context.entry.samples ??= [];
  }

  ask([question]: readonly Question[]): Row[] {
    const { routine, given, results } = this.table;
    const { row, given: values } = question!;
    const { driver, model, entry } = this.context;
    const isJunked = routine.do === "call" && driver.appliesRules;
    const registers = isJunked ? [...junkRegisters(model.debugger!, values, entry.junk), ...this.settings] : [];
    for (const [name, value] of registers) driver.setRegister(name, value);
    const preset = results.filter(({ home }) => !entry.junk || home.kind !== "register");
    // An argument that shares a register with a result goes in after the junk.
    this.put(
      [
        ...preset.map((operand) => [operand, junkValue(operand, question!)] as const),
        ...given.map((operand) => [operand, values[operand.name]!] as const),
      ],
      new Map(registers),
    );
    const arrival = runRoutine(this.context, routine, this.action.within, [`in row ${row}: ${rowText(values)}`]);
    const observed = Object.fromEntries(results.map((operand) => [operand.name, this.get(operand, arrival)]));
    const excess = arrival.cycles - (routine.tstates ?? arrival.cycles);
    arrival.sample.rows = [
      { ...question!, observed, overBudget: excess > 0 ? excess : undefined, unpreserved: unpreserved(arrival) },
    ];
    return arrival.sample.rows;
  }

  get advice(): string[] {
    if (this.table.routine.do !== "call") return [];
    const advice =
      "Registers and flags that are not given hold junk. If the routine may count on one, add it to `given`, or `set` it just before the table.";
    return [rule(6, advice)];
  }

  explain(row: Row): string {
    const { routine, results } = this.table;
    const untouched = results.filter(
      (operand) =>
        operand.size >= 1 && operand.name in row.expected && row.observed[operand.name] === junkValue(operand, row),
    );
    const late =
      row.overBudget &&
      `${routine.tstates! + row.overBudget} ${this.context.model.debugger!.cyclesName}, over the budget of ${routine.tstates}`;
    return explainRow(
      row,
      untouched,
      [late, row.unpreserved].flatMap((each) => each || []),
    );
  }

  /** A value that is narrower than its register leaves the rest as `registers` has it. */
  private put(values: readonly (readonly [Operand, number])[], registers: ReadonlyMap<string, number>): void {
    const { driver } = this.context;
    const variables = values.flatMap(([{ home }, value]) => (home.kind === "variable" ? [[home.name, value]] : []));
    if (variables.length > 0) assign(this.context, Object.fromEntries(variables), this.action.within);
    for (const [operand, value] of values) {
      const { home, size } = operand;
      const mask = 2 ** (8 * size) - 1;
      if (home.kind === "register")
        driver.setRegister(home.name, (((registers.get(home.name) ?? 0) & ~mask) | (value & mask)) >>> 0);
      else if (home.kind === "memory") driver.write(this.addressOf(operand), encode(operand, value));
    }
  }

  private get(operand: Operand, { observation, sample, cycles }: Arrival): number {
    const { home, size } = operand;
    const read = this.context.lookup(observation, sample);
    if (home.kind === "tstates") return cycles;
    if (home.kind === "memory")
      return decode(operand, fromHex(read({ kind: "read", address: this.addressOf(operand), length: size }) as string));
    const value = read(home);
    if (typeof value !== "number") throw new Failure("error", `vars.${home.name} is no longer a number`);
    if (home.kind !== "register") return value;
    const low = value % 2 ** (8 * size);
    return low > rangeOf(operand)[1] ? low - 2 ** (8 * size) : low;
  }

  private addressOf({ home, offset, size }: Operand): number {
    const at = addressOf(this.context, (home as Extract<Operand["home"], { kind: "memory" }>).at) + offset;
    const complaint = outsideRam(this.context.model, at, size);
    if (complaint) throw new Failure("error", complaint);
    return at;
  }
}
