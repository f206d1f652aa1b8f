/** A case's observer and its table's input, checked against the machine. */

import { isDeepStrictEqual } from "node:util";
import { InputError, type Model } from "../../machines/machine.ts";
import { parseInteger } from "../base/numbers.ts";
import {
  type Block,
  encode,
  fits,
  followsObserver,
  type Mark,
  type NumberFormat,
  overlapAmong,
  partsOf,
  rangeOf,
  sharedBytes,
} from "../driver/block.ts";
import { addressText } from "../driver/events.ts";
import { checkLocation } from "../driver/location.ts";
import { FIELD_TYPE, type WrittenBlock, type WrittenMarks } from "./schema.ts";
import type { YamlFile } from "./yaml.ts";

export function numberFormat(type: string, model: Model): NumberFormat {
  const [, sign, bits, order] = FIELD_TYPE.exec(type) ?? [];
  if (!bits) throw new InputError(`"${type}" is not a type such as u16 or u32be`);
  return {
    size: Number(bits) / 8,
    signed: sign === "i",
    order: (order as "le" | "be" | undefined) ?? model.memory.byteOrder,
  };
}

export function requireFit(format: NumberFormat, number: number, subject: string): void {
  if (!fits(format, number)) throw new InputError(`${subject} is ${number}, outside ${rangeOf(format).join(" to ")}`);
}

function marksOf(written: WrittenMarks, model: Model): Mark[] {
  const marks = Object.entries(written).map(([key, forms]) => {
    const offset = parseInteger(key)!;
    const [form, other] = Object.entries(forms);
    if (offset < 0 || !form || other)
      throw new InputError(`the mark at ${key} must be bytes or one typed number, at 0 or above`);
    const [type, value] = form as [string, number | number[]];
    if (Array.isArray(value)) return { offset, bytes: value };
    const format = numberFormat(type, model);
    requireFit(format, value, `the mark at ${key}`);
    return { offset, bytes: encode(format, value) };
  });
  return marks.sort((a, b) => a.offset - b.offset);
}

const hasSetByte = (marks: readonly Mark[]): boolean => marks.some(({ bytes }) => bytes.some(Boolean));

function refuse(complaint: string | undefined): void {
  if (complaint) throw new InputError(complaint);
}

const offsetText = (offset: number): string => `offset ${offset}`;

/** Other pairs of locations are compared when the table runs. */
function checkInputBeside(observer: Block, input: Block, model: Model): void {
  if (followsObserver(input) && observer.at !== "scan")
    throw new InputError("an input with `at: scan` needs guards of its own, or an observer that scan finds");
  if (typeof observer.at === "number" && typeof input.at === "number")
    refuse(sharedBytes([observer, observer.at], [input, input.at], (at) => `address ${addressText(model, at)}`));
  else if (followsObserver(input) || (input.at !== "scan" && isDeepStrictEqual(observer.at, input.at)))
    refuse(sharedBytes([observer, 0], [input, 0], offsetText));
}

export function blockOf(written: WrittenBlock, model: Model, line: number): Block {
  const markerName = "ready" in written ? "ready" : "complete";
  const marker = marksOf("ready" in written ? written.ready : written.complete, model);
  const guards = marksOf(written.guards ?? {}, model);
  const fields = Object.entries(written.fields)
    .map(([name, { offset, type }]) => ({ name, offset, ...numberFormat(type, model) }))
    .sort((a, b) => a.offset - b.offset || (a.name < b.name ? -1 : 1));
  const records = written.records ?? { count: 1, stride: 0 };
  if (!hasSetByte(marker)) {
    throw new InputError(`${markerName} needs a byte that is not zero, since zero is what it is cleared to`);
  }
  if (written.at === "scan" && ("ready" in written ? guards.length > 0 && !hasSetByte(guards) : guards.length === 0))
    throw new InputError("scan finds a block by its guards, and there are none to find");

  const size = [
    ...[...guards, ...marker].map(({ offset, bytes }) => offset + bytes.length),
    ...fields.map(({ offset, size }) => offset + size + (records.count - 1) * records.stride),
    records.count,
  ].reduce((a, b) => Math.max(a, b));
  checkLocation(model, written.at, size);
  const block = { at: written.at, line, size, guards, marker, fields, records };
  refuse(overlapAmong(partsOf(block, markerName), offsetText));
  return block;
}

export function inputOf(file: YamlFile, writtenInput: WrittenBlock, observer: Block, model: Model): Block {
  const input = file.blaming(["table", "input"], () =>
    blockOf(writtenInput, model, file.lineOf(["table", "input", "at"])),
  );
  file.blaming(["table", "input"], () => checkInputBeside(observer, input, model));
  if (input.records.count !== observer.records.count) {
    throw file.error(
      ["table", "input"],
      `the input has ${input.records.count} records but the observer has ${observer.records.count}`,
    );
  }
  return input;
}
