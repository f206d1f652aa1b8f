/** Plays a trace back, pixel by pixel. Positions are in high-resolution pixels: twice what DIWSTRT counts. */

import { FETCH_FORMATS, MOST_WORDS } from "../agnus/fetch-modes.ts";
import { TICKS_PER_LINE } from "../fittings.ts";
import * as Reg from "../registers.ts";
import { collisionsAt, enabledPlanes, PLAYFIELDS_MEET } from "./collisions.ts";
import { type Colours, DeniseColours, LisaColours } from "./colours.ts";
import { hidesPair } from "./playfields.ts";
import { Shifters } from "./shifters.ts";
import { armedAfter, COUNTER_END, COUNTER_START, frontPair, SpriteShifters } from "./sprites.ts";
import {
  Entry,
  entryAfter,
  Header,
  laterWord,
  PLANES_HEADER_WORDS,
  REGISTER_WORDS,
  registerOf,
  WRITE_WORDS,
} from "./trace.ts";

/** What lies between the blanking intervals. */
const LEFT = 2 * 0x5c;
const RIGHT = 2 * 0x1d4;
export const FIELD_WIDTH = RIGHT - LEFT;
export const FIELD_HEIGHT = 286;
const PIXELS_PER_SLOT = 4;

/** The beam is still on the line before while Agnus is in these first slots. */
const TRAILING_SLOTS = 0x10;
const BLACK = 0;

/** Colours of 12 bits from Denise, or of 24 from Lisa. */
export type FieldPixels = Uint16Array | Uint32Array;

/** How many pixels later than a colour's a write takes effect. */
function delayOf(register: number): number {
  if (register === Reg.DIWSTRT || register === Reg.DIWSTOP || register === Reg.DIWHIGH) return PIXELS_PER_SLOT;
  if (register === Reg.BPLCON4) return 2;
  return register >= Reg.SPR0POS && register < Reg.COLOR00 ? PIXELS_PER_SLOT : 0;
}

/** From DIWSTRT or DIWSTOP, and its byte of DIWHIGH. That has the top bit, a half of a pixel, and a quarter that does not show. */
const windowEdge = (diw: number, high: number): number => 2 * ((diw & 0xff) | ((high & 0x20) << 3)) + ((high >> 4) & 1);

const ahead = (edge: number, x: number): number => (edge > x ? edge : RIGHT);

class FieldPlayer {
  collisions = 0;
  private readonly registers: Uint16Array;
  private armed: number;
  private readonly shifters: Shifters;
  private readonly sprites: SpriteShifters;
  private readonly colours: Colours;
  private windowOpen = false;
  private x = 0;
  private held = 0;
  /** Where in the output the line's position 0 would be, or nothing for a line that is passed over. */
  private origin: number | undefined;

  constructor(
    private readonly trace: Uint16Array,
    /** Without it, collisions are looked for instead. */
    private readonly output?: FieldPixels,
    private readonly showsSprites = true,
    mostPlanes = Reg.BITPLANES,
  ) {
    const isLisa = trace[Header.isLisa];
    this.registers = trace.slice(0, REGISTER_WORDS);
    this.armed = trace[Header.armed]!;
    this.shifters = new Shifters(trace, isLisa ? MOST_WORDS : 1, mostPlanes);
    this.sprites = new SpriteShifters(this.registers);
    this.colours = new (isLisa ? LisaColours : DeniseColours)(this.registers);
  }

  play(fromLine: number, toLine: number): void {
    const { trace } = this;
    const firstLine = trace[Header.firstLine]!;
    let at: number = Header.words;
    for (let line = 0; line < Math.min(toLine, firstLine + FIELD_HEIGHT) && at < trace.length; line++) {
      const shows = line >= Math.max(fromLine, firstLine);
      this.origin = shows ? (line - firstLine) * FIELD_WIDTH - LEFT : undefined;
      if (shows) this.shifters.beginLine(at, this.registers);
      for (; at < trace.length && trace[at] !== Entry.line; at = entryAfter(trace, at)) {
        if (trace[at] === Entry.planes) this.keepLastWords(at);
        else this.write(at, 0);
      }
      for (at++; trace[at]! < Entry.line && trace[at + 1]! < TRAILING_SLOTS; at += WRITE_WORDS)
        this.write(at, TICKS_PER_LINE);
      this.endLine();
    }
  }

  private register(offset: number): number {
    return this.registers[offset >> 1]!;
  }

  /** Each BPLxDAT is left with what was last fetched for it. */
  private keepLastWords(at: number): void {
    const { trace, registers } = this;
    const { words } = FETCH_FORMATS[trace[at + 2]!]!;
    for (let plane = 0; plane < trace[at + 3]!; plane++) {
      const last = at + PLANES_HEADER_WORDS + (plane + 1) * trace[at + 4]! - words;
      for (let word = 0; word < words; word++)
        registers[(laterWord(Reg.BPL1DAT, word) >> 1) + plane] = trace[last + word]!;
    }
  }

  private write(at: number, slotsLater: number): void {
    const offset = this.trace[at]!;
    const register = registerOf(offset);
    const slot = this.trace[at + 1]! + slotsLater;
    if (!Reg.isBpldat(register)) this.drawUpTo(Math.min(PIXELS_PER_SLOT * slot + delayOf(register), RIGHT));
    this.registers[offset >> 1] = this.trace[at + 2]!;
    this.armed = armedAfter(this.armed, offset);
  }

  private endLine(): void {
    this.drawUpTo(RIGHT);
    this.sprites.endLine();
    this.x = 0;
  }

  /** No register changes on the way. */
  private drawUpTo(end: number): void {
    if (end <= this.x) return;
    const { sprites, output, origin } = this;
    const opens = windowEdge(this.register(Reg.DIWSTRT), this.register(Reg.DIWHIGH));
    const closes = windowEdge(this.register(Reg.DIWSTOP), this.register(Reg.DIWHIGH) >> 8);
    if (origin !== undefined && this.showsSprites && this.armed) sprites.shift(this.armed, this.x, end);
    // Once the playfields have met, only a sprite can bring news of a collision.
    const matters = origin !== undefined && (output || sprites.to > 0 || !(this.collisions & PLAYFIELDS_MEET));
    if (matters) this.shifters.layOut();
    const firstLoad = 2 * this.shifters.firstLoad;
    while (this.x < end) {
      const { x } = this;
      if (x === opens && opens >= COUNTER_START) this.windowOpen = true;
      if (x === closes && closes >= COUNTER_START && closes < COUNTER_END) this.windowOpen = false;
      this.x = Math.min(end, ahead(LEFT, x), ahead(opens, x), ahead(closes, x), ahead(firstLoad, x));
      if (!matters || x < LEFT) continue;
      const inside = this.windowOpen && x >= firstLoad;
      if (!output) this.collisions |= inside ? this.collide(x, this.x) : 0;
      else if (inside) this.drawWindow(output, origin, x, this.x);
      else this.drawBorder(output, origin, x, this.x);
    }
  }

  private drawBorder(output: FieldPixels, origin: number, from: number, to: number): void {
    const bplcon3 = this.register(Reg.BPLCON0) & Reg.Bplcon0.ecsena ? this.register(Reg.BPLCON3) : 0;
    const isBlank = bplcon3 & Reg.Bplcon3.brdrblnk;
    this.held = this.colours.ofRegister(0);
    output.fill(isBlank ? BLACK : this.held, origin + from, origin + to);
    if (bplcon3 & Reg.Bplcon3.brdsprt && !isBlank) this.drawSprites(output, origin, from, to, false);
  }

  private drawWindow(output: FieldPixels, origin: number, from: number, to: number): void {
    const { colours } = this;
    const { planes } = this.shifters;
    let colour = this.held;
    if (colours.isHam) {
      const hasSecondHalves = this.register(Reg.BPLCON0) & Reg.Bplcon0.shres;
      for (let x = from; x < to; x++) {
        colour = colours.heldAndModified(colour, planes[x]!);
        output[origin + x] = colour;
        if (hasSecondHalves) colour = colours.heldAndModified(colour, planes[x]! >> 8);
      }
    } else {
      // Neighbours are mostly alike, so a colour is looked up only when the planes change.
      for (let x = from, last = -1; x < to; x++) {
        const bits = planes[x]!;
        if (bits !== last) colour = colours.ofPlayfields(bits);
        output[origin + x] = colour;
        last = bits;
      }
    }
    this.held = colour;
    this.drawSprites(output, origin, from, to, true);
  }

  private drawSprites(output: FieldPixels, origin: number, from: number, to: number, inWindow: boolean): void {
    const { sprites, colours } = this;
    const { planes } = this.shifters;
    const bplcon0 = this.register(Reg.BPLCON0);
    const bplcon2 = this.register(Reg.BPLCON2);
    for (let x = Math.max(from, sprites.from), end = Math.min(to, sprites.to); x < end; x++) {
      const pixel = sprites.pixels[x]!;
      if (pixel === 0) continue;
      const pair = frontPair(pixel);
      if (!inWindow || !hidesPair(bplcon0, bplcon2, planes[x]!, pair))
        output[origin + x] = sprites.colourOf(colours, pixel, pair);
    }
  }

  private collide(from: number, to: number): number {
    const { sprites } = this;
    const { planes } = this.shifters;
    const clxcon = this.register(Reg.CLXCON) | (this.register(Reg.CLXCON2) << 16);
    const bplcon0 = this.register(Reg.BPLCON0);
    let bits = this.collisions;
    const haveMet = bits & PLAYFIELDS_MEET;
    const end = haveMet ? Math.min(to, sprites.to) : to;
    // Only the enabled planes bear on it, and neighbours are mostly alike.
    const enabled = enabledPlanes(clxcon);
    for (let x = haveMet ? Math.max(from, sprites.from) : from, last = -1; x < end; x++) {
      const spriteBits = sprites.pixels[x]!;
      if (spriteBits === 0 && haveMet) continue;
      const pixel = (spriteBits << 8) | (planes[x]! & enabled);
      if (pixel !== last) bits |= collisionsAt(clxcon, bplcon0, pixel & 0xff, spriteBits);
      last = pixel;
    }
    return bits;
  }
}

/** Room for so many rows of the colours that a trace gives. */
export const pixelsFor = (trace: Uint16Array, rows: number): FieldPixels =>
  new (trace[Header.isLisa] ? Uint32Array : Uint16Array)(FIELD_WIDTH * rows);

/** Row by row. */
export function drawField(trace: Uint16Array, showsSprites: boolean): FieldPixels {
  const pixels = pixelsFor(trace, FIELD_HEIGHT);
  new FieldPlayer(trace, pixels, showsSprites).play(0, Number.POSITIVE_INFINITY);
  return pixels;
}

/** The CLXDAT bits that the lines from `fromLine` to before `toLine` set. No plane but `planes` is enabled there. */
export function collisionsIn(trace: Uint16Array, fromLine: number, toLine: number, planes: number): number {
  const player = new FieldPlayer(trace, undefined, true, 32 - Math.clz32(planes));
  player.play(fromLine, toLine);
  return player.collisions;
}
