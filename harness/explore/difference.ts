/** A snapshot as its difference from the starting point's. That is small enough to keep by the thousand, and to send to a worker. */

import type { DriverSnapshot, LiveDriver } from "../driver/live-driver.ts";

export const PAGE_BYTES = 256;
/** Most of memory is as it was. A stretch that differs is looked at again in so many parts. */
const PARTS = 16;

type View = Uint8Array | Uint16Array;

/** Absent where the two are the same. */
export type Difference =
  | undefined
  | { readonly value: unknown }
  | { readonly parts: Readonly<Record<string, Difference>>; readonly length?: number }
  | { readonly pages: Uint32Array; readonly bytes: Uint8Array; readonly length: number };

const isLarge = (value: unknown): value is View => ArrayBuffer.isView(value) && value.byteLength >= 4 * PAGE_BYTES;
const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (value instanceof Object && value.constructor === Object);
const bytesOf = ({ buffer, byteOffset, byteLength }: View): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** `likely` are pages, in order, that may well differ. What lies between two of them is compared at once. */
export function pagesThatDiffer(bytes: Uint8Array, base: Uint8Array, likely: readonly number[] = []): number[] {
  const now = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const pages: number[] = [];
  const search = (first: number, end: number): void => {
    const [from, to] = [first * PAGE_BYTES, Math.min(end * PAGE_BYTES, bytes.length)];
    if (from >= to || (to <= base.length && now.compare(base, from, to, from, to) === 0)) return;
    if (end - first === 1) return void pages.push(first);
    const step = Math.ceil((end - first) / PARTS);
    for (let page = first; page < end; page += step) search(page, Math.min(page + step, end));
  };
  let next = 0;
  for (const page of likely) {
    search(next, page);
    search(page, page + 1);
    next = page + 1;
  }
  search(next, Math.ceil(bytes.length / PAGE_BYTES));
  return pages;
}

function changedPages(view: View, base: View): Difference {
  const bytes = bytesOf(view);
  const pages = pagesThatDiffer(bytes, bytesOf(base));
  const changed = new Uint8Array(pages.length * PAGE_BYTES);
  for (const [index, page] of pages.entries())
    changed.set(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES), index * PAGE_BYTES);
  return { pages: Uint32Array.from(pages), bytes: changed, length: view.length };
}

export function differenceOf(value: unknown, base: unknown): Difference {
  if (value === base) return undefined;
  if (isLarge(value) && isLarge(base) && value.constructor === base.constructor) return changedPages(value, base);
  if (!isPlain(value) || !isPlain(base) || Array.isArray(value) !== Array.isArray(base)) return { value };
  const parts = Object.keys({ ...base, ...value }).flatMap((key) => {
    const part = differenceOf(value[key], base[key]);
    return part ? [[key, part]] : [];
  });
  const length = Array.isArray(value) ? value.length : undefined;
  return parts.length > 0 || length !== base.length ? { parts: Object.fromEntries(parts), length } : undefined;
}

/** `spares` gives, for some of the arrays in `base`, a copy that may be written over. */
export function withDifference<Value>(base: Value, difference: Difference, spares?: ReadonlyMap<unknown, View>): Value {
  if (!difference) return base;
  if ("value" in difference) return difference.value as Value;
  if ("parts" in difference) {
    const copy = (Array.isArray(base) ? [...base] : { ...base }) as Record<string, unknown>;
    for (const [key, part] of Object.entries(difference.parts)) copy[key] = withDifference(copy[key], part, spares);
    if (Array.isArray(copy)) copy.length = difference.length!;
    return copy as Value;
  }
  const spare = spares?.get(base);
  const view =
    spare?.length === difference.length
      ? spare
      : new (base instanceof Uint16Array ? Uint16Array : Uint8Array)(difference.length);
  view.set((base as View).subarray(0, view.length));
  const bytes = bytesOf(view);
  for (const [index, page] of difference.pages.entries()) {
    const [from, to] = [index * PAGE_BYTES, page * PAGE_BYTES];
    bytes.set(difference.bytes.subarray(from, from + Math.min(PAGE_BYTES, bytes.length - to)), to);
  }
  return view as Value;
}

/** Snapshots to and from differences. Whole ones are made in the same memory each time, which spares the garbage collector. */
export class Differences {
  private saved: DriverSnapshot | undefined;
  private readonly spares: ReadonlyMap<unknown, View>;

  constructor(
    private readonly driver: LiveDriver,
    private readonly base: DriverSnapshot,
  ) {
    const arrays = Object.values(base.machine as object).filter(isLarge);
    this.spares = new Map(arrays.map((array) => [array, array.slice()]));
  }

  now(): Difference {
    this.saved = this.driver.save(this.saved);
    // The rest of the state serves only the checks of later steps, and its screens could not be sent to another thread.
    const { program, keysDown, releaseUnseen } = this.saved.state;
    return differenceOf({ ...this.saved, state: { program, keysDown, releaseUnseen } }, this.base);
  }

  /** It is valid until the next call. */
  snapshotOf(difference: Difference): DriverSnapshot {
    return withDifference(this.base, difference, this.spares);
  }
}

/** Roughly, in bytes. */
export function sizeOf(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return isPlain(value) ? Object.values(value).reduce((sum: number, part) => sum + sizeOf(part), 64) : 16;
}
