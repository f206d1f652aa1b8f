/** What a step can do with a machine, and learn from it. */

import type { Crash, DebugCommand, GuestValue, Model, Place, Program, Region, Report } from "../../machines/machine.ts";
import type { Block } from "./block.ts";
import type { Input, RowSummary, TimedEvent } from "./facts.ts";
import { Failure } from "./failure.ts";
import type { Probe } from "./probe.ts";
import type { View } from "./view.ts";

export type TimedReport = TimedEvent & Report;

export type ProgramState =
  | { readonly kind: "running" }
  /** `expected` is set once a step has said that it expects this ending. */
  | { readonly kind: "ended"; readonly report: TimedReport; readonly expected: boolean }
  | { readonly kind: "crashed"; readonly crash: TimedEvent & Crash };

/** A block as it stands in memory. */
export interface Contents {
  readonly at: number;
  readonly bytes: Uint8Array;
}

/** One look at the guest. */
export interface Observation {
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
export interface Reappearance {
  readonly frames: number;
  isIn(view: View): boolean;
}

/** A second program that must draw the same. Its picture is taken after `wait` frames, or else once it has ended. */
export interface Reference {
  readonly wait?: number;
  readonly within?: number;
  /** A method, so that evidence keeps no path. */
  build(): Program;
}

/** Told of what happens during a step. `event` may throw, to end the step there. */
export interface StepListener {
  input?(input: Input): void;
  event?(event: TimedEvent): void;
}

/** What a driver knows that its machine does not. It is plain data, and never changed in place. */
export interface DriverState {
  readonly program: ProgramState;
  readonly keysDown: readonly string[];
}

/**
 * A step's only source of facts: a running machine, or the record of one. Every `limit` is a frame number, and a wait
 * that comes to nothing ends there.
 */
export abstract class Driver {
  frame = 0;
  protected state: DriverState = { program: { kind: "running" }, keysDown: [] };
  private listener: StepListener = {};

  constructor(
    readonly model: Model,
    readonly program: Program,
  ) {}

  get programState(): ProgramState {
    return this.state.program;
  }

  /** The report with which the program last ended. */
  get ending(): TimedReport | undefined {
    return this.programState.kind === "ended" ? this.programState.report : undefined;
  }

  get keysDown(): readonly string[] {
    return this.state.keysDown;
  }

  beginStep(listener: StepListener): void {
    this.listener = listener;
  }

  /** Notes that a step has expected the way in which the program ended. */
  expectEnding(): void {
    const { program } = this.state;
    if (program.kind === "ended") this.state = { ...this.state, program: { ...program, expected: true } };
  }

  /** Holds exactly these keys from now on. */
  holdKeys(wanted: readonly string[]): void {
    const keys = [...new Set(wanted)];
    if (keys.join() === this.keysDown.join()) return;
    if (keys.some((key) => !this.keysDown.includes(key))) this.refuseKeyForShell();
    this.state = { ...this.state, keysDown: keys };
    this.setSwitches(keys);
    this.noteInput({ frame: this.frame, keys });
  }

  /** Does `work` with these keys down too, and then lets them go. */
  withKeys(keys: readonly string[], work: () => void): void {
    const before = this.keysDown;
    this.holdKeys([...before, ...keys]);
    work();
    this.holdKeys(before);
  }

  wait(frames: number): void {
    this.passTo(this.frame + frames);
  }

  noteInput(input: Input): void {
    this.listener.input?.(input);
  }

  protected noteEvent(event: TimedEvent): void {
    const program: ProgramState =
      event.kind === "crash" ? { kind: "crashed", crash: event } : { kind: "ended", report: event, expected: false };
    this.state = { ...this.state, program };
    this.listener.event?.(event);
  }

  /** A key would go to the shell, whose echo could then pass for the program's. */
  private refuseKeyForShell(): void {
    const { program } = this.state;
    if (program.kind !== "ended" || program.expected || this.model.endings.kind !== "return code") return;
    const event = program.report;
    if (this.listener.input)
      throw new Failure("report", `the program had already exited, at frame ${event.frame}, when a key was pressed`, {
        event,
        details: ["To type into the shell, put an `exits` step first."],
      });
  }

  protected abstract setSwitches(keys: readonly string[]): void;

  abstract passTo(frame: number): void;
  /** Types with the keys that are down staying down throughout. */
  abstract type(text: string): void;
  abstract write(at: number, bytes: readonly number[]): void;
  abstract moveMouse(right: number, down: number): void;
  /** The address `offset` bytes into a symbol, a bank or the observer, once that exists. */
  abstract awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined;
  /** Stops inside a frame, and looks. Gives nothing at `limit`, or if the program ends before a routine returns. */
  abstract perform(command: DebugCommand, limit: number): (Observation & { readonly cycles: number }) | undefined;
  abstract setRegister(name: string, value: number): void;
  abstract protect(region: Region): void;
  /** The screen of a second program, on a machine of its own. */
  abstract referenceView(reference: Reference): View;

  /** Looks now. */
  abstract look(): Observation;
  /** Looks now, the first time in a step, and after that a frame later each time. */
  abstract lookAgain(): Observation;
  abstract awaitBlock(request: BlockRequest, limit: number): Observation | undefined;
  /** Why the last `awaitBlock` came to nothing, if there is more to say than that. */
  abstract whyIncomplete(request: BlockRequest): string | undefined;
  /** The screen now. For a screenshot, `name` tells a record which picture it kept. */
  abstract view(name?: string): View;
  /**
   * Runs until `accept` holds for the screen, and `reappearance` is not seen in the frames that follow. Looking for it
   * takes no time. Failing that, gives the screen at `limit`, or the later one on which it reappeared.
   */
  abstract awaitView(accept: (view: View) => boolean, limit: number, reappearance?: Reappearance): View;
  /** All that the serial port has sent, when that is first accepted, or else at `limit`. */
  abstract awaitSerial(accept: (text: string) => boolean, limit: number): string;
  /** Runs until the program next ends or crashes. */
  abstract awaitEvent(limit: number): void;
  /** After the last step: tells of an error or a crash that has come, if no frame has yet. */
  abstract finish(): void;
  /** Does `work`, of which a record has only the summary. `rewind` puts the guest back to where the work began. */
  abstract summarise(work: (rewind: () => void) => RowSummary): RowSummary;
}
