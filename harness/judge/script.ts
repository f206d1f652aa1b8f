/** What the judge carries out: planned steps, and the setting that they were planned in. */

import type { Model, Program, SourceLine } from "../../machines/machine.ts";
import type { Block, Field, Fields } from "../driver/block.ts";
import type { Params } from "../expressions/terms.ts";
import type { Domain } from "../generate/domain.ts";

export interface ExpectedReport {
  readonly code: string;
  readonly line?: number;
  readonly statement?: number;
}

/** What a step does, with times in frames. Evidence keeps this, so it holds nothing that reformatting would change. */
export type Action = { readonly do: string } & Readonly<Record<string, unknown>>;

/** What another emulator must offer for a step, or be able to see. */
export type RemoteNeed = "keys" | "write" | "picture" | "type" | "report";

/** All that the rest of the harness may know of a step. */
export interface Traits {
  /** It compares something, and so can catch a control. */
  readonly checks?: boolean;
  /** It presses a key, moves the mouse or runs a routine, so an ending from before it is not its doing. */
  readonly givesInput?: boolean;
  /** It fails if the program has ended or is stuck, since it gives input or claims something over time. */
  readonly needsLiveProgram?: boolean;
  /** It waits for the program to do something, so its time counts from the end of a disk's boot. */
  readonly awaitsProgram?: boolean;
  /** It runs a routine, and gives the program no time of its own. */
  readonly borrowsCpu?: boolean;
  /** It changes the guest in some other way. */
  readonly writes?: boolean;
  /** No frame passes during it. */
  readonly instant?: boolean;
  /** It checks what the steps after it make the program do, so time must pass later. */
  readonly watchesLaterSteps?: boolean;
  /** It takes at least this many frames. */
  readonly leastFrames?: number;
  /** It does nothing but let those frames pass. */
  readonly onlyWaits?: boolean;
  /** What it waits for may come while the program is still acting on the last input. */
  readonly watchesAnswer?: boolean;
  /** It stops the CPU inside a frame, and measures the cycles that it took. */
  readonly timed?: boolean;
  /** The ending that it expects. */
  readonly expects?: ExpectedReport;
  /** What a control can call it, if it has no `id`. */
  readonly name?: string;
  /** Without this, it cannot run on another emulator. */
  readonly remote?: readonly RemoteNeed[];
}

export interface PlannedStep<Context> {
  /** Its key in a case. */
  readonly kind: string;
  readonly action: Action;
  readonly traits: Traits;
  /** The exports of the oracle module that it calls, and the symbols that it names. */
  readonly oracles: readonly string[];
  readonly symbols: readonly string[];
  /** Why it could not fail. It is refused when its turn comes, so that it hides no failure of the steps before it. */
  readonly refusal?: string;
  /** Throws an InputError if the built program lacks something that the step names. */
  checkProgram(program: Program): void;
  run(context: Context): void;
}

/** A number, or a symbol whose address the program gives. */
export type Address = number | { readonly symbol: string; readonly offset?: number };

/** An address; a line or a label of BASIC; or a line of a source file. */
export type WrittenPoint = Address | { readonly line: string } | SourceLine;

/** A routine to run. `tstates` is its budget, in the CPU's cycles. */
export type Routine = Readonly<
  ({ do: "call"; at: Address; interrupts?: true; preserves?: readonly string[] } | { do: "gosub"; line: string }) & {
    tstates?: number;
  }
>;

/** One of a routine's arguments or results. */
export interface Operand extends Field {
  readonly home:
    | { readonly kind: "register" | "variable"; readonly name: string }
    | { readonly kind: "memory"; readonly at: Address }
    | { readonly kind: "tstates" };
}

export interface TableRoutine {
  readonly routine: Routine;
  readonly given: readonly Operand[];
  readonly results: readonly Operand[];
}

export interface Table {
  /** The oracle that gives each row's answer, and the time for a batch as it was written. */
  readonly expect: string;
  readonly within?: string;
  readonly input?: Block;
  /** In place of an input and an observer. */
  readonly routine?: TableRoutine;
  readonly rows: readonly Fields[];
  /** Where the rows came from, if they were not written out. */
  readonly generated?: { readonly seed: number; readonly domain: Domain; readonly digest: string };
  /** Set where all that matters is whether a row fails: the table then stops at the first, and shrinks nothing. */
  readonly forMutants?: boolean;
}

/** What a case says beside its steps. */
export interface Setting {
  readonly model: Model;
  readonly params: Params;
  readonly observer?: Block;
  /** Whether the guest writes its observer only once, so that its marker must not be cleared. */
  readonly once: boolean;
  readonly table?: Table;
  /** The frames after the last step in which an error or a crash still fails the run. */
  readonly lookahead: number;
}

export const DEFAULT_LOOKAHEAD = 250;

/** How long any wait lasts, in frames, unless it says otherwise. */
export const DEFAULT_WITHIN = 1000;
