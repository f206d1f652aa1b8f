/** Joins the parts of a tape file into blocks, between which the tape can wait for a loader. */

import { InputError } from "../../machine.ts";
import { Edge, onePulse, romBlock, type Signal, type TapeBlock, TSTATES_PER_MS, tstatesOf } from "./signal.ts";

/** A block of a tape file. With no pause, the next follows without a break. */
export interface Part extends TapeBlock {
  /** Whether what follows begins at the level on which this ends, with no edge. */
  readonly holdsLevel?: boolean;
}

const MOST_SIGNALS = 250_000;
const MOST_PULSES = 2 ** 27;
const LONGEST_BLOCK_TSTATES = 60 * 60 * 1000 * TSTATES_PER_MS;

/** The deck takes up to two frames to start, which a loader could notice in a shorter pause. */
export const SHORTEST_WAIT_MS = 100;
const LONGEST_PAUSE_MS = 65_535;

/** A pulse is not over until an edge ends it, so a pause begins with a millisecond of the other level. */
const LAST_EDGE = onePulse(Edge.flip, TSTATES_PER_MS);
const NO_EDGE = onePulse(Edge.flip, 0);

/** What comes between a part and the next, when the tape runs on. After a pause the first pulse is low. */
function joint({ pauseMs, holdsLevel }: Part): Signal[] {
  if (pauseMs === 0) return holdsLevel ? [NO_EDGE] : [];
  return [LAST_EDGE, onePulse(Edge.low, (pauseMs - 1) * TSTATES_PER_MS), NO_EDGE];
}

/** Gives a function that counts each part of one tape against the limits. */
export function partCounter(file: string): (part: Part) => void {
  let [signals, pulses] = [0, 0];
  return (part) => {
    signals += part.signals.length;
    pulses += part.signals.reduce((sum, signal) => sum + signal.pulses, 0);
    if (signals > MOST_SIGNALS || pulses > MOST_PULSES)
      throw new InputError(`${file}: the tape passes the limit of ${MOST_PULSES} pulses in ${MOST_SIGNALS} runs.`);
  };
}

export class TapeBlocks {
  private readonly blocks: TapeBlock[] = [];
  private parts: Part[] = [];
  private readonly count: (part: Part) => void;

  constructor(private readonly file: string) {
    this.count = partCounter(file);
  }

  add(part: Part): void {
    this.count(part);
    // The ROM's own blocks each stand alone, as they do in a TAP file.
    if (part.bytes && this.parts.length === 1 && this.parts[0]!.bytes) this.endBlock();
    this.parts.push(part);
    if (part.pauseMs >= SHORTEST_WAIT_MS) this.endBlock();
  }

  pause(ms: number): void {
    const last = this.parts.pop();
    if (last) this.parts.push({ ...last, pauseMs: Math.min(LONGEST_PAUSE_MS, last.pauseMs + ms) });
    else this.amendLast(({ pauseMs }) => ({ pauseMs: Math.min(LONGEST_PAUSE_MS, pauseMs + ms) }));
    if (last && last.pauseMs + ms >= SHORTEST_WAIT_MS) this.endBlock();
  }

  stop(): void {
    this.endBlock();
    this.amendLast(() => ({ stops: true }));
  }

  finish(): TapeBlock[] {
    this.endBlock();
    return this.blocks;
  }

  private amendLast(changes: (block: TapeBlock) => Partial<TapeBlock>): void {
    const last = this.blocks.pop();
    if (last) this.blocks.push({ ...last, ...changes(last) });
  }

  private endBlock(): void {
    const { parts } = this;
    this.parts = [];
    if (parts.every(({ signals }) => signals.every(({ pulses }) => pulses === 0))) return;
    const { bytes, pauseMs } = parts.at(-1)!;
    if (bytes && parts.length === 1) this.blocks.push(romBlock(bytes, pauseMs));
    else {
      const signals = parts.flatMap((part, index) => [
        ...part.signals,
        ...(index < parts.length - 1 ? joint(part) : [LAST_EDGE]),
      ]);
      if (signals.reduce((sum, signal) => sum + tstatesOf(signal), 0) > LONGEST_BLOCK_TSTATES)
        throw new InputError(`${this.file}: the tape plays without a pause for more than the limit of one hour.`);
      this.blocks.push({ signals, pauseMs });
    }
  }
}
