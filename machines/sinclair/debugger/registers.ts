/** The Z80's registers as a case names them, with the flags that routines answer in. */

import { BYTE_REGISTERS, WORD_REGISTERS } from "../../z80/state.ts";
import { type Register, VISIBLE_REGISTERS, type Z80 } from "../../z80/z80.ts";

/** Bits of F. */
const FLAGS: Readonly<Record<string, number>> = { carry: 0x01, overflow: 0x04, zero: 0x40, sign: 0x80 };

export const REGISTER_LIMITS: Readonly<Record<string, number>> = {
  ...Object.fromEntries(VISIBLE_REGISTERS.map((name) => [name, name in WORD_REGISTERS ? 0xffff : 0xff])),
  ...Object.fromEntries(["iff1", "iff2", ...Object.keys(FLAGS)].map((name) => [name, 1])),
  im: 2,
};

/** The main set, less the pointers that a program keeps from one routine to the next. */
export const DATA_REGISTERS = ["af", "bc", "de", "hl"];

export const REGISTERS = Object.keys(REGISTER_LIMITS);

export function readRegister(z80: Z80, name: string): number {
  return name in FLAGS ? Number((z80.get("f") & FLAGS[name]!) !== 0) : z80.get(name as Register);
}

export function writeRegister(z80: Z80, name: string, value: number): void {
  if (name in FLAGS) z80.set("f", (z80.get("f") & ~FLAGS[name]!) | (value ? FLAGS[name]! : 0));
  else z80.set(name as Register, value);
  if (name === "pc") z80.set("halted", 0);
}

const WHOLE_STATE = [...Object.keys(WORD_REGISTERS), ...Object.keys(BYTE_REGISTERS), "r"] as Register[];

/** All of the CPU but its clock. */
export type Context = readonly number[];

export const contextOf = (z80: Z80, { withRefresh = true } = {}): Context =>
  WHOLE_STATE.slice(0, withRefresh ? undefined : -1).map((name) => z80.get(name));

export function restoreContext(z80: Z80, context: Context): void {
  for (const [index, name] of WHOLE_STATE.entries()) z80.set(name, context[index]!);
}
