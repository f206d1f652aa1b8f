/** What the debugger needs of the machine that it controls. */

import type { Crash, GuestEvent, Machine, StoredLine } from "../../machine.ts";
import type { Z80 } from "../../z80/z80.ts";
import type { VariableArea } from "../basic/assignment.ts";

/** Places in a ROM. The CPU is to stop at one of them, if `holds` then. */
export interface Moment {
  readonly addresses: readonly number[];
  holds(): boolean;
}

/** The ROM's BASIC interpreter. */
export interface Basic {
  readonly variables: VariableArea;
  /** Between two statements, where the ROM holds no address of a variable. */
  readonly betweenStatements: Moment;
  /** Where a GO SUB can be put in. */
  readonly beforeStatement: Moment;
  /** Moves the CPU to one of those moments, if it is as good as there already. */
  alignWithStatement?(): void;
  /** Whether the ROM only waits, for a key or for time to pass. Variables can then be moved too. */
  isIdle(): boolean;
  /** Where a program that is over can be given a statement without typing: does so, and tells if it has. */
  runEmptyCommand?(): boolean;
  /** Whether the program is over, and the editor waits with an empty line. */
  isOver(): boolean;
  /** Does what GO SUB does. Gives the moment at which its RETURN has been obeyed. */
  goSub(line: number): Moment;
  lines(): readonly StoredLine[];
  /** The line in progress. */
  line(): number | undefined;
}

export interface DebugTarget {
  readonly machine: Machine;
  readonly z80: Z80;
  readonly tstatesPerFrame: number;
  readonly basic: Basic;
  /** Runs what is left of the frame, unless a listener stops the CPU. */
  advance(): GuestEvent | undefined;
  isStopped(): boolean;
  /** A report or crash that the end of the frame will tell of. */
  eventDue(): GuestEvent | undefined;
  raise(crash: Crash): void;
  /** A core that tells of each write. */
  watchingCore(): WebAssembly.Module;
  /** Whether two addresses are one byte of RAM is told by this being the same for both. */
  cellAt(address: number): number;
  /** False of an address that the hardware runs for its own ends. */
  isProgram(address: number): boolean;
  /** Makes the hardware fit for a routine to be called. Gives what `reclaim` needs to undo that. */
  lend(): number;
  reclaim(lent: number): void;
}
