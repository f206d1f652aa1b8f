/** Control of a machine between instructions, as a debugger has it. `machine.ts` exports these. */

import type { GuestEvent, Region } from "./program.ts";

/** Runs the machine to a moment. When it is done, the machine stands inside a frame. */
export type DebugCommand = Readonly<
  | { do: "reach"; address: number }
  | { do: "call"; address: number; interrupts: boolean }
  | { do: "gosub"; line: number }
  | { do: "assign"; variables: Readonly<Record<string, number | string>> }
>;

/** How the CPU came to a reset, or to a write that was forbidden. */
export interface Trail {
  /** The instruction that did it. */
  readonly culprit: number;
  /** The last instruction in RAM, and the last jump made from there. */
  readonly inRam?: number;
  readonly jump?: { readonly from: number; readonly to: number };
  /** The line of BASIC that was running. */
  readonly line?: number;
}

export interface Debugger {
  /**
   * Yields as each frame ends, with what `runFrame` would have told. Returns the cycles that the command took, or
   * nothing if the program ended before a routine could return.
   */
  perform(command: DebugCommand): Generator<GuestEvent | undefined, number | undefined>;
  /** For the routine, if a call comes before the next frame, and otherwise for the program. */
  setRegister(name: string, value: number): void;
  /** From now on, the CPU's writing there is a crash. */
  protect(region: Region): void;
  /** Follows every instruction, slowly, once this many frames have run. Gives the trail of the next crash. */
  follow(fromFrame: number): () => Trail | undefined;
}

/** What a case may ask of a machine's debugger. */
export interface DebuggerLimits {
  /** The largest value of each register. */
  readonly registers: Readonly<Record<string, number>>;
  /** Those that a routine may not count on, with the flags. None overlaps another. */
  readonly dataRegisters: readonly string[];
  /** Whether a routine can be called with interrupts on. */
  readonly interrupts: boolean;
  /** Whether the picture shows at once what a routine has drawn. */
  readonly showsAtOnce: boolean;
  /** Throws an InputError if no variable of that name could take this value. */
  checkAssignment(name: string, value: number | string): void;
}
