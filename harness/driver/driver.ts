/** What a step can do with a machine, and learn from it. */

import type {
  CodePoint,
  CommandResult,
  Crash,
  DebugCommand,
  GuestValue,
  MediumChange,
  Model,
  Place,
  Program,
  Region,
  Report,
  SourceLine,
} from "../../machines/machine.ts";
import type { Framing } from "../base/framing.ts";
import { CodeMap } from "../program/code-map.ts";
import type { Block } from "./block.ts";
import { describeCrash, describeStuck, ENDING_STEPS } from "./events.ts";
import type { Input, Passes, RowSummary, TimedEvent, TimedStuck } from "./facts.ts";
import { Failure } from "./failure.ts";
import type { PressTimes } from "./key-press.ts";
import type { Listened, SoundWait } from "./listening.ts";
import type { Probe } from "./probe.ts";
import type { ClipRequest, Recorder, Recording } from "./recording.ts";
import { rule } from "./rules.ts";
import type { View } from "./view.ts";

/** Closing a window takes about 30. */
const MOST_FRAMES_TO_LEAVE = 1000;

export type TimedReport = TimedEvent & Report;

export type ProgramState =
  | { readonly kind: "running" }
  /** `expected` is set once a step has said that it expects this ending. */
  | { readonly kind: "ended"; readonly report: TimedReport; readonly expected: boolean }
  | { readonly kind: "stuck"; readonly stuck: TimedStuck }
  | { readonly kind: "crashed"; readonly crash: TimedEvent & Crash };

/** A line of source stands for its first instruction. */
export type Point = CodePoint | { readonly source: SourceLine };

export type Command = Exclude<DebugCommand, { do: "reach" }> | ({ readonly do: "reach" } & Point);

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

/** The screen, and its rows with only the program's own text. */
export interface Reading {
  readonly view: View;
  readonly rows: readonly string[];
}

/** What a step waits for on the screen. */
export interface ScreenWait {
  accepts(reading: Reading): boolean;
  /** How long printing can pause before it adds to what was accepted. */
  printingFrames?(rows: { before?: Reading["rows"]; now: Reading["rows"] }): number;
  /** Whether what was accepted is only a stage in printing. `later` has the rows of each of those frames. */
  isUnsettled?(rows: { before?: Reading["rows"]; now: Reading["rows"]; later: Reading["rows"][] }): boolean;
  /** What must not be seen in the `frames` after a reading is accepted, or with `awaitsAnswer` before the last key is answered. */
  readonly reappearance?: { readonly frames: number; readonly awaitsAnswer?: boolean; isIn(reading: Reading): boolean };
  /** Set if what is accepted may be left from before the last key, and must then outlast the program's answer to that. */
  readonly outlastsKey?: boolean;
  /**
   * Where the program only adds lines, the words must be in the new ones if an earlier step `saw` them, or if they are as
   * `old` as the answer before the last. Where typed lines are checked `inTurn`, they must be whatever their age.
   */
  readonly newLinesIf?: "saw" | "old" | "inTurn";
  /** Set if `reappearance` is not to be waited out, unless it was on the screen before the last key. */
  readonly refusesNew?: boolean;
}

/** How a wait for the screen ended. */
export interface ScreenOutcome extends Reading {
  readonly unsettled?: true;
  /** Set if it ended early, because the screen has what `refusesNew` refuses. */
  readonly isNew?: true;
  /** Set if what it waited for was left from before the last key, and went. A record does not have it. */
  readonly wasStale?: boolean;
  /** Set if `rows` has only the lines that were added since the last key. Nor has a record this. */
  readonly isAddedOnly?: boolean;
}

export interface StillWait {
  /** Set if the picture is to be of this very frame. */
  readonly isExact?: boolean;
  /** If given, a pause in a drawing is waited out, to a screen which this accepts in place of the present one. */
  outlastsPause?(now: Reading, later: Reading): boolean;
  readonly precedesInput?: boolean;
  /** Set if a routine has been run, which may have drawn before the first frame. */
  readonly followsRoutine?: boolean;
}

/** What a step waits for on the serial port. */
export interface SerialWait {
  /** `text` is what was sent from the character `start` on, which is `from` or later. */
  accepts(text: string, start: number): boolean;
  readonly from: number;
  /** How far before the newest characters anything that is accepted, and what decides that, can begin. */
  readonly reach: number;
}

/** How a program came to an end: a report's code, or "stuck". */
export interface ProgramEnd {
  readonly frame: number;
  readonly how: string;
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
  /** The frame in which a press that lasts until it is read was read. */
  read?(frame: number): void;
  stuck?(stuck: TimedStuck): void;
  leaving?(end: ProgramEnd): void;
}

/** The machine before some input, the switches that show it, and the frames for which it is still arriving. */
export interface Unanswered {
  readonly before: unknown;
  readonly keys: readonly string[];
  readonly arrivesIn: number;
  /** Once a wait for the screen has let time pass: the machine as the input left it, and its frame. */
  readonly after?: { readonly machine: unknown; readonly frame: number };
}

/** What a driver knows that its machine does not. It is plain data, and never changed in place. */
export interface DriverState {
  readonly program: ProgramState;
  /** While a program that has run its last statement tidies up: since when, and how it will end. */
  readonly leaving?: ProgramEnd;
  readonly keysDown: readonly string[];
  /** The screen as the program left it, until a key or a routine gives the system something else to show. */
  readonly lastScreen?: View;
  /** Whether the program has yet to see that the last press is over. After typing at an editor, it is not known to have. */
  readonly releaseUnseen?: boolean;
  /** The places in the program that read that press. */
  readonly pressSites?: readonly string[];
  /** Set if the last step gave input that the program may still be acting on, and steps have only watched the screen since. */
  readonly unanswered?: Unanswered;
  /** What was unusual in the last press, which may explain a check that fails before another key goes down. */
  readonly pressNote?: string;
  /** The screen at the last key of each of the last few presses or typed lines, the latest first. */
  readonly entered?: readonly View[];
  /** What has been typed at a console, which shows it. */
  readonly echoed?: string;
  /** The last keys, if they were pressed until they were read, and the screen as they went down. */
  readonly lastKey?: { readonly keys: readonly string[]; readonly view: View; readonly isWaitedOut?: true };
}

/**
 * A step's only source of facts: a running machine, or the record of one. Every `limit` is a frame number, and a wait
 * that comes to nothing ends there.
 */
export abstract class Driver {
  frame = 0;
  /** Set if a table's handshake writes to the guest, which may then wait for that in a loop that nothing else can end. */
  sendsRows = false;
  protected state: DriverState = { program: { kind: "running" }, keysDown: [] };
  private listener: StepListener = {};
  private map: CodeMap | undefined;
  /** False for a record from before the rules of a verdict, which lacks the facts that they need. */
  readonly appliesRules: boolean = true;

  constructor(
    readonly model: Model,
    readonly program: Program,
  ) {}

  get codeMap(): CodeMap {
    this.map ??= new CodeMap(this.program.debugInfo, this.model.memory, (section) => this.sectionAt(section));
    return this.map;
  }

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

  get pressNote(): string | undefined {
    return this.state.pressNote;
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
    const isPress = keys.some((key) => !this.keysDown.includes(key));
    this.state = {
      ...this.state,
      keysDown: keys,
      ...(isPress && { lastScreen: undefined, pressNote: undefined, lastKey: undefined }),
    };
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
    const { lastKey } = this.state;
    if (lastKey && frames > 0) this.state = { ...this.state, lastKey: { ...lastKey, isWaitedOut: true } };
    this.passTo(this.frame + frames);
  }

  noteInput(input: Input): void {
    this.listener.input?.(input);
  }

  /** Holds these keys as one stroke of typing. A stroke that the program is not there to take fails. */
  protected strike(keys: readonly string[]): void {
    if (keys.some((key) => !this.keysDown.includes(key))) this.requireNotEnded("before a key was typed");
    this.holdKeys(keys);
  }

  /** How the program has ended, is ending or is stuck, unless a step has expected that. */
  unexpectedEnd(): ProgramEnd | undefined {
    if (!this.appliesRules) return undefined;
    if (this.state.leaving) return this.state.leaving;
    if (this.programState.kind === "running" || this.programState.kind === "stuck") {
      // A poke or a register can set a stuck program going again, so it is asked each time.
      const stuck = this.findStuck();
      this.state = { ...this.state, program: stuck ? { kind: "stuck", stuck } : { kind: "running" } };
      if (stuck) this.listener.stuck?.(stuck);
    }
    const state = this.programState;
    if (state.kind === "stuck") return { frame: state.stuck.frame, how: "stuck" };
    return state.kind === "ended" && !state.expected
      ? { frame: state.report.frame, how: state.report.code }
      : undefined;
  }

  /** Rule 1. `when` completes "the program had ended …". */
  requireAlive(when: string): void {
    if (this.state.leaving) this.awaitEvent(this.frame + MOST_FRAMES_TO_LEAVE);
    this.requireNotEnded(when);
    this.requireNotStuck(when);
  }

  requireNotStuck(when: string): void {
    if (!this.unexpectedEnd() || this.programState.kind !== "stuck") return;
    const advice = "If it is meant to stop there, read its final state with `wait` and `expect`.";
    throw new Failure("timeout", `the program was stuck ${when}: ${describeStuck(this, this.programState.stuck)}`, {
      details: [rule(1, advice)],
    });
  }

  /** The part of rule 1 that costs nothing to ask. */
  requireNotEnded(when: string): void {
    const { programState: state, model } = this;
    if (state.kind === "crashed") throw new Failure("crash", describeCrash(this, state.crash), { event: state.crash });
    if (state.kind !== "ended" || state.expected || !this.appliesRules) return;
    const event = state.report;
    const step = `${ENDING_STEPS[model.endings.kind]}: ${event.code}`;
    throw new Failure(
      "report",
      `the program had ended ${when}: ${model.endings.describe(event)}, at frame ${event.frame}`,
      {
        event,
        details: [rule(1, `If it is meant to end there, put \`${step}\` before this step.`)],
      },
    );
  }

  protected noteRead(frame: number): void {
    this.listener.read?.(frame);
  }

  protected noteLeaving(leaving: ProgramEnd): void {
    this.state = { ...this.state, leaving };
    this.listener.leaving?.(leaving);
  }

  protected noteEvent(event: TimedEvent): void {
    // A command that is typed after an expected ending has a report of its own, which is not a program's.
    const before = this.programState;
    const expected = before.kind === "ended" && before.expected && event.kind === "report" && event.line === 0;
    const program: ProgramState =
      event.kind === "crash" ? { kind: "crashed", crash: event } : { kind: "ended", report: event, expected };
    this.state = { ...this.state, program, leaving: undefined };
    this.listener.event?.(event);
  }

  protected abstract sectionAt(section: number): number | undefined;
  protected abstract findStuck(): TimedStuck | undefined;
  protected abstract setSwitches(keys: readonly string[]): void;

  abstract passTo(frame: number): void;
  /** Passes to the end of a disk's boot, unless that is over or there has been input. */
  abstract passBoot(): void;
  /** Rule 2. Passes to where the program would get `keys`, if only its system would now and that comes `within`. */
  abstract awaitReader(keys: readonly string[], within: number): void;
  /** Rule 2. Gives the frame in which the key was read. One that never is stays down. */
  abstract pressUntilRead(keys: readonly string[], times: PressTimes): number | undefined;
  /** Types with the keys that are down staying down throughout. Tells whether the program is known not to have read it. */
  abstract type(text: string): { readonly unread: boolean };
  abstract write(at: number, bytes: readonly number[]): void;
  abstract moveMouse(right: number, down: number): void;
  abstract changeMedium(change: MediumChange): void;
  /** Keeps the frames that pass from now on. The caller brings the `recorder`, so that no other loads its encoders. */
  abstract record(request: ClipRequest, recorder: Recorder): Recording;
  /** Runs until a sound that began by `limit` has lasted long enough, or none can. */
  abstract awaitSound(wait: SoundWait, limit: number): Listened;
  /** Where a symbol is now, if the program is in memory. */
  abstract locate(place: { readonly symbol: string }): number | undefined;
  /** The address `offset` bytes into a symbol, a bank or the observer, once that exists. */
  abstract awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined;
  /** Stops inside a frame, and looks. Gives nothing at `limit`, or if the program ends before a routine returns. */
  abstract perform(command: Command, limit: number): (Observation & CommandResult) | undefined;
  /** Looks the next time that the program comes to a point. A record need not keep every such look. */
  abstract lookAt(point: Point, limit: number): Observation | undefined;
  /** Lets `frames` pass, and times each pass from the one point to the other. */
  abstract timePasses(from: Point, to: Point, frames: number): Passes;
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
   * Runs until the screen is accepted and has settled, with no reappearance in the frames that follow. Looking for that
   * takes no time. Failing that, gives the screen at `limit`, or the later one that has the reappearance.
   */
  abstract awaitScreen(wait: ScreenWait, limit: number): ScreenOutcome;
  /** Rule 5. Runs until the framed part of the picture is still, if it soon will be. */
  abstract awaitStill(framing: Framing, wait: StillWait): void;
  /**
   * Rule 4. Runs until the program has acted on the last input, if it is still at that and `isTrue` will then differ. What
   * the input has made true already is left so. Tells whether that was looked into, which a record does not keep.
   */
  abstract awaitAnswer(isTrue: (read: Observation["read"]) => boolean): boolean;
  /** All that the serial port has sent, when that is first accepted, or else at `limit`. */
  abstract awaitSerial(wait: SerialWait, limit: number): string;
  /** Runs until the program next ends or crashes. */
  abstract awaitEvent(limit: number): void;
  /** Runs on to where the program has ended or is stuck, if that comes in the next `frames`. Otherwise no time passes. */
  abstract runToEndWithin(frames: number): void;
  /** Rule 3. Runs on to an error or a crash that comes in the next `frames`. If none does, gives any other end in them. */
  abstract finish(frames: number): ProgramEnd | undefined;
  /** Rule 6. Gives what `search` finds, which may `rewind` the guest. No time passes. */
  abstract chooseJunk(search: (rewind: () => void) => number | undefined): number | undefined;
  /** Does `work`, of which a record has only the summary. `rewind` puts the guest back to where the work began. */
  abstract summarise(work: (rewind: () => void) => RowSummary): RowSummary;
}
