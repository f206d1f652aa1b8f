/** The calculations that several instructions share, with their flags. */

import { type Operand, type Value, value } from "../wasm/value.ts";
import { type Cpu, high, low, wrap } from "./cpu.ts";
import { C, H, N, PV, S, signZero, signZeroParity, XY, Z } from "./flags.ts";

export type Sign = "add" | "sub";

export interface Sum {
  readonly result: Value;
  readonly flags: Value;
}

/** H, overflow, N and C for a sum of `bits` bits. `total` is not yet cut to size. */
function carryFlags(cpu: Cpu, sign: Sign, bits: 8 | 16, left: Value, right: Value, total: Value): Value {
  // Each bit of this is the carry, or borrow, into that position. Overflow is a carry into the sign but not out of it.
  const carriesIn = left.xor(right).xor(total);
  const carries = cpu.keep(bits === 8 ? carriesIn : high(carriesIn));
  const overflow = carries.xor(carries.shr(1)).shr(5).and(PV);
  return carries
    .and(H)
    .or(overflow)
    .or(carries.shr(8).and(C))
    .or(sign === "sub" ? N : 0);
}

export function sum8(cpu: Cpu, sign: Sign, left: Value, right: Value, carry: Operand = 0): Sum {
  const total = cpu.keep(left[sign](right)[sign](carry));
  const result = cpu.keep(low(total));
  return { result, flags: signZero(result).or(carryFlags(cpu, sign, 8, left, right, total)) };
}

/** Adds to HL or subtracts from it, in the seven T-states that this takes. Gives the flags. */
export function sumIntoHL(cpu: Cpu, sign: Sign, operand: Value, carry: Operand = 0): Value {
  cpu.idle(7);
  const left = cpu.keep(cpu.hl);
  const right = cpu.keep(operand);
  const total = cpu.keep(left[sign](right)[sign](carry));
  cpu.wz.set(left.add(1));
  cpu.hl.set(total);
  return high(total)
    .and(S | XY)
    .or(wrap(total).choose(0, Z))
    .or(carryFlags(cpu, sign, 16, left, right, total));
}

export function accumulate(cpu: Cpu, { result, flags }: Sum): void {
  cpu.setFlags(flags);
  cpu.a.set(result);
}

function logic(cpu: Cpu, byte: Value, halfCarry: number): void {
  const result = cpu.keep(byte);
  accumulate(cpu, { result, flags: signZeroParity(result).or(halfCarry) });
}

/** ADD, ADC, SUB, SBC, AND, XOR, OR and CP, in opcode order. */
export const ACCUMULATOR_OPERATIONS: readonly ((cpu: Cpu, a: Value, operand: Value) => void)[] = [
  (cpu, a, operand) => accumulate(cpu, sum8(cpu, "add", a, operand)),
  (cpu, a, operand) => accumulate(cpu, sum8(cpu, "add", a, operand, cpu.f.and(C))),
  (cpu, a, operand) => accumulate(cpu, sum8(cpu, "sub", a, operand)),
  (cpu, a, operand) => accumulate(cpu, sum8(cpu, "sub", a, operand, cpu.f.and(C))),
  (cpu, a, operand) => logic(cpu, a.and(operand), H),
  (cpu, a, operand) => logic(cpu, a.xor(operand), 0),
  (cpu, a, operand) => logic(cpu, a.or(operand), 0),
  // CP takes bits 5 and 3 from its operand, not from the difference.
  (cpu, a, operand) => cpu.setFlags(sum8(cpu, "sub", a, operand).flags.and(~XY).or(operand.and(XY))),
];

/** INC or DEC of a byte, which leave the carry alone. */
export function step8(cpu: Cpu, sign: Sign, byte: Value): Value {
  const { result, flags } = sum8(cpu, sign, byte, value(1));
  cpu.setFlags(flags.and(~C).or(cpu.f.and(C)));
  return result;
}

/** The bit that RLC, RRC, RL, RR, SLA, SRA, the undocumented SLL and SRL each bring in. Odd ones shift right. */
const SHIFTED_IN: readonly ((byte: Value, carry: Value) => Value)[] = [
  (byte) => byte.shr(7),
  (byte) => byte.and(1),
  (_, carry) => carry,
  (_, carry) => carry,
  () => value(0),
  (byte) => byte.shr(7),
  () => value(1),
  () => value(0),
];

export function shift(cpu: Cpu, operation: number, byte: Value): { result: Value; carry: Value } {
  const incoming = SHIFTED_IN[operation]!(byte, cpu.f.and(C));
  return operation & 1
    ? { result: cpu.keep(byte.shr(1).or(incoming.shl(7))), carry: byte.and(1) }
    : { result: cpu.keep(low(byte.shl(1)).or(incoming)), carry: byte.shr(7) };
}
