/** PZX files, version 1: pulses, data and pauses, each of which gives the level that it starts at. */

import { startsWith } from "../../unpack.ts";
import { Reader } from "./reader.ts";
import { addSquareWave, LONGEST_PULSE, waves } from "./recordings.ts";
import { bitAt, Edge, onePulse, romSignals, type Signal, type TapeBlock, TSTATES_PER_MS, tone } from "./signal.ts";
import { isDamaged } from "./tap.ts";
import { TapeBlocks } from "./tape-blocks.ts";

export const PZX_SIGNATURE = "PZXT";
const MAJOR_VERSION = 1;
const TAG_BYTES = 4;
/** In a pulse's first word it marks a count, and in a duration it marks a second word. */
const MORE = 0x8000;
/** In a count of bits or the length of a pause. */
const STARTS_HIGH = 2 ** 31;
const ONLY_ON_A_48K = 1;
/** The two pulses of a 0, and those of a 1. */
const ROM_BITS = "855,855 1710,1710";

/** The T-states of each pulse. The first is low. */
function readPulses(reader: Reader): Uint32Array {
  let lengths = new Uint32Array(0);
  let pulses = 0;
  while (reader.remaining > 0) {
    const first = reader.word();
    const count = first > MORE ? first - MORE : 1;
    const word = first > MORE ? reader.word() : first;
    const tstates = word >= MORE ? (word - MORE) * 0x10000 + reader.word() : word;
    reader.spend("recorded pulses", count);
    if (pulses + count > lengths.length) {
      const larger = new Uint32Array(Math.max(2 * pulses, pulses + count + reader.remaining / 2));
      larger.set(lengths);
      lengths = larger;
    }
    lengths.fill(Math.min(tstates, LONGEST_PULSE), pulses, pulses + count);
    pulses += count;
  }
  return lengths.subarray(0, pulses);
}

interface Data {
  readonly signals: readonly Signal[];
  /** Set if they are whole bytes at the ROM's speed. */
  readonly bytes?: Uint8Array;
}

function readData(reader: Reader): Data {
  const field = reader.number(4);
  const bits = field % STARTS_HIGH;
  const tail = reader.word();
  const shapes = [reader.byte(), reader.byte()].map((length) => Array.from({ length }, () => reader.word()));
  const bytes = reader.bytes(Math.ceil(bits / 8));
  const alphabet = shapes.map((lengths) => ({ edge: Edge.flip, lengths }));
  const signals = [
    onePulse(field >= STARTS_HIGH ? Edge.low : Edge.high, 0),
    waves(bits, Math.max(...shapes.map(({ length }) => length)), (bit) => alphabet[bitAt(bytes, bit)]!),
    tone(tail, tail > 0 ? 1 : 0),
  ];
  return { signals, bytes: bits > 0 && bits % 8 === 0 && shapes.join(" ") === ROM_BITS ? bytes : undefined };
}

/** The pilot and sync that the ROM puts before `bytes`, if `lengths` are just those. */
function romLeader(lengths: Uint32Array, bytes: Uint8Array): Signal[] | undefined {
  const [pilot, sync] = romSignals(bytes) as [Signal, Signal];
  const wanted = (pulse: number): number =>
    pulse < pilot.pulses ? pilot.tstates(pulse) : sync.tstates(pulse - pilot.pulses);
  const same = lengths.length === pilot.pulses + sync.pulses && lengths.every((each, at) => each === wanted(at));
  return same ? [onePulse(Edge.high, 0), pilot, sync] : undefined;
}

class PzxTape {
  private readonly blocks: TapeBlocks;
  /** The last block's pulses, which wait in case they are the start of one of the ROM's blocks. */
  private pulses: Uint32Array = new Uint32Array(0);
  private lastSaved?: Uint8Array;

  constructor(
    file: string,
    private readonly reader: Reader,
    private readonly is48k: boolean,
  ) {
    this.blocks = new TapeBlocks(file);
  }

  /** The format says to pass over a tag that is not known. */
  readBlock(tag: string): void {
    const { reader, blocks } = this;
    if (tag === "DATA") {
      this.addData(readData(reader));
      return;
    }
    this.addPulses();
    if (tag === "PULS") this.pulses = readPulses(reader);
    else if (tag === "PAUS") this.addPause(reader.number(4));
    else if (tag === "STOP" && (reader.word() !== ONLY_ON_A_48K || this.is48k)) blocks.stop();
    else if (tag === PZX_SIGNATURE) {
      const [major, minor] = reader.bytes(2);
      if (major !== MAJOR_VERSION) reader.fail(`is of version ${major}.${minor}, and only version 1 is known.`);
    }
  }

  finish(): TapeBlock[] {
    this.addPulses();
    return this.blocks.finish();
  }

  private addPulses(): void {
    addSquareWave(this.blocks, this.pulses, 0);
    this.pulses = new Uint32Array(0);
  }

  private addData({ signals, bytes }: Data): void {
    const leader = bytes && romLeader(this.pulses, bytes);
    if (leader) this.pulses = new Uint32Array(0);
    else this.addPulses();
    if (leader && isDamaged(bytes, this.lastSaved)) this.reader.fail("fails its checksum. The file is damaged.");
    this.lastSaved = leader && bytes;
    this.blocks.add({ signals: [...(leader ?? []), ...signals], pauseMs: 0, bytes: this.lastSaved });
  }

  private addPause(field: number): void {
    const tstates = field % STARTS_HIGH;
    if (tstates >= TSTATES_PER_MS) this.blocks.pause(tstates / TSTATES_PER_MS);
    else if (tstates > 0)
      this.blocks.add({ signals: [onePulse(field >= STARTS_HIGH ? Edge.high : Edge.low, tstates)], pauseMs: 0 });
  }
}

export function readPzx(file: string, content: Uint8Array, is48k: boolean): TapeBlock[] {
  const reader = new Reader(file, content);
  if (!startsWith(content, PZX_SIGNATURE)) reader.fail('does not say "PZXT". It is not a PZX file.');
  const tape = new PzxTape(file, reader, is48k);
  for (let number = 1; reader.remaining > 0; number++) {
    reader.begin(`block ${number}`);
    const tag = reader.text(TAG_BYTES);
    reader.within(reader.number(4), () => tape.readBlock(tag));
  }
  return tape.finish();
}
