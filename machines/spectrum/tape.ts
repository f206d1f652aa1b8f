/** A cassette player. It plays one block as pulses, then waits until the machine listens for the next. */

import type { TapeBlock } from "./media/tap.ts";
import { TSTATES_PER_FRAME } from "./timing.ts";

// The ROM's SA-BYTES, in T-states to a pulse. A bit is two equal pulses.
const PILOT_PULSE = 2168;
const SYNC_PULSES = [667, 735];
const BIT_PULSES = [855, 1710];
const HEADER_PILOT_PULSES = 8063;
const DATA_PILOT_PULSES = 3223;

/** The length of a block's pulse, or 0 past its end. */
function pulseLength(block: TapeBlock, pulse: number): number {
  const afterPilot = pulse - (block[0]! < 0x80 ? HEADER_PILOT_PULSES : DATA_PILOT_PULSES);
  if (afterPilot < 0) return PILOT_PULSE;
  if (afterPilot < SYNC_PULSES.length) return SYNC_PULSES[afterPilot]!;
  const bit = (afterPilot - SYNC_PULSES.length) >> 1;
  if (bit >> 3 >= block.length) return 0;
  return BIT_PULSES[(block[bit >> 3]! >> (7 - (bit & 7))) & 1]!;
}

const BLOCK = 0;
const PLAYING = 1;
const PULSE = 2;
const PULSE_END = 3;
const IDLE_SAMPLES = 4;

/** The ROM samples EAR about 1,100 times a frame while it waits for a signal. */
const SAMPLES_OF_A_LOADER = 200;

export class TapeDeck {
  blocks: readonly TapeBlock[] = [];

  constructor(private readonly state: Int32Array) {}

  get blocksPlayed(): number {
    return this.state[BLOCK]!;
  }

  get playing(): boolean {
    return this.state[PLAYING] !== 0;
  }

  /** The signal at `tstate`. A block has an odd number of pulses, so it starts and ends with an edge. */
  sample(tstate: number): boolean {
    this.catchUp(tstate);
    if (!this.playing) this.state[IDLE_SAMPLES]!++;
    return this.playing && (this.state[PULSE]! & 1) === 0;
  }

  /** A loader is known by sampling hard with interrupts off, wherever its code is. */
  endFrame(interruptsEnabled: boolean): void {
    const { state } = this;
    this.catchUp(TSTATES_PER_FRAME);
    const listening = !interruptsEnabled && state[IDLE_SAMPLES]! >= SAMPLES_OF_A_LOADER;
    if (this.playing) state[PULSE_END]! -= TSTATES_PER_FRAME;
    else if (listening && this.blocksPlayed < this.blocks.length) {
      state[PLAYING] = 1;
      state[PULSE] = 0;
      state[PULSE_END] = PILOT_PULSE;
    }
    state[IDLE_SAMPLES] = 0;
  }

  private catchUp(tstate: number): void {
    const { state } = this;
    while (this.playing && state[PULSE_END]! <= tstate) {
      const length = pulseLength(this.blocks[this.blocksPlayed]!, ++state[PULSE]!);
      state[PULSE_END]! += length;
      if (length === 0) {
        state[PLAYING] = 0;
        state[BLOCK]!++;
      }
    }
  }
}
