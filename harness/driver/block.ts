/** A guarded block of guest memory: an observer, or a table's input. */

import type { Location } from "./location.ts";

export type Fields = Readonly<Record<string, number>>;

export interface NumberFormat {
  readonly size: number;
  readonly signed: boolean;
  readonly order: "le" | "be";
}

export interface Field extends NumberFormat {
  readonly name: string;
  readonly offset: number;
}

/** Bytes that must stand at an offset in the block. */
export interface Mark {
  readonly offset: number;
  readonly bytes: readonly number[];
}

export interface Block {
  readonly at: Location;
  /** Its line in the case file. */
  readonly line: number;
  readonly size: number;
  readonly guards: readonly Mark[];
  /** An observer's `complete`, or an input's `ready`. */
  readonly marker: readonly Mark[];
  readonly fields: readonly Field[];
  readonly records: { readonly count: number; readonly stride: number };
}

export function rangeOf({ size, signed }: NumberFormat): [least: number, most: number] {
  const values = 2 ** (8 * size);
  return signed ? [-values / 2, values / 2 - 1] : [0, values - 1];
}

export function fits(format: NumberFormat, number: number): boolean {
  const [least, most] = rangeOf(format);
  return number >= least && number <= most;
}

export function encode({ size, order }: NumberFormat, number: number): number[] {
  const bytes = Array.from({ length: size }, (_, place) => (number >> (8 * place)) & 0xff);
  return order === "le" ? bytes : bytes.reverse();
}

export function decode({ size, signed, order }: NumberFormat, bytes: ArrayLike<number>, offset = 0): number {
  let number = 0;
  for (let place = 0; place < size; place++) {
    number += bytes[offset + (order === "le" ? place : size - 1 - place)]! * 2 ** (8 * place);
  }
  return signed && number >= 2 ** (8 * size - 1) ? number - 2 ** (8 * size) : number;
}

export const offsetOf = (block: Block, field: Field, record: number): number =>
  field.offset + record * block.records.stride;

export function decodeFields(block: Block, bytes: Uint8Array, record = 0): Fields {
  return Object.fromEntries(
    block.fields.map((field) => [field.name, decode(field, bytes, offsetOf(block, field, record))]),
  );
}

export function isIntact({ offset, bytes }: Mark, memory: Uint8Array, base = 0): boolean {
  return bytes.every((byte, index) => memory[base + offset + index] === byte);
}

export const isSet = (block: Block, bytes: Uint8Array): boolean => block.marker.every((mark) => isIntact(mark, bytes));

export const cleared = ({ offset, bytes }: Mark): Mark => ({ offset, bytes: bytes.map(() => 0) });

/** Whether a table's input has no guards to be found by, and so counts its offsets from the observer that scan finds. */
export const followsObserver = (input: Block): boolean => input.at === "scan" && input.guards.length === 0;

interface Part {
  readonly owner: string;
  readonly offset: number;
  readonly length: number;
}

export function* partsOf(block: Block, markerName: string): Generator<Part> {
  for (const { offset, bytes } of block.guards) yield { owner: "a guard", offset, length: bytes.length };
  for (const { offset, bytes } of block.marker) yield { owner: markerName, offset, length: bytes.length };
  const { count } = block.records;
  for (let record = 0; record < count; record++) {
    const owner = count > 1 ? `record ${record + 1}` : "a field";
    for (const field of block.fields) yield { owner, offset: offsetOf(block, field, record), length: field.size };
  }
}

/** The harness writes to markers and, in a table, to fields. Each must have its bytes to itself. */
export function overlapAmong(parts: Iterable<Part>, placeText: (at: number) => string): string | undefined {
  const owners = new Map<number, string>();
  for (const { owner, offset, length } of parts) {
    for (let at = offset; at < offset + length; at++) {
      const other = owners.get(at) ?? owner;
      if (other !== owner) return `${owner} and ${other} overlap at ${placeText(at)}`;
      owners.set(at, owner);
    }
  }
  return undefined;
}

type Placed = readonly [block: Block, at: number];

/** An input on top of the observer would pass every row whose answer is its question. */
export function sharedBytes(observer: Placed, input: Placed, placeText: (at: number) => string): string | undefined {
  const placed = ([block, at]: Placed, owner: string): Part[] =>
    [...partsOf(block, "")].map((part) => ({ ...part, owner, offset: at + part.offset }));
  return overlapAmong([...placed(observer, "the observer"), ...placed(input, "the input")], placeText);
}
