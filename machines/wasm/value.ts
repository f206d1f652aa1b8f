import { Op, signedLeb, unsignedLeb } from "./encoding.ts";

export type Operand = Value | number;
export type Bits = 8 | 16 | 32;

/**
 * A 32-bit expression without side effects. It is evaluated where it is used, not where it is written:
 * `Code.keep` holds its present value across a later assignment. Constants fold as they are combined.
 */
export class Value {
  constructor(
    readonly code: readonly number[],
    readonly constant?: number,
  ) {}

  add(other: Operand): Value {
    return other === 0 ? this : this.combine(Op.add, other, (a, b) => a + b);
  }
  sub(other: Operand): Value {
    return other === 0 ? this : this.combine(Op.sub, other, (a, b) => a - b);
  }
  mul(other: Operand): Value {
    return this.combine(Op.mul, other, Math.imul);
  }
  and(other: Operand): Value {
    return this.combine(Op.and, other, (a, b) => a & b);
  }
  or(other: Operand): Value {
    return other === 0 ? this : this.combine(Op.or, other, (a, b) => a | b);
  }
  xor(other: Operand): Value {
    return this.combine(Op.xor, other, (a, b) => a ^ b);
  }
  shl(places: Operand): Value {
    return this.combine(Op.shl, places, (a, b) => a << b);
  }
  /** A logical shift: zeros come in from the left. */
  shr(places: Operand): Value {
    return this.combine(Op.shr, places, (a, b) => a >>> b);
  }

  // Comparisons are signed, and give 1 or 0.
  eq(other: Operand): Value {
    return this.combine(Op.eq, other, (a, b) => Number(a === b));
  }
  ne(other: Operand): Value {
    return this.combine(Op.ne, other, (a, b) => Number(a !== b));
  }
  lt(other: Operand): Value {
    return this.combine(Op.lt, other, (a, b) => Number(a < b));
  }
  ge(other: Operand): Value {
    return this.combine(Op.ge, other, (a, b) => Number(a >= b));
  }
  isZero(): Value {
    return this.constant === undefined ? new Value([...this.code, Op.eqz]) : value(Number(this.constant === 0));
  }

  /** The low byte, read as two's complement. */
  signedByte(): Value {
    return this.constant === undefined ? new Value([...this.code, Op.extend8]) : value((this.constant << 24) >> 24);
  }

  choose(whenNonZero: Operand, whenZero: Operand): Value {
    return new Value([...value(whenNonZero).code, ...value(whenZero).code, ...this.code, Op.select]);
  }

  private combine(op: number, other: Operand, fold: (a: number, b: number) => number): Value {
    const right = value(other);
    if (this.constant !== undefined && right.constant !== undefined) return value(fold(this.constant, right.constant));
    return new Value([...this.code, ...right.code, op]);
  }
}

/** A value that can be assigned: a local, or a place in memory. */
export class Variable extends Value {
  constructor(
    current: Value,
    readonly set: (next: Operand) => void,
  ) {
    super(current.code);
  }
}

export function value(operand: Operand): Value {
  return typeof operand === "number" ? new Value([Op.const, ...signedLeb(operand | 0)], operand | 0) : operand;
}

const LOADS = { 8: Op.load8, 16: Op.load16, 32: Op.load32 } as const;

/** The unsigned number at `base + index` in linear memory. */
export function load(bits: Bits, base: number, index: Operand = 0): Value {
  return new Value([...value(index).code, LOADS[bits], 0, ...unsignedLeb(base)]);
}
