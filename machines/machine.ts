/** All that the harness knows of a computer. */

import type { Debugger, DebuggerLimits } from "./debugger.ts";
import type { KeyReads } from "./key-reads.ts";
import type { Media } from "./media.ts";
import type { LineTrace, Outline } from "./outline.ts";
import type { Playing } from "./playing.ts";
import type {
  Configuration,
  DataFile,
  GuestEvent,
  GuestValue,
  ListingOptions,
  Place,
  Program,
  ProgramFile,
  Region,
  Report,
  SnapshotCache,
  StoredLine,
  Stuck,
} from "./program.ts";
import type { Remote, RemoteAbility } from "./remote.ts";
import type { Glyphs, Rectangle, Screen } from "./screen.ts";
import type { Found, Invocation, RunningCommand } from "./shell.ts";
import type { SoundChannel, SoundSource, StepSink } from "./sound.ts";

export type * from "./debug-info.ts";
export * from "./debugger.ts";
export { InputError } from "./input-error.ts";
export type * from "./instruction.ts";
export type * from "./media.ts";
export type * from "./playing.ts";
export type * from "./program.ts";
export type * from "./screen.ts";

/** What every emulator gives of a computer with a program loaded. Between calls it stands at a frame boundary. */
export interface BasicMachine {
  /** Runs one frame, or what is left of one, and tells if the program ended or crashed in it. */
  runFrame(): GuestEvent | undefined;
  /** At frame 0: how a program that started a little early has already ended. The first frame will tell of it. */
  readonly pendingEvent?: GuestEvent;
  /** For a disk that has had no input and is still booting: goes on to where its own code begins, and gives that frame. */
  skipBoot?(): number | undefined;
  /** The frame that it would give, with no time passing. */
  bootEnd?(): number | undefined;
  /** Whether the program has met an error and is still tidying up. A frame will soon tell of it. */
  isFailing?(): boolean;
  /** The code that the program will end with, if it is past its last statement and only tidying up. */
  endingDue?(): string | undefined;
  read(address: number, length: number): Uint8Array;
  /** One region of RAM in place, for a quick search, where the machine keeps each word's bytes exchanged. */
  swappedRam?(region: Region): Uint8Array;
  write(address: number, bytes: ArrayLike<number>): void;
  /** Holds exactly these keys, by the names that `Keyboard.chord` gives. */
  holdKeys(keys: Iterable<string>): void;
  /**
   * Yields the keys to hold in each coming frame to enter `text`. The caller runs a frame after each. A chord that is for
   * the program's own reads, and not for the system's editor, may go to `press`, which runs frames until it has been read.
   */
  type(text: string, press?: (chord: readonly string[]) => void): Iterable<readonly string[]>;
  register(name: string): number;
  /** An interpreter's program, as it stands in guest memory. */
  storedLines(): readonly StoredLine[];
  /** An interpreter's variables. Finding them may take a look ahead. */
  variableArea(): Uint8Array;
  /** A variable of the guest's language, or nothing if it does not exist. A caller that has the area may give it. */
  variable(name: string, area?: Uint8Array): GuestValue | undefined;
  /** Where a symbol or bank is now, or nothing if it does not exist yet. */
  locate?(place: Place): number | undefined;
  /** Where the guest has put one of the program's sections. */
  sectionAt?(section: number): number | undefined;
  /** Everything that shaped the last frame's picture, for `Screen.draw`. */
  display(): Uint8Array;
  /** The character shapes in use now. */
  glyphs(): Glyphs;
}

/** One of our own machines, which can also go back. Its debugger may leave it inside a frame. */
export interface Machine<Snapshot = unknown> extends BasicMachine {
  /** The byte arrays at a snapshot's top level are its own, and `restore` copies them. Those of `spare` may be used again. */
  save(spare?: Snapshot): Snapshot;
  restore(snapshot: Snapshot): void;
  /** Lets `explore` run frames, in which no line is counted, and then puts everything back. */
  lookAhead<Result>(explore: () => Result): Result;
  /** A compiled program's own memory as it stands, which has its variables. */
  hunkBytes?(): Uint8Array;
}

/** Gives a machine at frame 0 of a program. The machine that it gave before may no longer be used. */
export type Reloader = (program: Program) => Machine;

export interface Clock {
  readonly framesPerSecond: number;
  /** Of the CPU's clock. A Z80's cycles are its T-states. */
  readonly cyclesPerFrame: number;
}

export interface MemoryMap {
  readonly byteOrder: "le" | "be";
  readonly addressSpace: number;
  /** In order of address. */
  readonly ram: readonly Region[];
  /** The routines that the firmware copies to RAM. */
  readonly firmwareCode?: readonly Region[];
  /** Addresses whose contents `Machine.read` cannot give, such as a chip's registers, each with what is there. */
  readonly unreadable?: readonly (Region & { readonly what: string })[];
}

export interface Keyboard {
  /** The frames down, and then up, in which the firmware registers a key exactly once. */
  readonly hold: number;
  readonly gap: number;
  /** The keys meant by a name such as `T` or `CAPS+SPACE`. Throws an InputError for an unknown one. */
  chord(name: string): readonly string[];
  /** Throws an InputError if `text` cannot be typed. */
  checkTypeable(text: string): void;
}

/** The files that a machine takes, and those that can be made for it. */
export interface FileFormats {
  readonly listingExtensions: readonly string[];
  /** Set where a comment is no part of the program. A byte that is not UTF-8 then comes to `build`, as U+FFFD. */
  readonly dropsComments?: boolean;
  readonly mediaExtensions: readonly string[];
  /** Those that `package` can write, if not all. */
  readonly packageExtensions?: readonly string[];
  /** Whether this file can only be this kind's media, even if another kind is its extension's default. */
  recognises?(content: Uint8Array, name: string): boolean;
  /** The listings as a file for other emulators and real machines, which starts by itself. */
  package(files: readonly ProgramFile[], title: string, extension: string, options?: ListingOptions): Uint8Array;
  /** The same on a disk that also holds `data`, each named by its path there. A path that ends in a slash is a folder. */
  packageWithData?(
    files: readonly ProgramFile[],
    title: string,
    extension: string,
    data: readonly DataFile[],
  ): Uint8Array;
}

/** How a machine's programs end. */
export interface Endings {
  /** A ROM's report, or a number that is returned to a shell. */
  readonly kind: "report" | "return code";
  /** The codes that there are, if they can be listed. */
  readonly codes?: readonly string[];
  /** The codes that end a program without being an error. */
  readonly normalCodes: readonly string[];
  /** The frames that an ending takes to appear on the screen. */
  readonly frames: number;
  /** In the machine's own words. */
  describe(report: Report): string;
}

/** The language of a machine's listings. */
export interface Language {
  /** Set where a variable holds text only if its name has a dollar sign. */
  readonly marksStrings?: boolean;
  /** The byte without which a stored line calls no machine code. */
  readonly usrToken?: number;
  /** The parts of the listings that can be mutated. They are known to build. */
  outline(files: readonly ProgramFile[], options?: ListingOptions): Outline;
  /** At frame 0: starts to count the lines that the program runs, if it has any. The program cannot tell. */
  traceLines(machine: Machine, program: Program): LineTrace | undefined;
  /** A saved program as a listing that builds to the same bytes. A language that has this takes `ListingOptions`. */
  list?(file: string, content: Uint8Array): string;
}

/** The parts that only some machines have. Each method takes a machine that the same model has started. */
export interface Abilities {
  readonly language?: Language;
  readonly debugger?: DebuggerLimits & {
    of(machine: Machine): Debugger;
    /** Where a program can start before frame 0: the same model, but with the CPU held until then. */
    held?(): Model;
  };
  /** Numbered banks of memory, which `Machine.locate` finds. Paged RAM has its regions past the address space. */
  readonly banks?: { readonly regions: readonly Region[] };
  /** Whole numbers that the hardware holds where no address shows them, named as in `sound.edges`. */
  readonly readings?: { readonly names: readonly string[]; read(machine: Machine, name: string): number };
  readonly pointer?: {
    /** Moves the mouse right and down by these counts, and gives the frames after which a program can have seen that. */
    move(machine: Machine, right: number, down: number): number;
    /** Those that share its pins, so that a read of them is a read of the mouse. */
    readonly switches: readonly string[];
  };
  readonly keyReads?: KeyReads<Machine>;
  /** Says how the program is stuck, if that can be proved from where it stands now. It changes nothing. */
  readonly liveness?: { stuck(machine: Machine): Stuck | undefined };
  /** For telling that two runs of programs which differ in a few bytes will go the same way. */
  readonly memoryUse?: {
    /** Gives a byte for each address, which is set if `work` had the guest or the host read or write it, if only looking ahead. */
    during(machine: Machine, work: () => void): Uint8Array;
    /** The addresses at which it differs from a snapshot. Nothing if more differs than bytes whose every use would be seen. */
    differences(machine: Machine, snapshot: unknown): number[] | undefined;
  };
  readonly playing?: Playing<Machine>;
  /** Gives what the serial port has sent since frame 0, from that character on. */
  readonly serial?: { sent(machine: Machine, from: number): string };
  readonly sound?: {
    readonly ticksPerSecond: number;
    readonly channels: readonly SoundChannel[];
    /** Tells `sink` of the sound from now on, but of none while looking ahead. It changes nothing in the machine. */
    listen(machine: Machine, sink: StepSink): SoundSource;
  };
  readonly tape?: Media<Machine>;
  readonly disks?: Media<Machine>;
  /** A machine that stands between frames, as a file for other emulators. */
  readonly snapshotFiles?: {
    readonly extensions: readonly string[];
    write(machine: Machine, extension: string): Uint8Array;
  };
  /** A shell, which runs a program as a command. */
  readonly shell?: {
    /** A word as it must be typed to stay one argument. */
    quote(word: string): string;
    /** Gives what the folders hold at each of the guest's paths, with no machine. */
    finder(invocation: Invocation): (path: string) => Found;
    /** Nothing for a disk, which starts its own programs. */
    commandOf(machine: Machine): RunningCommand | undefined;
    /** Sentences that may explain a failure, such as what the program could not open. */
    hints(machine: Machine): string[];
  };
  /** Slight changes to a program's timing, such as a harmless edit makes. Each gives the function that ends it. */
  readonly delay?: {
    /** At frame 0 of a program that does not boot from its own disk: it starts about this many frames late. */
    start(machine: Machine, frames: number): () => void;
    /** Each statement that an interpreter runs takes about this many more cycles, except while looking ahead. */
    statements?(machine: Machine, cycles: number): () => void;
  };
}

/** How a kind of computer is run on another emulator. */
export interface RemoteModel {
  /** How the emulator comes to frame 0. Evidence keeps it. */
  readonly begins: string;
  /** The part of our picture in which emulators are compared, since their borders differ. */
  readonly paper: Rectangle;
  /** What it takes to see each kind of event, and to type. One that is left out cannot be done. */
  readonly needs: { readonly [Task in "report" | "crash" | "type"]?: readonly RemoteAbility[] };
  /** These take the display of a machine that `start` gives. */
  readonly screen: Pick<Screen, "draw" | "readText" | "cells">;
  start(remote: Remote, ...start: Parameters<Model["start"]>): RemoteMachine;
}

/** Another emulator gives its registers itself. */
export type RemoteMachine = Omit<BasicMachine, "register">;

/** A kind of computer. */
export interface Model extends Abilities {
  readonly name: string;
  readonly configuration: Configuration;
  /** The default ROM, by its name in the firmware catalogue. */
  readonly firmware: string;
  readonly clock: Clock;
  readonly memory: MemoryMap;
  readonly registers: readonly string[];
  readonly screen: Screen;
  readonly keyboard: Keyboard;
  readonly files: FileFormats;
  readonly endings: Endings;
  readonly remote?: RemoteModel;

  /** The same kind with other fittings, such as more memory. Throws an InputError for one that it cannot have. */
  fitted?(options: Readonly<Record<string, string>>): Model;
  build(files: readonly ProgramFile[], options?: ListingOptions): Program;
  /** Boots, loads and starts the program. The machine stands at frame 0. */
  start(firmware: Uint8Array, program: Program, cache?: SnapshotCache): Machine;
  /** Where `start` is slow: a quick way to start programs that differ only a little from this one. */
  reloader?(firmware: Uint8Array, program: Program, cache?: SnapshotCache): Reloader;
}
