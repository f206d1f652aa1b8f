/** CEL, with the functions and the arithmetic that cases need. */

import { Environment, type ParseResult } from "@marcbachmann/cel-js";
import type { GuestValue } from "../../machines/machine.ts";
import { rule } from "../driver/rules.ts";

export const mixedKinds = (one: string, other: string): string =>
  `it compares ${one} with ${other}. ${rule(4, "Compare values of one kind")}`;

/** An expression that could not be worked out. */
export class Unanswerable extends Error {
  constructor(
    message: string,
    /** Whether all that it lacked was a variable, which the guest may yet create. */
    readonly missingVariable = false,
  ) {
    super(message);
  }
}

/** Evaluation is synchronous, so `peek` can find the guest of the expression in hand here. */
let peekInHand: (name: keyof typeof PEEK_BYTES, address: bigint) => bigint;

export const PEEK_BYTES = { peek: 1, peek16: 2, peek32: 4 } as const;

function shiftPlaces(places: bigint): bigint {
  if (places < 0n || places > 63n) throw new Unanswerable(`a shift of ${places} places is outside 0 to 63`);
  return places;
}

/** What messages call each of CEL's types. */
export const KINDS = {
  list: "a whole array",
  string: "text",
  int: "a number",
  double: "a number",
  bool: "true or false",
} as const;

function createEnvironment(): Environment {
  const environment = new Environment({ homogeneousAggregateLiterals: false })
    .registerFunction("abs(int): int", (a: bigint) => (a < 0n ? -a : a))
    .registerFunction("abs(double): double", Math.abs);
  for (const name of Object.keys(PEEK_BYTES) as (keyof typeof PEEK_BYTES)[])
    environment.registerFunction(`${name}(int): int`, (address: bigint) => peekInHand(name, address));
  const ofTwoIntegers: Record<string, (a: bigint, b: bigint) => bigint> = {
    mod: (a, b) => ((a % b) + b) % b,
    bitAnd: (a, b) => a & b,
    bitOr: (a, b) => a | b,
    bitXor: (a, b) => a ^ b,
    shiftLeft: (a, b) => a << shiftPlaces(b),
    shiftRight: (a, b) => a >> shiftPlaces(b),
    bit: (a, b) => (a >> shiftPlaces(b)) & 1n,
  };
  for (const [name, work] of Object.entries(ofTwoIntegers))
    environment.registerFunction(`${name}(int, int): int`, work);
  // A BASIC number is an integer or not according to its value, so the two kinds have to mix.
  const mixed: Record<string, (a: number, b: number) => number> = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => a / b,
  };
  for (const [operator, work] of Object.entries(mixed)) {
    for (const operands of [`int ${operator} double`, `double ${operator} int`]) {
      environment.registerOperator(`${operands}: double`, (a, b) => work(Number(a), Number(b)));
    }
  }
  // To CEL a variable simply differs from every value of another kind, so `!=` could never fail.
  const kinds = Object.entries(KINDS);
  for (const [index, [type, kind]] of kinds.entries()) {
    for (const [otherType, otherKind] of kinds.slice(index + 1).filter(([, each]) => each !== kind))
      environment.registerOperator(`${type} == ${otherType}`, () => {
        throw new Unanswerable(mixedKinds(kind, otherKind));
      });
  }
  environment.registerOperator("double == int", (a, b) => a === Number(b));
  return environment;
}

let shared: Environment | undefined;

export function newEnvironment(): Environment {
  shared ??= createEnvironment();
  return shared.clone();
}

export function evaluateWith(expression: ParseResult, context: object, peek: typeof peekInHand): unknown {
  peekInHand = peek;
  return expression(context);
}

export function toCel(value: GuestValue | boolean): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  return Number.isSafeInteger(value) ? BigInt(value as number) : value;
}

export function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  return typeof value === "bigint" ? `${value}` : JSON.stringify(value);
}
