import type { Errand, GuestValue, Place, Program, Region } from "../../machines/machine.ts";
import type { Reference } from "../case/screenshot.ts";
import type { Probe } from "../case/terms.ts";
import type { Input, RowSummary, TimedEvent } from "../evidence/format.ts";
import type { Block } from "./block.ts";
import type { View } from "./view.ts";

/** A block as it stands in memory. */
export interface Contents {
  readonly at: number;
  readonly bytes: Uint8Array;
}

/** One look at the guest, at a frame boundary. */
export interface Sighting {
  /** Counted from 1 within the step. */
  readonly number: number;
  readonly frame: number;
  readonly block?: Contents;
  /** A table's input. */
  readonly input?: Contents;
  /** Valid until time moves on. */
  read(probe: Probe): GuestValue | undefined;
}

export interface BlockRequest {
  readonly observer: Block;
  /** Clear the marker first, and accept only a completion written after that. */
  readonly fresh: boolean;
  /** A table's input, whose marker the guest must have cleared. */
  readonly input?: Block;
}

/** What must not be seen in the `frames` after a view is accepted. */
export interface Relapse {
  readonly frames: number;
  isIn(view: View): boolean;
}

/** Told of what happens during a step. `event` may throw, to end the run there. */
export interface Listener {
  input(input: Input): void;
  event(event: TimedEvent): void;
}

/**
 * The judge's only source of facts: a running machine, or the record of one. Every `limit` is a frame number, and a
 * wait that comes to nothing ends there.
 */
export interface Witness {
  readonly frame: number;
  readonly program: Program;
  beginStep(index: number, listener: Listener): void;

  passTo(frame: number): void;
  /** Holds exactly these keys from now on. */
  holdKeys(keys: readonly string[]): void;
  /** Types with `held` staying down throughout. */
  type(text: string, held: readonly string[]): void;
  write(at: number, bytes: readonly number[]): void;
  moveMouse(right: number, down: number): void;
  /** The address `offset` bytes into a symbol, a bank or the observer, once that exists. */
  awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined;
  /** Stops inside a frame, and looks. Gives nothing at `limit`, or if the program ends before a routine returns. */
  perform(errand: Errand, limit: number): (Sighting & { readonly tstates: number }) | undefined;
  setRegister(name: string, value: number): void;
  protect(region: Region): void;
  /** The screen of a second program, on a machine of its own. */
  referenceView(reference: Reference): View;

  /** Looks now. */
  look(): Sighting;
  /** Looks now, the first time in a step, and after that a frame later each time. */
  lookAgain(): Sighting;
  awaitBlock(request: BlockRequest, limit: number): Sighting | undefined;
  /** Why the last `awaitBlock` came to nothing, if there is more to say than that. */
  whyIncomplete(request: BlockRequest): string | undefined;
  /** The screen now. For a screenshot, `name` tells a record which picture it kept. */
  view(name?: string): View;
  /**
   * The first view that is accepted with no relapse to come. Or else the one at `limit`, or the relapse that spoils it.
   * Looking for a relapse takes no time.
   */
  awaitView(accept: (view: View) => boolean, limit: number, relapse?: Relapse): View;
  /** All that the serial port has sent, when that is first accepted, or else at `limit`. */
  awaitSerial(accept: (text: string) => boolean, limit: number): string;
  awaitEvent(limit: number): void;
  /** At the end of the last step: tells of an error or a crash that has come, if no frame has yet. */
  finish(): void;
  /** Does `work`, of which a record has only the summary. `rewind` puts the guest back to where the work began. */
  summarise(work: (rewind: () => void) => RowSummary): RowSummary;
}
