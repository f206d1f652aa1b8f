/** The 68000's bus cycles on the Amiga, as they are inlined into the interpreter and into translations. Its clock counts ticks. */

import { type Bus, type BusFactory, Space } from "../m68000/bus.ts";
import { CELLS, Vector } from "../m68000/state.ts";
import type { Callable, Code } from "../wasm/code.ts";
import type { ModuleBuilder } from "../wasm/module.ts";
import { load, type Operand, type Value, type Variable, value } from "../wasm/value.ts";
import { BUS_CELLS, PAGE_BYTES, PAGE_TABLE, PAGES, Page, SLOTS, WATCHED_JUMPS } from "./layout.ts";

/** What the core imports. A device is reached with the clock at the tick in which the data moves. */
export interface Host {
  /** Brings the devices up to the clock. Gives 1 once the frame is over. */
  catchUp(): number;
  /** The whole word, of which a byte access takes its half. */
  readDevice(address: number): number;
  writeDevice(address: number, word: number): void;
  resetDevices(): void;
  noteException(vector: number, address: number): void;
  noteWatchedJump(target: number): void;
  noteInstruction(address: number): void;
}

type Signatures<Name extends string> = Readonly<Record<Name, [parameters: number, results: number]>>;

export const HOST: Signatures<keyof Host> = {
  catchUp: [0, 1],
  readDevice: [1, 1],
  writeDevice: [2, 0],
  resetDevices: [0, 0],
  noteException: [2, 0],
  noteWatchedJump: [1, 0],
  noteInstruction: [1, 0],
};

/** The cycles that must wait, or that reach a device. Each takes the clock first, and gives it back first. */
export type LongCycle = `${"read" | "write"}${8 | 16}`;
const LONG_CYCLES: Signatures<LongCycle> = { read8: [2, 2], read16: [2, 2], write8: [3, 1], write16: [3, 1] };

const BUS_CYCLE_TICKS = 2;

export function importAll<Name extends string>(
  module: ModuleBuilder,
  signatures: Signatures<Name>,
): Record<Name, Callable> {
  const entries = Object.entries<[number, number]>(signatures);
  return Object.fromEntries(entries.map(([name, signature]) => [name, module.import(name, ...signature)])) as Record<
    Name,
    Callable
  >;
}

export const pageOf = (address: Value): Value => load(32, PAGE_TABLE, address.shr(14).and(4 * (PAGES - 1)));

export const slotAt = (code: Code, clock: Value, later = 0): Variable =>
  code.memory(8, SLOTS + later, clock.sub(load(32, BUS_CELLS.lineStart)));

export function inMemory(code: Code, bits: 8 | 16, page: Value, address: Value): Variable {
  const offset = address.and(PAGE_BYTES - 1);
  return code.memory(bits, 0, page.and(-PAGE_BYTES).or(bits === 8 ? offset.xor(1) : offset));
}

/** The host finds the clock in its cell, and may move it on. */
export function callHost(
  code: Code,
  clock: Variable,
  callee: Callable,
  operands: readonly Operand[],
  results: readonly Variable[] = [],
): void {
  const cell = code.memory(32, CELLS.clock);
  cell.set(clock);
  code.call(callee, operands, results);
  clock.set(cell);
}

/** `codePage` is the entry in the page table that the program is expected to have. */
export const amigaBus =
  (outside: Record<keyof Host | LongCycle, Callable>, codePage?: number): BusFactory =>
  (code, clock): Bus => {
    const spend = (ticks: Operand): void => clock.set(clock.add(ticks));
    /** Most cycles are of memory that is free at once. Those are inlined, and the rest take the long way. */
    const cycle = (
      address: Value,
      expected: number | undefined,
      unfit: number,
      quick: (page: Value) => void,
      long: () => void,
    ): void =>
      code.block((done) => {
        code.block((hindered) => {
          const page = code.keep(expected ?? pageOf(address));
          code.branch(hindered, expected === undefined ? page.and(unfit) : pageOf(address).ne(expected));
          code.if(page.and(Page.chipBus), () => {
            code.branch(hindered, clock.add(1).ge(load(32, CELLS.alarm)));
            code.branch(hindered, slotAt(code, clock, 1).or(load(32, BUS_CELLS.blitterCycles)));
          });
          quick(page);
          spend(BUS_CYCLE_TICKS);
          code.branch(done);
        });
        long();
      });

    return {
      read(bits, given, space) {
        const [address, data] = [code.keep(given), code.local()];
        cycle(
          address,
          space === Space.program && !(codePage! & Page.device) ? codePage : undefined,
          Page.device,
          (page) => data.set(inMemory(code, bits, page, address)),
          () => code.call(outside[`read${bits}`], [clock, address], [clock, data]),
        );
        return data;
      },
      write(bits, given, data) {
        const address = code.keep(given);
        cycle(
          address,
          undefined,
          Page.device | Page.readOnly,
          (page) => inMemory(code, bits, page, address).set(data),
          () => code.call(outside[`write${bits}`], [clock, address, data], [clock]),
        );
      },
      abort: () => spend(BUS_CYCLE_TICKS),
      idle: (clocks) => spend(value(clocks).shr(1)),
      acknowledge(level) {
        // The Amiga answers from the last bytes of the ROM, which hold the numbers of the autovectors.
        spend(BUS_CYCLE_TICKS);
        return level.add(Vector.autovector);
      },
      resetDevices: () => callHost(code, clock, outside.resetDevices, []),
      answerAlarm() {
        const over = code.local();
        callHost(code, clock, outside.catchUp, [], [over]);
        return over;
      },
      noteException: (vector, address) => code.call(outside.noteException, [vector, address]),
      noteInstruction: (address) => code.call(outside.noteInstruction, [address]),
      noteJump(target) {
        let watched = value(0);
        for (let index = 0; index < WATCHED_JUMPS; index++)
          watched = watched.or(target.eq(load(32, BUS_CELLS.watchedJumps + 4 * index)));
        code.if(watched, () => code.call(outside.noteWatchedJump, [target]));
      },
    };
  };

/** A translation imports the long cycles from the core. */
export const translationBus = (module: ModuleBuilder, codePage: number): BusFactory =>
  amigaBus(importAll(module, { ...HOST, ...LONG_CYCLES }), codePage);
