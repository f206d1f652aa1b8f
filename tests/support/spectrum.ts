/** A Spectrum for tests to use as a person would. */

import { firmwareFor } from "../../harness/firmware/store.ts";
import { Board } from "../../machines/spectrum/board.ts";
import { spectrum48k } from "../../machines/spectrum/model.ts";
import { Spectrum } from "../../machines/spectrum/spectrum.ts";

export const rom = await firmwareFor(spectrum48k, undefined);

export const build = (text) => spectrum48k.build([{ name: "test.bas", content: text }]);

export class User {
  events = [];

  constructor(machine) {
    this.machine = machine;
    this.board = machine.board;
  }

  static atEditor() {
    return new User(new Spectrum(new Board(rom))).wait(100);
  }

  static running(listing, firmware = rom) {
    return new User(spectrum48k.start(firmware, build(listing)));
  }

  wait(frames) {
    for (let frame = 0; frame < frames; frame++) {
      const event = this.machine.runFrame();
      if (event) this.events.push(event);
    }
    return this;
  }

  play(frames) {
    for (const keys of frames) {
      this.machine.holdKeys(keys);
      this.wait(1);
    }
    return this;
  }

  press(key, hold, gap) {
    return this.play([...Array(hold).fill(spectrum48k.keyboard.chord(key)), ...Array(gap).fill([])]);
  }

  type(text) {
    return this.play(this.machine.type(text));
  }

  get text() {
    return spectrum48k.readText(this.machine.display(), this.machine.glyphs()).rows.map((row) => row.trimEnd());
  }
}

/** A board with no ROM, about to run `code` with interrupts off. */
export function bareBoard(code, at = 0x8000, core = undefined) {
  const board = new Board(new Uint8Array(0x4000), core);
  board.memory.set(code, at);
  board.z80.set("pc", at);
  return board;
}
