/** The blitter's timing. Each of its cycles needs a slot that no other DMA has. The words follow the cycles in bulk. */

import { BLITTER_CYCLE_BITS } from "../layout.ts";
import { BLTSIZE, BLTSIZH, BLTSIZV, Dmacon } from "../registers.ts";
import { Event, type Scheduler } from "../scheduler.ts";
import type { Beam } from "./beam.ts";
import { type BlitterPath, type BlitterRegisters, Bltcon0, Bltcon1 } from "./blitter-registers.ts";
import type { ChipBus, DmaControl } from "./dma.ts";

/** The cycles for one word, by BLTCON0's four USE bits. In those shown as a dash the CPU can have the bus. */
// biome-ignore format: a row for each setting of A and B
const SEQUENCES = [
  "--", "-D", "-C", "-CD",
  "-B-", "-BD", "-BC", "-BCD",
  "A-", "AD", "AC", "ACD",
  "AB-", "ABD", "ABC", "ABCD",
];
const LINE_SEQUENCE = "-C-D";
/** Before the first word, and to write the last. */
const STARTING_CYCLES = 2;
const FINISHING_CYCLES = 2;

function sequenceOf({ bltcon0, bltcon1 }: BlitterRegisters): string {
  if (bltcon1 & Bltcon1.line) return LINE_SEQUENCE;
  const sequence = SEQUENCES[(bltcon0 >> 8) & 15]!;
  const fillsWithoutC =
    bltcon1 & (Bltcon1.ife | Bltcon1.efe) && (bltcon0 & (Bltcon0.usec | Bltcon0.used)) === Bltcon0.used;
  return fillsWithoutC ? `${sequence}-` : sequence;
}

function busCycles(sequence: string): number {
  let cycles = 0;
  for (let bit = 0; bit < BLITTER_CYCLE_BITS; bit++) if (sequence[bit % sequence.length] !== "-") cycles |= 1 << bit;
  return cycles;
}

interface Pins {
  readonly bus: ChipBus;
  readonly dma: DmaControl;
  readonly beam: Beam;
  readonly scheduler: Scheduler;
  readonly registers: BlitterRegisters;
  readonly path: BlitterPath;
  finished(): void;
}

export class Blitter {
  busy = false;
  private height = 0;
  /** Words or dots that are yet to be done, and the cycles that the blit has left. */
  private stepsLeft = 0;
  private cyclesLeft = 0;
  private cyclesPerStep = 1;
  private cycles = 0;
  /** The slots of this line before this one are accounted for. */
  private countedTo = 0;

  constructor(private readonly pins: Pins) {}

  write(register: number, word: number): void {
    this.catchUp();
    if (register === BLTSIZE) this.start(word & 0x3f || 0x40, word >> 6 || 0x400);
    else if (register === BLTSIZH) this.start(word & 0x7ff || 0x800, this.height || 0x8000);
    else if (register === BLTSIZV) this.height = word & 0x7fff;
    else this.pins.registers.write(register, word);
  }

  /** Call before DMACON changes, and `replan` after. */
  catchUp(): void {
    if (this.busy) this.workUpTo(this.pins.beam.hpos);
  }

  endLine(): void {
    if (this.busy) this.workUpTo(this.pins.beam.lineTicks);
    this.countedTo = 0;
  }

  /** The event comes when the blit would end if it had every slot. If it has not, the event is set again. */
  replan(): void {
    const { bus, scheduler } = this.pins;
    const runs = this.busy && this.enabled;
    bus.showBlitter(this.busy, runs ? this.cycles : 0);
    if (runs) scheduler.after(Event.blitter, Math.max(this.cyclesLeft, 1));
    else scheduler.cancel(Event.blitter);
  }

  act(): void {
    this.catchUp();
    if (this.cyclesLeft > 0) {
      this.replan();
      return;
    }
    this.pins.path.finishBlit();
    this.busy = false;
    this.replan();
    this.pins.finished();
  }

  reset(): void {
    this.busy = false;
    this.replan();
  }

  private get enabled(): boolean {
    return (this.pins.dma.enabled & Dmacon.blten) !== 0;
  }

  private start(width: number, height: number): void {
    const { registers, path, beam } = this.pins;
    const sequence = sequenceOf(registers);
    path.finishBlit();
    path.beginBlit(width);
    this.busy = true;
    this.stepsLeft = registers.bltcon1 & Bltcon1.line ? height : width * height;
    this.cyclesPerStep = sequence.length;
    this.cyclesLeft = STARTING_CYCLES + this.stepsLeft * sequence.length + FINISHING_CYCLES;
    this.cycles = busCycles(sequence);
    this.countedTo = beam.hpos;
    this.replan();
  }

  private workUpTo(hpos: number): void {
    if (this.enabled) this.cyclesLeft -= this.pins.bus.freeSlots(this.countedTo, hpos);
    this.countedTo = hpos;
    const stepsToCome =
      ((Math.max(this.cyclesLeft - FINISHING_CYCLES, 0) + this.cyclesPerStep - 1) / this.cyclesPerStep) | 0;
    if (stepsToCome >= this.stepsLeft) return;
    this.pins.path.advanceBlit(this.stepsLeft - stepsToCome);
    this.stepsLeft = stepsToCome;
  }
}
