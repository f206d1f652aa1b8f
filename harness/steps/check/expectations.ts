/** What a `check` oracle can expect beside the fields of samples: the screen, variables, memory, and no faults. */

import type { GuestValue, Model } from "../../../machines/machine.ts";
import { toHex } from "../../base/hex.ts";
import { addressText } from "../../driver/events.ts";
import type { ExpectedGuest } from "../../driver/facts.ts";
import type { GuestReader } from "../../judge/guest-reader.ts";
import { describe } from "../../judge/oracle.ts";

interface Comparison<Kind extends keyof ExpectedGuest> {
  /** For the record. */
  readonly expected: ExpectedGuest[Kind];
  /** A phrase for each thing that is not as expected. */
  readonly differences: readonly string[];
}

type Compare<Kind extends keyof ExpectedGuest> = (
  answer: unknown,
  guest: GuestReader,
  model: Model,
) => Comparison<Kind>;

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);
const isByte = (value: unknown): boolean => typeof value === "number" && value === (value & 0xff);

function partsOf(answer: unknown, guest: GuestReader, key: string, wanted: string): [string, unknown][] {
  const parts = typeof answer === "object" && answer !== null ? Object.entries(answer) : [];
  if (parts.length === 0) throw guest.error(`returned ${describe(answer)} for ${key}, and must give ${wanted}`);
  return parts;
}

const screen: Compare<"screen"> = (answer, guest, { screen: { textRows } }) => {
  const rows = partsOf(answer, guest, "screen", "rows of text, in a list or by number").map(([row, text]) => {
    if (!/^(0|[1-9]\d*)$/.test(row) || Number(row) >= textRows)
      throw guest.error(`returned row ${row} of the screen, whose rows are 0 to ${textRows - 1}`);
    if (typeof text !== "string") throw guest.error(`returned ${describe(text)} for row ${row}, which is not text`);
    return [row, text.trimEnd()] as const;
  });
  const shown = guest.text();
  const differences = rows.flatMap(([row, expected]) => {
    const observed = shown[Number(row)] ?? "";
    if (observed === expected) return [];
    const [wanted, found] = [[...expected], [...observed]];
    let column = 0;
    while ((wanted[column] ?? " ") === (found[column] ?? " ")) column++;
    return [`row ${row}, from column ${column}:\n  expected "${expected}"\n  observed "${observed}"`];
  });
  return { expected: Object.fromEntries(rows), differences };
};

/** The first element that differs, with its place among the lists. */
function valueDifference(name: string, expected: GuestValue, observed: GuestValue | undefined): string | undefined {
  if (observed === undefined) return `${name}: expected ${describe(expected)}, but it does not exist`;
  if (typeof expected !== "object" || typeof observed !== "object")
    return expected === observed ? undefined : `${name}: expected ${shown(expected)}, observed ${shown(observed)}`;
  if (expected.length !== observed.length)
    return `${name}: expected ${expected.length} elements, observed ${observed.length}`;
  for (const [index, element] of expected.entries()) {
    const difference = valueDifference(`${name}[${index}]`, element, observed[index]);
    if (difference) return difference;
  }
  return undefined;
}

const shown = (value: GuestValue): string => (typeof value === "object" ? describe(value) : JSON.stringify(value));

const vars: Compare<"vars"> = (answer, guest) => {
  const asValue = (value: unknown, name: string): GuestValue => {
    if (isList(value)) return Array.from(value, (element) => asValue(element, name));
    if (typeof value === "string" || Number.isFinite(value)) return value as GuestValue;
    throw guest.error(`returned ${describe(value)} for the variable ${name}, which is not a number, text or a list`);
  };
  const values = partsOf(answer, guest, "vars", "values by name").map(
    ([name, value]) => [name, asValue(value, name)] as const,
  );
  return {
    expected: Object.fromEntries(values),
    differences: values.flatMap(([name, value]) => valueDifference(`vars.${name}`, value, guest.variable(name)) ?? []),
  };
};

const memory: Compare<"memory"> = (answer, guest, model) => {
  const WANTED = "a list of { at, bytes }, with each byte from 0 to 255";
  const ranges = partsOf(answer, guest, "memory", WANTED).map(([, range]) => {
    const { at, bytes } = (range ?? {}) as { at: number; bytes?: unknown };
    if (!isList(bytes) || !Array.from(bytes).every(isByte))
      throw guest.error(`returned ${describe(range)} for memory, and must give ${WANTED}`);
    return { at, expected: Uint8Array.from(bytes as number[]), observed: guest.bytes(at, bytes.length) };
  });
  const differences = ranges.flatMap(({ at, expected, observed }) => {
    const differs = (byte: number, offset: number): boolean => byte !== observed[offset];
    const first = expected.findIndex(differs);
    if (first < 0) return [];
    const place = `address ${addressText(model, at + first)} (offset ${first})`;
    const extent = `${expected.filter(differs).length} of ${expected.length} bytes differ`;
    return [`${place}: expected ${expected[first]}, observed ${observed[first]}; ${extent}`];
  });
  return { expected: ranges.map(({ at, expected }) => ({ at, bytes: toHex(expected) })), differences };
};

const faults: Compare<"faults"> = (answer, guest) => {
  if (!Array.isArray(answer) || !Array.from(answer).every((fault) => typeof fault === "string"))
    throw guest.error(`returned ${describe(answer)} for faults, and must give a list of sentences`);
  return { expected: answer.length, differences: answer };
};

export const EXPECTATIONS: { readonly [Kind in keyof ExpectedGuest]-?: Compare<Kind> } = {
  screen,
  vars,
  memory,
  faults,
};
