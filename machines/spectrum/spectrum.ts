import type { Glyphs, GuestEvent, GuestValue, Machine } from "../machine.ts";
import type { Register } from "../z80/z80.ts";
import { findVariable } from "./basic/variables.ts";
import type { Board, BoardSnapshot } from "./board.ts";
import { deadHalt, settledVariableArea, storedLines } from "./system.ts";
import { glyphsInUse } from "./text.ts";
import { Typist } from "./typist.ts";

/** A Spectrum as the harness sees it: the board, and the ROM that runs on it. */
export class Spectrum implements Machine<BoardSnapshot> {
  constructor(readonly board: Board) {}

  runFrame(): GuestEvent | undefined {
    const wasDead = deadHalt(this.board);
    this.board.runFrame();
    return wasDead ? undefined : (this.board.event ?? deadHalt(this.board));
  }

  read(address: number, length: number): Uint8Array {
    return this.board.memory.slice(address, address + length);
  }

  write(address: number, bytes: ArrayLike<number>): void {
    this.board.memory.set(bytes, address);
  }

  holdKeys(keys: Iterable<string>): void {
    this.board.holdKeys(keys);
  }

  type(text: string): Iterable<readonly string[]> {
    return new Typist(this.board).type(text);
  }

  register(name: string): number {
    return this.board.z80.get(name as Register);
  }

  variable(name: string): GuestValue | undefined {
    return findVariable(settledVariableArea(this.board), name);
  }

  inventory(): ReturnType<Machine["inventory"]> {
    return { lines: storedLines(this.board), variables: settledVariableArea(this.board) };
  }

  display(): Uint8Array {
    return this.board.ula.display();
  }

  glyphs(): Glyphs {
    return glyphsInUse(this.board);
  }

  save(): BoardSnapshot {
    return this.board.save();
  }

  restore(snapshot: BoardSnapshot): void {
    this.board.restore(snapshot);
  }
}
