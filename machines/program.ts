/** A program's files, what is built from them, and how it can end. `machine.ts` exports these. */

import type { DebugInfo, SourceLine } from "./debug-info.ts";
import type { Invocation } from "./shell.ts";

/** A listing's text, or the bytes of a tape or disk. `name` is how messages refer to it. */
export interface ProgramFile {
  readonly name: string;
  readonly content: string | Uint8Array;
  /** Absent where the file is not on a disk. */
  readonly others?: OtherFiles;
}

/** Reads the files that a program's file names. */
export interface OtherFiles {
  /** By a path from that file's folder. Nothing, if there is no such file. */
  text(path: string): { readonly name: string; readonly text: string } | undefined;
  bytes(path: string): Uint8Array | undefined;
  /** The user's own file, for a path in a tool's debug information. One that cannot be read has no text. */
  source(path: string): { readonly name: string; readonly text?: string };
  /** Whether these bytes name the temporary folder in which the file was built, and so differ in each build. */
  namesBuildFolder(bytes: Uint8Array): boolean;
}

export interface DataFile {
  /** With a slash after each folder. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** What a case or a command says of its listings. A file that names its own dialect keeps it. */
export interface ListingOptions {
  readonly dialect?: string;
  /** A line or a label. */
  readonly autostart?: string;
}

/** One line of BASIC as it is stored, header included. */
export interface StoredLine {
  readonly number: number;
  readonly bytes: Uint8Array;
}

export interface ListedLine extends StoredLine {
  readonly source: SourceLine;
  /** How many of the file's rows it takes. */
  readonly rows: number;
  /** The numbers of its statements, less those that do nothing when they run, such as a remark or data. */
  readonly statements: readonly number[];
}

/** What a machine is made of, as evidence keeps it. */
export type Configuration = Readonly<Record<string, string | number>>;

export interface Program {
  /** What the machine loads. */
  readonly image: Uint8Array;
  /** Where the kind of file changes `Model.configuration`: a snapshot is not loaded from a tape. */
  readonly configuration?: Configuration;
  /** For a program built from listings: the lines that guest memory holds at frame 0, and where each was written. */
  readonly lines?: readonly ListedLine[];
  /** For a disk that boots, or a tape that is watched: it loads after frame 0, and takes about this long to start. */
  readonly bootFrames?: number;
  /** The names that the program gives to addresses. `Machine.locate` knows where they are once it is loaded. */
  readonly symbols?: readonly string[];
  /** Those of them that an assembler's symbol file fixes. */
  readonly addresses?: ReadonlyMap<string, number>;
  /** Where its machine code lies, and what that was made from. */
  readonly debugInfo?: DebugInfo;
  /** Its own lettering, if a case says where that is. */
  readonly fonts?: readonly OwnFont[];
  /** Set where the machine knows variables and banks only from a listing that we compile, and this is not one. */
  readonly hidesVariables?: boolean;
  /** The line that each label of the listings stands for. */
  readonly labels?: ReadonlyMap<string, number>;
  /** The parts of `image` that are not compiled from its listings, such as disks of data. */
  readonly data?: readonly Uint8Array[];
  /** Where the machine has a shell: the program's arguments, input and folders. */
  readonly invocation?: Invocation;
  /** For a program that we compiled: by what, and the source without anything that cannot change its meaning. */
  readonly compiled?: { readonly by: string; readonly tokens: string };
}

/** An address that the guest chooses when it runs. */
export type Place = { readonly symbol: string; readonly offset?: number } | { readonly bank: number };

/** A glyph for each of the characters, of one bit to a pixel. A space passes over a glyph. */
export interface OwnFont {
  /** The glyphs' bytes, or where they are in memory. */
  readonly from: Uint8Array | number | Extract<Place, { symbol: string }>;
  readonly characters: string;
  readonly width: number;
  readonly height: number;
  /** The bytes from one glyph to the next, and from one of its rows to the next. */
  readonly stride: number;
  readonly rowStride: number;
}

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
  /** A write is one to memory that `Debugger.protect` was given. DMA has been given an address that it cannot reach. */
  readonly cause: "halt" | "reset" | "alert" | "exception" | "write" | "runaway" | "dma";
  readonly address: number;
  /** An alert, an exception or a DMA channel, as the machine's manuals name it. */
  readonly name?: string;
}

/** Machine code that has given no report, and will never do anything again. */
export interface Stuck {
  /** It is in a loop that nothing can end, or control has left it for the ROM. */
  readonly cause: "loop" | "rom";
  readonly address: number;
}

export type GuestEvent = Report | Crash;

export type GuestValue = number | string | readonly GuestValue[];
