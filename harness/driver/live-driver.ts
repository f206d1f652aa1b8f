/** The driver of a running machine. Nothing else in the harness lets a machine's time pass. */

import type {
  BasicMachine,
  CommandResult,
  Debugger,
  Glyphs,
  GuestEvent,
  GuestValue,
  Machine,
  MediumChange,
  Model,
  Place,
  Program,
  Region,
  StoredLine,
} from "../../machines/machine.ts";
import { InputError } from "../../machines/machine.ts";
import type { LineTrace } from "../../machines/outline.ts";
import type { RunningCommand } from "../../machines/shell.ts";
import type { StepSink } from "../../machines/sound.ts";
import { snapshots } from "../base/boot-cache.ts";
import { chooseFastPaths } from "../base/fast-paths.ts";
import type { Framing } from "../base/framing.ts";
import { toHex } from "../base/hex.ts";
import { pastFrameLimit } from "../base/limits.ts";
import { type Ability, abilityOf, mediaOf } from "./abilities.ts";
import type { Block } from "./block.ts";
import { awaitBlock, whyIncomplete } from "./block-wait.ts";
import { readCommand } from "./command.ts";
import type { Command, Point, ProgramEnd, Reading, ScreenOutcome, ScreenWait, SerialWait } from "./driver.ts";
import {
  type BlockRequest,
  Driver,
  type DriverState,
  type Observation,
  type Reference,
  type StepListener,
  type StillWait,
} from "./driver.ts";
import { isFault } from "./events.ts";
import type { Passes, RowSummary, TimedStuck } from "./facts.ts";
import { asFailure, Failure } from "./failure.ts";
import { Future, nextEvent } from "./future.ts";
import type { PressTimes } from "./key-press.ts";
import { awaitSound, type Listened, type SoundWait } from "./listening.ts";
import { LiveInput } from "./live-input.ts";
import { Locator } from "./locator.ts";
import { glyphReader } from "./own-glyphs.ts";
import { codePointOf, timePasses } from "./passes.ts";
import type { Probe } from "./probe.ts";
import type { ClipRequest, Recorder, Recording } from "./recording.ts";
import { referenceView } from "./reference.ts";
import { rule } from "./rules.ts";
import { awaitScreen, type ScreenHost } from "./screen-wait.ts";
import { awaitStill } from "./still-picture.ts";
import { ownRows } from "./system-text.ts";
import { DisplayView, type View } from "./view.ts";

/** Where machines come from: our own cores with a ROM, or another emulator. */
export interface Emulator {
  readonly model: Model;
  /** Gives a machine at frame 0. */
  start(program: Program): BasicMachine;
  /** Set for another emulator, which has no abilities and cannot go back. It throws, to end the run that needed `what`. */
  readonly lacks?: (what: Ability | "snapshots") => never;
}

export function ownEmulator(model: Model, firmware: Uint8Array): Emulator {
  chooseFastPaths();
  return { model, start: (program) => model.start(firmware, program, snapshots) };
}

export interface DriverOptions {
  /** A machine that already stands at frame 0 of the program. */
  readonly machine?: BasicMachine;
  /** Past this frame, running throws. */
  readonly frameLimit?: number;
  readonly onFrame?: (frame: number) => void;
}

export interface DriverSnapshot {
  readonly frame: number;
  readonly state: DriverState;
  readonly machine: unknown;
  readonly atChosenMoment: boolean;
  readonly scanned: Locator["scanned"];
}

const tooEarly = (advice: string): Failure =>
  new Failure("error", "the program has not run yet, so the picture would be the system's", {
    details: [rule(4, advice)],
  });

export class LiveDriver extends Driver {
  private readonly machine: BasicMachine;
  private readonly locator: Locator;
  private readonly input: LiveInput;
  private readonly glyphs: () => Glyphs;
  private observations = 0;
  /** What has been worked out of this moment, for the steps that share it. */
  private present: { view?: DisplayView; variableArea?: Uint8Array } = {};
  /** Whether the CPU stands where a step has run it to. What the screen holds there is no accident of timing. */
  private atChosenMoment = false;
  private readonly firstScreen: View | undefined;
  private looksPastEnding = false;
  private frameListeners: readonly (() => void)[] = [];

  constructor(
    private readonly emulator: Emulator,
    program: Program,
    private readonly options: DriverOptions = {},
  ) {
    super(emulator.model, program);
    this.machine = options.machine ?? emulator.start(program);
    this.locator = new Locator(this.model, this.machine, program);
    this.glyphs = glyphReader(this.model, this.machine, this.locator, program.fonts);
    this.input = new LiveInput({
      driver: this,
      machine: this.machine as Machine,
      isOwn: !emulator.lacks,
      own: (what) => this.own(what),
      state: () => this.state,
      note: (changes) => {
        this.state = { ...this.state, ...changes };
      },
      runFrame: () => this.runFrame(),
      future: () => (this.ending ? undefined : this.future),
      isStuck: () => !this.ending && this.findStuck() !== undefined,
      looksPastEnding: () => this.looksPastEnding,
      strike: (keys) => this.strike(keys),
      setSwitches: (keys) => this.setSwitches(keys),
    });
    if (this.model.screen.systemTextAtStart && !program.bootFrames && !emulator.lacks) this.firstScreen = this.view();
  }

  override beginStep(listener: StepListener): void {
    super.beginStep(listener);
    this.observations = 0;
  }

  /** `spare` is one that is no longer wanted. */
  save(spare?: DriverSnapshot): DriverSnapshot {
    const { frame, state, atChosenMoment } = this;
    const { scanned } = this.locator;
    return { frame, state, atChosenMoment, scanned, machine: this.own("snapshots").save(spare?.machine) };
  }

  restore(snapshot: DriverSnapshot): void {
    this.own("snapshots").restore(snapshot.machine);
    this.frame = snapshot.frame;
    this.state = snapshot.state;
    this.atChosenMoment = snapshot.atChosenMoment;
    this.locator.scanned = snapshot.scanned;
    this.present = {};
    this.setSwitches(this.keysDown);
  }

  /** The bytes of memory that `work` uses, as a flag for each address. */
  memoryUsedBy(work: () => void): Uint8Array {
    return abilityOf(this.model, "memoryUse").during(this.own("memoryUse"), work);
  }

  /** The only addresses at which the machine differs from a snapshot's, if that can be told. */
  differencesFrom({ machine }: DriverSnapshot): number[] | undefined {
    return abilityOf(this.model, "memoryUse").differences(this.own("memoryUse"), machine);
  }

  passTo(frame: number): void {
    while (this.frame < frame) this.runFrame();
  }

  passBoot(): void {
    const { frameLimit = Number.POSITIVE_INFINITY } = this.options;
    const frame = this.frame < (this.program.bootFrames ?? 0) ? this.machine.skipBoot?.() : undefined;
    if (frame === undefined) return;
    if (frame > frameLimit) throw pastFrameLimit(frameLimit);
    [this.frame, this.present] = [frame, {}];
  }

  /** Asks now and after each frame, until there is an answer or `limit` has come. */
  poll<Answer>(limit: number, ask: () => Answer | undefined): Answer | undefined {
    for (;;) {
      const answer = ask();
      if (answer !== undefined || this.frame >= limit) return answer;
      this.runFrame();
    }
  }

  protected setSwitches(keys: readonly string[]): void {
    this.present.variableArea = undefined;
    this.machine.holdKeys(keys);
  }

  protected sectionAt(section: number): number | undefined {
    return this.machine.sectionAt?.(section);
  }

  protected findStuck(): TimedStuck | undefined {
    const stuck = this.model.liveness?.stuck(this.own("liveness"));
    return stuck && !(this.sendsRows && stuck.cause === "loop") ? { frame: this.frame, ...stuck } : undefined;
  }

  awaitReader(keys: readonly string[], within: number): void {
    this.input.awaitReader(keys, within);
  }

  pressUntilRead(keys: readonly string[], times: PressTimes): number | undefined {
    const read = this.input.press(keys, times);
    if (read !== undefined) this.noteRead(read);
    return read;
  }

  type(text: string): { unread: boolean } {
    const read = this.input.type(text);
    if (read !== undefined) this.noteRead(read);
    return { unread: read === undefined && this.model.keyReads !== undefined };
  }

  readMemory(address: number, length: number): Uint8Array {
    return this.machine.read(address, length);
  }

  write(at: number, bytes: readonly number[]): void {
    this.moveOn();
    this.machine.write(at, bytes);
  }

  moveMouse(right: number, down: number): void {
    this.input.moveMouse(right, down);
  }

  changeMedium(change: MediumChange): void {
    mediaOf(this.model).change(this.own("tape"), change);
  }

  savedMedium(): Uint8Array | undefined {
    return mediaOf(this.model).image(this.own("tape"));
  }

  snapshotFile(extension: string): Uint8Array {
    return abilityOf(this.model, "snapshotFiles").write(this.own("snapshotFiles"), extension);
  }

  /** For each frame that really passes. Gives the function that ends it. */
  afterEachFrame(listener: () => void): () => void {
    this.frameListeners = [...this.frameListeners, listener];
    return () => {
      this.frameListeners = this.frameListeners.filter((each) => each !== listener);
    };
  }

  listen(sink: StepSink, frameEnded: (tick: number) => void): () => void {
    const source = abilityOf(this.model, "sound").listen(this.own("sound"), sink);
    const stop = this.afterEachFrame(() => frameEnded(source.endFrame()));
    return () => {
      stop();
      source.stop();
    };
  }

  record(request: ClipRequest, recorder: Recorder): Recording {
    return recorder(this, request);
  }

  awaitSound(wait: SoundWait, limit: number): Listened {
    return awaitSound(this, wait, limit);
  }

  serial(from = 0): string {
    return abilityOf(this.model, "serial").sent(this.own("serial"), from);
  }

  get command(): RunningCommand {
    const command = abilityOf(this.model, "shell").commandOf(this.own("shell"));
    if (command) return command;
    throw new InputError("a disk starts its own programs, so their output, files and calls are not seen");
  }

  /** What the machine knows that may explain a failure. */
  hints(): string[] {
    return this.emulator.lacks ? [] : (this.model.shell?.hints(this.own("shell")) ?? []);
  }

  storedLines(): readonly StoredLine[] {
    return this.machine.storedLines();
  }

  variableArea(): Uint8Array {
    this.present.variableArea ??= this.machine.variableArea();
    return this.present.variableArea;
  }

  /** Call at frame 0. */
  traceLines(): LineTrace | undefined {
    return this.model.language?.traceLines(this.own("language"), this.program);
  }

  /** Where a symbol or a bank is now. */
  locate(place: Place): number | undefined {
    return this.locator.place(place);
  }

  awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined {
    const at = this.poll(limit, () => ("marker" in base ? this.locator.observer(base) : this.locate(base)));
    return at === undefined ? undefined : at + offset;
  }

  get debugger(): Debugger {
    return abilityOf(this.model, "debugger").of(this.own("debugger"));
  }

  perform(command: Command, limit: number): (Observation & CommandResult) | undefined {
    const frames = asFailure(() =>
      this.debugger.perform(command.do === "reach" ? { do: "reach", ...codePointOf(this.codeMap, command) } : command),
    );
    if (command.do === "call" || command.do === "gosub") this.state = { ...this.state, lastScreen: undefined };
    try {
      while (this.frame < limit) {
        this.beforeFrame();
        const { done, value } = asFailure(() => frames.next());
        this.atChosenMoment = done === true && value !== undefined && command.do !== "assign";
        if (done) return value === undefined ? undefined : { ...this.look(), ...value };
        this.afterFrame(value);
      }
      return undefined;
    } finally {
      frames.return(undefined);
      // The debugger may have typed.
      if (command.do === "gosub") this.setSwitches(this.keysDown);
    }
  }

  lookAt(point: Point, limit: number): Observation | undefined {
    return this.perform({ do: "reach", ...point }, limit);
  }

  timePasses(from: Point, to: Point, frames: number): Passes {
    const [start, end] = [from, to].map((point) => codePointOf(this.codeMap, point));
    return asFailure(() =>
      timePasses(
        this.debugger,
        start!,
        end!,
        () => this.frame + 1,
        () => this.wait(frames),
      ),
    );
  }

  setRegister(name: string, value: number): void {
    this.present.variableArea = undefined;
    this.debugger.setRegister(name, value);
  }

  protect(region: Region): void {
    this.debugger.protect(region);
  }

  referenceView(reference: Reference): View {
    return referenceView(this.emulator, reference, () => new LiveDriver(this.emulator, reference.build()));
  }

  look(): Observation {
    return { number: ++this.observations, frame: this.frame, read: (probe) => this.read(probe) };
  }

  lookAgain(): Observation {
    if (this.observations > 0) this.runFrame();
    return this.look();
  }

  read(probe: Probe): GuestValue | undefined {
    const { machine } = this;
    switch (probe.kind) {
      case "peek":
        return machine.read(probe.address, 1)[0];
      case "read":
        return toHex(machine.read(probe.address, probe.length));
      case "reading":
        return abilityOf(this.model, "readings").read(this.own("readings"), probe.name);
      case "saved": {
        const image = this.savedMedium();
        const bytes = image && mediaOf(this.model).read(image, probe.name);
        return bytes && toHex(bytes);
      }
      case "command":
      case "file":
        return readCommand(this.command, probe);
      case "register":
        return machine.register(probe.name);
      case "symbol":
        return this.locate({ symbol: probe.name });
      case "variable":
        return machine.variable(probe.name, this.variableArea());
    }
  }

  awaitBlock(request: BlockRequest, limit: number): Observation | undefined {
    return awaitBlock(this, this.locator, request, limit);
  }

  whyIncomplete(request: BlockRequest): string | undefined {
    return whyIncomplete(this, this.locator, request);
  }

  view(): DisplayView {
    this.present.view ??= DisplayView.of(this.model, this.machine, this.frame, this.glyphs());
    return this.present.view;
  }

  /** The screen now, or one that was looked ahead to. */
  reading(view: View = this.view()): Reading {
    const known = { atStart: this.firstScreen?.rows(), report: this.ending, atEnd: this.state.lastScreen?.rows() };
    return { view, rows: ownRows(this.model, view.rows(), { ...known, console: this.input.consoleText() }) };
  }

  awaitScreen(wait: ScreenWait, limit: number): ScreenOutcome {
    const { lastKey, entered, lastScreen } = this.state;
    const host: ScreenHost = {
      driver: this,
      lastKey,
      entered,
      lastScreen,
      future: () => (this.atChosenMoment && this.model.debugger!.showsAtOnce ? undefined : this.future),
      framesToAnswer: (keys) => this.input.framesToAnswer(keys),
      isAtConsole: this.input.consoleText() !== undefined,
    };
    return this.input.watchingAnswer(() => awaitScreen(host, wait, limit));
  }

  awaitAnswer(isTrue: (read: Observation["read"]) => boolean): boolean {
    this.present.variableArea = undefined;
    const frames = this.input.framesToSettle(() => {
      const answer = isTrue((probe) => this.read(probe));
      this.present.variableArea = undefined;
      return answer;
    });
    if (frames === undefined) return false;
    this.passTo(this.frame + frames);
    return true;
  }

  awaitStill(framing: Framing, { isExact, outlastsPause, precedesInput, followsRoutine }: StillWait): void {
    const bootEnd = this.frame < (this.program.bootFrames ?? 0) ? this.machine.bootEnd?.() : undefined;
    if (bootEnd !== undefined)
      throw tooEarly(
        `The disk boots until frame ${bootEnd}. Put a \`screen\`, or a \`wait\` well past that, before the screenshot.`,
      );
    if (isExact || this.emulator.lacks || (this.atChosenMoment && followsRoutine)) return;
    const host = {
      model: this.model,
      machine: this.own("snapshots"),
      view: () => this.view(),
      future: () => this.future!,
      wait: (frames: number) => this.wait(frames),
    };
    const allows = (later: DisplayView): boolean => outlastsPause!(this.reading(), this.reading(later));
    // A drawing may look once for a key that would stop it. But so does a slow game, for the input that is to come.
    const pauses = outlastsPause && !this.ending ? { allows, reads: precedesInput ? 0 : 1 } : undefined;
    if (!this.atChosenMoment) this.input.watchingAnswer(() => awaitStill(host, framing, pauses));
    const isBlank = (rows: readonly string[]): boolean => rows.join("").trim() === "";
    if (this.frame === 0 && this.firstScreen && !isBlank(this.firstScreen.rows()) && isBlank(this.reading().rows))
      throw tooEarly("Put a `screen` or a `wait` before the screenshot.");
  }

  awaitSerial({ accepts, from, reach }: SerialWait, limit: number): string {
    // What has been searched is not searched again, but for the part that the next characters could complete.
    let start = from;
    this.poll(limit, () => {
      const text = this.serial(start);
      if (accepts(text, start)) return true;
      start = Math.max(start, start + text.length - reach);
      return undefined;
    });
    return this.serial();
  }

  awaitEvent(limit: number): void {
    const before = this.programState;
    this.poll(limit, () => (this.programState === before ? undefined : true));
  }

  finish(frames: number): ProgramEnd | undefined {
    const { model, machine, emulator } = this;
    const pending = this.frame === 0 && machine.pendingEvent;
    if (pending && isFault(model, pending)) this.runFrame();
    while (machine.isFailing?.()) this.runFrame();
    if (frames === 0) return undefined;

    // Another emulator cannot go back, so what the record needs is taken first.
    if (emulator.lacks) this.present = { view: this.view(), variableArea: this.variableArea() };
    // The ROM that waits under a report has no more to do.
    else if (this.state.lastScreen && model.endings.kind === "report") return undefined;
    const end = this.future ? this.future.end(frames, !this.ending) : nextEvent(machine, this.frame, frames);
    if (!end) return undefined;
    if (end.kind === "stuck" || !isFault(model, end))
      return { frame: end.frame, how: end.kind === "report" ? end.code : "stuck" };
    if (this.future) this.passTo(end.frame);
    else {
      [this.frame, this.present] = [end.frame, {}];
      this.noteEvent(end);
    }
    return undefined;
  }

  runToEndWithin(frames: number): void {
    if (!this.ending) this.passTo(this.future?.end(frames, true)?.frame ?? this.frame);
  }

  chooseJunk(search: (rewind: () => void) => number | undefined): number | undefined {
    const { observations, frameListeners } = this;
    const snapshot = this.save();
    this.frameListeners = [];
    const found = search(() => this.restore(snapshot));
    this.restore(snapshot);
    [this.observations, this.frameListeners] = [observations, frameListeners];
    return found;
  }

  summarise(work: (rewind: () => void) => RowSummary): RowSummary {
    const { observations } = this;
    // Another emulator is asked to go back only if a row fails.
    const snapshot = this.emulator.lacks ? undefined : this.save();
    const summary = work(() => this.restore(snapshot!));
    this.observations = observations;
    return summary;
  }

  /** The machine, for something that only our own can do. */
  private own(what: Ability | "snapshots"): Machine {
    return this.emulator.lacks?.(what) ?? (this.machine as Machine);
  }

  /** Another emulator cannot go back, so it has none. */
  private get future(): Future | undefined {
    return this.emulator.lacks
      ? undefined
      : new Future(this.model, this.own("snapshots"), this.frame, this.glyphs, () => this.findStuck() !== undefined);
  }

  private runFrame(): void {
    this.beforeFrame();
    this.afterFrame(this.machine.runFrame());
  }

  private beforeFrame(): void {
    const { frameLimit = Number.POSITIVE_INFINITY } = this.options;
    if (this.frame >= frameLimit) throw pastFrameLimit(frameLimit);
    this.atChosenMoment = false;
    this.moveOn();
  }

  /** Forgets what held only for this moment. */
  private moveOn(): void {
    this.present = {};
    if (this.state.unanswered) this.state = { ...this.state, unanswered: undefined };
  }

  private afterFrame(event: GuestEvent | undefined): void {
    this.frame++;
    this.options.onFrame?.(this.frame);
    for (const listener of this.frameListeners) listener();
    const how = event || this.state.leaving || this.ending ? undefined : this.machine.endingDue?.();
    if (how !== undefined) this.noteLeaving({ frame: this.frame, how });
    if (!event) return;
    this.looksPastEnding = true;
    this.state = { ...this.state, lastScreen: event.kind === "report" ? this.future?.screenAfterEnding() : undefined };
    this.looksPastEnding = false;
    this.noteEvent({ frame: this.frame, ...event });
  }
}
