/** The ULA's port, and its record of what it displayed. Memory contention is inlined in the core. */

import { keysDown } from "../sinclair/keyboard.ts";
import { BORDER_OFFSET, type Change, encodeDisplay } from "./display.ts";
import {
  CHANGE_BYTES,
  CHANGES,
  CHANGES_LENGTH,
  ChangeField,
  CONTENTION_TABLE,
  CONTENTION_TABLE_BYTES,
  DEVICE_STATE_WORDS,
  FRAME_START_DISPLAY,
  FRAME_START_SECOND_SCREEN,
  KEY_ROWS,
  ULA_STATE,
} from "./layout.ts";
import { FIRST_SCREEN_BANK, Page, type Paging, SECOND_SCREEN_BANK, TOP_START } from "./paging.ts";
import { asOneScreen, SCREEN_CHOICE_OFFSET } from "./screens.ts";
import { type SpoiltFetch, spoiltBy } from "./snow.ts";
import type { Beeper } from "./sound.ts";
import type { TapeDeck } from "./tape.ts";
import {
  contendsPort,
  DISPLAY_BYTES,
  DISPLAY_START,
  fetchedOffset,
  isUlaPort,
  type Timing,
  writeContention,
} from "./timing.ts";

const BORDER_BITS = 0x07;
const SPEAKER = 0x10;
const EAR = 0x40;
const FRAMES_PER_FLASH = 16;

/** What the data bus holds when nothing drives it. */
export const IDLE_BUS = 0xff;

/** A9 to A14. BASIC's test for BREAK reads the other two half-rows after every statement. */
const ROWS_WITHOUT_BREAK = 0x7e00;

const LAST_OUTPUT = 0;
const FRAME_COUNT = 1;
const KEYBOARD_READS = 2;
const FRAME_START_SCREEN = 3;

interface Clocked {
  clock: number;
}

/** What the ULA's pins reach. */
export interface UlaWiring {
  readonly timing: Timing;
  readonly hasSecondScreen: boolean;
  readonly paging: Paging;
  readonly tape: TapeDeck;
  readonly beeper: Beeper;
}

export class Ula {
  readonly keyRows: Uint8Array;
  /** This frame's. It is kept out of linear memory, so that it costs a snapshot nothing when there is none. */
  snow: SpoiltFetch[] = [];
  private readonly memory: DataView;
  private readonly linear: Uint8Array;
  private readonly state: Int32Array;
  private readonly contention: Uint8Array;

  constructor(
    buffer: ArrayBuffer,
    private readonly wiring: UlaWiring,
  ) {
    this.memory = new DataView(buffer);
    this.linear = new Uint8Array(buffer);
    this.state = new Int32Array(buffer, ULA_STATE, DEVICE_STATE_WORDS);
    this.keyRows = new Uint8Array(buffer, KEY_ROWS, 8);
    this.contention = new Uint8Array(buffer, CONTENTION_TABLE, CONTENTION_TABLE_BYTES);
    writeContention(wiring.timing, this.contention);
  }

  /** How many reads of the last frame looked at keys other than BREAK's. */
  get keyboardReads(): number {
    return this.state[KEYBOARD_READS]!;
  }

  /** The border, MIC and the speaker. Setting it takes no time and makes no sound. */
  get port(): number {
    return this.state[LAST_OUTPUT]!;
  }
  set port(data: number) {
    this.state[LAST_OUTPUT] = data;
  }

  private get screen(): number {
    return this.wiring.paging.port & Page.secondScreen ? 1 : 0;
  }

  private get screenBank(): number {
    return this.screen ? SECOND_SCREEN_BANK : FIRST_SCREEN_BANK;
  }

  beginFrame(): void {
    const { linear, state } = this;
    const { hasSecondScreen, paging, beeper } = this.wiring;
    linear.copyWithin(FRAME_START_DISPLAY, DISPLAY_START, DISPLAY_START + DISPLAY_BYTES);
    linear[FRAME_START_DISPLAY + BORDER_OFFSET] = state[LAST_OUTPUT]! & BORDER_BITS;
    if (hasSecondScreen) {
      const second = paging.addressOf(SECOND_SCREEN_BANK);
      linear.copyWithin(FRAME_START_SECOND_SCREEN, second, second + DISPLAY_BYTES);
      state[FRAME_START_SCREEN] = this.screen;
    }
    this.memory.setUint32(CHANGES_LENGTH, 0, true);
    if (this.snow.length > 0) this.snow = [];
    state[FRAME_COUNT]!++;
    state[KEYBOARD_READS] = 0;
    beeper.beginFrame();
  }

  /** Moves FLASH on, for frames that are not run. */
  skipFrames(frames: number): void {
    this.state[FRAME_COUNT]! += frames;
  }

  /** Any port's read cycle. One that is not the ULA's gives the floating bus. */
  input(cpu: Clocked, port: number): number {
    cpu.clock = this.advancePortCycle(port, cpu.clock, 0, 4);
    const sampled = cpu.clock - 1;
    if (!isUlaPort(port)) return this.floatingBus(sampled);

    if (~port & ROWS_WITHOUT_BREAK) this.state[KEYBOARD_READS]!++;
    // On an Issue 3 board, EAR reads back the speaker bit when nothing else drives it.
    const ear = this.wiring.tape.sample(sampled) ?? this.state[LAST_OUTPUT]! & SPEAKER;
    return 0xff & ~keysDown(this.keyRows, port) & ~(ear ? 0 : EAR);
  }

  /** Any port's write cycle. */
  output(cpu: Clocked, port: number, data: number): void {
    const latched = this.advancePortCycle(port, cpu.clock, 0, 1);
    cpu.clock = this.advancePortCycle(port, latched, 1, 4);
    if (isUlaPort(port)) {
      const changed = this.state[LAST_OUTPUT]! ^ data;
      this.state[LAST_OUTPUT] = data;
      if (changed & SPEAKER) this.wiring.beeper.edge(latched);
      if (changed & BORDER_BITS) this.log(latched, BORDER_OFFSET, data & BORDER_BITS);
    }
  }

  /** The refresh of an M1 whose last T-state is `tstate`, while I points at contended memory. */
  refresh(tstate: number, i: number, r: number): void {
    const { timing, paging } = this.wiring;
    const bank = i << 8 < TOP_START ? FIRST_SCREEN_BANK : paging.port & Page.bank;
    const read = (from: number, offset: number): number => this.linear[paging.addressOf(from) + offset]!;
    const spoilt = spoiltBy({ tstate, r, bank, screenBank: this.screenBank }, timing, read);
    if (spoilt) this.snow.push(spoilt);
  }

  /** Call it when paging has just chosen the other screen. */
  switchScreen(tstate: number): void {
    this.log(tstate, SCREEN_CHOICE_OFFSET, this.screen);
  }

  display(): Uint8Array {
    const flashed = (this.state[FRAME_COUNT]! & FRAMES_PER_FLASH) !== 0;
    const start = this.linear.slice(FRAME_START_DISPLAY, FRAME_START_DISPLAY + DISPLAY_BYTES + 1);
    const { snow } = this;
    if (!this.wiring.hasSecondScreen && snow.length === 0) return encodeDisplay(start, flashed, this.changes());

    const second = this.linear.subarray(FRAME_START_SECOND_SCREEN, FRAME_START_SECOND_SCREEN + DISPLAY_BYTES);
    const chosen = this.state[FRAME_START_SCREEN]!;
    const changes = [...this.changes()];
    const shown = asOneScreen(this.wiring.timing, { screens: [start, second], chosen, changes, snow });
    start.set(shown.screen);
    return encodeDisplay(start, flashed, shown.changes);
  }

  private floatingBus(tstate: number): number {
    const { timing, paging } = this.wiring;
    const offset = fetchedOffset(timing, tstate);
    if (offset === undefined) return IDLE_BUS;
    return this.linear[paging.addressOf(this.screenBank) + offset]!;
  }

  /** A copy of the log of this frame's writes. */
  get loggedChanges(): Uint8Array {
    return this.linear.slice(CHANGES, CHANGES + this.memory.getUint32(CHANGES_LENGTH, true));
  }

  set loggedChanges(bytes: Uint8Array) {
    this.linear.set(bytes, CHANGES);
    this.memory.setUint32(CHANGES_LENGTH, bytes.length, true);
  }

  /** The border and the choice of screen join the core's log of writes, as if they were bytes after display memory. */
  private log(tstate: number, offset: number, data: number): void {
    const length = this.memory.getUint32(CHANGES_LENGTH, true);
    this.memory.setUint32(CHANGES + length + ChangeField.tstate, tstate, true);
    this.memory.setUint16(CHANGES + length + ChangeField.address, DISPLAY_START + offset, true);
    this.memory.setUint8(CHANGES + length + ChangeField.data, data);
    this.memory.setUint32(CHANGES_LENGTH, length + CHANGE_BYTES, true);
  }

  private *changes(): Generator<Change> {
    const end = CHANGES + this.memory.getUint32(CHANGES_LENGTH, true);
    for (let entry = CHANGES; entry < end; entry += CHANGE_BYTES) {
      yield {
        tstate: this.memory.getUint32(entry + ChangeField.tstate, true),
        offset: this.memory.getUint16(entry + ChangeField.address, true) - DISPLAY_START,
        data: this.memory.getUint8(entry + ChangeField.data),
      };
    }
  }

  /** The clock after phases `from` up to `to` of an I/O cycle. */
  private advancePortCycle(port: number, clock: number, from: number, to: number): number {
    const looksContended = this.wiring.paging.isContended(port);
    let tstate = clock;
    for (let phase = from; phase < to; phase++)
      tstate += 1 + (contendsPort(port, phase, looksContended) ? this.contention[tstate]! : 0);
    return tstate;
  }
}
