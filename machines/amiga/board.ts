/** The Amiga's motherboard: the clock that drives the devices, and the CPU's way to them. */

import amigaCore from "#cores/amiga";
import amiga1200Core from "#cores/amiga1200";
import amiga1200WatchingCore from "#cores/amiga1200Watching";
import amigaWatchingCore from "#cores/amigaWatching";
import { CpuWatch } from "../debugging/cpu-watch.ts";
import { fastPaths } from "../fast-paths.ts";
import type { Interpreter } from "../m68000/interpreter.ts";
import { M68000 } from "../m68000/m68000.ts";
import { Translator } from "../m68000/translation/translator.ts";
import { markAddress } from "../m68000/watching-core.ts";
import { ChipBus } from "./agnus/dma.ts";
import { AUTOCONFIG_PAGE } from "./autoconfig.ts";
import { type Host, translationBus } from "./bus.ts";
import { Register, TICKS_PER_E } from "./cia.ts";
import { CPU_BUSES } from "./core.ts";
import { readCustom, resetCustom, writeCustom } from "./custom.ts";
import { Traces } from "./denise/trace.ts";
import { connectDevices, type Devices } from "./devices.ts";
import { type Fittings, VIDEO_STANDARDS } from "./fittings.ts";
import type { Disk } from "./floppy/disk.ts";
import { SHARED_BYTES, TRANSLATION_TABLES, WATCH_AREA, WATCH_TABLE } from "./layout.ts";
import { isCia, Memory, NOT_CIA_A, NOT_CIA_B } from "./memory.ts";
import { Interrupt } from "./paula/interrupts.ts";
import { CIA_FIRE_0 } from "./ports.ts";
import { DMACON, INTENA, REGISTERS_END } from "./registers.ts";
import { Event } from "./scheduler.ts";

const CORES = {
  68000: { plain: amigaCore, watching: amigaWatchingCore },
  68020: { plain: amiga1200Core, watching: amiga1200WatchingCore },
};

/** A CIA's counter steps some 14 E cycles after the end of its sync pulse, which in a long frame is in mid-line. */
const TOD_STEP_SLOT = { hsync: 102, longVsync: 199, shortVsync: 85 } as const;
/** The least that the CPU waits for a CIA, and the tick of the E cycle in which the data then moves. */
const CIA_ACCESS = { leastTicks: 3, phase: 1 } as const;

/** Told of what the CPU does that may mean a crash. */
export interface CrashWatch {
  exception(vector: number, address: number): void;
  watchedJump(target: number): void;
  resetInstruction(): void;
  /** DMACON or INTENA. */
  switchWritten(register: number): void;
  /** Whether by that instruction or by the keyboard. */
  devicesReset(): void;
}

export interface BoardSnapshot {
  readonly shared: Uint8Array;
  readonly ram: Uint8Array;
  readonly traces: readonly Uint16Array[];
  readonly devices: Readonly<Record<string, object>>;
  readonly stopped: boolean;
  readonly frameIsOver: boolean;
}

export class Board {
  readonly memory: Memory;
  readonly bus: ChipBus;
  readonly traces: Traces;
  readonly cpu: M68000;
  readonly devices: Devices;
  crashWatch: CrashWatch | undefined;
  /** Called just before each instruction runs, from the next frame on. It changes nothing but the host's speed. */
  onInstruction: ((address: number) => void) | undefined;
  /** Called as the CPU reads a CIA or a custom register that the core does not answer for, before it has the value. */
  onDeviceRead: ((address: number) => void) | undefined;
  readonly watcher: CpuWatch;
  /** Whether a listener has stopped the CPU inside a frame. `runFrame` goes on from there. */
  stopped = false;
  private watchingCore: Interpreter | undefined;
  private readonly translator: Translator;
  private readonly vsyncEndLine: number;
  private frameIsOver = false;

  /** Switches the machine on. `rom` is as `romImage` gives it. */
  constructor(
    readonly fittings: Fittings,
    rom: Uint8Array,
    readonly disks: readonly Disk[],
  ) {
    this.vsyncEndLine = VIDEO_STANDARDS[fittings.video].vsyncEndLine;
    this.memory = new Memory(fittings, rom);
    this.bus = new ChipBus(this.memory);
    this.traces = new Traces(this.memory.linear);
    const host: Host = {
      catchUp: () => {
        this.catchUp();
        return this.frameIsOver ? 1 : 0;
      },
      readDevice: (address) => this.read(address),
      writeDevice: (address, word) => this.write(address, word),
      resetDevices: () => {
        this.crashWatch?.resetInstruction();
        this.resetDevices();
      },
      noteException: (vector) => this.crashWatch?.exception(vector, this.cpu.cell("culprit")),
      noteWatchedJump: (target) => this.crashWatch?.watchedJump(target),
      noteInstruction: (address) => {
        this.translator.follow(address);
        this.onInstruction?.(address);
      },
    };
    const cpuBus = CPU_BUSES[fittings.cpu];
    this.cpu = new M68000(
      cpuBus.processor,
      CORES[fittings.cpu].plain(),
      this.memory.linear,
      { ...host },
      cpuBus.fractionBits,
    );
    const { buffer } = this.memory.linear;
    this.watcher = new CpuWatch(buffer, WATCH_AREA, (address, stops) =>
      markAddress(buffer, WATCH_TABLE, address, stops),
    );
    this.translator = new Translator(
      {
        cpu: this.cpu,
        memory: this.memory,
        tables: TRANSLATION_TABLES,
        kindAt: (address) => this.memory.pageOf(address),
        connect: (page) => (module) => translationBus(cpuBus, module, page),
      },
      fastPaths.mode,
    );
    this.devices = connectDevices(this);
    this.beginLine();
    this.reset();
  }

  reset(): void {
    this.resetDevices();
    this.cpu.interpreter.reset();
  }

  /** A frame is one field. It ends with the instruction during which the beam returns to line 0. */
  runFrame(): void {
    const { beam, ports, drives } = this.devices;
    if (!this.stopped) {
      ports.nextFrame();
      drives.nextFrame();
      this.frameIsOver = false;
    }
    this.stopped = false;
    this.cpu.setCell("followed", Number(this.onInstruction !== undefined || this.translator.isFollowing));
    this.core.run();
    this.cpu.setCell("followed", 0);
    if (this.stopped) return;
    this.translator.endFrame();
    beam.rebase();
  }

  save(ram: Uint8Array = new Uint8Array(this.memory.ram.length)): BoardSnapshot {
    ram.set(this.memory.ram);
    const states = Object.entries(this.devices).map(([name, { pins: _, ...state }]) => [name, state]);
    return {
      shared: this.shared.slice(),
      ram,
      traces: this.traces.save(),
      devices: structuredClone(Object.fromEntries(states)),
      stopped: this.stopped,
      frameIsOver: this.frameIsOver,
    };
  }

  restore({ shared, ram, traces, devices, stopped, frameIsOver }: BoardSnapshot): void {
    [this.stopped, this.frameIsOver] = [stopped, frameIsOver];
    this.shared.set(shared);
    this.bus.forgetPlan();
    this.memory.ram.set(ram);
    this.traces.restore(traces);
    for (const [name, device] of Object.entries(this.devices)) Object.assign(device, structuredClone(devices[name]));
  }

  private get core(): Interpreter {
    const { cpu, watcher } = this;
    if (!watcher.needsCore && !watcher.hasListeners) return cpu.interpreter;
    this.watchingCore ??= cpu.alternative(CORES[this.fittings.cpu].watching(), {
      ...watcher.imports,
      stopsAt: (address: number) => {
        this.stopped = watcher.tellListeners(address);
        return Number(this.stopped);
      },
    });
    return this.watchingCore;
  }

  private get shared(): Uint8Array {
    return new Uint8Array(this.memory.linear.buffer, 0, SHARED_BYTES);
  }

  private resetDevices(): void {
    const { devices } = this;
    this.catchUp();
    this.crashWatch?.devicesReset();
    for (const device of [devices.ciaA, devices.ciaB, devices.keyboard, devices.blitter, devices.memoryBoard])
      device.reset();
    resetCustom(devices);
  }

  /** Lets every event up to the CPU's clock happen. */
  private catchUp(): void {
    const { devices } = this;
    const { scheduler } = devices;
    // A 68020's write can have been made later than the instruction that follows it.
    const time = Math.max(this.cpu.clock, scheduler.now);
    while (scheduler.next <= time) {
      switch (scheduler.take()) {
        case Event.line:
          this.endLine();
          this.beginLine();
          break;
        case Event.copper:
          devices.copper.act();
          break;
        case Event.sprites:
          devices.sprites.fetch();
          break;
        case Event.blitter:
          devices.blitter.act();
          break;
        case Event.audio:
          devices.audio.act();
          break;
        case Event.ciaA:
          devices.ciaA.act();
          break;
        case Event.ciaB:
          devices.ciaB.act();
          break;
        case Event.serial:
          devices.serial.act();
          break;
        case Event.keyboard:
          devices.keyboard.act();
          break;
      }
    }
    scheduler.now = time;
  }

  private endLine(): void {
    const { bitplanes, blitter, disk, audio, denise, beam } = this.devices;
    bitplanes.endLine();
    blitter.endLine();
    disk.endLine();
    audio.endLine();
    denise.endLine();
    beam.nextLine();
    this.translator.sample();
    if (beam.vpos > 0) return;
    denise.nextField();
    this.frameIsOver = true;
    this.cpu.setCell("attention", 1);
  }

  /** The channels take their slots in order of priority. */
  private beginLine(): void {
    const { scheduler, beam, bitplanes, disk, audio, sprites, copper, interrupts, ports, ciaA, ciaB } = this.devices;
    scheduler.after(Event.line, beam.lineTicks);
    bitplanes.beginLine();
    disk.beginLine();
    audio.beginLine();
    sprites.beginLine();
    copper.beginLine();
    if (ports.charging) ports.countPotLine();
    ciaB.pulseTod(TOD_STEP_SLOT.hsync);
    if (beam.vpos === 0) interrupts.request(Interrupt.vertb);
    if (beam.vpos === this.vsyncEndLine) ciaA.pulseTod(TOD_STEP_SLOT[beam.longFrame ? "longVsync" : "shortVsync"]);
  }

  /** A CIA answers in step with the E clock, so the bus cycle takes from 10 to 18 clocks. */
  private waitForE(): void {
    const { cpu } = this;
    const { scheduler } = this.devices;
    const earliest = scheduler.sincePowerOn - scheduler.now + cpu.clock + CIA_ACCESS.leastTicks;
    cpu.clock +=
      (CIA_ACCESS.leastTicks + ((TICKS_PER_E + CIA_ACCESS.phase - (earliest % TICKS_PER_E)) % TICKS_PER_E)) | 0;
    this.catchUp();
  }

  private read(address: number): number {
    const { devices } = this;
    if (isCia(address)) {
      this.waitForE();
      this.onDeviceRead?.(address);
      const register = (address >> 8) & 15;
      const high = address & NOT_CIA_B ? 0xff : devices.ciaB.read(register);
      const low = address & NOT_CIA_A ? 0xff : devices.ciaA.read(register);
      const isHidden = devices.ports.hidesClick && register === Register.pra && this.memory.isRom(this.cpu.get("pc"));
      return (high << 8) | low | (isHidden ? CIA_FIRE_0 : 0);
    }
    this.catchUp();
    this.onDeviceRead?.(address);
    if (this.memory.isCustom(address)) return readCustom(devices, address & (REGISTERS_END - 2), this.cpu.irc);
    return address >> 16 === AUTOCONFIG_PAGE ? devices.memoryBoard.read(address & 0xfe) : 0;
  }

  /** The custom chips have no byte strobes, so a byte goes to both halves of its register. */
  private write(address: number, word: number): void {
    const { devices } = this;
    if (isCia(address)) {
      this.waitForE();
      const register = (address >> 8) & 15;
      if (!(address & NOT_CIA_B)) devices.ciaB.write(register, word >> 8);
      if (!(address & NOT_CIA_A)) devices.ciaA.write(register, word & 0xff);
      return;
    }
    this.catchUp();
    if (this.memory.isCustom(address)) writeCustom(devices, address & (REGISTERS_END - 2), word);
    else if (address >> 16 === AUTOCONFIG_PAGE) devices.memoryBoard.write(address & 0xfe, word);
    const register = address & (REGISTERS_END - 2);
    if (register === DMACON || register === INTENA) this.crashWatch?.switchWritten(register);
  }
}
