/** DMACON, and who has each slot of the present line. */

import { BUS_CELLS, SLOTS, SLOTS_BYTES } from "../layout.ts";
import type { Memory } from "../memory.ts";
import { Dmacon, setOrClear } from "../registers.ts";

const REFRESH_SLOTS = [0x01, 0x03, 0x05, 0xe2];
export const FIRST_DISK_SLOT = 0x07;
export const FIRST_AUDIO_SLOT = 0x0d;
export const FIRST_SPRITE_SLOT = 0x15;

/** Indices in `ChipBus.cells`. */
const Cell = Object.fromEntries(Object.entries(BUS_CELLS).map(([name, address]) => [name, address / 4])) as Record<
  keyof typeof BUS_CELLS,
  number
>;

const WRITABLE = 0x07ff;
/** Unless it is nasty, the blitter gives way to a CPU that has been refused three times. */
const PATIENCE_SLOTS = 3;
const ENDLESS = 0x3fffffff;

/** A line in which only refresh has slots. */
export function emptyLine(): Uint8Array {
  const slots = new Uint8Array(SLOTS_BYTES);
  for (const slot of REFRESH_SLOTS) slots[slot] = 1;
  return slots;
}

/** The wiring that the DMA channels share with the CPU's bus. It lies in linear memory. */
export class ChipBus {
  private readonly ram: Uint16Array;
  /** Turns half an address into an index in `ram`. */
  private readonly mask: number;
  /** 1 for each slot that is taken. The blitter's are not marked: it has what is left. */
  private readonly slots: Uint8Array;
  /** The plan that `slots` is still a copy of. Most lines leave it so, and copying is much of an idle line's cost. */
  private untouchedPlan: Uint8Array | undefined;
  private readonly slotFours: Int32Array;
  private readonly cells: Int32Array;

  constructor({ chip, linear }: Memory) {
    this.ram = chip;
    this.mask = chip.length - 1;
    this.slots = new Uint8Array(linear.buffer, SLOTS, SLOTS_BYTES);
    this.slotFours = new Int32Array(linear.buffer, SLOTS, SLOTS_BYTES / 4);
    this.cells = new Int32Array(linear.buffer, 0, SLOTS / 4);
    this.cells[Cell.chipMask] = this.mask << 1;
  }

  read(address: number): number {
    return this.ram[(address >> 1) & this.mask]!;
  }

  write(address: number, word: number): void {
    this.ram[(address >> 1) & this.mask] = word;
  }

  /** `line` and `nextLine` are as `BUS_CELLS` describes them. */
  showBeam(lineStart: number, lineTicks: number, line: number, nextLine: number): void {
    const { cells } = this;
    cells[Cell.lineStart] = lineStart;
    cells[Cell.lineTicks] = lineTicks;
    cells[Cell.line] = line;
    cells[Cell.nextLine] = nextLine;
  }

  set showsHpos(shows: boolean) {
    this.cells[Cell.hposMask] = shows ? -1 : 0;
  }

  showBlitter(busy: boolean, cycles: number, fromSlot: number): void {
    this.cells[Cell.blitterSlot] = fromSlot;
    this.cells[Cell.blitterBusy] = busy ? 1 : 0;
    this.cells[Cell.blitterCycles] = cycles;
    this.forgetPlan();
  }

  get dmacon(): number {
    return this.cells[Cell.dmacon]!;
  }
  set dmacon(word: number) {
    this.cells[Cell.dmacon] = word;
    this.cells[Cell.patience] = word & Dmacon.bltpri ? ENDLESS : PATIENCE_SLOTS;
  }

  set watchedJumps(addresses: readonly number[]) {
    this.cells.set(addresses, Cell.watchedJumps);
  }

  isTaken(slot: number): boolean {
    return this.slots[slot] !== 0;
  }

  /** Takes the first free slot from this one on. */
  takeNext(from: number): void {
    this.take(this.slots.indexOf(0, from));
  }

  take(slot: number): void {
    this.slots[slot] = 1;
    this.forgetPlan();
  }

  beginLine(plan: Uint8Array): void {
    if (plan !== this.untouchedPlan) this.slots.set(plan);
    // The core marks the slots that the CPU takes from the blitter.
    this.untouchedPlan = this.cells[Cell.blitterCycles] ? undefined : plan;
  }

  replan(plan: Uint8Array, from: number, to: number): void {
    for (let slot = from; slot < to; slot++) this.slots[slot] = plan[slot]!;
    this.forgetPlan();
  }

  forgetPlan(): void {
    this.untouchedPlan = undefined;
  }

  freeSlots(from: number, to: number): number {
    const { slots, slotFours } = this;
    let slot = from;
    let taken = 0;
    for (; slot < to && slot & 3; slot++) taken += slots[slot]!;
    // Four at a time: no byte of the sum can overflow.
    let sums = 0;
    for (; slot + 4 <= to; slot += 4) sums = (sums + slotFours[slot >> 2]!) | 0;
    taken += Math.imul(sums, 0x01010101) >>> 24;
    for (; slot < to; slot++) taken += slots[slot]!;
    return to - from - taken;
  }
}

export class DmaControl {
  /** The channels that run: none unless DMAEN is set. */
  enabled = 0;

  constructor(private readonly pins: { readonly bus: ChipBus }) {}

  write(word: number): void {
    const { bus } = this.pins;
    bus.dmacon = setOrClear(bus.dmacon, word) & WRITABLE;
    this.enabled = bus.dmacon & Dmacon.dmaen ? bus.dmacon : 0;
  }
}
