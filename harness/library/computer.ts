/** A running machine, for a test written in TypeScript. Its words and defaults are those of a case's steps. */

import { extname } from "node:path";
import {
  type GuestEvent,
  type GuestValue,
  InputError,
  type Machine,
  type Model,
  type Program,
  type Report,
} from "../../machines/machine.ts";
import { requireFeature } from "../case/features.ts";
import type { MonitorAction } from "../case/monitor-steps.ts";
import { DEFAULT_WITHIN } from "../case/plan.ts";
import { requireSymbol } from "../case/symbol-file.ts";
import type { TimedEvent } from "../evidence/format.ts";
import type { Rgba } from "../evidence/pictures.ts";
import { encodePng } from "../evidence/png.ts";
import { writeOutput } from "../files.ts";
import type { Aftermath } from "../judge/aftermath.ts";
import type { Entry } from "../judge/hearing.ts";
import { isShown } from "../judge/screen.ts";
import { outsideRam } from "../observe/location.ts";
import { DisplayView, forNewDisplays } from "../observe/view.ts";
import { describeEvent, isFault } from "../report/events.ts";
import { inert, screenLines } from "../report/text.ts";
import { particularLines } from "../report/wording.ts";
import { Locator } from "../run/locator.ts";
import { frameCount, known, requireText, requireWhole } from "./arguments.ts";
import {
  type CallOptions,
  callAction,
  carryOut,
  gosubAction,
  type RoutineOptions,
  type Settings,
  setAction,
} from "./monitor.ts";

/** A report, a return code or a crash, with its frame and in the machine's own words. */
export type Ending = GuestEvent &
  Partial<Pick<Report, "code" | "line">> & { readonly frame: number; readonly text: string };

/** The program stopped with an error, crashed, or did not do in time what was awaited. The message has the screen. */
export class GuestError extends Error {
  override readonly name = "GuestError";

  constructor(
    message: string,
    readonly ending?: Ending,
  ) {
    super(message);
  }
}

/** A moment that the computer which took it can go back to, any number of times. */
export interface Snapshot {
  readonly frame: number;
}

/** What a computer knows that its machine does not. */
interface Moment {
  frame: number;
  keysDown: readonly string[];
  ending?: Ending;
  aftermath?: Aftermath;
  tstates?: number;
}

export class Computer {
  private now: Moment = { frame: 0, keysDown: [] };
  private readonly saved = new WeakMap<Snapshot, { now: Moment; state: unknown }>();

  constructor(
    private readonly model: Model,
    private readonly program: Program,
    private readonly machine: Machine,
  ) {}

  /** The frames since the program started. */
  get frame(): number {
    return this.now.frame;
  }

  /** How the program last ended, unless a key has gone down or a routine has been run since. */
  get ending(): Ending | undefined {
    return this.now.ending;
  }

  /** How long the last `call` or `gosub` took. */
  get tstates(): number {
    if (this.now.tstates === undefined) throw new InputError("tstates needs a call or gosub that has returned.");
    return this.now.tstates;
  }

  /** Lets frames pass. Like all that takes time, it throws a `GuestError` at an error report or a crash. */
  wait(frames: number): this {
    for (let left = frameCount("frames", frames); left > 0; left--) {
      const ending = this.runFrame();
      if (ending && isFault(this.model, ending))
        throw this.error(ending.kind === "crash" ? ending.text : `the program stopped with ${ending.text}`, ending);
    }
    return this;
  }

  /** Waits for `condition`, which is asked now and after each frame. */
  until(condition: () => boolean, options: { within?: number } = {}): this {
    const { within = DEFAULT_WITHIN } = known(options, "within");
    return this.poll(condition, within, "the condition was still false");
  }

  /** Waits for whole words to be on the screen, as the `screen` step does. */
  untilShows(words: string, options: { row?: number; within?: number } = {}): this {
    const { row, within = DEFAULT_WITHIN } = known(options, "row", "within");
    const shows = forNewDisplays((view) => this.showsIn(view, words, row));
    return this.poll(() => shows(this.view()), within, `the screen did not show "${words}"`);
  }

  /** Waits for the program to end in any way, an error included, and tells how. */
  untilEnd(options: { within?: number } = {}): Ending {
    const { within = DEFAULT_WITHIN } = known(options, "within");
    for (let left = frameCount("within", within); !this.ending && left > 0; left--) this.runFrame();
    const { ending } = this;
    if (!ending) throw this.error(`the program had not ended after ${within} frames`);
    while (this.frame < ending.frame + this.model.reportFrames) this.runFrame();
    this.now.aftermath &&= { ...this.now.aftermath, expected: true };
    return ending;
  }

  /** Presses and releases a key or a chord, such as `CAPS+SPACE`. `hold` and `gap` are the frames down and then up. */
  press(key: string, options: { hold?: number; gap?: number } = {}): this {
    const { hold = this.model.keyboard.hold, gap = this.model.keyboard.gap } = known(options, "hold", "gap");
    const keys = this.chord(key);
    frameCount("hold", hold, 1);
    frameCount("gap", gap);
    if (keys.every((each) => this.now.keysDown.includes(each))) throw new InputError(`${key} is already down.`);
    return this.holding(Array(hold).fill(keys)).wait(gap);
  }

  /** Holds a key until `up`. */
  down(key: string): this {
    this.now.ending = undefined;
    return this.setKeysDown([...new Set([...this.now.keysDown, ...this.chord(key)])]);
  }

  up(key: string): this {
    const keys = this.chord(key);
    return this.setKeysDown(this.now.keysDown.filter((each) => !keys.includes(each)));
  }

  /** Enters text as a person would, keywords included. A line feed is ENTER. */
  type(text: string): this {
    this.model.keyboard.checkTypeable(requireText("the text", text));
    return this.holding(this.machine.type(text));
  }

  /** Moves the mouse by these counts, during the frames that follow. */
  mouse(right: number, down: number): this {
    requireFeature(this.model, "mouse");
    const counts = (what: string, count: number): number => requireWhole(what, count, -0x8000, 0x7fff);
    this.machine.moveMouse!(counts("right", right), counts("down", down));
    return this;
  }

  /** Gives BASIC variables or registers a value. A register is set for the routine, if a `call` comes next. */
  set(settings: Settings): this {
    this.perform(setAction(this.model, settings));
    return this;
  }

  /** Runs the machine code at an address or a symbol, until it returns. Its registers can then be read. */
  call(routine: number | string, options: CallOptions = {}): this {
    return this.runRoutine(callAction(this.model, routine, options));
  }

  /** Runs the BASIC subroutine at a line or a label, until its RETURN. */
  gosub(line: number | string, options: RoutineOptions = {}): this {
    return this.runRoutine(gosubAction(this.model, line, options));
  }

  peek(address: number): number {
    return this.read(address, 1)[0]!;
  }

  read(address: number, length: number): Uint8Array {
    requireWhole("the address", address, 0, this.model.addressSpace - 1);
    return this.machine.read(address, requireWhole("the length", length, 0, this.model.addressSpace - address));
  }

  poke(address: number, bytes: number | ArrayLike<number>): this {
    const list = Array.from(typeof bytes === "number" ? [bytes] : bytes, (byte) =>
      requireWhole("a byte", byte, 0, 0xff),
    );
    const complaint = outsideRam(
      this.model,
      requireWhole("the address", address, 0, this.model.addressSpace - 1),
      list.length,
    );
    if (complaint) throw new InputError(complaint);
    this.machine.write(address, list);
    return this;
  }

  /** A variable of the program's language, such as `score` or `K$`, or nothing if it does not exist. */
  variable(name: string): GuestValue | undefined {
    return this.machine.variable(name);
  }

  register(name: string): number {
    const { registers } = this.model;
    if (registers.includes(name.toLowerCase())) return this.machine.register(name.toLowerCase());
    throw new InputError(`there is no register "${name}". The registers are: ${registers.join(", ")}.`);
  }

  /** The address of a symbol of the program. */
  symbol(name: string): number {
    requireSymbol(this.program, name, "symbol()");
    return this.located(
      new Locator(this.model, this.machine, this.program).place({ symbol: name }),
      `the symbol ${name}`,
    );
  }

  /** The address of a Blitz memory bank. */
  bank(number: number): number {
    requireFeature(this.model, "banks");
    return this.located(this.machine.locate!({ bank: number }), `bank ${number}`);
  }

  /** All that the serial port has sent. */
  serial(): string {
    requireFeature(this.model, "serial");
    return this.machine.serial!();
  }

  /** The screen's rows, read back from the picture, without trailing spaces. */
  text(): string[] {
    return this.view().text();
  }

  /** Whether whole words are on the screen now, or in one row of it. */
  shows(words: string, options: { row?: number } = {}): boolean {
    return this.showsIn(this.view(), words, known(options, "row").row);
  }

  /** The last frame's pixels, border included. */
  picture(): Rgba {
    return structuredClone(this.view().picture());
  }

  /** The last frame as a PNG, which is also written to `path` if there is one. */
  screenshot(path?: string): Uint8Array {
    const png = encodePng(this.view().picture());
    if (path === undefined) return png;
    if (extname(path).toLowerCase() !== ".png") throw new InputError(`${path}: the name must end in .png.`);
    writeOutput(path, png);
    return png;
  }

  snapshot(): Snapshot {
    const snapshot = { frame: this.frame };
    this.saved.set(snapshot, { now: { ...this.now }, state: this.machine.save() });
    return snapshot;
  }

  restore(snapshot: Snapshot): this {
    const saved = this.saved.get(snapshot);
    if (!saved) throw new InputError("this snapshot was not taken by this computer.");
    this.machine.restore(saved.state);
    this.now = { ...saved.now };
    return this.setKeysDown(this.now.keysDown);
  }

  private chord(key: string): readonly string[] {
    return this.model.keyboard.chord(requireText("a key", key));
  }

  private runFrame(): Ending | undefined {
    const event = this.machine.runFrame();
    const frame = ++this.now.frame;
    return event && this.noteEnding({ ...event, frame });
  }

  private noteEnding(event: TimedEvent): Ending {
    if (event.kind === "report") this.now.aftermath = { report: event, expected: false };
    this.now.ending = { ...event, text: describeEvent(this.model, this.program, event) };
    return this.now.ending;
  }

  private runRoutine(action: MonitorAction): this {
    this.now.ending = undefined;
    this.now.tstates = undefined;
    this.now.tstates = this.perform(action).samples?.at(-1)?.tstates;
    return this;
  }

  private perform(action: MonitorAction): Entry {
    const { steps, failure } = carryOut(action, this.model, this.program, this.machine, this.frame);
    const entry = steps[0]!;
    this.now.frame = entry.to;
    // A gosub may have typed.
    this.machine.holdKeys(this.now.keysDown);
    for (const event of entry.events ?? []) this.noteEnding(event);
    if (!failure) return entry;
    if (failure.kind === "error") throw new InputError(failure.message);
    const message = [failure.message, ...particularLines(failure.particulars)].join("\n");
    throw this.error(message, failure.particulars.event && this.ending);
  }

  /** Runs a frame with each set of keys, on top of those that are down. */
  private holding(frames: Iterable<readonly string[]>): this {
    this.now.ending = undefined;
    try {
      for (const keys of frames) {
        this.machine.holdKeys(new Set([...this.now.keysDown, ...keys]));
        this.wait(1);
      }
      return this;
    } finally {
      this.machine.holdKeys(this.now.keysDown);
    }
  }

  private setKeysDown(keys: readonly string[]): this {
    this.now.keysDown = keys;
    this.machine.holdKeys(keys);
    return this;
  }

  private poll(condition: () => boolean, within: number, otherwise: string): this {
    for (let left = frameCount("within", within); ; left--) {
      const answer: unknown = condition();
      // A promise would count as true at once.
      if (typeof answer !== "boolean")
        throw new InputError("a condition must give true or false, and cannot be async.");
      if (answer) return this;
      if (left === 0) throw this.error(`${otherwise} after ${within} frames`);
      this.wait(1);
    }
  }

  private showsIn(view: DisplayView, words: string, row: number | undefined): boolean {
    if (!requireText("the words", words).trim()) throw new InputError("there are no words to look for.");
    if (row !== undefined) requireWhole("the row", row, 0, this.model.textRows - 1);
    this.model.checkReadable(words);
    return isShown(this.model, view, this.now.aftermath, words, row);
  }

  private located(address: number | undefined, what: string): number {
    if (address === undefined) throw this.error(`${what} is not in memory`);
    return address;
  }

  private view(): DisplayView {
    return DisplayView.of(this.model, this.machine, this.frame);
  }

  private error(message: string, ending?: Ending): GuestError {
    return new GuestError(inert([`frame ${this.frame}: ${message}`, ...screenLines(this.text())].join("\n")), ending);
  }
}
