/** The register bus: which device has each of the custom chips' registers. */

import type { Chipset } from "./chipset.ts";
import * as Reg from "./registers.ts";

/** What a register that cannot be read gives, unless DMA has just used the bus. */
const OPEN_BUS = 0xffff;
const CLEAR_ALL = 0x7fff;
const DMACON_DELAY_TICKS = 2;

/** The core itself answers for those in `agnus/polled.ts`. `lastWord` is what the data bus last carried. */
export function readCustom(chips: Chipset, register: number, lastWord: number): number {
  switch (register) {
    case Reg.JOY0DAT:
      return chips.ports.joydat(0);
    case Reg.JOY1DAT:
      return chips.ports.joydat(1);
    case Reg.CLXDAT:
      return chips.denise.readClxdat();
    case Reg.ADKCONR:
      return chips.disk.adkcon;
    case Reg.POT0DAT:
      return chips.ports.potdat(0);
    case Reg.POT1DAT:
      return chips.ports.potdat(1);
    case Reg.POTGOR:
      return chips.ports.potgor;
    case Reg.SERDATR:
      return chips.serial.serdatr;
    case Reg.DSKBYTR:
      return chips.disk.readDskbytr();
    case Reg.INTENAR:
      return chips.interrupts.intena;
    case Reg.INTREQR:
      return chips.interrupts.intreq;
    default:
      return chips.denise.read(register) ?? readUnreadable(chips, register, lastWord);
  }
}

/** The register bus has no line for read or write. So a read works a strobe, and writes to any other register. */
function readUnreadable(chips: Chipset, register: number, lastWord: number): number {
  writeCustom(chips, register, lastWord);
  return OPEN_BUS;
}

export function writeCustom(chips: Chipset, register: number, word: number): void {
  if (register < Reg.COLOR00) chips.dmaAddresses.write(register, word);
  if (register >= Reg.COLOR00) {
    if (register < Reg.COLOR00 + 2 * Reg.COLOURS) chips.denise.write(register, word);
    else writeSingle(chips, register, word);
  } else if (register >= Reg.SPR0POS) chips.sprites.write(register, word);
  else if (register >= Reg.SPR0PTH) chips.sprites.writePointer(register, word);
  else if (register >= Reg.BPL1DAT) chips.bitplanes.writeData(register, word);
  else if (register >= Reg.BPL1PTH && register < Reg.BPL1PTH + 4 * Reg.BITPLANES)
    chips.bitplanes.writePointer(register, word);
  else if (register >= Reg.AUD0LCH && register < Reg.BPL1PTH) chips.audio.write(register, word);
  else if (register >= Reg.COP1LCH && register < Reg.COPJMP1) chips.copper.writeLocation(register, word);
  else if (register >= Reg.BLTCON0 && register <= Reg.BLTADAT) chips.blitter.write(register, word);
  else writeSingle(chips, register, word);
}

/** What the reset line does to the registers. Lisa's are left so that a program for the older chips looks right. */
export function resetCustom(chips: Chipset): void {
  for (const register of [Reg.DMACON, Reg.INTENA, Reg.INTREQ, Reg.ADKCON]) writeCustom(chips, register, CLEAR_ALL);
  for (const register of [Reg.BPLCON0, Reg.COPCON, Reg.DSKLEN, Reg.FMODE]) writeCustom(chips, register, 0);
  writeCustom(chips, Reg.BPLCON3, 0x0c00);
  writeCustom(chips, Reg.BPLCON4, 0x0011);
}

function writeSingle(chips: Chipset, register: number, word: number): void {
  const { bitplanes, denise, disk } = chips;
  switch (register) {
    case Reg.DSKPTH:
    case Reg.DSKPTL:
      disk.writePointer(register, word);
      break;
    case Reg.DSKLEN:
      disk.writeDsklen(word);
      break;
    case Reg.DSKSYNC:
      disk.dsksync = word;
      break;
    case Reg.ADKCON:
      disk.writeAdkcon(word);
      break;
    case Reg.VPOSW:
      chips.beam.writeVposw(word);
      break;
    case Reg.COPCON:
      chips.copper.writeCopcon(word);
      break;
    case Reg.COPJMP1:
    case Reg.COPJMP2:
      chips.copper.jump((register - Reg.COPJMP1) >> 1);
      break;
    case Reg.SERDAT:
      chips.serial.writeSerdat(word);
      break;
    case Reg.SERPER:
      chips.serial.writeSerper(word);
      break;
    case Reg.POTGO:
      chips.ports.writePotgo(word);
      break;
    case Reg.JOYTEST:
      chips.ports.writeJoytest(word);
      break;
    case Reg.DMACON:
      writeDmacon(chips, word);
      break;
    case Reg.INTENA:
      chips.interrupts.writeIntena(word);
      break;
    case Reg.INTREQ:
      chips.interrupts.writeIntreq(word);
      break;
    case Reg.BPLCON0:
    case Reg.DIWSTRT:
    case Reg.DIWSTOP:
    case Reg.DIWHIGH:
    case Reg.FMODE:
      if (register === Reg.FMODE) chips.sprites.catchUp();
      if (register === Reg.BPLCON0) chips.beam.writeBplcon0(word);
      bitplanes.writeControl(register, word);
      denise.write(register, word);
      break;
    case Reg.DDFSTRT:
    case Reg.DDFSTOP:
      bitplanes.writeControl(register, word);
      break;
    case Reg.BPL1MOD:
    case Reg.BPL2MOD:
      bitplanes.writeModulo(register, word);
      break;
    case Reg.BPLCON1:
    case Reg.BPLCON2:
    case Reg.BPLCON3:
    case Reg.BPLCON4:
    case Reg.CLXCON:
    case Reg.CLXCON2:
      denise.write(register, word);
      break;
  }
}

function writeDmacon({ dma, bitplanes, sprites, blitter, copper, audio }: Chipset, word: number): void {
  const before = dma.enabled;
  bitplanes.catchUp();
  sprites.catchUp();
  blitter.catchUp();
  audio.catchUp();
  dma.write(word);
  const switched = before ^ dma.enabled;
  if (switched & Reg.Dmacon.bplen) bitplanes.replan();
  if (switched & Reg.Dmacon.spren) sprites.replan();
  if (switched & Reg.Dmacon.blten) blitter.replan();
  if (switched & Reg.Dmacon.copen) copper.reconsider(DMACON_DELAY_TICKS);
  if (switched & Reg.Dmacon.auden) audio.replan();
}
