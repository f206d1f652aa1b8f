/** The parts of tape files that can hold any signal: samples, lengths of pulses and generalised data. */

import { ALLOWANCES, type Reader } from "./reader.ts";
import { bitAt, Edge, onePulse, type Signal, sequence, TSTATES_PER_MS } from "./signal.ts";
import { SHORTEST_WAIT_MS, type TapeBlocks } from "./tape-blocks.ts";

/** A longer pulse is silence, and would overflow the deck's clock. */
export const LONGEST_PULSE = 60_000 * TSTATES_PER_MS;
const Compression = { runLength: 1, zlib: 2 } as const;

/** A bit for each sample, which is 1 where the level is high. */
export const samples = (bytes: Uint8Array, count: number, tstates: number): Signal => ({
  pulses: count,
  tstates: () => tstates,
  edge: (sample) => (bitAt(bytes, sample) ? Edge.high : Edge.low),
});

/** The T-states of each pulse in all that remains. CSW counts its samples in a byte, or in a zero and 32 bits. */
export function squareWave(reader: Reader, samplesPerSecond: number, compression: number): Uint32Array {
  if (samplesPerSecond === 0) reader.fail("has a sampling rate of 0. The file is damaged.");
  if (compression !== Compression.runLength && compression !== Compression.zlib)
    reader.fail(`has the unknown compression type ${compression}.`);
  const runs =
    compression === Compression.zlib ? reader.inflated(ALLOWANCES["recorded pulses"]) : reader.bytes(reader.remaining);
  reader.spend("recorded pulses", runs.length);
  const view = new DataView(runs.buffer, runs.byteOffset, runs.length);
  const lengths = new Uint32Array(runs.length);
  let pulses = 0;
  for (let at = 0; at < runs.length; at += runs[at] ? 1 : 5) {
    if (!runs[at] && at + 5 > runs.length) reader.fail("ends inside a pulse. The file may be truncated.");
    const count = runs[at] || view.getUint32(at + 1, true);
    lengths[pulses++] = Math.min(LONGEST_PULSE, Math.round((count * 1000 * TSTATES_PER_MS) / samplesPerSecond));
  }
  return lengths.subarray(0, pulses);
}

/** Puts pulses on a tape, the first at `firstLevel`. A long one is the silence between two blocks. */
export function addSquareWave(blocks: TapeBlocks, lengths: Uint32Array, firstLevel: number): void {
  for (let start = 0, end = 0; start < lengths.length; start = ++end) {
    while (end < lengths.length && lengths[end]! < SHORTEST_WAIT_MS * TSTATES_PER_MS) end++;
    const levelBefore = onePulse((firstLevel ^ start) & 1 ? Edge.low : Edge.high, 0);
    const pauseMs = Math.floor((lengths[end] ?? 0) / TSTATES_PER_MS);
    if (end === start) blocks.pause(pauseMs);
    else blocks.add({ signals: [levelBefore, sequence(lengths.subarray(start, end))], pauseMs });
  }
}

interface Wave {
  readonly edge: number;
  readonly lengths: readonly number[];
}

interface Stream {
  readonly count: number;
  readonly mostPulses: number;
  readonly symbols: number;
}

const readStream = (reader: Reader): Stream => ({
  count: reader.number(4),
  mostPulses: reader.byte(),
  symbols: reader.byte() || 256,
});

function readAlphabet(reader: Reader, { count, mostPulses, symbols }: Stream): Wave[] {
  if (count === 0) return [];
  reader.spend("symbols and runs of them", symbols);
  return Array.from({ length: symbols }, () => {
    const edge = reader.byte() & 3;
    const lengths = Array.from({ length: mostPulses }, () => reader.word());
    return { edge, lengths: lengths.includes(0) ? lengths.slice(0, lengths.indexOf(0)) : lengths };
  });
}

/** Each wave gets `slots` pulses. Those that it does not fill take no time and make no edge. */
export function waves(count: number, slots: number, waveAt: (index: number) => Wave): Signal {
  const waveOf = (pulse: number): Wave => waveAt(Math.floor(pulse / slots));
  return {
    pulses: count * slots,
    tstates: (pulse) => waveOf(pulse).lengths[pulse % slots] ?? 0,
    edge(pulse) {
      const { edge, lengths } = waveOf(pulse);
      if (pulse % slots >= lengths.length) return Edge.keep;
      return pulse % slots === 0 ? edge : Edge.flip;
    },
  };
}

/** Two alphabets of waves: one for the pilot, which is given in runs, and one for the data. */
export function generalisedData(reader: Reader): Signal[] {
  const pilot = readStream(reader);
  const data = readStream(reader);
  const among = (alphabet: readonly Wave[], symbol: number): Wave =>
    alphabet[symbol] ?? reader.fail(`uses symbol ${symbol} of an alphabet of ${alphabet.length}. The file is damaged.`);

  reader.spend("symbols and runs of them", pilot.count);
  const pilotWaves = readAlphabet(reader, pilot);
  const runs = Array.from({ length: pilot.count }, () => {
    const wave = among(pilotWaves, reader.byte());
    return waves(reader.word(), wave.lengths.length, () => wave);
  });

  const dataWaves = readAlphabet(reader, data);
  const width = Math.ceil(Math.log2(data.symbols));
  const bytes = reader.bytes(Math.ceil((width * data.count) / 8));
  const waveAt = (index: number): Wave => {
    let symbol = 0;
    for (let bit = 0; bit < width; bit++) symbol = (symbol << 1) | bitAt(bytes, index * width + bit);
    return among(dataWaves, symbol);
  };
  if (data.symbols < 2 ** width) for (let index = 0; index < data.count; index++) waveAt(index);
  return [...runs, waves(data.count, data.mostPulses, waveAt)];
}
