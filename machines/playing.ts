/** What it takes to play a program that has no case. `machine.ts` exports these. */

import type { GuestValue, Region, Report } from "./program.ts";

/**
 * The system's editor, while it takes a line for the program. It is `busy` until it wants a key, and `spoilt` once a key
 * that was meant for the program has gone into the line.
 */
export type Prompt = "number" | "text" | "busy" | "spoilt";

/** The machine's own memory from `start` on, and not a copy. */
export interface Area {
  readonly start: number;
  readonly bytes: Uint8Array;
}

export const areaOf = (memory: Uint8Array, { start, end }: Region): Area => ({
  start,
  bytes: memory.subarray(start, end),
});

export interface Playing<Machine> {
  /** The keys and switches that a player has, in the groups that one read shows. None resets the machine. */
  readonly controls: readonly (readonly string[])[];
  /** The key that makes a letter a capital. */
  readonly shift?: string;
  /** By custom, the button that ends a program. */
  readonly quit?: string;
  /** The button that opens the system's menus. It is the program's only once that has been seen to read it. */
  readonly menu?: string;
  /** A switch that shows in the same register as the mouse's movement. */
  readonly besidePointer?: string;
  /** The word that counts frames since the machine was switched on, and seeds BASIC's RND. It is never below `least`. */
  readonly frameCounter?: { readonly at: number; readonly least: number };
  /** What a program that compares its input with this byte may be looking for: characters, or the names of keys. */
  meaningsOf(code: number): readonly string[];
  /** Whether the program has gone wrong, and has neither ended nor been stopped by its player. */
  isError(report: Report): boolean;
  /** Where that can be told. */
  prompt?(machine: Machine): Prompt | undefined;
  /** For an interpreter's program: whether it waits for a key, or has looked for one in the last frame. */
  listens?(machine: Machine): boolean;
  /** Whether the program sleeps, and the system is keeping keys for it. No read of a key shows that. */
  awaitsQueue?(machine: Machine): boolean;
  /** Where there is no `prompt`: whether the program is known to wait for a line, of which some may have been typed. */
  awaitsLine?(machine: Machine): boolean;
  /** The variables of the guest's language as they stand, with no look ahead. So these serve inside a frame. */
  variables(machine: Machine): Iterable<readonly [name: string, read: () => GuestValue | undefined]>;
  variable(machine: Machine, name: string): GuestValue | undefined;
  /** Where machine code may keep its variables, if not only in its own sections. It leaves out the display. */
  workspace?(machine: Machine): readonly Area[];
}
