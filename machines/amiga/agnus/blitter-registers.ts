/** The blitter's registers, as they lie in linear memory for its data path. Each is a 32-bit cell. */

import { BLITTER_REGISTERS } from "../layout.ts";
import * as Reg from "../registers.ts";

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
export const Channel = { c: 0, b: 1, a: 2, d: 3 } as const;

export const BlitterCell = {
  bltcon0: 0,
  bltcon1: 1,
  firstWordMask: 2,
  lastWordMask: 3,
  /** Four of each, by channel. */
  pointers: 4,
  modulos: 8,
  adat: 12,
  bdat: 13,
  cdat: 14,
  /** A and B as they were before the present word, and B after its shifter. */
  aOld: 15,
  bOld: 16,
  bHold: 17,
  width: 18,
  column: 19,
  fillCarry: 20,
  /** A result is written only after the next word's sources have been read. This is where in linear memory, or 0. */
  dPlace: 21,
  dHold: 22,
  dotOnRow: 23,
  /** Every bit that any result has had set, for BZERO. */
  results: 24,
} as const;

/** What the blitter does, apart from how long it takes. The core exports these. */
export interface BlitterPath {
  beginBlit(width: number): void;
  /** Does so many words of an area, or dots of a line. */
  advanceBlit(steps: number): void;
  /** Writes the result that is still held. */
  finishBlit(): void;
  loadBltbdat(word: number): void;
}

export class BlitterRegisters {
  private readonly cells: Int32Array;

  constructor(
    { buffer }: WebAssembly.Memory,
    private readonly path: BlitterPath,
  ) {
    this.cells = new Int32Array(buffer, BLITTER_REGISTERS, BlitterCell.results + 1);
  }

  get bltcon0(): number {
    return this.cells[BlitterCell.bltcon0]!;
  }
  get bltcon1(): number {
    return this.cells[BlitterCell.bltcon1]!;
  }

  write(register: number, word: number): void {
    const { cells } = this;
    if (register === Reg.BLTCON0) cells[BlitterCell.bltcon0] = word;
    else if (register === Reg.BLTCON0L) cells[BlitterCell.bltcon0] = (this.bltcon0 & 0xff00) | (word & 0xff);
    else if (register === Reg.BLTCON1) cells[BlitterCell.bltcon1] = word;
    else if (register === Reg.BLTAFWM) cells[BlitterCell.firstWordMask] = word;
    else if (register === Reg.BLTALWM) cells[BlitterCell.lastWordMask] = word;
    else if (register < Reg.BLTSIZE) {
      const pointer = BlitterCell.pointers + ((register - Reg.BLTCPTH) >> 2);
      cells[pointer] = Reg.withHalf(cells[pointer]!, register, word);
    } else if (register < Reg.BLTCMOD + 8)
      cells[BlitterCell.modulos + ((register - Reg.BLTCMOD) >> 1)] = Reg.moduloOf(word);
    else if (register === Reg.BLTCDAT) cells[BlitterCell.cdat] = word;
    else if (register === Reg.BLTADAT) cells[BlitterCell.adat] = word;
    else if (register === Reg.BLTBDAT) this.path.loadBltbdat(word);
  }
}
