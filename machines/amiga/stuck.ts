/**
 * Proves that a program will never do anything again. Its loop must come back to the same registers without writing
 * memory, or reading any but the program's own and a few registers, since the system can change the rest. And nothing else of the program's may be able to
 * run: an interrupt, a task, or a Copper list that moves on by itself.
 */

import { readRegister } from "../m68000/debug-cpu.ts";
import { onlyRead, usesOnlyRegisters } from "../m68000/idle-instructions.ts";
import { CELLS } from "../m68000/state.ts";
import type { Machine, Stuck } from "../machine.ts";
import type { Board } from "./board.ts";
import { Dmacon } from "./registers.ts";
import { ExecBase, execBase } from "./system/exec.ts";
import { interruptVectors, isServedByRom } from "./system/interrupts.ts";
import { hasOwnTasks } from "./system/shell.ts";
import type { Boot } from "./system/watch.ts";

const MOST_INSTRUCTIONS = 64;
/** For the system to finish what it is doing, and let the program run. */
const FRAMES_TO_RESUME = 10;
const STOP = 0x4e72;
const STOP_BYTES = 4;
/** Exec does not list all the code that it calls, such as input handlers and CIA timers'. So we also give it cause to. */
const FRAMES_OF_TRIAL = 50;
const KEYS_OF_TRIAL = ["RSHIFT", "FIRE"];
/** AROS's vectors lead through this many instructions in RAM before they reach the ROM. */
const VECTOR_STUB_INSTRUCTIONS = 16;
/** DMACONR, VPOSR, VHPOSR and INTENAR. What a loop could wait for in these comes within the trial, or never. */
const POLLED_REGISTERS = [0xdff002, 0xdff004, 0xdff006, 0xdff01c];
/** A program that changes its own memory in this time is alive, and that is quicker to see than where its loop leads. */
const FRAMES_TO_SHOW_LIFE = 2;
/** That of the Copper, the vertical blank and the blitter. Each of those interrupts comes within the trial, or never. */
const LEVEL_OF_EACH_FRAME = 3;
const JMP_LONG = 0x4ef9;

type Amiga = Pick<Machine, "lookAhead" | "holdKeys"> & {
  readonly board: Board;
  hunkAt(address: number): number;
  hunkBytes(): Uint8Array;
};

interface Loop {
  readonly addresses: readonly number[];
  /** The CPU's interrupt mask and Exec's ThisTask while it is there. */
  readonly mask: number;
  readonly task?: number;
}

function loopAt({ cpu, memory }: Board, addresses: readonly number[]): Loop {
  const exec = execBase(memory);
  return { addresses, mask: cpu.cell("mask"), task: exec && memory.long(exec + ExecBase.thisTask) };
}

/** The ROM, the launcher, and a library's vector that leads to either. */
function isSystemCode({ memory }: Board, { launcher }: Boot, address: number): boolean {
  const isInside = (at: number): boolean =>
    memory.isRom(at) || (launcher !== undefined && at >= launcher.start && at < launcher.end);
  return isInside(address) || (memory.word(address) === JMP_LONG && isInside(memory.long(address + 2)));
}

function doesNothing(amiga: Amiga, address: number): boolean {
  const { cpu, memory } = amiga.board;
  if (usesOnlyRegisters(memory.word(address))) return true;
  const read = onlyRead(memory, address, (number) => readRegister(cpu, `a${number}`));
  return read !== undefined && (amiga.hunkAt(read) >= 0 || POLLED_REGISTERS.includes(read & ~1));
}

/** Runs the machine until the program has shown whether it is in an idle loop. */
function findLoop(amiga: Amiga, boot: Boot): Loop | undefined {
  const { board } = amiga;
  const { cpu, memory } = board;
  const isSupervisor = cpu.cell("s") && !isSystemCode(board, boot, cpu.get("pc"));
  let path: { address: number; registers: string }[] = [];
  let loop: Loop | undefined;
  let isOver = false;
  board.onInstruction = (address) => {
    if (isOver) return;
    if (isSystemCode(board, boot, address) || (cpu.cell("s") && !isSupervisor)) {
      path = [];
      // The system is idle, so the program is waiting for something.
      isOver = memory.word(address) === STOP;
      return;
    }
    const registers = [address, cpu.get("sr"), ...cpu.state.subarray(0, CELLS.otherSp / 4)].join();
    const start = path.findIndex((step) => step.registers === registers);
    if (start >= 0)
      loop = loopAt(
        board,
        path.slice(start).map((step) => step.address),
      );
    path.push({ address, registers });
    isOver = start >= 0 || path.length > MOST_INSTRUCTIONS || !doesNothing(amiga, address);
    if (isOver) cpu.setCell("followed", 0);
  };
  for (let frame = 0; frame < FRAMES_TO_RESUME && !isOver; frame++) board.runFrame();
  return loop;
}

function canRunOwnCode(board: Board, { mask, task }: Loop, { shell, vectors }: Boot): boolean {
  const { memory, devices } = board;
  const enabled = devices.interrupts.enabledAbove(mask);
  if (enabled.length === 0) return false;
  const exec = execBase(memory);
  if (exec === undefined || !shell || !vectors) return true;
  const present = interruptVectors(board);
  return (
    enabled.some(
      ({ bit, level }) =>
        level !== LEVEL_OF_EACH_FRAME && (present[level] !== vectors[level] || !isServedByRom(memory, exec, bit)),
    ) ||
    task !== shell.process ||
    hasOwnTasks(memory, exec, shell)
  );
}

/** Runs on with a key down and then up. Tells whether only the loop and the ROM ran, and the Copper kept its lists. */
function staysIdle(amiga: Amiga, { addresses }: Loop, boot: Boot): boolean {
  const { vectors = [] } = boot;
  const { board } = amiga;
  const { cpu, memory, devices } = board;
  const { copper, dma } = devices;
  let [isIdle, stubLeft] = [!(copper.isDangerous && dma.enabled & Dmacon.copen), 0];
  board.onInstruction = (address) => {
    if (addresses.includes(address) || isSystemCode(board, boot, address)) stubLeft = 0;
    else if (vectors.includes(address)) stubLeft = VECTOR_STUB_INSTRUCTIONS;
    else if (stubLeft > 0 && cpu.cell("s")) stubLeft--;
    // A library's vectors are jumps in RAM.
    else if (memory.word(address) !== JMP_LONG) isIdle = false;
  };
  const lists = copper.lists.join();
  for (let frame = 0; frame < FRAMES_OF_TRIAL && isIdle; frame++) {
    amiga.holdKeys(frame < FRAMES_OF_TRIAL / 10 ? KEYS_OF_TRIAL : []);
    board.runFrame();
    if (copper.lists.join() !== lists) isIdle = false;
  }
  return isIdle;
}

function changesOwnMemory(amiga: Amiga): boolean {
  const before = amiga.hunkBytes();
  for (let frame = 0; frame < FRAMES_TO_SHOW_LIFE; frame++) amiga.board.runFrame();
  return Buffer.compare(before, amiga.hunkBytes()) !== 0;
}

export function findStuck(amiga: Amiga, boot: Boot): Stuck | undefined {
  const { board } = amiga;
  const { cpu, memory } = board;
  const pc = cpu.get("pc");
  const isStopped = cpu.cell("stopped") !== 0;
  const mask = cpu.cell("mask");
  const isAlive = isStopped
    ? memory.isRom(pc) || board.devices.interrupts.enabledAbove(mask).length > 0
    : !isSystemCode(board, boot, pc) && !doesNothing(amiga, pc);
  if (isAlive) return undefined;

  // The proof's own reads and crashes are no news.
  const { onDeviceRead, crashWatch } = board;
  Object.assign(board, { onDeviceRead: undefined, crashWatch: undefined });
  const isWorking = !isStopped && !isSystemCode(board, boot, pc) && amiga.lookAhead(() => changesOwnMemory(amiga));
  const loop = isWorking
    ? undefined
    : amiga.lookAhead(() => {
        const found = isStopped ? loopAt(board, [pc - STOP_BYTES]) : findLoop(amiga, boot);
        return found && !canRunOwnCode(board, found, boot) && staysIdle(amiga, found, boot) ? found : undefined;
      });
  Object.assign(board, { onDeviceRead, crashWatch });
  return loop && { cause: "loop", address: Math.min(...loop.addresses) };
}
