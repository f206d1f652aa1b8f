import type { DebuggerState } from "../debugging/cpu-debugger.ts";
import { CpuDebugger } from "../debugging/cpu-debugger.ts";
import { readRegister } from "../m68000/debug-cpu.ts";
import type { Glyphs, GuestEvent, Machine, Region, Stuck } from "../machine.ts";
import type { LineTrace } from "../outline.ts";
import type { Invocation } from "../shell.ts";
import type { Board, BoardSnapshot } from "./board.ts";
import type { Executable } from "./build.ts";
import { hardwareFor } from "./debugger.ts";
import { countDownToStart } from "./delay.ts";
import { displayOf } from "./display.ts";
import { KeyReads } from "./key-reads.ts";
import { KeyRequests } from "./key-requests.ts";
import { GAP_FRAMES, HOLD_FRAMES, keysFor, qualifiersFirst, RAW_CODES } from "./keys.ts";
import { LEFT_BUTTON } from "./ports.ts";
import { READINGS } from "./readings.ts";
import { findStuck } from "./stuck.ts";
import { Command, type Loaded } from "./system/command.ts";
import { isOverwritten } from "./system/exec.ts";
import { queuedPresses, windowTakesClicks, windowTakesKeys } from "./system/intuition.ts";
import { Launcher } from "./system/launcher.ts";
import { Services, type ServicesState } from "./system/services.ts";
import { isTidyingUp } from "./system/shell.ts";
import { SystemWatch, type WatchState } from "./system/watch.ts";
import { traceLines } from "./trace.ts";

export interface AmigaSnapshot extends BoardSnapshot {
  readonly watch: WatchState;
  readonly loaded?: Loaded;
  readonly debugger: DebuggerState;
  readonly services?: ServicesState;
}

/** A program that answers no key would otherwise stop `type` for good. */
const MOST_FRAMES_FOR_A_KEY = 25;
/** Long enough for a program to open a screen and a window. */
export const MOST_FRAMES_TO_START = 100;

const OVERWRITTEN_ADVICE =
  "The disk has overwritten the system, of which AROS keeps much in chip RAM. With `fast=2M` it lies elsewhere.";

const UNAIMED_ADVICE =
  "The pointer was not over the window, so that was sent no click. If it needs one, move there first with `mouse`.";

const ADVICE_OF_68020 = "That instruction needs a 68020, and this Amiga has a 68000. Use the machine `amiga-1200`.";

/** An Amiga as the harness sees it: the board, the system that runs on it, and the user's executable. */
export class Amiga extends Command implements Machine<AmigaSnapshot> {
  readonly debugger: CpuDebugger;
  services: Services | undefined;
  readonly keyRequests: KeyRequests;
  private readonly watch: SystemWatch;
  private readonly keyReads: KeyReads;

  constructor(
    readonly board: Board,
    executable?: Executable,
    bytesToReserve = 0,
  ) {
    super(board.memory, executable);
    this.watch = new SystemWatch(board, bytesToReserve);
    this.keyReads = new KeyReads(board);
    this.keyRequests = new KeyRequests({ board, watch: this.watch });
    this.debugger = new CpuDebugger({
      ...hardwareFor(board, this.watch),
      machine: this,
      advance: () => this.advance(),
    });
  }

  /** Call while the launcher waits after the boot. From then on the host answers its calls. */
  serve(invocation: Invocation): void {
    const { name, bytes } = this.executable!;
    const launcher = Launcher.find(this.memory)!;
    const nameOf = (address: number): string => this.nameOf(address);
    this.services = new Services(this.board, launcher, { name, bytes, invocation, nameOf });
    this.watch.admit(this.services, launcher);
  }

  hints(): string[] {
    if (this.system.needs68020) return [ADVICE_OF_68020];
    const click = this.board.devices.ports.hidesClick && windowTakesClicks(this.memory) ? [UNAIMED_ADVICE] : [];
    if (this.services) return [...click, ...this.services.audit.hints(), ...this.services.streams.hints()];
    const { crashed, boot } = this.system;
    const mayBeCured = crashed && !boot.shell && this.board.fittings.fast === 0;
    return mayBeCured && isOverwritten(this.memory) ? [OVERWRITTEN_ADVICE] : click;
  }

  get system(): WatchState {
    return this.watch.state;
  }

  runFrame(): GuestEvent | undefined {
    return this.debugger.runFrame();
  }

  private advance(): GuestEvent | undefined {
    const { board, watch } = this;
    if (!board.stopped) countDownToStart(this);
    const crash = this.keyRequests.during(() => watch.runFrame());
    if (crash || board.stopped) return crash;
    if (!this.executable) return watch.shellEnding();
    return this.afterFrame(board.devices.drives.externalMotors);
  }

  override isFailing(): boolean {
    const { shell } = this.watch.state.boot;
    return super.isFailing() || (shell !== undefined && isTidyingUp(shell));
  }

  watchKeyReads(keys: readonly string[], listener: (site: string) => void): () => void {
    return this.keyReads.watch(keys, listener);
  }

  queuesKeys(keys: readonly string[]): boolean {
    return keys.every((key) => RAW_CODES.has(key)) && windowTakesKeys(this.board.memory);
  }

  sleepsWithWindow(): boolean {
    return this.board.cpu.cell("stopped") !== 0 && windowTakesKeys(this.board.memory);
  }

  awaitsConsole(): boolean {
    return this.keyRequests.awaitsConsole();
  }

  queuedPresses(): number {
    return queuedPresses(this.board.memory);
  }

  stuck(): Stuck | undefined {
    return this.debugger.asProgram(() => findStuck(this, this.watch.state.boot));
  }

  swappedRam(region: Region): Uint8Array {
    return this.board.memory.swappedRam(region);
  }

  holdKeys(keys: Iterable<string>): void {
    const names = [...keys];
    const { ports } = this.board.devices;
    const isLeft = (name: string): boolean => LEFT_BUTTON.includes(name);
    if (names.some(isLeft) && !ports.closed.some(isLeft)) ports.hidesClick = this.keyRequests.isUnaimed();
    ports.hold(names);
    this.board.devices.keyboard.hold(qualifiersFirst(names).flatMap((name) => RAW_CODES.get(name) ?? []));
  }

  /** Before each key it waits, up to a point, for the keyboard to have been answered and for the system to fall idle. */
  *type(text: string): Iterable<readonly string[]> {
    yield* this.untilIdle(0, MOST_FRAMES_TO_START);
    for (const character of text) {
      for (let frame = 0; frame < HOLD_FRAMES; frame++) yield keysFor(character);
      yield* this.untilIdle(GAP_FRAMES, MOST_FRAMES_FOR_A_KEY);
    }
  }

  moveMouse(right: number, down: number): number {
    return this.board.devices.ports.moveMouse(right, down);
  }

  liveBoard(): Board {
    return this.board;
  }

  serial(from = 0): string {
    return this.board.devices.serial.sent(from);
  }

  register(name: string): number {
    return readRegister(this.board.cpu, name);
  }

  reading(name: string): number {
    return READINGS[name]!(this.board);
  }

  traceLines(): LineTrace | undefined {
    const statements = this.executable?.statements;
    return statements && traceLines(this.board, this.loaded!.hunks[0]!, statements);
  }

  display(): Uint8Array {
    return displayOf(this.board.devices.denise.fields());
  }

  glyphs(): Glyphs {
    return this.watch.state.glyphs ?? {};
  }

  save(spare?: AmigaSnapshot): AmigaSnapshot {
    return {
      ...this.board.save(spare?.ram),
      watch: { ...this.watch.state },
      loaded: this.loaded,
      debugger: this.debugger.state,
      services: this.services?.save(),
    };
  }

  restore(snapshot: AmigaSnapshot): void {
    this.board.restore(snapshot);
    this.watch.state = { ...snapshot.watch };
    this.loaded = snapshot.loaded;
    this.debugger.state = snapshot.debugger;
    if (snapshot.services) this.services!.restore(snapshot.services);
    this.keyReads.restored();
  }

  lookAhead<Result>(explore: () => Result): Result {
    const { onInstruction } = this.board;
    this.board.onInstruction = undefined;
    const result = this.debugger.lookAhead(explore);
    this.board.onInstruction = onInstruction;
    return result;
  }

  private *untilIdle(leastFrames: number, mostFrames: number): Iterable<readonly string[]> {
    const { cpu, devices } = this.board;
    for (let frame = 0; frame < mostFrames; frame++) {
      if (frame >= leastFrames && devices.keyboard.idle && cpu.cell("stopped")) return;
      yield [];
    }
  }
}
