/** What a driver can tell of one step. These are part of the format of a record, in `evidence/format.ts`. */

import * as z from "zod";
import type { GuestValue } from "../../machines/machine.ts";

export const count = z.int().nonnegative();
export const hex = z.string();
export const hash = z.string().regex(/^[\da-f]{64}$/);
const fields = z.record(z.string(), z.int());
const guestValue: z.ZodType<GuestValue> = z.lazy(() => z.union([z.number(), z.string(), z.array(guestValue)]));

/** From `frame` on, exactly these keys are down; or, at `frame`, these bytes were written, the mouse was moved or a register was set. */
const input = z.union([
  z.strictObject({ frame: count, keys: z.array(z.string()) }),
  z.strictObject({ frame: count, at: count, bytes: z.array(count) }),
  z.strictObject({ frame: count, right: z.int(), down: z.int() }),
  z.strictObject({ frame: count, register: z.string(), value: count }),
]);

const event = z.discriminatedUnion("kind", [
  z.strictObject({
    frame: count,
    kind: z.literal("report"),
    code: z.string(),
    line: count,
    statement: count,
    file: z.string().optional(),
    message: z.string().optional(),
  }),
  z.strictObject({
    frame: count,
    kind: z.literal("crash"),
    cause: z.enum(["halt", "reset", "alert", "exception", "write", "runaway", "dma"]),
    address: count,
    name: z.string().optional(),
  }),
]);

const row = z.strictObject({
  row: count,
  given: fields,
  expected: fields,
  /** A variable can hold a fraction. */
  observed: z.record(z.string(), z.number()),
  /** By how many T-states. */
  overBudget: count.optional(),
  /** Says which registers the routine did not preserve. */
  unpreserved: z.string().optional(),
});

const sample = z.strictObject({
  /** Its place among the step's samples, not all of which are kept. */
  number: count,
  frame: count,
  /** Where the block was; or the address or line that was reached or called, and the T-states that it took. */
  at: count.optional(),
  tstates: count.optional(),
  /** Those of the stack pointer and the registers to be preserved that a routine changed, from and to. */
  changed: z.record(z.string(), z.tuple([count, count]).readonly()).optional(),
  bytes: hex.optional(),
  fields: fields.optional(),
  /** Variables, registers, symbols and memory. A variable or symbol that did not exist is null. */
  reads: z.record(z.string(), guestValue.nullable()).optional(),
  /** For a table: when the rows were written, the input block afterwards (with its address, if the case gives none), and the rows. */
  sent: count.optional(),
  inputAt: count.optional(),
  inputBytes: hex.optional(),
  rows: z.array(row).optional(),
});

/** The most rows or columns of text that a record can ask `verify` to lay out. */
const textExtent = count.max(4096);

/** In place of a display that is as large as its picture: the picture's size and hash, and the size of the text. */
const raster = z.strictObject({ width: count, height: count, pixels: hash, rows: textExtent, columns: textExtent });

export const view = z.strictObject({
  frame: count,
  /** The rows that are not blank, by number. */
  text: z.record(z.string(), z.string()),
  /** Each shape that the text was read by, and then its character. */
  glyphs: z.string().optional(),
  display: hex.optional(),
  raster: raster.optional(),
});

/** What an oracle expected of the guest, and how many faults it found. */
const expectedGuest = z.strictObject({
  screen: z.record(z.string(), z.string()).optional(),
  vars: z.record(z.string(), guestValue).optional(),
  memory: z.array(z.strictObject({ at: count, bytes: hex })).optional(),
  faults: count.optional(),
});

/** Of generated rows: how many held, a digest of their answers, when they were done, and the next one if it was shrunk. */
const generated = z.strictObject({ held: count, answers: hash, frame: count, shrunk: fields.optional() });

/** The passes that ended, and the longest. That one is `unfinished` if it was still under way, and may have `restarts`. */
const passes = z.strictObject({
  count,
  worst: z
    .strictObject({ cycles: count, frame: count, unfinished: z.literal(true).optional(), restarts: count.optional() })
    .optional(),
});

const FAILURE_KINDS = ["mismatch", "unmet", "guard", "timeout", "report", "crash", "error"] as const;

const stuck = z.strictObject({ frame: count, cause: z.enum(["loop", "rom"]), address: count });

/** A stretch of one channel's sound: the least and the most that were measured. No pitch is 0. */
const heard = z.strictObject({
  channel: z.string(),
  from: count,
  hertz: z.tuple([z.number(), z.number()]),
  volume: z.tuple([count, count]),
});

/** The hashes are of the samples and the pixels. */
const clip = z.strictObject({
  sound: z.strictObject({ samples: count, sha256: hash }).optional(),
  video: z.strictObject({ width: count, height: count, frames: count, sha256: hash }).optional(),
});

export const step = z.strictObject({
  action: z.record(z.string(), z.unknown()),
  from: count,
  to: count,
  inputs: z.array(input).optional(),
  events: z.array(event).optional(),
  /** For a press that lasts until it is read: the frame in which it was. */
  read: count.optional(),
  /** When the program was found to be stuck. */
  stuck: stuck.optional(),
  /** When it ran its last statement, and the code that it was to end with once it had tidied up. */
  leaving: z.strictObject({ frame: count, how: z.string() }).optional(),
  samples: z.array(sample).optional(),
  samplesKept: count.optional(),
  generated: generated.optional(),
  /** Which junk a table's rows were given, if not the first. */
  junk: count.optional(),
  passes: passes.optional(),
  view: view.optional(),
  /** The program's own part of each row of the view that also has the system's text. */
  ownText: z.record(z.string(), z.string()).optional(),
  /** Set if the words on the view were still being printed when the time ran out. */
  unsettled: z.literal(true).optional(),
  /** Set if words that must be off the screen came with the last key, so that the step did not wait for them to go. */
  isNew: z.literal(true).optional(),
  /** At each reading of the serial port, what it had sent since the last. */
  serial: z.array(z.strictObject({ frame: count, text: z.string() })).optional(),
  /** The SHA-256 of a screenshot's RGBA pixels. */
  pixels: hash.optional(),
  /** How many of them its oracle judged. */
  pixelsJudged: count.optional(),
  /** A screenshot's reference: the SHA-256 of its program, its screen, and the hash of the part that was compared. */
  reference: z.strictObject({ program: hash, view, pixels: hash }).optional(),
  heard: heard.optional(),
  clip: clip.optional(),
  /** Where the guest had put each symbol that the step took for an address. */
  symbols: z.record(z.string(), count).optional(),
  /** The addresses that are not to be written from this step on. */
  protects: z.strictObject({ start: count, end: count }).optional(),
  /** What an oracle expected of each sample. */
  expected: z.record(z.string(), fields).optional(),
  expectedGuest: expectedGuest.optional(),
  verdict: z.enum(["held", ...FAILURE_KINDS]),
});

export type StepRecord = z.output<typeof step>;
export type Heard = z.output<typeof heard>;
export type TimedStuck = z.output<typeof stuck>;
export type ExpectedGuest = z.output<typeof expectedGuest>;
export type Passes = z.output<typeof passes>;
export type Row = z.output<typeof row>;
export type RowSummary = Pick<z.output<typeof generated>, "held" | "shrunk">;
export type Sample = z.output<typeof sample>;
export type Input = z.output<typeof input>;
export type TimedEvent = z.output<typeof event>;
export type Raster = z.output<typeof raster>;
export type ViewRecord = z.output<typeof view>;
export type FailureKind = (typeof FAILURE_KINDS)[number];
