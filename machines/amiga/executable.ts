/** A program as the Amiga runs it. */

import type { GuestValue, Program, Report, SourceLine } from "../machine.ts";
import type { Hunk } from "./media/hunk.ts";

/** A machine with the executable loaded. */
export interface Guest {
  read(address: number, length: number): Uint8Array;
  /** The address of one of the executable's symbols. */
  symbol(name: string): number | undefined;
}

/** What the compiler knows of its program while it runs. */
export interface Language {
  /** Of the global variables. */
  readonly names: readonly string[];
  variable(guest: Guest, name: string): GuestValue | undefined;
  /** The address of a memory bank, or nothing if it is not allocated. */
  bank(guest: Guest, number: number): number | undefined;
  /** The code that the program is going to return, once it has met an error. */
  failure(guest: Guest): number | undefined;
  /** Whether it has run its last statement. */
  isLeaving(guest: Guest): boolean;
  /** How the program ended. Ask as it returns, while its hunks are still loaded. */
  report(guest: Guest, returnCode: number): Report;
}

/** Where code of one of a listing's statements starts, in the first hunk. A statement can have several such places. */
export interface StatementStart {
  readonly offset: number;
  /** From 1 within its line. */
  readonly number: number;
  readonly source: SourceLine;
}

export interface Executable {
  /** What the guest calls its file. */
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly hunks: readonly Hunk[];
  readonly symbols: ReadonlyMap<string, { readonly hunk: number; readonly offset: number }>;
  readonly debugInfo?: Program["debugInfo"];
  readonly compiled?: Program["compiled"];
  readonly language?: Language;
  readonly statements?: readonly StatementStart[];
}
