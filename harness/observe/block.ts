/** A guarded block of guest memory: an observer, or a table's input. */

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
  readonly at: number | "scan";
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

/** Each offset in `memory` at which the block's guards and marker all stand. */
export function scan(block: Block, memory: Uint8Array): number[] {
  const marks = [...block.marker, ...block.guards];
  const anchor = block.marker.find(({ bytes }) => bytes.some(Boolean))!;
  const index = anchor.bytes.findIndex(Boolean);
  const byte = anchor.bytes[index]!;
  const found: number[] = [];
  for (let at = memory.indexOf(byte); at >= 0; at = memory.indexOf(byte, at + 1)) {
    const base = at - anchor.offset - index;
    if (base >= 0 && base + block.size <= memory.length && marks.every((mark) => isIntact(mark, memory, base)))
      found.push(base);
  }
  return found;
}
