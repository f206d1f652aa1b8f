/** What the ROM is doing, told from its system variables (the manual's chapter 28) and the addresses that it passes. */

import type { GuestEvent, Report, StoredLine } from "../machine.ts";
import { linesBetween } from "../sinclair/basic/stored-lines.ts";
import { REPORT_CODES } from "./basic/reports.ts";
import type { Board } from "./board.ts";
import { DEVICE_STATE_WORDS, STATE_END, SYSTEM_STATE } from "./layout.ts";
import { PROGRAM_START, SystemVariable } from "./system-variables.ts";
import { InstantTape } from "./tape.ts";

/** Places in the ROM. All but those of PAUSE are the same in each of Sinclair's editions. */
export const Routine = {
  reset: 0x0000,
  /** Programs call this address for an add-on, and without one it mirrors the start of the ROM. */
  mirroredReset: 0x2000,
  /** The display routine reads the keyboard in every frame, whether or not the program wants a key. */
  scanBegins: 0x023e,
  scanEnds: 0x0241,
  /** LOAD has its name, and is about to listen to the tape. */
  load: 0x0347,
  awaitKey: 0x04c1,
  keyTaken: 0x04d3,
  nextLine: 0x066c,
  report: 0x06ae,
  pauseBegins: 0x0f3a,
  pauseEnds: 0x0f3d,
} as const;

/** The routine that scans the keys. */
export const SCAN = { first: 0x02bb, afterFirstRead: 0x02c3, end: 0x02e7 };

/** Where every statement returns to, and every error too. */
export const STATEMENT_END = 0x0676;
/** LD (PPC),DE, where a debugger stops before a line. Nothing is half moved there. */
const LINE_BEGINS = 0x0695;
/** The LDDR of MAKE-ROOM, the LDIR of RECLAIM and the LDDR with which DIM fills an array. */
const BLOCK_MOVES = [0x09aa, 0x0a6f, 0x147d];
const LOOK_AHEAD_FRAMES = 200;

/** PPC while a command typed into the editor runs. */
export const DIRECT_COMMAND = 0xfffe;
/** Of FLAGS: clear while a line is being checked. */
const RUNNING = 0x80;
/** Of FLAGX. */
const INPUT_MODE = 0x20;
/** From this count on, PAUSE waits for a key however long it takes. */
const ENDLESS_PAUSE = 0x8000;

const Waiter = { nobody: 0, editor: 1, pause: 2 } as const;

const WAITER = 0;
const KEYS_TAKEN = 1;
const PROGRAMS_PLAYED = 2;

export interface SystemSnapshot {
  readonly state: Uint8Array;
  readonly event: GuestEvent | undefined;
}

/** A case may look ahead in every frame, and allocating would cost more than the frame. */
const spareState = new Uint8Array(STATE_END);

/** A board, and a watch on the ROM that runs on it. */
export class System {
  /** A report or reset that nobody has been told of yet. */
  event: GuestEvent | undefined;
  readonly tape: InstantTape;
  private readonly state: Int32Array;
  private stopsAt: (address: number) => boolean = () => false;

  constructor(readonly board: Board) {
    this.state = new Int32Array(board.state.buffer, SYSTEM_STATE, DEVICE_STATE_WORDS);
    this.tape = new InstantTape(this.state.subarray(PROGRAMS_PLAYED));
    const { nextLine, ...always } = Routine;
    for (const address of Object.values(always)) board.z80.watch(address);
    board.onWatched = (address) => this.stopsAt(address) || this.passing(address);
  }

  /** Whether the editor, INPUT or an endless PAUSE has dealt with every key so far, and waits for another. */
  get awaitsKey(): boolean {
    return this.state[WAITER] !== Waiter.nobody;
  }

  /** Whether that is the editor or INPUT. */
  get isEditing(): boolean {
    return this.state[WAITER] === Waiter.editor;
  }

  get isInInput(): boolean {
    return (this.board.memory[SystemVariable.FLAGX]! & INPUT_MODE) !== 0;
  }

  /** How many such waits a key has ended. */
  get keysTaken(): number {
    return this.state[KEYS_TAKEN]!;
  }

  /** Whether the program looked at the keys in the last frame. Checking the syntax of INKEY$ looks at them too. */
  get polled(): boolean {
    return this.board.ula.keyboardPolls > 0 && (this.board.memory[SystemVariable.FLAGS]! & RUNNING) !== 0;
  }

  /** Runs a frame, unless the CPU comes to one of `addresses` first. The next frame then starts there. */
  runFrameTo(addresses: readonly number[]): boolean {
    const { z80 } = this.board;
    const added = addresses.filter((address) => !z80.isWatched(address));
    for (const address of added) z80.watch(address);
    this.stopsAt = (address) => addresses.includes(address);
    const stopped = this.board.runFrame();
    this.stopsAt = () => false;
    for (const address of added) z80.unwatch(address);
    return stopped;
  }

  storedLines(): StoredLine[] {
    return linesBetween(this.board.memory, PROGRAM_START, this.board.word(SystemVariable.D_FILE));
  }

  variableArea(): Uint8Array {
    const { board } = this;
    return board.memory.slice(board.word(SystemVariable.VARS), board.word(SystemVariable.E_LINE));
  }

  /**
   * The variable area with its terminator. A frame can end while the ROM has it half moved, which on a small machine
   * every PRINT does. So this is the area as it will stand when the statement in progress is over, or has left it alone
   * for a whole frame, or is about to read the keys, which may change before that.
   */
  settledVariableArea(): Uint8Array {
    const { board } = this;
    const pc = board.z80.get("pc");
    const isForProgram = (): boolean => board.word(board.z80.get("sp")) !== Routine.scanEnds;
    if (pc === LINE_BEGINS || (pc >= SCAN.first && pc < SCAN.end && isForProgram())) return this.variableArea();
    const now = this.save(spareState);
    let moving = false;
    for (const address of [STATEMENT_END, SCAN.first, ...BLOCK_MOVES]) board.z80.watch(address);
    this.stopsAt = (address) => {
      moving ||= BLOCK_MOVES.includes(address);
      return address === STATEMENT_END || address === Routine.load || (address === SCAN.first && isForProgram());
    };
    let area = this.variableArea();
    for (let frame = 0, settled = false; frame < LOOK_AHEAD_FRAMES && !settled; frame++) {
      const before = area;
      moving = false;
      const ended = board.z80.watcher.whileOff(() => board.runFrame());
      area = this.variableArea();
      settled = ended || (!moving && area.length === before.length && area.every((byte, at) => byte === before[at]));
    }
    this.stopsAt = () => false;
    this.restore(now);
    return area;
  }

  save(state = new Uint8Array(STATE_END)): SystemSnapshot {
    state.set(this.board.state);
    return { state, event: this.event };
  }

  restore({ state, event }: SystemSnapshot): void {
    this.board.state.set(state);
    this.board.z80.watcher.markAgain();
    this.event = event;
  }

  private passing(address: number): false {
    const { board, state } = this;
    switch (address) {
      case Routine.reset:
      case Routine.mirroredReset:
        this.event ??= { kind: "crash", cause: "reset", address };
        state[WAITER] = Waiter.nobody;
        break;
      case Routine.scanBegins:
      case Routine.scanEnds:
        board.ula.ignorePolls(address === Routine.scanBegins);
        break;
      case Routine.report:
        this.event ??= this.report();
        break;
      case Routine.load:
        this.tape.play(board);
        break;
      case Routine.awaitKey:
        state[WAITER] = Waiter.editor;
        break;
      case Routine.pauseBegins:
        if (board.z80.get("hl") >= ENDLESS_PAUSE) state[WAITER] = Waiter.pause;
        break;
      case Routine.keyTaken:
      case Routine.pauseEnds:
        if (this.awaitsKey) state[KEYS_TAKEN]!++;
        state[WAITER] = Waiter.nobody;
    }
    return false;
  }

  private report(): Report {
    const number = (this.board.memory[SystemVariable.ERR_NR]! + 1) & 0xff;
    const line = this.board.word(SystemVariable.PPC);
    return {
      kind: "report",
      code: REPORT_CODES[number] ?? `#${number}`,
      line: line === DIRECT_COMMAND ? 0 : line,
      statement: 1,
    };
  }
}
