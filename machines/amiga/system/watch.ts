/** Watches the operating system from outside: for its font, and for the ways in which a program crashes. */

import { Vector } from "../../m68000/state.ts";
import type { Crash, Glyphs } from "../../machine.ts";
import type { Board, CrashWatch } from "../board.ts";
import { ADDRESS_SPACE } from "../layout.ts";
import { KICKSTART_START } from "../memory.ts";
import { alertName, exceptionName } from "./crashes.ts";
import { ExecBase, execBase, Task } from "./exec.ts";
import { systemGlyphs } from "./font.ts";

const VECTOR_TABLE_END = 0x400;
/** The ROM causes the others itself, to tell processors apart and to reach supervisor state. */
const NEVER_MEANT: readonly number[] = [Vector.addressError, Vector.zeroDivide];

export interface WatchState {
  /** Kept once seen, since a program may go on to overwrite the system. */
  glyphs?: Glyphs;
  /** Exec has been seen whole, so the firmware's own start-up is over. */
  systemStarted: boolean;
  diskTurned: boolean;
  /** One crash leads to others, and only the first is news. */
  crashed: boolean;
}

export class SystemWatch implements CrashWatch {
  state: WatchState = { systemStarted: false, diskTurned: false, crashed: false };
  private crash: Crash | undefined;

  constructor(private readonly board: Board) {
    board.crashWatch = this;
  }

  /** Runs a frame, and gives the crash in it. */
  runFrame(): Crash | undefined {
    const { board, state } = this;
    const { cpu, memory } = board;
    const exec = execBase(memory);
    if (exec !== undefined) {
      state.systemStarted = true;
      state.glyphs ??= systemGlyphs(memory, exec);
      board.bus.watchedJumps = [exec + ExecBase.alertVector, exec + ExecBase.coldRebootVector, this.romEntry];
    }
    board.runFrame();
    // Until a disk first turns, whatever the serial port sends is the firmware's own log.
    state.diskTurned ||= board.devices.drives.turning;
    if (!state.diskTurned) board.devices.serial.sent = "";
    if (cpu.cell("halted")) this.note("halt", cpu.get("pc"), "a double fault");
    else if (cpu.cell("stopped") && cpu.cell("mask") === 7) this.note("halt", cpu.get("pc") - 4);
    const { crash } = this;
    this.crash = undefined;
    return crash;
  }

  exception(vector: number, address: number): void {
    const { memory } = this.board;
    if (memory.isRom(address) && !NEVER_MEANT.includes(vector)) return;
    if (!this.isHandled(vector)) this.note("exception", address, exceptionName(vector));
  }

  watchedJump(target: number): void {
    const { cpu, memory } = this.board;
    const exec = execBase(memory);
    const vector = exec === undefined ? undefined : target - exec;
    if (target === this.romEntry || vector === ExecBase.coldRebootVector) this.resetInstruction();
    else if (vector === ExecBase.alertVector) this.note("alert", cpu.get("pc"), alertName(cpu.get("d7")));
  }

  resetInstruction(): void {
    if (this.state.systemStarted) this.note("reset", this.board.cpu.get("pc"));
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
    const handler = memory.long(4 * vector);
    if (!memory.isRom(handler)) return isOwnCode(handler);
    const exec = execBase(memory);
    // A machine with no Exec has a ROM of its own kind, whose handlers are its own business.
    if (exec === undefined) return !this.state.systemStarted;
    const trapCode = memory.long(memory.long(exec + ExecBase.thisTask) + Task.trapCode);
    return isOwnCode(trapCode) && trapCode !== memory.long(exec + ExecBase.taskTrapCode);
  }

  private note(cause: Crash["cause"], address: number, name?: string): void {
    if (this.state.crashed) return;
    this.state.crashed = true;
    this.crash = { kind: "crash", cause, address: address & (ADDRESS_SPACE - 1), ...(name && { name }) };
  }
}
