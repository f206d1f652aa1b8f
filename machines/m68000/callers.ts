/** Finds who called the code that is running, from the stack alone. */

import { ADDRESS_LINES } from "./state.ts";

export interface Words {
  word(address: number): number;
}

export const STACK_BYTES = 128;
const LONGEST_ROUTINE_BYTES = 2048;
const Opcode = {
  bsr: 0x6100,
  jsrLong: 0x4eb9,
  jsrRelative: 0x4eba,
  jmpLong: 0x4ef9,
  rte: 0x4e73,
  rts: 0x4e75,
} as const;

const signed = (number: number, bits: number): number => (number << (32 - bits)) >> (32 - bits);
const longAt = (memory: Words, address: number): number => memory.word(address) * 0x10000 + memory.word(address + 2);

/** The routine that the instruction before `back` calls, if it names one. A JMP calls if `back` was pushed by hand. */
function calledBefore(memory: Words, back: number): number | undefined {
  const [sixBack, fourBack, twoBack] = [memory.word(back - 6), memory.word(back - 4), memory.word(back - 2)];
  if (sixBack === Opcode.jsrLong || sixBack === Opcode.jmpLong) return fourBack * 0x10000 + twoBack;
  if (fourBack === Opcode.bsr || fourBack === Opcode.jsrRelative) return back - 2 + signed(twoBack, 16);
  return (twoBack & 0xff00) === Opcode.bsr ? back + signed(twoBack, 8) : undefined;
}

/** A routine is taken to end at the first return that no branch has passed over. */
function isInRoutine(memory: Words, start: number, address: number): boolean {
  if (address < start || address - start > LONGEST_ROUTINE_BYTES) return false;
  for (let at = start, furthest = start; at < address; at += 2) {
    const word = memory.word(at);
    if ((word === Opcode.rts || word === Opcode.rte) && at >= furthest) return false;
    if (word >> 12 === 6 && (word & 0xff00) !== Opcode.bsr)
      furthest = Math.max(furthest, at + 2 + (signed(word, 8) || signed(memory.word(at + 2), 16)));
  }
  return true;
}

/**
 * The return addresses, innermost first. A long on the stack counts only if it follows a call of the very routine in
 * hand, so saved registers and what an interrupt has stacked do not. Calls through a register are not found.
 */
export function callersOf(memory: Words, pc: number, sp: number): number[] {
  const callers: number[] = [];
  for (let at = sp; at < sp + STACK_BYTES; at += 2) {
    const back = longAt(memory, at);
    const routine = back > 0 && back <= ADDRESS_LINES && back % 2 === 0 ? calledBefore(memory, back) : undefined;
    if (routine !== undefined && isInRoutine(memory, routine, callers.at(-1) ?? pc)) callers.push(back);
  }
  return callers;
}
