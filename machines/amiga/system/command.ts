/** The user's executable, as it shows in the memory of an Amiga that the launcher runs on. */

import { type GuestValue, InputError, type Place, type Report } from "../../machine.ts";
import type { Executable, Guest } from "../executable.ts";
import { hasOverlays } from "../media/hunk.ts";
import type { GuestMemory } from "./exec.ts";
import { Launcher, NO_MEMORY_FOR_STACK, Pause } from "./launcher.ts";

/** ERROR_NO_FREE_STORE, and ERROR_NOT_EXECUTABLE, which is what AROS ends with when a sound file does not fit. */
const OUT_OF_MEMORY = [103, 305];
const MORE_MEMORY = "Ask for more, as in `machine: { name: amiga-500, chip: 2M, fast: 4M }`";

/** Tidying up takes a few frames. An error in an interrupt is not acted on at all while the program waits for input. */
export const MOST_FRAMES_TO_TIDY_UP = 50;

/** AROS's file system writes what it holds within two seconds of its last packet. */
const FRAMES_TO_FLUSH = 125;

/** An executable that the launcher has loaded. */
export interface Loaded {
  readonly hunks: readonly number[];
  /** The launcher's, until the program has returned. */
  readonly mailbox?: number;
  /** In a delayed run: how long the launcher has still to wait before it starts the program. */
  readonly framesLate?: number;
  /** How many frames have ended since it met an error. */
  readonly framesFailing?: number;
  /** From the program's return until the launcher goes back to the shell. */
  readonly returned?: { readonly mailbox: number; readonly idleFrames: number };
}

export class Command implements Guest {
  loaded: Loaded | undefined;

  constructor(
    protected readonly memory: GuestMemory,
    protected readonly executable?: Executable,
  ) {}

  /** Takes the machine from the launcher's pause after the boot to frame 0. */
  load(name: string, runUntil: (done: () => boolean, failure: string) => void): void {
    const launcher = Launcher.find(this.memory)!;
    launcher.setName(this.executable!.name);
    launcher.resume();
    runUntil(() => launcher.pause === Pause.loaded, `${name}: AmigaDOS did not load it`);
    const hunks = launcher.hunks();
    if (launcher.result === NO_MEMORY_FOR_STACK)
      throw new InputError(`${name}: there is not enough memory for its stack. ${MORE_MEMORY}.`);
    if (hunks.length === 0) {
      const noMemory = `there is not enough memory. ${MORE_MEMORY}`;
      const cause = OUT_OF_MEMORY.includes(launcher.result) ? noMemory : `its error number is ${launcher.result}`;
      const overlays = `it has overlays, and the firmware's loader ended with error ${launcher.result}. Link it without them, or name a Kickstart as the firmware`;
      const isOverlaid = this.executable && hasOverlays(name, this.executable.bytes);
      throw new InputError(`${name}: AmigaDOS did not load it: ${isOverlaid ? overlays : cause}.`);
    }
    this.loaded = { hunks, mailbox: launcher.mailbox };
    launcher.resume();
  }

  read(address: number, length: number): Uint8Array {
    return this.memory.read(address, length);
  }

  write(address: number, bytes: ArrayLike<number>): void {
    this.memory.write(address, bytes);
  }

  variable(name: string): GuestValue | undefined {
    return this.executable?.language?.variable(this, name);
  }

  variables(): [name: string, read: () => GuestValue | undefined][] {
    return this.executable?.language?.names.map((name) => [name, () => this.variable(name)]) ?? [];
  }

  symbol(name: string): number | undefined {
    const symbol = this.executable?.symbols.get(name);
    const start = symbol && this.loaded?.hunks[symbol.hunk];
    return start && start + symbol.offset;
  }

  /** The number of the program's hunk that has this address or ends there, or -1. */
  hunkAt(address: number): number {
    const { hunks = [] } = this.executable ?? {};
    const starts = this.loaded?.hunks ?? [];
    return starts.findIndex((start, at) => address >= start && address <= start + (hunks[at]?.size ?? 0));
  }

  /** All the program's hunks as they stand. */
  hunkBytes(): Uint8Array {
    const starts = this.loaded?.hunks ?? [];
    return Buffer.concat(starts.map((start, at) => this.memory.read(start, this.executable!.hunks[at]?.size ?? 0)));
  }

  /** By the nearest symbol before it, if it is in the program. */
  nameOf(address: number): string {
    const hex = (number: number): string => `$${number.toString(16).toUpperCase()}`;
    const { symbols = [] } = this.executable ?? {};
    const hunk = this.hunkAt(address);
    if (hunk < 0) return hex(address);
    const offset = address - this.loaded!.hunks[hunk]!;
    const before = [...symbols].filter(([, symbol]) => symbol.hunk === hunk && symbol.offset <= offset);
    const [name, symbol] = before.sort(([, a], [, b]) => b.offset - a.offset)[0] ?? [`hunk ${hunk}`, { offset: 0 }];
    return offset === symbol.offset ? name : `${name}+${hex(offset - symbol.offset)}`;
  }

  locate(place: Place): number | undefined {
    return "symbol" in place ? this.symbol(place.symbol) : this.executable?.language?.bank(this, place.bank);
  }

  sectionAt(section: number): number | undefined {
    return this.loaded?.hunks[section];
  }

  storedLines(): [] {
    return [];
  }

  variableArea(): Uint8Array {
    return new Uint8Array();
  }

  isFailing(): boolean {
    const { mailbox, framesFailing = 0 } = this.loaded ?? {};
    return mailbox !== undefined && framesFailing > 0 && framesFailing < MOST_FRAMES_TO_TIDY_UP;
  }

  endingDue(): string | undefined {
    const language = this.loaded?.mailbox ? this.executable?.language : undefined;
    return language?.isLeaving(this) ? `${language.failure(this) ?? 0}` : undefined;
  }

  /** `externalMotors` is whether each disk beyond DF0 is turning. */
  protected afterFrame(externalMotors: readonly boolean[]): Report | undefined {
    const ending = this.ending();
    this.returnToShell(externalMotors);
    return ending;
  }

  /** Tells of the program's return, or of an error that has not led to one in time. */
  private ending(): Report | undefined {
    const { loaded } = this;
    if (!loaded?.mailbox) return undefined;
    const { hunks, mailbox, framesFailing = 0 } = loaded;
    const language = this.executable?.language;
    const launcher = new Launcher(this.memory, mailbox);
    if (launcher.pause !== Pause.returned) {
      const code = language?.failure(this);
      if (code === undefined) return undefined;
      this.loaded = { ...loaded, framesFailing: framesFailing + 1 };
      return framesFailing + 1 === MOST_FRAMES_TO_TIDY_UP ? language!.report(this, code) : undefined;
    }
    const { result } = launcher;
    const report = language?.report(this, result) ?? { kind: "report", code: `${result}`, line: 0, statement: 0 };
    this.loaded = { hunks, returned: { mailbox, idleFrames: 0 } };
    return framesFailing < MOST_FRAMES_TO_TIDY_UP ? report : undefined;
  }

  /**
   * The shell's next act is to read DF0. AROS's trackdisk.device has one track buffer for all drives, and would drop
   * what that holds for another. So the launcher first waits for those to fall idle.
   */
  private returnToShell(externalMotors: readonly boolean[]): void {
    const { loaded } = this;
    if (!loaded?.returned) return;
    const { mailbox, idleFrames } = loaded.returned;
    const waits = externalMotors.length > 0 && idleFrames < FRAMES_TO_FLUSH;
    const returned = waits ? { mailbox, idleFrames: externalMotors.includes(true) ? 0 : idleFrames + 1 } : undefined;
    this.loaded = { ...loaded, returned };
    if (!waits) new Launcher(this.memory, mailbox).resume();
  }
}
