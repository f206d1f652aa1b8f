/** The disk controller. It takes bits from the selected drive a byte at a time, and finds sync words on whole bytes. */

import type { Beam } from "../agnus/beam.ts";
import { type ChipBus, type DmaControl, FIRST_DISK_SLOT } from "../agnus/dma.ts";
import type { Drives } from "../floppy/drives.ts";
import { Dmacon, setOrClear, withHalf } from "../registers.ts";
import { Interrupt, type Interrupts } from "./interrupts.ts";

/** Cells of two microseconds. */
const TICKS_PER_BYTE = 8 * 7;
const WORDSYNC = 0x0400;
const Dsklen = { dmaen: 0x8000, write: 0x4000, length: 0x3fff } as const;
const Dskbytr = { dskbyt: 0x8000, dmaon: 0x4000, diskwrite: 0x2000, wordequal: 0x1000 } as const;
const Transfer = { none: 0, awaitingSync: 1, reading: 2, writing: 3 } as const;

interface Pins {
  readonly bus: ChipBus;
  readonly dma: DmaControl;
  readonly beam: Beam;
  readonly interrupts: Interrupts;
  readonly drives: Drives;
}

export class DiskController {
  adkcon = 0;
  dsksync = 0x4489;
  private pointer = 0;
  private dsklen = 0;
  private wordsLeft = 0;
  private transfer: number = Transfer.none;
  private shifter = 0;
  private halfWord = false;
  private byteReady = false;
  /** The slot of this line at which the next byte is complete. */
  private nextByte = 0;
  private slotsUsed = 0;

  constructor(private readonly pins: Pins) {}

  writeAdkcon(word: number): void {
    this.adkcon = setOrClear(this.adkcon, word);
  }

  writePointer(register: number, word: number): void {
    this.pointer = withHalf(this.pointer, register, word);
  }

  /** DMAEN must be written twice running, so that no stray write can damage a disk. */
  writeDsklen(word: number): void {
    this.turnUpTo(this.pins.beam.hpos);
    const starts = word & this.dsklen & Dsklen.dmaen;
    this.dsklen = word;
    this.wordsLeft = word & Dsklen.length;
    this.halfWord = false;
    if (!starts) this.transfer = Transfer.none;
    else if (word & Dsklen.write) this.transfer = Transfer.writing;
    else this.transfer = this.adkcon & WORDSYNC ? Transfer.awaitingSync : Transfer.reading;
    if (starts && this.wordsLeft === 0 && this.transfer !== Transfer.awaitingSync) this.finish();
  }

  readDskbytr(): number {
    this.turnUpTo(this.pins.beam.hpos);
    const flags =
      (this.byteReady ? Dskbytr.dskbyt : 0) |
      (this.transfer !== Transfer.none && this.enabled ? Dskbytr.dmaon : 0) |
      (this.dsklen & Dsklen.write ? Dskbytr.diskwrite : 0) |
      (this.shifter === this.dsksync ? Dskbytr.wordequal : 0);
    this.byteReady = false;
    return flags | (this.shifter & 0xff);
  }

  endLine(): void {
    const { lineTicks } = this.pins.beam;
    if (this.transfer === Transfer.none && !this.pins.drives.turning) return;
    this.turnUpTo(lineTicks);
    this.nextByte -= lineTicks;
  }

  /** The words of the last line have their slots in this one. */
  beginLine(): void {
    for (; this.slotsUsed > 0; this.slotsUsed--) this.pins.bus.take(FIRST_DISK_SLOT + 2 * (this.slotsUsed - 1));
  }

  private get enabled(): boolean {
    return (this.pins.dma.enabled & Dmacon.dsken) !== 0;
  }

  private turnUpTo(hpos: number): void {
    if (this.transfer === Transfer.none && !this.pins.drives.turning) return;
    for (; this.nextByte < hpos; this.nextByte += TICKS_PER_BYTE) {
      if (this.transfer === Transfer.writing && this.enabled) this.writeByte();
      else this.readByte();
    }
  }

  private readByte(): void {
    this.shifter = ((this.shifter << 8) | this.pins.drives.read()) & 0xffff;
    this.byteReady = true;
    if (this.transfer === Transfer.reading && this.enabled) {
      if (this.halfWord) this.pins.bus.write(this.pointer, this.shifter);
      this.countByte();
    }
    if (this.shifter !== this.dsksync) return;
    this.pins.interrupts.request(Interrupt.dsksyn);
    if (this.adkcon & WORDSYNC) this.halfWord = false;
    if (this.transfer !== Transfer.awaitingSync) return;
    this.transfer = Transfer.reading;
    if (this.wordsLeft === 0) this.finish();
  }

  private writeByte(): void {
    const word = this.pins.bus.read(this.pointer);
    this.pins.drives.write(this.halfWord ? word & 0xff : word >> 8);
    this.countByte();
  }

  private countByte(): void {
    this.halfWord = !this.halfWord;
    if (this.halfWord) return;
    this.pointer += 2;
    this.slotsUsed++;
    if (--this.wordsLeft === 0) this.finish();
  }

  private finish(): void {
    this.transfer = Transfer.none;
    this.pins.interrupts.request(Interrupt.dskblk);
  }
}
