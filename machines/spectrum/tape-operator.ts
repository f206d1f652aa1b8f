/** Presses PLAY when a loader wants the next block, and for an instant load winds on to the block's last byte. */

import type { Board } from "./board.ts";
import { editorRomIsPaged } from "./editor128.ts";
import { PILOT_PULSE, PULSES_PER_BYTE, type Signal, type TapeBlock, tone, tstatesOf } from "./media/signal.ts";
import { parityOf } from "./media/tap.ts";

/** Places in LD-BYTES, which replacement ROMs keep where they are because programs jump into it. */
const Routine = {
  ldBreak: 0x056b,
  /** Where the wait for the first edge returns to. */
  afterFirstEdge: 0x056f,
  ldWait: 0x0571,
  /** LD L,1, before the first bit of a byte. */
  ldMarker: 0x05c8,
  ldEdge1: 0x05e7,
  end: 0x0605,
} as const;

/** LD L,1 and CALL LD-EDGE-2. */
const LD_MARKER_CODE = [0x2e, 0x01, 0xcd, 0xe3, 0x05];

/** The loader's registers between bytes: a timing constant, a low level with a blue border, and "flag byte matched". */
const BETWEEN_BYTES = { b: 0xb2, c: 0x01, af_: 0x0145 } as const;
/** From the edge that ends a byte to LD-MARKER, on average. */
const TSTATES_BETWEEN_BYTES = 260;

const Flag = { carry: 0x01, zero: 0x40 } as const;

const TRIAL_TSTATES = 8 * PILOT_PULSE;
const TRIAL_TONE: TapeBlock = { signals: [tone(PILOT_PULSE, 8)], pauseMs: 0 };

/** The bytes that the ROM's loader has on the stack, if it is waiting for a block to begin. */
function depthInRomLoader(board: Board): number | undefined {
  if (editorRomIsPaged(board)) return undefined;
  if (LD_MARKER_CODE.some((byte, at) => board.memory[Routine.ldMarker + at] !== byte)) return undefined;
  const pc = board.z80.get("pc");
  if (pc >= Routine.ldBreak && pc < Routine.ldWait) return 0;
  const awaitsEdge = pc >= Routine.ldEdge1 && pc < Routine.end;
  return awaitsEdge && board.word(board.z80.get("sp")) === Routine.afterFirstEdge ? 2 : undefined;
}

export const isInRomLoader = (board: Board): boolean => depthInRomLoader(board) !== undefined;

/** A loop that reads the keyboard samples the same port as a loader. Only the loader acts otherwise if it hears a tone. */
function heedsEar(board: Board): boolean {
  const { tape, z80 } = board;
  const course = (withTone: boolean): string =>
    board.lookAhead(() => {
      tape.blocks = tape.blocks.with(tape.blocksPlayed, TRIAL_TONE);
      if (withTone) tape.play();
      board.beginFrame();
      z80.runUntil(TRIAL_TSTATES);
      return [z80.get("pc"), z80.get("r"), z80.clock].join();
    });
  return course(true) !== course(false);
}

/** Whether the ROM's loader has been asked to LOAD, not VERIFY, a block of just this kind and length. */
function isAskedFor(bytes: Uint8Array, { z80 }: Board): boolean {
  const request = z80.get("af_");
  const loadsAfterFlag = (request & (Flag.carry | Flag.zero)) === Flag.carry;
  return loadsAfterFlag && request >> 8 === bytes[0] && z80.get("de") === bytes.length - 2 && bytes.length > 2;
}

/**
 * Leaves everything as it would be when the ROM had read all of the block but its parity byte, even the point in the
 * frame and the phase of FLASH. The ROM then reads that byte from its pulses, and ends in its own way.
 */
function windToLastByte(board: Board, signals: readonly Signal[], bytes: Uint8Array, depth: number): void {
  const { z80 } = board;
  const start = z80.get("ix");
  const data = bytes.subarray(1, -1);
  z80.set("sp", z80.get("sp") + depth);
  board.write(start, data);
  z80.set("ix", start + data.length);
  z80.set("de", 0);
  z80.set("h", parityOf(bytes.subarray(0, -1)));
  for (const name of ["b", "c", "af_"] as const) z80.set(name, BETWEEN_BYTES[name]);
  z80.set("pc", Routine.ldMarker);

  const last = signals.length - 1;
  const pulse = signals[last]!.pulses - PULSES_PER_BYTE;
  const elapsed = signals.reduce((sum, each, index) => sum + tstatesOf(each, index < last ? each.pulses : pulse), 0);
  const { tstatesPerFrame } = board.timing;
  board.ula.skipFrames(Math.floor(elapsed / tstatesPerFrame));
  z80.clock = (elapsed % tstatesPerFrame) + TSTATES_BETWEEN_BYTES;
  board.tape.playFrom(last, pulse, elapsed % tstatesPerFrame, true);
}

/** Answers `Board.onTapeWanted`. */
export function offerTape(board: Board, instant: boolean): void {
  const { tape } = board;
  const { signals, bytes } = tape.block!;
  const depth = depthInRomLoader(board);
  // Another loader may be measuring the silence. The ROM's is not, and so a TZX file loads just as its TAP file does.
  if (depth === undefined) {
    if (!tape.pausing && heedsEar(board)) tape.play();
  } else if (instant && bytes && isAskedFor(bytes, board)) windToLastByte(board, signals, bytes, depth);
  else tape.play();
}
