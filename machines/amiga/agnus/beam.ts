/** The beam counters. */

import { type ChipsetName, TICKS_PER_LINE, VIDEO_STANDARDS, type VideoStandard } from "../fittings.ts";
import { Bplcon0 } from "../registers.ts";
import { Event, type Scheduler } from "../scheduler.ts";
import type { ChipBus } from "./dma.ts";

const LOF = 0x8000;
const LOL = 0x0080;
/** An ECS Agnus, which any board with 1M of chip RAM has. */
const AGNUS_ID = { pal: 0x2000, ntsc: 0x3000 } as const;
const ALICE_ID = 0x0300;
const NOT_HELD = -1;
/** Where in the last line the counters are latched if no light pen has done so. */
const PEN_HPOS = 1;

interface Pins {
  readonly scheduler: Scheduler;
  readonly bus: ChipBus;
  readonly video: VideoStandard;
  readonly chipset: ChipsetName;
}

export class Beam {
  vpos = 0;
  lineStart = 0;
  lineTicks = TICKS_PER_LINE;
  longFrame = true;
  /** BPLCON0's LACE, which makes frames long and short by turns. */
  interlaced = false;
  /** BPLCON0's ERSY and LPEN, and the position at which one of them holds VPOSR and VHPOSR. */
  private holds = 0;
  private heldAt = NOT_HELD;
  readonly firstLineAfterBlank: number;
  private readonly linesInLongFrame: number;
  private readonly agnusId: number;

  constructor(private readonly pins: Pins) {
    this.linesInLongFrame = VIDEO_STANDARDS[pins.video].linesInLongFrame;
    this.firstLineAfterBlank = VIDEO_STANDARDS[pins.video].firstLineAfterBlank;
    this.agnusId = AGNUS_ID[pins.video] | (pins.chipset === "aga" ? ALICE_ID : 0);
    this.holdAt(NOT_HELD);
    this.show();
  }

  get hpos(): number {
    return this.pins.scheduler.now - this.lineStart;
  }

  get onLastLine(): boolean {
    return this.vpos >= this.linesInLongFrame - (this.longFrame ? 1 : 2);
  }

  nextLine(): void {
    this.lineStart += this.lineTicks;
    if (this.pins.video === "ntsc") this.lineTicks = 2 * TICKS_PER_LINE + 1 - this.lineTicks;
    const { vpos, onLastLine: wraps } = this;
    this.vpos = wraps ? 0 : vpos + 1;
    if (wraps && this.interlaced) this.longFrame = !this.longFrame;
    if (this.holds) this.holdAfter(vpos);
    this.show();
  }

  /** Counts time from the start of this line on. */
  rebase(): void {
    this.pins.scheduler.rebase(this.lineStart);
    this.lineStart = 0;
    this.show();
  }

  writeBplcon0(word: number): void {
    const holds = word & (Bplcon0.ersy | Bplcon0.lpen);
    const releases = this.holds & ~holds;
    this.interlaced = (word & Bplcon0.lace) !== 0;
    this.holds = holds;
    if (!releases) return;
    this.holdAt(NOT_HELD);
    this.show();
  }

  /** LOF is taken, and LOL is cleared whatever is written. Moving the beam itself is not emulated. */
  writeVposw(word: number): void {
    this.longFrame = (word & LOF) !== 0;
    if (this.lineTicks > TICKS_PER_LINE && this.hpos < TICKS_PER_LINE) {
      this.lineTicks = TICKS_PER_LINE;
      this.pins.scheduler.at(Event.line, this.lineStart + TICKS_PER_LINE);
    }
    this.show();
  }

  /**
   * Under ERSY the counters wait at the end of a line for a genlock's sync, which never comes. Only what a program reads
   * stops here. Under LPEN they are latched from the last line to the end of the vertical blank.
   */
  private holdAfter(line: number): void {
    if (this.holds & Bplcon0.ersy) {
      if (this.heldAt === NOT_HELD) this.holdAt(line << 8);
    } else if (this.onLastLine) this.holdAt((this.vpos << 8) | PEN_HPOS);
    else if (this.vpos === this.firstLineAfterBlank - 1) this.holdAt(NOT_HELD);
  }

  private holdAt(position: number): void {
    this.heldAt = position;
    this.pins.bus.showsHpos = position === NOT_HELD;
  }

  private show(): void {
    const { lineTicks, vpos, heldAt } = this;
    const flags = ((this.longFrame ? LOF : 0) | this.agnusId | (lineTicks > TICKS_PER_LINE ? LOL : 0)) << 16;
    const line = heldAt === NOT_HELD ? vpos << 8 : heldAt;
    const nextLine = heldAt !== NOT_HELD ? heldAt : this.onLastLine ? 0 : (vpos + 1) << 8;
    this.pins.bus.showBeam(this.lineStart, lineTicks, flags | line, flags | nextLine);
  }
}
