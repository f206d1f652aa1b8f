/** The SingleStepTests 68000 vectors: one instruction each, with every bus cycle in order. */

import { type Cycle, TracedM68000 } from "../../machines/m68000/traced.ts";
import type { Tally } from "./tally.ts";

// biome-ignore format: SR comes first, since it says which stack pointer is A7
const REGISTERS = [
  "sr", "usp", "ssp",
  "d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6",
] as const;

type State = Record<(typeof REGISTERS)[number] | "pc", number> & {
  prefetch: [ird: number, irc: number];
  ram: [address: number, byte: number][];
};

/** `["n", clocks]`, or `[kind, clocks, function code, address, size, data, UDS, LDS]`. */
type Transaction = (string | number)[];

export interface Vector {
  name: string;
  initial: State;
  final: State;
  transactions: Transaction[];
  length: number;
}

const KINDS = { read: "r", write: "w", abortedRead: "re", abortedWrite: "we", acknowledge: "i", idle: "n" } as const;
/** A cycle that an address error cuts off asserts no strobe and moves no data, so it is compared up to its size. */
const ABORTED_FACTS = 5;

function transactionOf({ kind, clocks, functionCode, address, bits, data }: Cycle): Transaction {
  if (kind === "idle") return ["n", clocks];
  const [upper, lower] = [bits === 16 || address % 2 === 0, bits === 16 || address % 2 === 1];
  const size = bits === 16 ? ".w" : ".b";
  return [KINDS[kind], clocks, functionCode, address & ~1, size, lower ? data : data << 8, +upper, +lower];
}

const comparable = (transaction: Transaction): Transaction =>
  transaction[0] === "re" || transaction[0] === "we" ? transaction.slice(0, ABORTED_FACTS) : transaction;

export function run68000Vectors(vectors: readonly Vector[], tally: Tally): void {
  const cpu = new TracedM68000();
  for (const { name, initial, final, transactions, length } of vectors) {
    cpu.state.fill(0);
    for (const register of REGISTERS) cpu.set(register, initial[register]);
    cpu.setCell("pc", initial.pc);
    cpu.setCell("ird", initial.prefetch[0]);
    cpu.setCell("irc", initial.prefetch[1]);
    cpu.ram.clear();
    for (const [address, byte] of initial.ram) cpu.ram.set(address, byte);
    cpu.cycles = [];
    cpu.interpreter.step();

    tally.compare(
      name,
      { transactions: transactions.map(comparable), length, ...final },
      {
        transactions: cpu.cycles.map(transactionOf).map(comparable),
        length: cpu.clock,
        ...Object.fromEntries(REGISTERS.map((register) => [register, cpu.get(register)])),
        pc: cpu.cell("pc"),
        prefetch: [cpu.cell("ird"), cpu.cell("irc")],
        ram: final.ram.map(([address]) => [address, cpu.ram.get(address) ?? 0]),
      },
    );
  }
}
