/** The hardware, wired together. It knows nothing of what its ROM does. */

import { type GuestEvent, InputError } from "../machine.ts";
import { createMemory } from "../wasm/module.ts";
import { BYTE_REGISTERS } from "../z80/state.ts";
import { Z80 } from "../z80/z80.ts";
import { HARDWARE_48K, type Hardware } from "./hardware.ts";
import { isKempstonPort, isKempstonSwitch, kempstonBits } from "./joystick.ts";
import { KEYBOARD } from "./keyboard.ts";
import {
  DEVICE_STATE_WORDS,
  KEMPSTON,
  MEMORY_END,
  READ_WATCH,
  STATE_END_128K,
  TAPE_STATE,
  USED,
  WATCH_AREA,
} from "./layout.ts";
import type { TapeBlock } from "./media/signal.ts";
import { isPagingPort, Page, Paging } from "./paging.ts";
import type { SpoiltFetch } from "./snow.ts";
import { Ay, Beeper, isAyDataPort, isAySelectPort } from "./sound.ts";
import { TapeDeck } from "./tape.ts";
import { isUlaPort, type Timing } from "./timing.ts";
import { IDLE_BUS, Ula } from "./ula.ts";

export const ROM_BYTES = 0x4000;
export const ADDRESS_SPACE = 0x10000;

export interface BoardSnapshot {
  readonly state: Uint8Array;
  readonly changes: Uint8Array;
  readonly tape: readonly TapeBlock[];
  readonly event: GuestEvent | undefined;
  readonly interrupted: boolean;
  readonly stopped?: boolean;
  readonly snow?: readonly SpoiltFetch[];
}

/** Told of signals as they happen, but not while looking ahead. */
export interface BoardListener {
  /** The devices have taken the byte. */
  output(port: number, tstate: number): void;
  ear?(high: boolean, tstate: number): void;
}

/** A case may look ahead in every frame, and allocating would cost more than the frame. */
const spareStates: Uint8Array[] = [];

export class Board {
  readonly z80: Z80;
  readonly ula: Ula;
  readonly tape: TapeDeck;
  readonly paging: Paging;
  readonly beeper: Beeper;
  readonly ay: Ay;
  readonly timing: Timing;
  /** The 64K that the CPU addresses, but with the BASIC ROM in it even while the 128K's other one is paged. */
  readonly memory: Uint8Array;
  /** What a watcher of the CPU saw in the last frame. */
  event: GuestEvent | undefined;
  /** Whether the CPU took the last frame's interrupt. */
  interrupted = false;
  /** Whether a listener has stopped the CPU inside a frame. `runFrame` goes on from there. */
  stopped = false;
  /** Whether the ROM's loader gets each block without waiting for its pulses. */
  loadsInstantly = false;
  hasKempston = false;
  /** Called between frames, when the tape is still and the machine has been sampling it hard with interrupts off. */
  onTapeWanted: () => void = () => {};
  /** While `notesUse` is set, this gains each address that the CPU reads or writes. The host adds its own. */
  readonly used: Uint8Array;
  notesUse = false;
  private readonly state: Uint8Array;
  private listeners: readonly BoardListener[] = [];

  constructor(
    rom: Uint8Array,
    readonly hardware: Hardware = HARDWARE_48K,
  ) {
    const { name, romBytes, timing, paged } = hardware;
    if (rom.length !== romBytes) {
      throw new InputError(`a Spectrum ${name} ROM has ${romBytes} bytes, but this firmware has ${rom.length}.`);
    }
    const linear = createMemory(MEMORY_END);
    const { buffer } = linear;
    this.timing = timing;
    this.state = new Uint8Array(buffer, 0, hardware.stateBytes);
    this.memory = this.state.subarray(0, ADDRESS_SPACE);
    this.used = new Uint8Array(buffer, USED, ADDRESS_SPACE);
    const paging = new Paging(buffer, rom);
    const tape = new TapeDeck(new Int32Array(buffer, TAPE_STATE, DEVICE_STATE_WORDS));
    const beeper = new Beeper(buffer, timing);
    this.paging = paging;
    this.tape = tape;
    this.beeper = beeper;
    this.ay = new Ay(buffer);
    this.ula = new Ula(buffer, { timing, hasSecondScreen: paged, paging, tape, beeper });
    const { core, translator } = hardware.processor(rom);
    this.z80 = new Z80(
      core,
      linear,
      {
        input: (port: number) => this.input(port),
        output: (port: number, data: number) => this.output(port, data),
        refresh: (tstate: number, i: number, r: number) => this.ula.refresh(tstate, i, r),
      },
      { core: hardware.watchingCore, area: WATCH_AREA, readWatch: READ_WATCH },
      translator,
    );
    // Only the slower core looks for snow, and notes what is used.
    const registers = this.state;
    this.z80.needsWatchingCore = () => this.notesUse || paging.isContended(registers[BYTE_REGISTERS.i]! << 8);
  }

  runFrame(): void {
    if (this.stopped) this.offerInterrupt();
    else this.beginFrame();
    if (!this.stopped) this.endFrame();
  }

  /** Starts a frame, as far as the end of its interrupt. */
  beginFrame(): void {
    this.event = undefined;
    this.ula.beginFrame();
    this.interrupted = false;
    this.offerInterrupt();
  }

  private offerInterrupt(): void {
    const { z80 } = this;
    this.stopped = false;
    while (z80.clock < this.timing.interruptTstates && !this.stopped) {
      // Nothing drives the data bus while an interrupt is acknowledged.
      if (z80.interrupt(IDLE_BUS)) this.interrupted = true;
      else this.stopped = z80.runUntil(z80.clock + 1);
    }
  }

  /** Runs what is left of the frame. The last instruction may overrun, and the next frame starts that much later. */
  endFrame(): void {
    const { z80 } = this;
    const { tstatesPerFrame } = this.timing;
    this.stopped = z80.runUntil(tstatesPerFrame);
    if (this.stopped) return;
    z80.clock -= tstatesPerFrame;
    z80.translations!.endFrame();
    this.ay.endFrame(tstatesPerFrame);
    if (this.tape.endFrame(tstatesPerFrame) && !z80.get("iff1")) this.onTapeWanted();
  }

  /** Writes as the CPU would, but in no time. `memory` is for reading: a bank can be in it twice. */
  write(address: number, bytes: ArrayLike<number>): void {
    this.noteUse(address, bytes.length);
    this.paging.write(address, bytes);
  }

  noteUse(address: number, length: number): void {
    if (this.notesUse) this.used.fill(1, address, address + length);
  }

  word(address: number): number {
    return this.memory[address & 0xffff]! | (this.memory[(address + 1) & 0xffff]! << 8);
  }

  holdKeys(keys: Iterable<string>): void {
    const closed = [...keys];
    this.state[KEMPSTON] = kempstonBits(closed);
    KEYBOARD.closeSwitches(
      this.ula.keyRows,
      closed.filter((key) => !isKempstonSwitch(key)),
    );
  }

  /** Runs a frame with each set of keys held in turn. */
  play(frames: Iterable<Iterable<string>>): void {
    for (const keys of frames) {
      this.holdKeys(keys);
      this.runFrame();
    }
  }

  save(state: Uint8Array = new Uint8Array(this.state.length)): BoardSnapshot {
    state.set(this.state);
    const { event, interrupted, stopped } = this;
    const { loggedChanges: changes, snow } = this.ula;
    return { state, changes, tape: this.tape.blocks, event, interrupted, stopped, snow: [...snow] };
  }

  restore({ state, changes, tape, event, interrupted, stopped = false, snow = [] }: BoardSnapshot): void {
    this.state.set(state);
    this.ula.loggedChanges = changes;
    this.z80.watcher.markAgain();
    this.tape.blocks = tape;
    this.event = event;
    this.interrupted = interrupted;
    this.stopped = stopped;
    this.ula.snow = [...snow];
  }

  /** Runs on to see what would happen, and then puts everything back. */
  lookAhead<Result>(explore: () => Result): Result {
    const spare = spareStates.pop() ?? new Uint8Array(STATE_END_128K);
    const before = this.save(spare.subarray(0, this.state.length));
    const result = this.z80.watcher.whileOff(explore);
    this.restore(before);
    spareStates.push(spare);
    return result;
  }

  /** Gives the function that ends it. */
  listen(listener: BoardListener): () => void {
    this.listeners = [...this.listeners, listener];
    this.tape.onPulse ??= (high, tstate) => {
      if (this.z80.watcher.isOn) for (const each of this.listeners) each.ear?.(high, tstate);
    };
    return () => {
      this.listeners = this.listeners.filter((each) => each !== listener);
    };
  }

  private input(port: number): number {
    const floating = this.ula.input(this.z80, port);
    if (isUlaPort(port)) return floating;
    if (this.hasKempston && isKempstonPort(port)) return this.state[KEMPSTON]!;
    if (!this.hardware.paged) return floating;
    // The paging latch cannot tell a read from a write, and takes whatever is on the bus.
    if (isPagingPort(port)) this.page(floating);
    return (isAySelectPort(port) ? this.ay.read() : undefined) ?? floating;
  }

  private output(port: number, data: number): void {
    this.ula.output(this.z80, port, data);
    if (this.hardware.paged) this.output128(port, data);
    if (this.listeners.length > 0 && this.z80.watcher.isOn)
      for (const listener of this.listeners) listener.output(port, this.z80.clock);
  }

  private output128(port: number, data: number): void {
    if (isPagingPort(port)) this.page(data);
    else if (isAySelectPort(port)) this.ay.select(data);
    else if (isAyDataPort(port)) this.ay.write(data, this.z80.clock);
  }

  /** The paging latch takes its byte as the I/O cycle ends, and so after any contention of that cycle. */
  private page(data: number): void {
    const before = this.paging.port;
    this.paging.output(data);
    if ((before ^ this.paging.port) & Page.secondScreen) this.ula.switchScreen(this.z80.clock - 1);
  }
}
