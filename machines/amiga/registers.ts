/** The custom chips' registers, as offsets from $DFF000, and their bits. */

export const DMACONR = 0x002;
export const VPOSR = 0x004;
export const VHPOSR = 0x006;
export const JOY0DAT = 0x00a;
export const JOY1DAT = 0x00c;
export const CLXDAT = 0x00e;
export const ADKCONR = 0x010;
export const POT0DAT = 0x012;
export const POT1DAT = 0x014;
export const POTGOR = 0x016;
export const SERDATR = 0x018;
export const DSKBYTR = 0x01a;
export const INTENAR = 0x01c;
export const INTREQR = 0x01e;
export const DSKPTH = 0x020;
export const DSKPTL = 0x022;
export const DSKLEN = 0x024;
export const VPOSW = 0x02a;
export const COPCON = 0x02e;
export const SERDAT = 0x030;
export const SERPER = 0x032;
export const POTGO = 0x034;
export const JOYTEST = 0x036;
export const BLTCON0 = 0x040;
export const BLTCON1 = 0x042;
export const BLTAFWM = 0x044;
export const BLTALWM = 0x046;
/** The blitter's channels come in the order C, B, A, D. */
export const BLTCPTH = 0x048;
export const BLTSIZE = 0x058;
export const BLTCON0L = 0x05a;
export const BLTSIZV = 0x05c;
export const BLTSIZH = 0x05e;
export const BLTCMOD = 0x060;
export const BLTCDAT = 0x070;
export const BLTBDAT = 0x072;
export const BLTADAT = 0x074;
export const DENISEID = 0x07c;
export const DSKSYNC = 0x07e;
export const COP1LCH = 0x080;
export const COPJMP1 = 0x088;
export const COPJMP2 = 0x08a;
export const DIWSTRT = 0x08e;
export const DIWSTOP = 0x090;
export const DDFSTRT = 0x092;
export const DDFSTOP = 0x094;
export const DMACON = 0x096;
export const CLXCON = 0x098;
export const INTENA = 0x09a;
export const INTREQ = 0x09c;
export const ADKCON = 0x09e;
/** Four channels of 16 bytes. */
export const AUD0LCH = 0x0a0;
export const BPL1PTH = 0x0e0;
export const BPLCON0 = 0x100;
export const BPLCON1 = 0x102;
export const BPLCON2 = 0x104;
export const BPLCON3 = 0x106;
export const BPL1MOD = 0x108;
export const BPL2MOD = 0x10a;
export const BPLCON4 = 0x10c;
export const CLXCON2 = 0x10e;
export const BPL1DAT = 0x110;
export const SPR0PTH = 0x120;
/** Eight sprites of POS, CTL, DATA and DATB. */
export const SPR0POS = 0x140;
export const COLOR00 = 0x180;
export const DIWHIGH = 0x1e4;
export const FMODE = 0x1fc;
export const REGISTERS_END = 0x200;

export const BITPLANES = 8;
export const SPRITES = 8;
export const COLOURS = 32;

export const SpriteRegister = { pos: 0, ctl: 2, data: 4, datb: 6 } as const;

export const Dmacon = {
  /** A bit for each channel. */
  auden: 0x000f,
  dsken: 0x0010,
  spren: 0x0020,
  blten: 0x0040,
  copen: 0x0080,
  bplen: 0x0100,
  dmaen: 0x0200,
  bltpri: 0x0400,
  bzero: 0x2000,
  bbusy: 0x4000,
} as const;

export const Bplcon0 = {
  ecsena: 0x0001,
  ersy: 0x0002,
  lace: 0x0004,
  lpen: 0x0008,
  bpu3: 0x0010,
  shres: 0x0040,
  dblpf: 0x0400,
  homod: 0x0800,
  hires: 0x8000,
} as const;
export const Bplcon2 = { pf2pri: 0x0040, rdram: 0x0100, killehb: 0x0200 } as const;
export const Bplcon3 = { brdsprt: 0x0002, brdrblnk: 0x0020, loct: 0x0200 } as const;
export const Fmode = { bscan2: 0x4000, sscan2: 0x8000 } as const;

export const isBpldat = (register: number): boolean => register >= BPL1DAT && register < BPL1DAT + 2 * BITPLANES;
export const isSpriteData = (register: number): boolean =>
  register >= SPR0POS && register < COLOR00 && (register & 6) >= SpriteRegister.data;
export const isColour = (register: number): boolean => register >= COLOR00 && register < COLOR00 + 2 * COLOURS;

export const planesIn = (bplcon0: number): number => ((bplcon0 >> 12) & 7) | ((bplcon0 & Bplcon0.bpu3) >> 1);
/** 0 for low resolution, 1 for high and 2 for super-high. */
export const resolutionIn = (bplcon0: number): number => (bplcon0 & Bplcon0.shres ? 2 : bplcon0 >> 15);

/** DMACON, INTENA, INTREQ and ADKCON: bit 15 says whether the other bits set or clear. */
export function setOrClear(register: number, written: number): number {
  return written & 0x8000 ? register | (written & 0x7fff) : register & ~written;
}

/** An address register after one of its halves was written. The high half is at a multiple of four. */
export function withHalf(pointer: number, register: number, word: number): number {
  return register & 2 ? (pointer & ~0xffff) | (word & 0xfffe) : ((word & 0x1f) << 16) | (pointer & 0xffff);
}

/** A modulo is signed, and even. */
export const moduloOf = (word: number): number => ((word & 0xfffe) << 16) >> 16;
