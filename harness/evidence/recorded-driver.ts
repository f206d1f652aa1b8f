/** A record as a driver. It answers the steps from raw facts, and rejects those that cannot have happened. */

import { isDeepStrictEqual } from "node:util";
import type { CommandResult } from "../../machines/machine.ts";
import {
  type GuestValue,
  InputError,
  type Model,
  type Place,
  type Program,
  type Region,
} from "../../machines/machine.ts";
import { CLIP_EXTENSIONS, type Clip, factsOf } from "../base/clips/clip.ts";
import { SAMPLE_RATE } from "../base/clips/sound.ts";
import type { Framing } from "../base/framing.ts";
import { fromHex } from "../base/hex.ts";
import type { Rgba } from "../base/pictures.ts";
import { type Block, followsObserver, isSet } from "../driver/block.ts";
import type {
  BlockRequest,
  Command,
  Contents,
  Observation,
  Point,
  ProgramEnd,
  Reference,
  ScreenOutcome,
  ScreenWait,
  SerialWait,
  StepListener,
  StillWait,
} from "../driver/driver.ts";
import { Driver } from "../driver/driver.ts";
import { isFault } from "../driver/events.ts";
import type {
  Input,
  Passes,
  RowSummary,
  Sample,
  StepRecord,
  TimedEvent,
  TimedStuck,
  ViewRecord,
} from "../driver/facts.ts";
import { mostFramesToAnswer } from "../driver/key-input.ts";
import type { PressTimes } from "../driver/key-press.ts";
import type { Listened, SoundWait } from "../driver/listening.ts";
import { outsideRam, placeText } from "../driver/location.ts";
import type { Probe } from "../driver/probe.ts";
import { probeKey } from "../driver/probe.ts";
import type { ClipRequest, Recording } from "../driver/recording.ts";
import { mostFramesToSettle } from "../driver/still-picture.ts";
import { DisplayView, RasterView, type View } from "../driver/view.ts";
import { isEarlier } from "./earlier-release.ts";
import type { RunRecord } from "./format.ts";

export class RecordedDriver extends Driver {
  override readonly appliesRules: boolean;
  private index = -1;
  private samples: Iterator<Sample, undefined> = [].values();
  private events: TimedEvent[] = [];
  private lastNumber = 0;
  /** Inside a frame, the picture is what memory holds. */
  private stopped = false;
  private readings: Iterator<{ frame: number; text: string }, undefined> = [].values();
  private serial = "";
  private readonly scanned = new Map<Block, number>();
  private readonly located = new Map<string, number>();
  /** What the record has said of the present frame, which it must not then contradict. */
  private readonly known = new Map<string, unknown>();
  private readonly memory = new Map<number, number>();
  private readonly protectedRegions: Region[] = [];

  constructor(
    model: Model,
    program: Program,
    private readonly stored: RunRecord,
    /** The PNG that was kept for a screenshot. */
    private readonly retained: (name: string) => Rgba,
    private readonly retainedClip: (request: ClipRequest) => Clip | undefined,
  ) {
    super(model, program);
    this.appliesRules = !isEarlier(stored);
  }

  private get step(): StepRecord {
    return this.stored.steps[this.index] ?? this.reject("is missing");
  }

  override beginStep(listener: StepListener): void {
    super.beginStep(listener);
    this.index++;
    this.samples = (this.step.samples ?? []).values();
    this.events = [...(this.step.events ?? [])];
    this.readings = (this.step.serial ?? []).values();
    this.lastNumber = 0;
  }

  passTo(frame: number): void {
    if (frame < this.frame) this.reject(`goes back from frame ${this.frame} to ${frame}`);
    if (frame > this.frame) {
      this.stopped = false;
      this.known.clear();
      this.memory.clear();
    }
    const leaving = this.stored.steps[this.index]?.leaving;
    if (leaving && leaving.frame > this.frame && leaving.frame <= frame) this.noteLeaving(leaving);
    while (this.events[0] && this.events[0].frame <= frame) {
      const event = this.events.shift()!;
      if (event.frame <= this.frame) this.reject(`has an event at frame ${event.frame}, which had passed`);
      const isProtected = (address: number) =>
        this.protectedRegions.some(({ start, end }) => address >= start && address < end);
      if (event.kind === "crash" && event.cause === "write" && !isProtected(event.address))
        this.reject(`has a forbidden write to ${event.address}, which was not protected`);
      this.frame = event.frame;
      this.noteEvent(event);
    }
    this.frame = frame;
  }

  /** Where the boot ended depended on the machine. Only a replay can check that. */
  passBoot(): void {
    if (this.frame < (this.program.bootFrames ?? 0)) this.passTo(this.step.from);
  }

  protected setSwitches(): void {}

  protected sectionAt(): undefined {}

  protected findStuck(): TimedStuck | undefined {
    const { stuck } = this.step;
    return stuck?.frame === this.frame ? stuck : undefined;
  }

  private get strokes(): (Input & { keys: string[] })[] {
    return (this.step.inputs ?? []).filter((input) => "keys" in input);
  }

  /** When the program came to want keys depended on the machine. Only a replay can check that. */
  awaitReader(): void {
    if (this.model.keyReads?.queue) this.passTo(this.strokes[0]?.frame ?? this.step.to);
  }

  /** How long the program took to read the key depended on the machine. Only a replay can check that. */
  pressUntilRead(keys: readonly string[], { hold, gap }: PressTimes): number | undefined {
    const { keysDown, step } = this;
    const [down, up] = this.strokes;
    const { read, to } = step;
    this.passTo(down?.frame ?? to);
    this.strike([...keysDown, ...keys]);
    this.passTo(up?.frame ?? to);
    if (read === undefined) {
      // A key that only the system read has gone up again.
      if (up) this.holdKeys(keysDown);
      this.passTo(to);
      return undefined;
    }
    if (!down || !up || read <= down.frame || read > up.frame || up.frame < down.frame + hold)
      this.reject(`cannot have had its key read at frame ${read}`);
    this.noteRead(read);
    this.holdKeys(keysDown);
    this.passTo(Math.max(up.frame + gap, to));
    return read;
  }

  /** Which keys make the text, and when, depended on the machine. Only a replay can check them. */
  type(): { unread: boolean } {
    const { keysDown: held, strokes } = this;
    for (const { frame, keys } of strokes) {
      this.passTo(frame);
      this.strike(keys);
    }
    this.passTo(this.step.to);
    if (this.step.verdict === "report") this.requireNotEnded("before a key was typed");
    if (strokes.length === 0 || this.keysDown.join() !== held.join())
      this.reject("lacks some of the keys that it typed");
    const { read, from, to } = this.step;
    if (read !== undefined && (read <= from || read > to)) this.reject(`cannot have had a key read at frame ${read}`);
    if (read !== undefined) this.noteRead(read);
    return { unread: this.appliesRules && this.model.keyReads !== undefined && read === undefined };
  }

  write(at: number, bytes: readonly number[]): void {
    // A write can change any variable, any bank and any glyph.
    for (const fact of this.known.keys()) if (/^(vars|bank|glyph|the text)/.test(fact)) this.known.delete(fact);
    if (this.stopped) this.known.delete("the display");
    for (const [offset, byte] of bytes.entries()) this.memory.set(at + offset, byte);
  }

  moveMouse(): void {}

  changeMedium(): void {
    for (const fact of this.known.keys()) if (fact.startsWith("saved(")) this.known.delete(fact);
  }

  /** The retained files are all that is known of a clip. */
  record(request: ClipRequest): Recording {
    const from = this.frame;
    const end = (): Clip => {
      const { name, keep } = request;
      const clip = this.retainedClip(request) ?? this.reject(`lacks a file of its clip "${name}"`);
      const [{ sound, video }, frames] = [factsOf(clip), this.frame - from];
      const other = keep.find((part) => !isDeepStrictEqual({ sound, video }[part], this.step.clip?.[part]));
      if (other) throw new InputError(`${name}${CLIP_EXTENSIONS[other]} is not the ${other} in the record`);
      // An Amiga's frames can be a line short.
      const heardFrames = sound ? (sound.samples / SAMPLE_RATE) * this.model.clock.framesPerSecond : frames;
      if ((video?.frames ?? frames) !== frames || Math.abs(heardFrames - frames) > 0.5 + frames / 200)
        this.reject(`has a clip that does not last its ${frames} frames`);
      return clip;
    };
    return { end };
  }

  /** A record has only the last stretch, so only a replay can check what came before it. */
  awaitSound({ channels, window, frames }: SoundWait, limit: number): Listened {
    const { to } = this.step;
    // An error or a crash may have ended the step before it had heard anything.
    if (!this.step.heard) this.passTo(Math.min(to, limit + Math.max(window, frames)));
    const heard = this.step.heard ?? this.reject("lacks what it heard");
    const [length, longest] = [to - heard.from, Math.max(window, frames)];
    const couldStop = (heard.from <= limit && length === longest) || (heard.from >= limit && length === window);
    if (!couldStop || heard.from < this.frame || to > limit + longest || !channels.includes(heard.channel))
      this.reject(`cannot have stopped listening at frame ${to}`);
    this.passTo(to);
    return { heard, pitches: [] };
  }

  /** An executable stays where it was put. */
  locate({ symbol }: { symbol: string }): number | undefined {
    const { symbols = {} } = this.step;
    if (!Object.hasOwn(symbols, symbol)) return undefined;
    const at = symbols[symbol]!;
    if (outsideRam(this.model, at, 0) || (this.located.get(symbol) ?? at) !== at)
      this.reject(`cannot have had the symbol ${symbol} at ${at}`);
    this.located.set(symbol, at);
    return this.placed({ symbol }, at);
  }

  awaitAddress(base: Place | Block, offset: number, limit: number): number | undefined {
    const poke = this.step.inputs?.find((input) => "at" in input);
    this.passTo(Math.min(poke?.frame ?? limit, limit));
    if (!poke) return undefined;
    return offset + ("marker" in base ? this.addressOf(base, poke.at - offset) : this.placed(base, poke.at - offset));
  }

  perform(command: Command, limit: number): (Observation & CommandResult) | undefined {
    const started = this.frame;
    const sample = this.samples.next().value;
    this.known.clear();
    this.memory.clear();
    if (!sample) {
      const isRoutine = command.do === "call" || command.do === "gosub";
      this.passTo(Math.min((isRoutine && this.events.at(-1)?.frame) || limit, limit));
      return undefined;
    }
    const observation = this.arriveAt(sample, started, limit);
    this.stopped = true;
    if (command.do === "assign") return { ...observation, cycles: 0 };
    const cycles = sample.tstates ?? this.reject("lacks its T-states");
    // A subroutine is timed from a statement that may take any number of frames to come, and a call from the next frame.
    const surplus = cycles / this.model.clock.cyclesPerFrame - (sample.frame - started);
    if (surplus > 1 || surplus < { reach: -1, call: -2, gosub: Number.NEGATIVE_INFINITY }[command.do])
      this.reject(`cannot have taken ${cycles} T-states from frame ${started} to ${sample.frame}`);
    if (command.do === "reach" && "address" in command) this.agree("regs.pc", command.address);
    return { ...observation, cycles, changed: sample.changed };
  }

  lookAt(_: Point, limit: number): Observation | undefined {
    const sample = this.samples.next().value;
    this.known.clear();
    this.memory.clear();
    if (sample) return this.arriveAt(sample, this.frame, limit - 1);
    this.passTo(limit);
    return undefined;
  }

  /** Only a replay can check the times. */
  timePasses(_from: Point, _to: Point, frames: number): Passes {
    const started = this.frame;
    this.wait(frames);
    const passes = this.step.passes ?? this.reject("lacks the times of its passes");
    const { worst } = passes;
    if (worst ? worst.frame <= started || worst.frame > this.frame : passes.count > 0)
      this.reject("cannot have had its worst pass then");
    return passes;
  }

  setRegister(name: string, value: number): void {
    for (const fact of this.known.keys()) if (fact.startsWith("regs.")) this.known.delete(fact);
    this.known.set(probeKey({ kind: "register", name }), value);
  }

  protect(region: Region): void {
    this.protectedRegions.push(region);
  }

  referenceView({ wait, within = 0 }: Reference): View {
    const { view, pixels } = this.step.reference ?? this.reject("lacks its reference");
    if (wait ? view.frame !== wait : view.frame > within + this.model.endings.frames)
      this.reject(`cannot have seen its reference at frame ${view.frame}`);
    return this.model.screen.isRaster
      ? new RasterView(view, undefined, pixels)
      : DisplayView.fromRecord(this.model, view);
  }

  look(): Observation {
    const sample = this.samples.next().value ?? { number: 1, frame: this.frame };
    return this.arriveAt(sample, this.frame, this.frame);
  }

  lookAgain(): Observation {
    const sample = this.samples.next().value;
    if (!sample) {
      // Only an event can have ended the step before its next look.
      this.passTo(this.frame + 1);
      return this.reject("lacks a sample");
    }
    // A press takes its first look as its key goes down.
    const frame = (this.strokes[0]?.frame ?? this.step.from) + sample.number - 1;
    return this.arriveAt(sample, frame, frame);
  }

  awaitBlock({ observer, fresh, input }: BlockRequest, limit: number): Observation | undefined {
    const sample = this.samples.next().value;
    if (!sample) {
      this.passTo(limit);
      return undefined;
    }
    const followsTheLast = sample.number === this.lastNumber + 1;
    const earliest = fresh ? this.frame + sample.number - this.lastNumber : this.frame;
    const observation = this.arriveAt(sample, earliest, followsTheLast ? limit : Number.POSITIVE_INFINITY);

    const block = this.contents(observer, sample.at, sample.bytes);
    const given = input && this.contents(input, followsObserver(input) ? block.at : sample.inputAt, sample.inputBytes);
    if (!isSet(observer, block.bytes))
      this.reject(`has a sample at frame ${sample.frame} whose completion marker is not set`);
    if (fresh && input && isSet(input, given!.bytes))
      this.reject(`has a row at frame ${sample.frame} that the guest had not taken`);
    return { ...observation, block, input: given };
  }

  whyIncomplete(): undefined {}

  view(name?: string): View {
    return this.viewFrom(this.step.view, name);
  }

  /** The view that a record has of the present frame. */
  viewFrom(stored: ViewRecord | undefined, name?: string): View {
    if (!stored) this.reject("lacks its view of the screen");
    const kept = { ...stored, frame: this.frame };
    if (this.model.screen.isRaster) {
      this.agree("the display", stored.raster);
      this.agree("the text", stored.text);
      return new RasterView(kept, name === undefined ? undefined : { name, picture: this.retained(name) });
    }
    const view = DisplayView.fromRecord(this.model, kept);
    this.agree("the display", stored.display);
    for (const [shape, character] of Object.entries(view.glyphs)) this.agree(`glyph ${shape}`, character);
    return view;
  }

  /** A record has only the last view, so only a replay can check that it had settled and that nothing reappeared. */
  awaitScreen({ accepts, reappearance, refusesNew }: ScreenWait, limit: number): ScreenOutcome {
    const { unsettled, isNew, verdict, ownText = {} } = this.step;
    const frame = this.step.view?.frame ?? limit;
    this.passTo(
      Math.min(
        frame,
        limit +
          (reappearance
            ? Math.max(reappearance.frames, reappearance.awaitsAnswer ? mostFramesToAnswer(this.model) : 0)
            : 0),
      ),
    );
    const view = this.view();
    // An earlier release did not keep which text it had found to be the system's.
    const wasRefused = !this.appliesRules && verdict === "unmet" && !reappearance && this.ending !== undefined;
    const rows = view.rows().map((text, row) => {
      const own = (wasRefused ? "" : (ownText[row] ?? text)).padEnd(text.length);
      if (own.length > text.length || own.split("").some((each, at) => each !== " " && each !== text[at]))
        this.reject(`has text in row ${row} that is not on its screen`);
      return own;
    });
    const reading = { view, rows };
    const couldStop =
      frame > limit || (isNew && refusesNew)
        ? frame === this.frame && reappearance!.isIn(reading)
        : frame === limit || (accepts(reading) && !unsettled);
    if (!couldStop) this.reject(`cannot have stopped watching the screen at frame ${frame}`);
    return { ...reading, unsettled, isNew: refusesNew ? isNew : undefined };
  }

  awaitAnswer(): boolean {
    const frame = this.step.samples?.[0]?.frame ?? this.frame;
    if (this.appliesRules) this.passTo(Math.min(frame, this.frame + mostFramesToAnswer(this.model)));
    return false;
  }

  awaitStill(_: Framing, { isExact }: StillWait): void {
    const frame = this.step.view?.frame ?? this.frame;
    if (this.appliesRules && !isExact) this.passTo(Math.min(frame, this.frame + mostFramesToSettle(this.model.screen)));
  }

  awaitSerial({ accepts, from }: SerialWait, limit: number): string {
    const reading = this.readings.next().value;
    this.passTo(Math.min(reading?.frame ?? limit, limit));
    const { frame, text } = reading ?? this.reject("lacks a reading of the serial port");
    this.serial += text;
    this.agree("the serial port", this.serial.length);
    if (frame !== (accepts(this.serial.slice(from), from) ? this.frame : limit))
      this.reject(`cannot have stopped reading the serial port at frame ${frame}`);
    return this.serial;
  }

  /** Only a replay can check that no error was to come. */
  finish(frames: number): ProgramEnd | undefined {
    const [event] = this.events;
    if (event && isFault(this.model, event)) this.passTo(event.frame);
    const end = this.stored.lookahead?.end;
    if (end && (end.frame <= this.frame || end.frame > this.frame + frames))
      this.reject(`cannot have looked ahead to frame ${end.frame}`);
    return end;
  }

  runToEndWithin(frames: number): void {
    if (this.step.verdict !== "held") this.passTo(Math.min(this.step.to, this.frame + frames));
  }

  awaitEvent(limit: number): void {
    this.passTo(Math.min(this.events[0]?.frame ?? limit, limit));
  }

  chooseJunk(): number | undefined {
    return this.step.junk;
  }

  summarise(): RowSummary {
    const { held, shrunk, frame } = this.step.generated ?? this.reject("lacks its summary of the generated rows");
    this.passTo(frame);
    return { held, shrunk };
  }

  private contents(block: Block, claimed: number | undefined, hex = ""): Contents {
    const bytes = fromHex(hex);
    if (bytes.length !== block.size)
      this.reject(`has a sample at frame ${this.frame} that is not the size of its block`);
    const at = this.addressOf(block, claimed);
    this.agreeOnMemory(at, bytes);
    return { at, bytes };
  }

  /** Where a block must be, given where the record claims that it is. */
  private addressOf(block: Block, claimed: number | undefined): number {
    if (typeof block.at === "number") return block.at;
    if (claimed === undefined || outsideRam(this.model, claimed, block.size))
      this.reject("has a block that is not in RAM");
    if (block.at !== "scan") return this.placed(block.at, claimed);
    if (!this.scanned.has(block)) this.scanned.set(block, claimed);
    return this.scanned.get(block)!;
  }

  private placed(place: Place, at: number): number {
    if ("bank" in place) this.agree(placeText(place), at);
    else {
      const start = at - (place.offset ?? 0);
      this.agreeOnSymbol(place.symbol, start);
      this.agree(probeKey({ kind: "symbol", name: place.symbol }), start);
    }
    return at;
  }

  private arriveAt(sample: Sample, earliest: number, latest: number): Observation {
    const { number, frame, reads } = sample;
    if (number <= this.lastNumber || frame < earliest || frame > latest)
      this.reject(`cannot have taken sample ${number} at frame ${frame}`);
    this.lastNumber = number;
    this.passTo(frame);
    return { number, frame, read: (probe) => this.recall(probe, reads?.[probeKey(probe)]) };
  }

  private recall(probe: Probe, value: GuestValue | null | undefined): GuestValue | undefined {
    const fact = probeKey(probe);
    if (value === undefined) this.reject(`lacks ${fact}`);
    if (probe.kind === "read") {
      const bytes = fromHex(typeof value === "string" ? value : "");
      if (bytes.length !== probe.length) this.reject(`has ${bytes.length} bytes for ${fact}`);
      this.agreeOnMemory(probe.address, bytes);
    } else if (probe.kind === "peek") {
      if (value !== ((value as number) & 0xff)) this.reject(`has ${fact} as ${value}, which is no byte`);
      this.agreeOnMemory(probe.address, [value as number]);
    } else if (probe.kind === "command" || probe.kind === "file" || probe.kind === "saved") {
      if (typeof value !== "string" && !(probe.kind !== "command" && value === null)) this.reject(`lacks ${fact}`);
      this.agree(fact, value);
    } else {
      const mayBeAnything = probe.kind === "variable" || (probe.kind === "symbol" && value === null);
      if (!mayBeAnything && !Number.isInteger(value)) this.reject(`lacks ${fact}`);
      if (probe.kind === "symbol") this.agreeOnSymbol(probe.name, value);
      this.agree(fact, value);
    }
    return value ?? undefined;
  }

  private agree(fact: string, value: unknown): void {
    if (this.known.has(fact) && !isDeepStrictEqual(this.known.get(fact), value)) this.contradiction(fact);
    this.known.set(fact, value);
  }

  private agreeOnSymbol(name: string, value: unknown): void {
    const fixed = this.program.addresses?.get(name) ?? value;
    if (fixed !== value) this.reject(`has the symbol ${name} at ${value}, but the symbol file now has it at ${fixed}`);
  }

  private agreeOnMemory(at: number, bytes: Uint8Array | readonly number[]): void {
    for (const [offset, byte] of bytes.entries()) {
      const address = at + offset;
      if ((this.memory.get(address) ?? byte) !== byte) this.contradiction(probeKey({ kind: "peek", address }));
      this.memory.set(address, byte);
    }
  }

  private contradiction(fact: string): never {
    this.reject(`gives ${fact} another value than it already has at frame ${this.frame}`);
  }

  private reject(complaint: string): never {
    throw new InputError(`step ${this.index + 1} ${complaint}`);
  }
}
