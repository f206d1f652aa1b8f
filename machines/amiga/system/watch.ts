/** Watches the operating system from outside: for its font, its first command, and the ways in which a program crashes. */

import { needs68020 } from "../../m68000/mc68020/processor.ts";
import { Vector } from "../../m68000/state.ts";
import type { Crash, Glyphs, Region, Report } from "../../machine.ts";
import type { Board, CrashWatch } from "../board.ts";
import { ADDRESS_SPACE } from "../layout.ts";
import { KICKSTART_START } from "../memory.ts";
import { afterPutMsg, type Consoles, otherInputsOpen, UNUSED_CONSOLES } from "./consoles.ts";
import { alertName, exceptionName } from "./crashes.ts";
import { ExecBase, execBase, findLibrary, Task, tasksOf } from "./exec.ts";
import { systemGlyphs } from "./font.ts";
import { handlerOf, interruptVectors } from "./interrupts.ts";
import type { Launcher } from "./launcher.ts";
import { type Reserve, returnReserve, takeReserve } from "./reserve.ts";
import type { Services } from "./services.ts";
import { afterFrame, afterUnload, cliOf, type ShellState } from "./shell.ts";

const VECTOR_TABLE_END = 0x400;
/** The ROM causes the others itself, to tell processors apart and to reach supervisor state. */
const NEVER_MEANT: readonly number[] = [Vector.addressError, Vector.zeroDivide];

/** To a 68000 a long branch is a short one to an odd address. */
const OF_LATER_CODE: readonly number[] = [Vector.illegal, Vector.addressError];

/** A long of 0 is `ori.b #0,d0`, so the CPU runs on through cleared memory. No program has so many in a row. */
const EMPTY_LONGS = [-8, -4, 0, 4];
const isEmpty = (memory: Board["memory"], address: number): boolean =>
  EMPTY_LONGS.every((offset) => memory.long(address + offset) === 0);

const Dos = { loadSegVector: -150, unLoadSegVector: -156 } as const;

/** What is known of the system since the last reset. It is never changed in place. */
export interface Boot {
  readonly dos?: number;
  readonly reserve?: Reserve;
  /** These three are set as a shell first loads a command. Until then all that there is belongs to the system. */
  readonly shell?: ShellState;
  readonly vectors?: readonly number[];
  readonly inputsOpen?: number;
  readonly launcher?: Region;
}

export interface WatchState {
  boot: Boot;
  consoles: Consoles;
  /** Kept once seen, since a program may go on to overwrite the system. */
  glyphs?: Glyphs;
  /** Exec has been seen whole, so the firmware's own start-up is over. */
  systemStarted: boolean;
  diskTurned: boolean;
  /** One crash leads to others, and only the first is news. */
  crashed: boolean;
  /** That crash was at an instruction of the 68020's. */
  needs68020?: true;
}

export class SystemWatch implements CrashWatch {
  state: WatchState = { boot: {}, consoles: UNUSED_CONSOLES, systemStarted: false, diskTurned: false, crashed: false };
  /** Told as anything calls GetMsg. */
  onGetMsg: (() => void) | undefined;
  private crash: Crash | undefined;
  private services: Services | undefined;

  constructor(
    private readonly board: Board,
    private readonly bytesToReserve: number,
  ) {
    board.crashWatch = this;
  }

  /** The crash that the end of this frame will tell of. */
  get crashDue(): Crash | undefined {
    return this.crash;
  }

  /** Takes the launcher's task and code for the system's, and passes its calls of the host on. */
  admit(services: Services, launcher: Launcher): void {
    const { boot } = this.state;
    const shell = boot.shell && { ...boot.shell, systemTasks: [...boot.shell.systemTasks, launcher.field("task")] };
    this.state.boot = { ...boot, shell, launcher: { start: launcher.field("start"), end: launcher.field("end") } };
    this.services = services;
  }

  /** Runs a frame, and gives the crash in it. */
  runFrame(): Crash | undefined {
    const { board, state } = this;
    const { cpu, memory } = board;
    const exec = execBase(memory);
    if (exec !== undefined) {
      state.systemStarted = true;
      state.glyphs ??= systemGlyphs(memory, exec);
      if (!state.boot.shell) state.boot = { ...state.boot, dos: findLibrary(memory, exec, "dos.library") };
      this.watchJumps(exec);
    }
    board.runFrame();
    // Until a disk first turns, whatever the serial port sends is the firmware's own log.
    state.diskTurned ||= board.devices.drives.turning;
    if (!state.diskTurned) board.devices.serial.forgetSent();
    const pc = cpu.get("pc");
    if (cpu.cell("halted")) this.note("halt", pc, "a double fault");
    else if (cpu.cell("stopped") && cpu.cell("mask") === 7) this.note("halt", pc - 4);
    else if (!memory.isRam(pc) && !memory.isRom(pc)) this.note("runaway", pc);
    else if (!cpu.cell("stopped") && isEmpty(memory, pc)) this.note("runaway", pc, "only zeros");
    const stray = board.devices.dmaAddresses.find(board.devices.dma.enabled, (address) => memory.isOtherRam(address));
    if (stray && state.boot.shell) this.note("dma", stray.address, stray.user);
    const { crash } = this;
    this.crash = undefined;
    return crash;
  }

  /** Call after each frame of a disk. It tells of the ending of the program that the disk's shell has run. */
  shellEnding(): Report | undefined {
    const { cpu, memory } = this.board;
    const { boot } = this.state;
    if (!boot.shell) return undefined;
    const isIdle = cpu.cell("stopped") && memory.isRom(cpu.get("pc"));
    const [shell, ending] = afterFrame(memory, boot.shell, isIdle ? execBase(memory) : undefined);
    if (shell !== boot.shell) this.state.boot = { ...boot, shell };
    return ending;
  }

  exception(vector: number, address: number): void {
    const { memory } = this.board;
    if (memory.isRom(address) && !NEVER_MEANT.includes(vector)) return;
    if (this.isHandled(vector) || this.state.crashed) return;
    this.note("exception", address, exceptionName(vector));
    if (this.board.fittings.cpu === "68000" && OF_LATER_CODE.includes(vector) && needs68020(memory.word(address)))
      this.state.needs68020 = true;
  }

  watchedJump(target: number): void {
    if (target === this.hostEntry) {
      this.services!.call();
      return;
    }
    const { cpu, memory } = this.board;
    const exec = execBase(memory);
    const vector = exec === undefined ? undefined : target - exec;
    if (target === this.romEntry || vector === ExecBase.coldRebootVector) this.resetInstruction();
    else if (vector === ExecBase.alertVector) this.note("alert", cpu.get("pc"), alertName(cpu.get("d7")));
    else if (vector === ExecBase.getMsgVector) this.onGetMsg?.();
    else if (vector === ExecBase.putMsgVector)
      this.state.consoles = afterPutMsg(memory, this.state.consoles, cpu.get("a0"), cpu.get("a1"));
    else if (exec !== undefined && target === this.awaitedCall(exec)) {
      this.state.boot = this.afterCall(exec);
      this.watchJumps(exec);
    }
  }

  switchWritten(register: number): void {
    this.services?.audit.switchWritten(register);
  }

  devicesReset(): void {
    this.state.boot = {};
    this.state.consoles = UNUSED_CONSOLES;
  }

  resetInstruction(): void {
    if (this.state.systemStarted) this.note("reset", this.board.cpu.get("pc"));
  }

  private watchJumps(exec: number): void {
    const { alertVector, coldRebootVector, getMsgVector, putMsgVector } = ExecBase;
    const getMsg = this.onGetMsg ? exec + getMsgVector : this.romEntry;
    const call = this.hostEntry ?? this.awaitedCall(exec) ?? this.romEntry;
    const always = [alertVector, coldRebootVector, putMsgVector].map((vector) => exec + vector);
    this.board.bus.watchedJumps = [...always, this.romEntry, call, getMsg];
  }

  /** A boot is followed by one call at a time. As a task makes any of them, no allocation is under way. */
  private awaitedCall(exec: number): number | undefined {
    const { dos, reserve, shell } = this.state.boot;
    if (dos !== undefined) return dos + (shell ? Dos.unLoadSegVector : Dos.loadSegVector);
    return this.bytesToReserve > 0 && !reserve ? exec + ExecBase.allocMemVector : undefined;
  }

  private afterCall(exec: number): Boot {
    const { cpu, memory } = this.board;
    const { boot } = this.state;
    const { dos, reserve, shell } = boot;
    const task = memory.long(exec + ExecBase.thisTask);
    if (dos === undefined) return { reserve: takeReserve(memory, exec, this.bytesToReserve) };
    if (shell) return { ...boot, shell: afterUnload(memory, shell, task, cpu.get("d1")) };
    if (!cliOf(memory, task)) return boot;
    if (reserve) returnReserve(memory, reserve);
    const systemTasks = [task, ...tasksOf(memory, exec)];
    return {
      dos,
      shell: { process: task, systemTasks },
      vectors: interruptVectors(this.board),
      inputsOpen: otherInputsOpen(memory, exec),
    };
  }

  /** A reset ends the launcher. */
  private get hostEntry(): number | undefined {
    return this.state.boot.launcher && this.services?.entry;
  }

  /** Every way of restarting the ROM comes to its reset vector. */
  private get romEntry(): number {
    return this.board.memory.long(KICKSTART_START + 4);
  }

  /** A program handles an exception by its own vector, or by its task's trap code, to which the ROM passes it. */
  private isHandled(vector: number): boolean {
    const { memory } = this.board;
    const isOwnCode = (address: number): boolean =>
      address >= VECTOR_TABLE_END && address % 2 === 0 && memory.isRam(address);
    const handler = handlerOf(this.board, vector);
    if (!memory.isRom(handler)) return isOwnCode(handler);
    const exec = execBase(memory);
    // A machine with no Exec has a ROM of its own kind, whose handlers are its own business.
    if (exec === undefined) return !this.state.systemStarted;
    const trapCode = memory.long(memory.long(exec + ExecBase.thisTask) + Task.trapCode);
    return isOwnCode(trapCode) && trapCode !== memory.long(exec + ExecBase.taskTrapCode);
  }

  note(cause: Crash["cause"], address: number, name?: string): void {
    if (this.state.crashed) return;
    this.state.crashed = true;
    this.crash = { kind: "crash", cause, address: address & (ADDRESS_SPACE - 1), ...(name && { name }) };
  }
}
