/**
 * Bitplane DMA. It goes in units of eight ticks, each a word of every plane, or two in high resolution. The words are
 * fetched late and in bulk: when the line ends, or just before a register that bears on them changes.
 */

import type { Denise } from "../denise/denise.ts";
import * as Reg from "../registers.ts";
import type { Beam } from "./beam.ts";
import { type ChipBus, type DmaControl, emptyLine } from "./dma.ts";
import type { PlaneCopy } from "./plane-copy.ts";

const UNIT_TICKS = 8;
const EARLIEST_START = 0x18;
const LATEST_STOP = 0xd8;
/** The plane that has each slot of a unit. */
const LORES_ORDER = [0, 4, 6, 2, 0, 3, 5, 1];
const HIRES_ORDER = [4, 2, 3, 1, 4, 2, 3, 1];
const NONE = -1;

/** The slots of a line, by what shapes them. Most lines are like the last. */
const slotPlans = new Map<number, Uint8Array>();
let lastPlan = { key: 0, slots: emptyLine() };

function slotPlan(first: number, last: number, planes: number, hires: boolean): Uint8Array {
  const key = planes && (first << 16) | (last << 8) | (planes << 1) | Number(hires);
  if (key === lastPlan.key) return lastPlan.slots;
  if (!slotPlans.has(key)) {
    const slots = emptyLine();
    for (let slot = first; slot < last + UNIT_TICKS; slot++) {
      const plane = (hires ? HIRES_ORDER : LORES_ORDER)[(slot - first) % UNIT_TICKS]!;
      if (plane > 0 && plane <= planes) slots[slot] = 1;
    }
    slotPlans.set(key, slots);
  }
  lastPlan = { key, slots: slotPlans.get(key)! };
  return lastPlan.slots;
}

interface Pins extends PlaneCopy {
  readonly bus: ChipBus;
  readonly dma: DmaControl;
  readonly beam: Beam;
  readonly denise: Denise;
}

export class BitplaneDma {
  private readonly pointers = new Int32Array(Reg.BITPLANES);
  private readonly modulos = new Int32Array(2);
  private bplcon0 = 0;
  private ddfstrt = 0;
  private ddfstop = 0;
  private vstart = 0;
  private vstop = 0;
  private insideWindow = false;
  /** The slots at which this line's next unit and its last begin. */
  private nextUnit = NONE;
  private lastUnit = NONE;
  private started = false;

  constructor(private readonly pins: Pins) {}

  beginLine(): void {
    this.started = false;
    this.plan(0);
  }

  endLine(): void {
    this.fetchUpTo(this.pins.beam.lineTicks + UNIT_TICKS);
  }

  /** Call before DMACON changes, and `replan` after. */
  catchUp(): void {
    this.fetchUpTo(this.pins.beam.hpos);
  }

  replan(): void {
    this.plan(this.pins.beam.hpos + 1);
  }

  writePointer(register: number, word: number): void {
    this.catchUp();
    const plane = (register - Reg.BPL1PTH) >> 2;
    this.pointers[plane] = Reg.withHalf(this.pointers[plane]!, register, word);
  }

  writeModulo(register: number, word: number): void {
    this.catchUp();
    this.modulos[(register - Reg.BPL1MOD) >> 1] = Reg.moduloOf(word);
  }

  writeControl(register: number, word: number): void {
    this.catchUp();
    if (register === Reg.BPLCON0) this.bplcon0 = word;
    else if (register === Reg.DDFSTRT) this.ddfstrt = word & 0xfe;
    else if (register === Reg.DDFSTOP) this.ddfstop = word & 0xfe;
    else if (register === Reg.DIWSTRT) this.vstart = word >> 8;
    // The ninth bit of the stop is the opposite of its eighth, unless DIWHIGH is written after it.
    else if (register === Reg.DIWSTOP) this.vstop = (word >> 8) | (word & 0x8000 ? 0 : 0x100);
    else {
      this.vstart = (this.vstart & 0xff) | ((word & 7) << 8);
      this.vstop = (this.vstop & 0xff) | (word & 0x700);
    }
    this.replan();
  }

  private get hires(): boolean {
    return (this.bplcon0 & Reg.Bplcon0.hires) !== 0;
  }

  private get fetching(): boolean {
    return this.insideWindow && (this.pins.dma.enabled & Reg.Dmacon.bplen) !== 0;
  }

  /** Asked for more planes than it can fetch, Agnus gives none in high resolution and four in low. */
  private get planes(): number {
    const asked = this.fetching ? Reg.planesIn(this.bplcon0) : 0;
    if (this.hires) return asked > 4 ? 0 : asked;
    return asked > Reg.BITPLANES ? 4 : asked;
  }

  /** Works out the rest of the line's units, and takes their slots. */
  private plan(from: number): void {
    const { beam, bus } = this.pins;
    if (beam.vpos === this.vstop || beam.onLastLine) this.insideWindow = false;
    else if (beam.vpos === this.vstart) this.insideWindow = true;

    if (!this.started) {
      const start = Math.max(this.ddfstrt, EARLIEST_START);
      this.nextUnit = this.fetching && start >= from && start <= LATEST_STOP ? start : NONE;
    }
    const { nextUnit } = this;
    if (nextUnit !== NONE && !(this.started && nextUnit === this.lastUnit)) {
      // A stop that has been passed is never matched.
      const stop = this.ddfstop > nextUnit - UNIT_TICKS ? Math.min(this.ddfstop, LATEST_STOP) : LATEST_STOP;
      this.lastUnit = nextUnit + ((stop - nextUnit + UNIT_TICKS - 1) & -UNIT_TICKS);
    }
    const slots = slotPlan(nextUnit, this.lastUnit, nextUnit === NONE ? 0 : this.planes, this.hires);
    if (from === 0) bus.beginLine(slots);
    else bus.replan(slots, Math.max(from, EARLIEST_START), beam.lineTicks);
  }

  /** A unit counts as done once half of it has passed. */
  private fetchUpTo(hpos: number): void {
    const { nextUnit, pointers } = this;
    if (nextUnit === NONE || hpos < nextUnit) return;
    this.started = true;
    const units = (Math.min(hpos + UNIT_TICKS / 2, this.lastUnit + UNIT_TICKS) - nextUnit) >> 3;
    if (units <= 0) return;
    const finishes = nextUnit + units * UNIT_TICKS > this.lastUnit;
    this.nextUnit = finishes ? NONE : nextUnit + units * UNIT_TICKS;

    const { planes, hires } = this;
    if (planes === 0) return;
    const words = hires ? 2 * units : units;
    const { copyPlane, denise } = this.pins;
    const first = denise.receivePlanes(nextUnit, hires, planes, words);
    for (let plane = 0; plane < planes; plane++) {
      copyPlane(pointers[plane]!, first + 2 * plane * words, 2 * words);
      pointers[plane]! += 2 * words + (finishes ? this.modulos[plane & 1]! : 0);
    }
  }
}
