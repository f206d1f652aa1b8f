/** The beam counters. */

import { type ChipsetName, TICKS_PER_LINE, VIDEO_STANDARDS, type VideoStandard } from "../fittings.ts";
import { Event, type Scheduler } from "../scheduler.ts";
import type { ChipBus } from "./dma.ts";

const LOF = 0x8000;
const LOL = 0x0080;
/** An ECS Agnus, which any board with 1M of chip RAM has. */
const AGNUS_ID = { pal: 0x2000, ntsc: 0x3000 } as const;
const ALICE_ID = 0x0300;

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
  readonly firstLineAfterBlank: number;
  private readonly linesInLongFrame: number;
  private readonly agnusId: number;

  constructor(private readonly pins: Pins) {
    this.linesInLongFrame = VIDEO_STANDARDS[pins.video].linesInLongFrame;
    this.firstLineAfterBlank = VIDEO_STANDARDS[pins.video].firstLineAfterBlank;
    this.agnusId = AGNUS_ID[pins.video] | (pins.chipset === "aga" ? ALICE_ID : 0);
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
    const wraps = this.onLastLine;
    this.vpos = wraps ? 0 : this.vpos + 1;
    if (wraps && this.interlaced) this.longFrame = !this.longFrame;
    this.show();
  }

  /** Counts time from the start of this line on. */
  rebase(): void {
    this.pins.scheduler.rebase(this.lineStart);
    this.lineStart = 0;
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

  private show(): void {
    const { lineTicks, vpos } = this;
    const flags = ((this.longFrame ? LOF : 0) | this.agnusId | (lineTicks > TICKS_PER_LINE ? LOL : 0)) << 16;
    this.pins.bus.showBeam(
      this.lineStart,
      lineTicks,
      flags | (vpos << 8),
      flags | (this.onLastLine ? 0 : (vpos + 1) << 8),
    );
  }
}
