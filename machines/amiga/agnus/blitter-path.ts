/** The blitter's registers and data path: what a blit does, apart from how long it takes. */

import * as Reg from "../registers.ts";
import type { ChipBus } from "./dma.ts";

export const Bltcon0 = { used: 0x100, usec: 0x200, useb: 0x400, usea: 0x800 } as const;
export const Bltcon1 = {
  line: 0x01,
  // Area mode.
  desc: 0x02,
  fci: 0x04,
  ife: 0x08,
  efe: 0x10,
  // Line mode.
  sing: 0x02,
  aul: 0x04,
  sul: 0x08,
  sud: 0x10,
  sign: 0x40,
} as const;

/** Channels, in the order of their registers. */
const [C, B, A, D] = [0, 1, 2, 3];
const NOTHING = -1;
const USE_BITS = Bltcon0.usea | Bltcon0.useb | Bltcon0.usec | Bltcon0.used;

const carryInOf = (bltcon1: number): number => (bltcon1 & Bltcon1.fci ? 0xffff : 0);

/** The shifter takes in the word before. Descending, that lies to the right. */
function shifted(previous: number, word: number, places: number, descending: number): number {
  return (descending ? ((word << 16) | previous) >>> (16 - places) : ((previous << 16) | word) >>> places) & 0xffff;
}

/** Each bit of `lf` lets one minterm through, from ABC in bit 7 down to abc in bit 0. The usual ones take a short cut. */
function combine(lf: number, a: number, b: number, c: number): number {
  switch (lf & 0xff) {
    case 0x00:
      return 0;
    case 0xf0:
      return a;
    case 0xca:
      return (a & b) | (~a & c);
  }
  let result = 0;
  if (lf & 0x80) result |= a & b & c;
  if (lf & 0x40) result |= a & b & ~c;
  if (lf & 0x20) result |= a & ~b & c;
  if (lf & 0x10) result |= a & ~b & ~c;
  if (lf & 0x08) result |= ~a & b & c;
  if (lf & 0x04) result |= ~a & b & ~c;
  if (lf & 0x02) result |= ~a & ~b & c;
  if (lf & 0x01) result |= ~a & ~b & ~c;
  return result & 0xffff;
}

/** For each bit, whether an odd number of edges lies at it or to its right. */
function edgesSoFar(word: number): number {
  let parity = word ^ (word << 1);
  parity ^= parity << 2;
  parity ^= parity << 4;
  return (parity ^ (parity << 8)) & 0xffff;
}

export class BlitterPath {
  bltcon0 = 0;
  bltcon1 = 0;
  private firstWordMask = 0;
  private lastWordMask = 0;
  private readonly pointers = new Int32Array(4);
  private readonly modulos = new Int32Array(4);
  private adat = 0;
  private bdat = 0;
  private cdat = 0;
  /** A and B as they were before the present word, and B after its shifter. */
  private aOld = 0;
  private bOld = 0;
  private bHold = 0;
  private width = 0;
  private column = 0;
  private fillCarry = 0;
  /** A result is written only after the next word's sources have been read. */
  private dAddress = NOTHING;
  private dHold = 0;
  private dotOnRow = false;

  constructor(private readonly pins: { readonly bus: ChipBus; readonly storesInBulk: boolean }) {}

  write(register: number, word: number): void {
    if (register === Reg.BLTCON0) this.bltcon0 = word;
    else if (register === Reg.BLTCON0L) this.bltcon0 = (this.bltcon0 & 0xff00) | (word & 0xff);
    else if (register === Reg.BLTCON1) this.bltcon1 = word;
    else if (register === Reg.BLTAFWM) this.firstWordMask = word;
    else if (register === Reg.BLTALWM) this.lastWordMask = word;
    else if (register < Reg.BLTSIZE) {
      const channel = (register - Reg.BLTCPTH) >> 2;
      this.pointers[channel] = Reg.withHalf(this.pointers[channel]!, register, word);
    } else if (register < Reg.BLTCMOD + 8) this.modulos[(register - Reg.BLTCMOD) >> 1] = Reg.moduloOf(word);
    else if (register === Reg.BLTCDAT) this.cdat = word;
    else if (register === Reg.BLTADAT) this.adat = word;
    else if (register === Reg.BLTBDAT) {
      // B goes through its shifter as it is loaded, so a later change of the shift does not move it.
      this.bHold = shifted(this.bOld, word, this.bltcon1 >> 12, this.bltcon1 & Bltcon1.desc);
      this.bdat = word;
      this.bOld = word;
    }
  }

  begin(width: number): void {
    this.width = width;
    this.column = 0;
    this.aOld = 0;
    this.bOld = 0;
    this.pins.bus.blitterResults = 0;
    this.dotOnRow = false;
  }

  /** Does so many words of an area, or dots of a line. */
  advance(steps: number): void {
    if (this.bltcon1 & Bltcon1.line) for (let step = 0; step < steps; step++) this.drawDot();
    else if (this.pins.storesInBulk && steps > 1 && this.resultIsConstant) {
      // The last word goes the whole way, and so leaves the registers as they would be.
      this.storeWords(steps - 1);
      this.copyWords(1);
    } else this.copyWords(steps);
  }

  finish(): void {
    if (this.dAddress !== NOTHING) this.pins.bus.ram[this.dAddress] = this.dHold;
    this.dAddress = NOTHING;
  }

  /** As in a blit that clears: only D is used, and A's masks and shifter make no difference. */
  private get resultIsConstant(): boolean {
    const { bltcon0, bltcon1 } = this;
    if ((bltcon0 & USE_BITS) !== Bltcon0.used || bltcon1 & (Bltcon1.ife | Bltcon1.efe)) return false;
    return (this.adat | this.aOld) === 0 || ((bltcon0 ^ (bltcon0 >> 4)) & 0x0f) === 0;
  }

  private storeWords(count: number): void {
    const { bltcon1, pointers, width } = this;
    const { bus } = this.pins;
    const { ram, mask } = bus;
    const result = combine(this.bltcon0, 0, this.bHold, this.cdat);
    const direction = bltcon1 & Bltcon1.desc ? -1 : 1;
    let at = pointers[D]! >> 1;
    this.finish();
    for (let left = count; left > 0; ) {
      const words = Math.min(left, width - this.column);
      if (this.column === 0) this.fillCarry = carryInOf(bltcon1);
      for (let word = 0; word < words; word++, at = (at + direction) | 0) ram[at & mask] = result;
      left -= words;
      this.column += words;
      if (this.column < width) break;
      this.column = 0;
      at = (at + Math.imul(direction, this.modulos[D]! >> 1)) | 0;
    }
    pointers[D] = at << 1;
    bus.blitterResults |= result;
  }

  /** The registers are held in locals, and pointers count words, since this loop is most of a busy blitter's cost. */
  private copyWords(count: number): void {
    const { bltcon0, bltcon1, pointers, modulos, width, firstWordMask, lastWordMask } = this;
    const { bus } = this.pins;
    const { ram, mask } = bus;
    const [usesA, usesB] = [bltcon0 & Bltcon0.usea, bltcon0 & Bltcon0.useb];
    const [usesC, usesD] = [bltcon0 & Bltcon0.usec, bltcon0 & Bltcon0.used];
    const descending = bltcon1 & Bltcon1.desc;
    const direction = descending ? -1 : 1;
    const fills = bltcon1 & (Bltcon1.ife | Bltcon1.efe);
    const inclusive = bltcon1 & Bltcon1.ife;
    const carryIn = carryInOf(bltcon1);
    let { adat, bdat, cdat, aOld, bOld, bHold, dAddress, dHold, column, fillCarry } = this;
    let anyBits = 0;
    let aAt = pointers[A]! >> 1;
    let bAt = pointers[B]! >> 1;
    let cAt = pointers[C]! >> 1;
    let dAt = pointers[D]! >> 1;

    for (let step = 0; step < count; step++) {
      if (usesA) {
        adat = ram[aAt & mask]!;
        aAt = (aAt + direction) | 0;
      }
      let a = adat;
      if (column === 0) {
        a &= firstWordMask;
        fillCarry = carryIn;
      }
      if (++column === width) a &= lastWordMask;
      const aHold = shifted(aOld, a, bltcon0 >> 12, descending);
      aOld = a;
      if (usesB) {
        bdat = ram[bAt & mask]!;
        bAt = (bAt + direction) | 0;
        bHold = shifted(bOld, bdat, bltcon1 >> 12, descending);
        bOld = bdat;
      }
      if (usesC) {
        cdat = ram[cAt & mask]!;
        cAt = (cAt + direction) | 0;
      }
      if (dAddress !== NOTHING) ram[dAddress] = dHold;

      dHold = combine(bltcon0, aHold, bHold, cdat);
      if (fills) {
        const inside = edgesSoFar(dHold) ^ fillCarry;
        fillCarry = inside & 0x8000 ? 0xffff : 0;
        dHold = inclusive ? inside | dHold : inside;
      }
      anyBits |= dHold;
      dAddress = usesD ? dAt & mask : NOTHING;
      dAt = (dAt + direction) | 0;

      if (column !== width) continue;
      column = 0;
      aAt = (aAt + Math.imul(direction, modulos[A]! >> 1)) | 0;
      bAt = (bAt + Math.imul(direction, modulos[B]! >> 1)) | 0;
      cAt = (cAt + Math.imul(direction, modulos[C]! >> 1)) | 0;
      dAt = (dAt + Math.imul(direction, modulos[D]! >> 1)) | 0;
    }

    if (usesA) pointers[A] = aAt << 1;
    if (usesB) pointers[B] = bAt << 1;
    if (usesC) pointers[C] = cAt << 1;
    if (usesD) pointers[D] = dAt << 1;
    this.column = column;
    this.adat = adat;
    this.bdat = bdat;
    this.cdat = cdat;
    this.aOld = aOld;
    this.bOld = bOld;
    this.bHold = bHold;
    this.dAddress = dAddress;
    this.dHold = dHold;
    this.fillCarry = fillCarry;
    bus.blitterResults |= anyBits;
  }

  /** A's shift is the dot's place in its word, B's the place in the texture, and A's pointer Bresenham's error. */
  private drawDot(): void {
    const { bltcon0, bltcon1, pointers, modulos } = this;
    const { bus } = this.pins;
    // It is C's switch that lets a line be written, and D's is ignored.
    const enabled = bltcon0 & Bltcon0.usec;
    if (enabled) this.cdat = bus.read(pointers[C]!);
    const texture = (this.bdat >> (bltcon1 >> 12)) & 1 ? 0xffff : 0;
    const result = combine(bltcon0, (this.adat & this.firstWordMask) >> (bltcon0 >> 12), texture, this.cdat);
    if (enabled && !(bltcon1 & Bltcon1.sing && this.dotOnRow)) bus.write(pointers[D]!, result);
    bus.blitterResults |= result;
    this.dotOnRow = true;

    const negative = bltcon1 & Bltcon1.sign;
    const mostlyHorizontal = (bltcon1 & Bltcon1.sud) !== 0;
    if (!negative) this.moveDot(!mostlyHorizontal, bltcon1 & Bltcon1.sul ? -1 : 1);
    this.moveDot(mostlyHorizontal, bltcon1 & Bltcon1.aul ? -1 : 1);
    if (bltcon0 & Bltcon0.usea) pointers[A]! += modulos[negative ? B : A]!;
    this.bltcon1 = ((bltcon1 - 0x1000) & 0xffff & ~Bltcon1.sign) | (pointers[A]! & 0x8000 ? Bltcon1.sign : 0);
    pointers[D] = pointers[C]!;
  }

  private moveDot(horizontally: boolean, direction: number): void {
    if (horizontally) {
      const place = (this.bltcon0 >> 12) + direction;
      this.bltcon0 = ((place & 15) << 12) | (this.bltcon0 & 0xfff);
      this.pointers[C]! += 2 * (place >> 4);
    } else {
      this.pointers[C]! += direction * this.modulos[C]!;
      this.dotOnRow = false;
    }
  }
}
