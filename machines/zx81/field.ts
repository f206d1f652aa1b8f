/**
 * A record of what the ULA shifted out in one television field, from which a picture is drawn only if it is asked for.
 *
 * There is a byte for each T-state of each line. A run of characters takes four T-states for each, which leaves room
 * to write, where it starts, its length, its font and its codes. The ROM never changes, so shapes can be looked up later.
 */

import { CELL_PIXELS } from "../sinclair/shapes.ts";
import { blankDisplay, HEIGHT, plot, setOffset, WIDTH } from "./display.ts";
import { A14 } from "./memory.ts";
import { FETCH_TSTATES, PIXELS_PER_TSTATE } from "./timing.ts";

/** A line starts one character to the left of the picture, since part of that one may show. */
export const FIELD_LINE_TSTATES = FETCH_TSTATES + WIDTH / PIXELS_PER_TSTATE;
/** A run that starts in a line's last T-state still needs room for itself. */
export const FIELD_LINE_BYTES = FIELD_LINE_TSTATES + FETCH_TSTATES;
export const FIELD_BYTES = HEIGHT * FIELD_LINE_BYTES;

const Run = { length: 0, font: 1, codes: 2 } as const;
/** The font's byte: the line counter, A9 to A12 from I, and a flag for a run whose bytes are already pixels. */
const Font = { line: 0x07, page: 0x78, wrx: 0x80 } as const;
const PAGE_TO_ADDRESS_SHIFT = 6;

const INVERSE = 0x80;
const CHARACTER_BITS = 0x3f;

const inverted = (pattern: number, code: number): number => (code & INVERSE ? pattern ^ 0xff : pattern);

/** The refresh address some fetches later. R counts in its low seven bits only. */
export const refreshedOn = (ir: number, fetches: number): number => (ir & ~0x7f) | ((ir + fetches) & 0x7f);

/** Works on linear memory, in which the CPU's addresses come first. */
export class FieldRecorder {
  private readonly bytes: Uint8Array;
  private readonly unaligned: DataView;
  private last: { readonly record: Uint8Array; readonly display: Uint8Array } | undefined;

  constructor(buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
    this.unaligned = new DataView(buffer);
  }

  clear(field: number): void {
    this.bytes.fill(0, field, field + FIELD_BYTES);
  }

  /** Notes, at `at` in a field, that `length` characters were fetched from `pc` on. `ir` is the first refresh address. */
  record(at: number, pc: number, length: number, ir: number, lineCounter: number): void {
    const { bytes, unaligned } = this;
    const codes = at + Run.codes;
    bytes[at + Run.length] = length;

    // The ULA's character address reaches only the ROM. With I in RAM, the refresh address picks the byte: that is WRX.
    if (ir & A14) {
      bytes[at + Run.font] = Font.wrx | lineCounter;
      for (let index = 0; index < length; index++) {
        bytes[codes + index] = inverted(bytes[refreshedOn(ir, index)]!, bytes[pc + index]!);
      }
      return;
    }
    bytes[at + Run.font] = ((ir >> PAGE_TO_ADDRESS_SHIFT) & Font.page) | lineCounter;
    let index = 0;
    for (; index + 4 <= length; index += 4)
      unaligned.setInt32(codes + index, unaligned.getInt32(pc + index, true), true);
    for (; index < length; index++) bytes[codes + index] = bytes[pc + index]!;
  }

  /** A case may look in every frame, and most fields are like the last. */
  display(field: number): Uint8Array {
    const record = this.bytes.subarray(field, field + FIELD_BYTES);
    if (!this.last || Buffer.compare(record, this.last.record) !== 0)
      this.last = { record: record.slice(), display: this.draw(field) };
    return this.last.display;
  }

  private draw(field: number): Uint8Array {
    const { bytes } = this;
    const display = blankDisplay();
    let rowFound = false;
    for (let y = 0; y < HEIGHT; y++) {
      for (let tstate = 0; tstate < FIELD_LINE_TSTATES; ) {
        const at = field + y * FIELD_LINE_BYTES + tstate;
        const length = bytes[at + Run.length]!;
        if (length === 0) {
          tstate++;
          continue;
        }
        const font = bytes[at + Run.font]!;
        const shapes = ((font & Font.page) << PAGE_TO_ADDRESS_SHIFT) | (font & Font.line);
        const x = (tstate - FETCH_TSTATES) * PIXELS_PER_TSTATE;
        if (!rowFound && (font & Font.line) === 0) {
          setOffset(display, x, y);
          rowFound = true;
        }
        for (let index = 0; index < length; index++) {
          const code = bytes[at + Run.codes + index]!;
          const pattern =
            font & Font.wrx ? code : inverted(bytes[shapes + (code & CHARACTER_BITS) * CELL_PIXELS]!, code);
          if (pattern) plot(display, x + index * CELL_PIXELS, y, pattern);
        }
        tstate += length * FETCH_TSTATES;
      }
    }
    return display;
  }
}
