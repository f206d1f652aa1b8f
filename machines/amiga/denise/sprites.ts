/** The sprites' shift registers. Positions are in high-resolution pixels. */

import { spriteMode, wordsIn } from "../agnus/fetch-modes.ts";
import * as Reg from "../registers.ts";
import type { Colours } from "./colours.ts";
import { BUFFER_PIXELS } from "./shifters.ts";
import { laterWord } from "./trace.ts";

/** Denise's counter runs between these, so a window that is to close any later stays open. */
export const COUNTER_START = 2 * 2;
export const COUNTER_END = 2 * 0x1c8;

const ATTACH = 0x80;
/** Under SSCAN2 the top bit of a position is not compared, so a sprite comes twice, this far apart. */
const REPEAT_PIXELS = 0x200;

/** Writing SPRxDATA arms a sprite's comparator, and writing SPRxCTL disarms it. */
export function armedAfter(armed: number, register: number): number {
  if (register < Reg.SPR0POS || register >= Reg.COLOR00) return armed;
  const bit = 1 << ((register - Reg.SPR0POS) >> 3);
  if ((register & 6) === Reg.SpriteRegister.data) return armed | bit;
  return (register & 6) === Reg.SpriteRegister.ctl ? armed & ~bit : armed;
}

/** The pair with the lowest number that has a pixel here, which is the one in front. */
export const frontPair = (pixel: number): number => (31 - Math.clz32(pixel & -pixel)) >> 2;

export class SpriteShifters {
  /** Two bits for each sprite, at each pixel of the line. */
  readonly pixels = new Uint16Array(BUFFER_PIXELS);
  /** No sprite has a pixel outside this stretch. */
  from = BUFFER_PIXELS;
  to = 0;

  constructor(private readonly registers: Uint16Array) {}

  endLine(): void {
    if (this.to > 0) this.pixels.fill(0, this.from, this.to);
    this.from = BUFFER_PIXELS;
    this.to = 0;
  }

  /** Loads each armed sprite whose position lies from `from` to before `to`, and shifts it out. */
  shift(armed: number, from: number, to: number): void {
    const apart = this.registers[Reg.FMODE >> 1]! & Reg.Fmode.sscan2 ? REPEAT_PIXELS : 2 * REPEAT_PIXELS;
    for (let sprite = 0; armed >> sprite; sprite++) {
      if (!(armed & (1 << sprite))) continue;
      const ctl = this.register(sprite, Reg.SpriteRegister.ctl);
      const position = ((this.register(sprite, Reg.SpriteRegister.pos) << 2) | ((ctl & 1) << 1)) & (apart - 1);
      for (let start = position + 2; start < to; start += apart)
        if (start >= from) this.shiftOut(sprite, 2 * start + ((ctl >> 3) & 3));
      // The counter starts again before the blanking does, so its first positions are at the far right.
      const again = position + 2 + COUNTER_END - COUNTER_START;
      if (again < to && again >= from && position >= COUNTER_START) this.shiftOut(sprite, 2 * again + ((ctl >> 3) & 3));
    }
  }

  colourOf(colours: Colours, pixel: number, pair: number): number {
    const bits = (pixel >> (4 * pair)) & 15;
    if (this.register(2 * pair + 1, Reg.SpriteRegister.ctl) & ATTACH) return colours.ofSprite(bits, true);
    return colours.ofSprite(4 * pair + (bits & 3 || bits >> 2), (bits & 3) === 0);
  }

  private register(sprite: number, which: number, word = 0): number {
    return this.registers[laterWord(Reg.SPR0POS + 8 * sprite + which, word) >> 1]!;
  }

  /** BPLCON3 sets it. Otherwise sprites are in low resolution, or in high on a super-high-resolution screen. */
  private get resolution(): number {
    const spres = (this.registers[Reg.BPLCON3 >> 1]! >> 6) & 3;
    return spres ? spres - 1 : Reg.resolutionIn(this.registers[Reg.BPLCON0 >> 1]!) >> 1;
  }

  /** `start` is in super-high-resolution pixels, of which every second one is kept. Wider ones start at one that is. */
  private shiftOut(sprite: number, start: number): void {
    const { pixels } = this;
    const scale = 2 - this.resolution;
    if (scale > 0) start &= ~1;
    const words = wordsIn(spriteMode(this.registers[Reg.FMODE >> 1]!));
    for (let word = 0; word < words; word++, start += 16 << scale) {
      const low = this.register(sprite, Reg.SpriteRegister.data, word);
      const high = this.register(sprite, Reg.SpriteRegister.datb, word);
      const from = (start + 1) >> 1;
      const to = from + (8 << scale);
      if ((low | high) === 0 && from >= this.to) continue;
      for (let x = from; x < to; x++) {
        const bit = 15 - ((2 * x - start) >> scale);
        const colour = ((low >> bit) & 1) | (((high >> bit) & 1) << 1);
        pixels[x] = (pixels[x]! & ~(3 << (2 * sprite))) | (colour << (2 * sprite));
      }
      this.from = Math.min(this.from, from);
      this.to = Math.max(this.to, to);
    }
  }
}
