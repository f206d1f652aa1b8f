/** Expressions, with the operators and the precedence of Devpac and vasm. */

import { InputError } from "../../machine.ts";
import { whyForeign } from "../characters.ts";

/** A constant, or an offset into a section whose address only the loader knows. */
export interface Value {
  readonly number: number;
  readonly section?: number;
}

/** Worked out afresh in each pass, since labels move as branches grow. */
export type Expression = () => Value;

/** What a name, or `*`, means at the place where it is written. */
export type Names = (name: string) => Expression;

export const NAME = String.raw`\.[\w]+|\d+\$|[A-Za-z_][\w.]*\$?`;
export const QUOTED = `"(?:[^"]|"")*"|'(?:[^']|'')*'`;
const TOKEN = new RegExp(String.raw`${NAME}|[$%@]?\d\w*|\$\w+|${QUOTED}|<<|>>|[<>=!]=|<>|&&|\|\||//|\S`, "g");
const IS_NAME = new RegExp(`^(?:${NAME})$`);
const DEEPEST_NESTING = 64;

export function checkNesting(depth: number): void {
  if (depth > DEEPEST_NESTING) throw new InputError(`this is past the limit of ${DEEPEST_NESTING} levels of nesting`);
}

const truth = (holds: unknown): number => (holds ? -1 : 0);

function divisor(number: number): number {
  if (number === 0) throw new InputError("this divides by zero");
  return number;
}

type Operators = Readonly<Record<string, (a: number, b: number) => number>>;

/** Loosest first. Unlike in C, shifts and bit operators bind more tightly than multiplication. */
const LEVELS: readonly Operators[] = [
  { "||": (a, b) => truth(a || b) },
  { "&&": (a, b) => truth(a && b) },
  {
    "=": (a, b) => truth(a === b),
    "==": (a, b) => truth(a === b),
    "<>": (a, b) => truth(a !== b),
    "!=": (a, b) => truth(a !== b),
  },
  {
    "<": (a, b) => truth(a < b),
    ">": (a, b) => truth(a > b),
    "<=": (a, b) => truth(a <= b),
    ">=": (a, b) => truth(a >= b),
  },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": Math.imul, "/": (a, b) => a / divisor(b), "%": (a, b) => a % divisor(b), "//": (a, b) => a % divisor(b) },
  { "|": (a, b) => a | b, "!": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "<<": (a, b) => (b > 31 ? 0 : a << b), ">>": (a, b) => a >> Math.min(b, 31) },
];
const BINARY = new Map(
  LEVELS.flatMap((operators, level) => Object.entries(operators).map(([sign, apply]) => [sign, { level, apply }])),
);
const UNARY = new Map<string, (a: number) => number>([
  ["+", (a) => a],
  ["-", (a) => -a | 0],
  ["~", (a) => ~a],
  ["!", (a) => (a ? 0 : 1)],
]);

const newConstant = (number: number): Expression => {
  const value = { number };
  return () => value;
};

/** Shared, since a table or a string has one for each of its bytes. */
const BYTE_CONSTANTS = Array.from({ length: 256 }, (_, byte) => newConstant(byte));

export const constant = (number: number): Expression => BYTE_CONSTANTS[number] ?? newConstant(number);

export function constantOf({ number, section }: Value): number {
  if (section !== undefined) throw new InputError("a constant is needed here, but this is an address");
  return number;
}

/** The bytes of a quoted string, in the Amiga's character set. */
export function stringBytes(quoted: string): number[] {
  const quote = quoted[0]!;
  const foreign = whyForeign(quoted);
  if (foreign) throw new InputError(foreign);
  return [...quoted.slice(1, -1).replaceAll(quote + quote, quote)].map((character) => character.charCodeAt(0));
}

function literal(token: string): number {
  if (/^["']./.test(token)) {
    const bytes = stringBytes(token);
    if (bytes.length > 4) throw new InputError(`${token} has more than the four characters that fit in a number`);
    return bytes.reduce((number, byte) => (number << 8) | byte, 0);
  }
  if (/^["']/.test(token)) throw new InputError("a string has no closing quote");
  const number = Number(token.replace("$", "0x").replace("%", "0b").replace("@", "0o"));
  if (!/^(\d+|\$[\da-f]+|0x[\da-f]+|%[01]+|@[0-7]+)$/i.test(token)) {
    throw new InputError(`a number or a name is expected, not ${token}`);
  }
  if (number > 0xffffffff) throw new InputError(`${token} does not fit in 32 bits`);
  return number | 0;
}

/** The section that a result lies in. The loader can add one section's address to a number, and do nothing else. */
function sectionOf(sign: string, left: Value, right: Value): number | undefined {
  if (left.section === right.section && (left.section === undefined || /^(-|[<>=!]=|<>?|[>=])$/.test(sign))) return;
  if (right.section === undefined && (sign === "+" || sign === "-")) return left.section;
  if (left.section === undefined && sign === "+") return right.section;
  throw new InputError(`${sign} cannot be worked out, since a section's address is not known until it is loaded`);
}

export function parseExpression(text: string, names: Names): Expression {
  const tokens = text.match(TOKEN) ?? [];
  let at = 0;

  function term(depth: number): Expression {
    checkNesting(depth);
    const token = tokens[at++];
    if (token === undefined) throw new InputError(`a value is missing${text && ` after ${text}`}`);
    if (token === "*" || IS_NAME.test(token)) return names(token);
    if (token === "(") {
      const inner = binary(0, depth + 1);
      if (tokens[at++] !== ")") throw new InputError(`a closing bracket is missing in ${text}`);
      return inner;
    }
    const apply = UNARY.get(token);
    if (!apply) return constant(literal(token));
    const operand = term(depth + 1);
    return () => ({ number: apply(constantOf(operand())) });
  }

  function binary(loosest: number, depth: number): Expression {
    const first = term(depth);
    const rest: { sign: string; apply: Operators[string]; operand: Expression }[] = [];
    for (;;) {
      // In 7%2 the scanner saw a binary number.
      if (/^%./.test(tokens[at] ?? "")) tokens.splice(at, 1, "%", tokens[at]!.slice(1));
      const sign = tokens[at] ?? "";
      const operator = BINARY.get(sign);
      if (!operator || operator.level < loosest) break;
      at++;
      rest.push({ sign, apply: operator.apply, operand: binary(operator.level + 1, depth) });
    }
    if (rest.length === 0) return first;
    return () =>
      rest.reduce((left: Value, { sign, apply, operand }) => {
        const right = operand();
        return { number: apply(left.number, right.number) | 0, section: sectionOf(sign, left, right) };
      }, first());
  }

  const expression = binary(0, 0);
  if (at < tokens.length) throw new InputError(`${tokens[at]} is not expected in ${text}`);
  return expression;
}
