/** A Spectrum for tests to use as a person would. */

import { firmwareFor } from "../../harness/base/firmware/store.ts";
import { Board } from "../../machines/spectrum/board.ts";
import { HARDWARE_48K } from "../../machines/spectrum/hardware.ts";
import { spectrum48k } from "../../machines/spectrum/model.ts";
import { Spectrum } from "../../machines/spectrum/spectrum.ts";
import { Person } from "./user.ts";

export const rom = await firmwareFor(spectrum48k, undefined);

export const build = (text) => spectrum48k.build([{ name: "test.bas", content: text }]);

export class User extends Person {
  constructor(machine) {
    super(spectrum48k, machine);
  }

  static atEditor() {
    return new User(new Spectrum(new Board(rom))).wait(100);
  }

  static running(listing, firmware = rom) {
    return new User(spectrum48k.start(firmware, build(listing)));
  }
}

/** A board with no ROM, about to run `code` with interrupts off. */
export function bareBoard(code, at = 0x8000, hardware = HARDWARE_48K) {
  const board = new Board(new Uint8Array(hardware.romBytes), hardware);
  board.memory.set(code, at);
  board.z80.set("pc", at);
  return board;
}

/** Runs one instruction that starts at `tstate`, and gives its length. */
export function timed(board, tstate, pc = board.z80.get("pc")) {
  board.z80.set("pc", pc);
  board.z80.clock = tstate;
  board.z80.step();
  return board.z80.clock - tstate;
}

/** Fuse's sum over 80,000 T-states. It runs on past the end of the frame, where there is no delay and the bus reads 255. */
export function ulaChecksum({ timing }, inFrame, pastFrame) {
  let sum = 0;
  for (let t = 0; t < 80000; t++)
    sum = (sum + (t < timing.tstatesPerFrame ? inFrame(t) : pastFrame) * (t + 1)) % 2 ** 32;
  return sum;
}

/** A board's or a machine's state, with the frame's writes to the display. */
export function savedBytes(board) {
  const { state, changes } = board.save();
  return Buffer.concat([state, changes]);
}
