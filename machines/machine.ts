/** All that the harness knows of a computer. */

import type { Monitor, MonitorLimits } from "./monitor.ts";
import type { LineTrace, Outline } from "./outline.ts";
import type { RemoteModel } from "./remote.ts";

export type * from "./monitor.ts";

/** A fault in what the user gave, with a message that names its cause. It is shown without a stack trace. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** A listing's text, or the bytes of a tape or disk. `name` is how messages refer to it. */
export interface ProgramFile {
  readonly name: string;
  readonly content: string | Uint8Array;
}

/** What a case or a command says of its listings. A file that names its own dialect keeps it. */
export interface ListingOptions {
  readonly dialect?: string;
  /** A line or a label. */
  readonly autostart?: string;
}

export interface SourceLine {
  readonly file: string;
  readonly line: number;
}

/** One line of BASIC as it is stored, header included. */
export interface StoredLine {
  readonly number: number;
  readonly bytes: Uint8Array;
}

export interface ListedLine extends StoredLine {
  readonly source: SourceLine;
  /** Set if running it does nothing, as with a remark or data. */
  readonly passive?: boolean;
}

export interface Program {
  /** What the machine loads. */
  readonly image: Uint8Array;
  /** Where the kind of file changes `Model.configuration`: a snapshot is not loaded from a tape. */
  readonly configuration?: Model["configuration"];
  /** For a program built from listings: the lines that guest memory holds at frame 0, and where each was written. */
  readonly lines?: readonly ListedLine[];
  /** For a disk that boots: frame 0 is power-on, and it takes about this long to start. Its ending cannot be seen. */
  readonly bootFrames?: number;
  /** The names that the program gives to addresses. `Machine.locate` knows where they are once it is loaded. */
  readonly symbols?: readonly string[];
  /** Those of them that an assembler's symbol file fixes. */
  readonly addresses?: ReadonlyMap<string, number>;
  /** Set where the machine knows variables and banks only from a listing that we compile, and this is not one. */
  readonly hidesVariables?: boolean;
  /** The line that each label of the listings stands for. */
  readonly labels?: ReadonlyMap<string, number>;
  /** For a program that we compiled: by what, and the source without anything that cannot change its meaning. */
  readonly compiled?: { readonly by: string; readonly tokens: string };
}

/** An address that the guest chooses when it runs. */
export type Place = { readonly symbol: string } | { readonly bank: number };

/** From `start` up to, but not including, `end`. */
export interface Region {
  readonly start: number;
  readonly end: number;
}

/** Snapshots that outlive the process. The harness adds the identity of the cores to each key. */
export interface SnapshotCache {
  /** What `make` returned for this key before, or else what it returns now. */
  remember(key: readonly (string | Uint8Array)[], make: () => Uint8Array): Uint8Array;
}

/** How a program ended. Where programs return to a shell, `code` is the return code and an unknown line is 0. */
export interface Report {
  readonly kind: "report";
  readonly code: string;
  readonly line: number;
  readonly statement: number;
  /** From a compiled listing: the last part of the name of the file that `line` is in, and what went wrong there. */
  readonly file?: string;
  readonly message?: string;
}

export interface Crash {
  readonly kind: "crash";
  /** A write is one to memory that `Monitor.protect` was given. */
  readonly cause: "halt" | "reset" | "alert" | "exception" | "write";
  readonly address: number;
  /** An alert or exception as the machine's manuals name it. */
  readonly name?: string;
}

export type GuestEvent = Report | Crash;

export type GuestValue = number | string | readonly GuestValue[];

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** An index into `palette` for each pixel. */
  readonly pixels: Uint8Array | Uint16Array;
  /** Colours as 0xRRGGBB. */
  readonly palette: readonly number[];
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A screen of one bit to a pixel and one attribute to a cell, each by row and then by column. */
export interface Cells {
  readonly bitmap: number[][];
  readonly attributes: number[][];
}

/** Character shapes, as hex rows of pixels, and the character that each reads as. */
export type Glyphs = Readonly<Record<string, string>>;

export interface ScreenText {
  /** Full-width rows. A cell that matches no glyph is U+FFFD. */
  readonly rows: readonly string[];
  /** The glyphs that were matched. */
  readonly glyphs: Glyphs;
}

/** A computer with a program loaded. Between calls it stands at a frame boundary, unless its monitor has stopped it. */
export interface Machine<Snapshot = unknown> {
  readonly monitor?: Monitor;
  /** Runs one frame, or what is left of one, and tells if the program ended or crashed in it. */
  runFrame(): GuestEvent | undefined;
  /** At frame 0: how a program that started a little early has already ended. The first frame will tell of it. */
  readonly untold?: GuestEvent;
  /** Whether the program has met an error and is still tidying up. A frame will soon tell of it. */
  isFailing?(): boolean;
  read(address: number, length: number): Uint8Array;
  /** One of `Model.ram` in place, for a quick search, where the machine keeps each word's bytes exchanged. */
  swappedRam?(region: Region): Uint8Array;
  write(address: number, bytes: ArrayLike<number>): void;
  /** Holds exactly these keys, by the names that `Keyboard.chord` gives. */
  holdKeys(keys: Iterable<string>): void;
  /** Yields the keys to hold in each coming frame to enter `text`. The caller runs a frame after each. */
  type(text: string): Iterable<readonly string[]>;
  register(name: string): number;
  /** One of `Model.readings`. */
  reading?(name: string): number;
  /** A variable of the guest's language, or nothing if it does not exist. */
  variable(name: string): GuestValue | undefined;
  /** The program and its variable area, as they stand in guest memory. */
  inventory(): { readonly lines: readonly StoredLine[]; readonly variables: Uint8Array };
  /** Where a symbol or bank is now, or nothing if it does not exist yet. */
  locate?(place: Place): number | undefined;
  /** Moves the mouse right and down by these counts, over the coming frames. */
  moveMouse?(right: number, down: number): void;
  /** All that the serial port has sent since frame 0. */
  serial?(): string;
  /** At frame 0: starts to count the lines that the program runs, if it has any. The program cannot tell. */
  traceLines?(program: Program): LineTrace | undefined;
  /** Everything that shaped the last frame's picture, for `Model.draw`. */
  display(): Uint8Array;
  /** The character shapes in use now. */
  glyphs(): Glyphs;
  save(): Snapshot;
  restore(snapshot: Snapshot): void;
  /** Lets `explore` run frames, in which no line is counted, and then puts everything back. */
  lookAhead?<Result>(explore: () => Result): Result;
}

/** Gives a machine at frame 0 of a program. The machine that it gave before may no longer be used. */
export type Reloader = (program: Program) => Machine;

export interface Keyboard {
  /** The frames down, and then up, in which the firmware registers a key exactly once. */
  readonly hold: number;
  readonly gap: number;
  /** The keys meant by a name such as `T` or `CAPS+SPACE`. Throws an InputError for an unknown one. */
  chord(name: string): readonly string[];
  /** Throws an InputError if `text` cannot be typed. */
  checkTypeable(text: string): void;
}

/** A kind of computer. */
export interface Model {
  readonly name: string;
  /** Kept in evidence. */
  readonly configuration: Readonly<Record<string, string | number>>;
  /** The default ROM, by its name in the firmware catalogue. */
  readonly firmware: string;
  readonly framesPerSecond: number;
  readonly byteOrder: "le" | "be";
  readonly addressSpace: number;
  /** In order of address. */
  readonly ram: readonly Region[];
  /** Paged RAM, at the addresses past `addressSpace` that `Machine.locate` gives it. */
  readonly banks?: readonly Region[];
  readonly registers: readonly string[];
  /** Whole numbers that the hardware holds where no address shows them, named as in `sound.edges`. */
  readonly readings?: readonly string[];
  readonly textRows: number;
  /** Matches a character that `readText` gives for a drawing. Absent where a drawing is read as blank. */
  readonly drawingMark?: RegExp;
  /** Matches a row of the screen that starts a listed line, where the ROM lists programs and prints their reports. */
  readonly listingMark?: RegExp;
  readonly keyboard: Keyboard;
  readonly listingExtensions: readonly string[];
  /** Set where a comment is no part of the program. A byte that is not UTF-8 then comes to `build`, as U+FFFD. */
  readonly dropsComments?: boolean;
  readonly mediaExtensions: readonly string[];
  /** Those that `package` can write, if not all. */
  readonly packageExtensions?: readonly string[];
  /** Which of `Machine`'s optional parts this kind has. */
  readonly features?: readonly ("symbols" | "banks" | "mouse" | "serial")[];
  /** Set if its machines have a monitor. */
  readonly monitor?: MonitorLimits;
  /** Where the rows of text are in a picture, if always in one place. */
  readonly paper?: Rectangle;
  /** Set where a display is too large to keep. Evidence then keeps the text and the pixels' hash in its place. */
  readonly displayIsRaster?: boolean;
  /** The codes that a report can have. With none, programs return a number to a shell, and a case says `exits`. */
  readonly reportCodes?: readonly string[];
  /** The codes that end a program without being an error. */
  readonly endingCodes: readonly string[];
  /** The frames that a report takes to appear on the screen. */
  readonly reportFrames: number;
  /** How it runs on another emulator, if it can. */
  readonly remote?: RemoteModel;

  /** The same kind with other fittings, such as more memory. Throws an InputError for one that it cannot have. */
  fitted?(options: Readonly<Record<string, string>>): Model;
  /** Where a program can start before frame 0: the same kind, but with the CPU held until then. */
  held?(): Model;
  /** Whether this file can only be this kind's media, even if another kind is its extension's default. */
  recognises?(content: Uint8Array, name: string): boolean;
  build(files: readonly ProgramFile[], options?: ListingOptions): Program;
  /** The listings as a file for other emulators and real machines, which starts by itself. */
  package(files: readonly ProgramFile[], title: string, extension: string, options?: ListingOptions): Uint8Array;
  /** A saved program as a listing that builds to the same bytes. A kind that has this takes `ListingOptions`. */
  list?(file: string, content: Uint8Array): string;
  /** Boots, loads and starts the program. The machine stands at frame 0. */
  start(firmware: Uint8Array, program: Program, cache?: SnapshotCache): Machine;
  /** The parts of the listings that can be mutated. They are known to build. */
  outline?(files: readonly ProgramFile[], options?: ListingOptions): Outline;
  /** Where `start` is slow: a quick way to start programs that differ only a little from this one. */
  reloader?(firmware: Uint8Array, program: Program, cache?: SnapshotCache): Reloader;
  /** A report as the machine words it. */
  describeReport(report: Report): string;
  /** Throws an InputError if `text` could never be read from the screen. */
  checkReadable(text: string): void;
  draw(display: Uint8Array): Picture;
  /** As they stood when the frame ended. */
  cells?(display: Uint8Array): Cells;
  readText(display: Uint8Array, glyphs: Glyphs): ScreenText;
}
