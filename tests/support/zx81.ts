/** A ZX81 for tests to use as a person would. */

import { firmwareFor } from "../../harness/base/firmware/store.ts";
import { Board } from "../../machines/zx81/board.ts";
import { zx81With16k } from "../../machines/zx81/model.ts";
import { PAL } from "../../machines/zx81/timing.ts";
import { Person } from "./user.ts";

export const rom = await firmwareFor(zx81With16k, undefined);

export const build = (text, model = zx81With16k) => model.build([{ name: "test.bas", content: text }]);

export const running = (listing, model = zx81With16k) => new Person(model, model.start(rom, build(listing, model)));

export const loading = (name, content, model = zx81With16k) =>
  new Person(model, model.start(rom, model.build([{ name, content }])));

/** With the program gone, and the cursor a K. */
export function atEditor(model = zx81With16k) {
  const user = running("1 NEW", model).wait(60);
  user.events.length = 0;
  return user;
}

/** A board about to run `code` from the start of RAM, with interrupts off. */
export function bareBoard(code, firmware = new Uint8Array(0x2000), ramBytes = 0x4000) {
  const board = new Board(firmware, { ramBytes, standard: PAL });
  board.write(0x4000, code);
  board.z80.set("pc", 0x4000);
  board.z80.set("sp", 0x8000);
  return board;
}
