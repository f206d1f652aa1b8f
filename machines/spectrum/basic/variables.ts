/** The variable area, as the manual's chapter 24 lays it out. */

import type { GuestValue } from "../../machine.ts";
import { wordAt } from "../../words.ts";
import { characterFor } from "./characters.ts";
import { decodeNumber, NUMBER_BYTES } from "./numbers.ts";

/** The top three bits of a variable's first byte. The other five are its first letter. */
const Kind = { string: 2, number: 3, numberArray: 4, longName: 5, characterArray: 6, loopControl: 7 } as const;
const END_MARKER = 0x80;
const LAST_LETTER = 0x80;
const LOOP_CONTROL_BYTES = 18;

const textOf = (bytes: Uint8Array): string => Array.from(bytes, characterFor).join("");

/** `body` is the number of dimensions, each size, and the elements. A character array's last dimension is a string. */
function decodeArray(body: Uint8Array, ofCharacters: boolean): GuestValue | undefined {
  const sizes = Array.from({ length: body[0] ?? 0 }, (_, dimension) => wordAt(body, 1 + 2 * dimension));
  let at = 1 + 2 * sizes.length;
  const elementBytes = ofCharacters ? (sizes.pop() ?? 0) : NUMBER_BYTES;
  const expectedBytes = sizes.reduce((product, size) => product * size, elementBytes);
  if (expectedBytes === 0 || at + expectedBytes !== body.length) return undefined;
  const nest = (depth: number): GuestValue => {
    if (depth < sizes.length) return Array.from({ length: sizes[depth]! }, () => nest(depth + 1));
    at += elementBytes;
    return ofCharacters ? textOf(body.subarray(at - elementBytes, at)) : decodeNumber(body, at - elementBytes);
  };
  return nest(0);
}

/** Each variable under its name in lower case: `n`, `k$`, or `a()` for an array of numbers. */
function* variablesIn(area: Uint8Array): Generator<[name: string, decode: () => GuestValue | undefined]> {
  let at = 0;
  while (at < area.length && area[at] !== END_MARKER) {
    const kind = area[at]! >> 5;
    let name = String.fromCharCode(0x60 | (area[at++]! & 0x1f));
    if (kind === Kind.longName) {
      do name += String.fromCharCode(area[at]! & ~LAST_LETTER);
      while (area[at++]! < LAST_LETTER);
    }
    const start = at;
    if (kind === Kind.number || kind === Kind.longName || kind === Kind.loopControl) {
      at += kind === Kind.loopControl ? LOOP_CONTROL_BYTES : NUMBER_BYTES;
      yield [name, () => decodeNumber(area, start)];
      continue;
    }
    at += 2 + wordAt(area, start);
    const body = area.subarray(start + 2, at);
    if (kind === Kind.string) yield [`${name}$`, () => textOf(body)];
    else if (kind === Kind.characterArray) yield [`${name}$`, () => decodeArray(body, true)];
    else if (kind === Kind.numberArray) yield [`${name}()`, () => decodeArray(body, false)];
    else return;
  }
}

/** Takes `N`, `K$`, an element such as `A(2,3)` counted from 1, or a whole array as `A()` or, with no rival, `A`. */
export function findVariable(area: Uint8Array, reference: string): GuestValue | undefined {
  const [, name, subscripts] = /^([^(]*)(?:\(([\d,]*)\))?$/.exec(reference.toLowerCase().replaceAll(" ", "")) ?? [];
  if (!name) return undefined;
  const variables = new Map(variablesIn(area));
  const plain = subscripts === undefined || name.endsWith("$") ? variables.get(name) : undefined;
  let found = (plain ?? variables.get(`${name}()`))?.();
  for (const subscript of subscripts ? subscripts.split(",") : []) {
    found = typeof found === "number" ? undefined : found?.[Number(subscript) - 1];
  }
  return found;
}
