/** TZX files, to revision 1.20: any signal that a tape can hold, with loops, jumps and pauses. */

import { InputError } from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import { Reader } from "./reader.ts";
import { generalisedData, samples, squareWave } from "./recordings.ts";
import { dataBits, Edge, onePulse, romSignals, type Signal, sequence, type TapeBlock, tone } from "./signal.ts";
import { isDamaged } from "./tap.ts";
import { type Part, partCounter, TapeBlocks } from "./tape-blocks.ts";

export const TZX_SIGNATURE = "ZXTape!\x1a";
const VERSION = [1, 20] as const;
const STANDARD_SPEED = 0x10;
const USUAL_PAUSE_MS = 1000;

/** Jumps and calls count in blocks from their own. */
type Step =
  | ({ readonly kind: "play" } & Part)
  | { readonly kind: "pause"; readonly ms: number }
  | { readonly kind: "jump"; readonly by: number }
  | { readonly kind: "loop"; readonly times: number }
  | { readonly kind: "call"; readonly targets: readonly number[] }
  | { readonly kind: "next" | "return" | "stop" | "stop on a 48K" | "nothing" };

type ReadBlock = (reader: Reader) => Step;

const play = (part: Part): Step => ({ kind: "play", ...part });

/** A 24-bit length and that many bytes, the last of which may be only partly used. */
function readBits(reader: Reader, usedInLast: number): [bytes: Uint8Array, bits: number] {
  const bytes = reader.bytes(reader.number(3));
  if (bytes.length > 0 && usedInLast > 8) reader.fail(`uses ${usedInLast} bits of its last byte. The file is damaged.`);
  return [bytes, bytes.length === 0 ? 0 : 8 * (bytes.length - 1) + usedInLast];
}

function readData(reader: Reader, bitPulses: readonly [number, number]): Part {
  const usedInLast = reader.byte();
  const pauseMs = reader.word();
  return { signals: [dataBits(...readBits(reader, usedInLast), bitPulses)], pauseMs };
}

const standardSpeed: ReadBlock = (reader) => {
  const pauseMs = reader.word();
  const bytes = reader.bytes(reader.word());
  return bytes.length > 0 ? play({ signals: romSignals(bytes), pauseMs, bytes }) : { kind: "pause", ms: pauseMs };
};

const turboSpeed: ReadBlock = (reader) => {
  const pilotPulse = reader.word();
  const sync = sequence([reader.word(), reader.word()]);
  const bitPulses = [reader.word(), reader.word()] as const;
  const pilot = tone(pilotPulse, reader.word());
  const { signals, pauseMs } = readData(reader, bitPulses);
  return play({ signals: [pilot, sync, ...signals], pauseMs });
};

const directRecording: ReadBlock = (reader) => {
  const tstates = reader.word();
  const pauseMs = reader.word();
  return play({ signals: [samples(...readBits(reader, reader.byte()), tstates)], pauseMs, holdsLevel: true });
};

const cswRecording: ReadBlock = (reader) => {
  const pauseMs = reader.word();
  const rate = reader.number(3);
  const compression = reader.byte();
  const declared = reader.number(4);
  const lengths = squareWave(reader, rate, compression);
  if (lengths.length !== declared)
    reader.fail(`declares ${declared} pulses, but has ${lengths.length}. The file is damaged.`);
  return play({ signals: [sequence(lengths)], pauseMs, holdsLevel: true });
};

const pauseOrStop: ReadBlock = (reader) => {
  const ms = reader.word();
  return ms > 0 ? { kind: "pause", ms } : { kind: "stop" };
};

const setLevel: ReadBlock = (reader) =>
  play({ signals: [onePulse(reader.byte() ? Edge.high : Edge.low, 0)], pauseMs: 0, holdsLevel: true });

const anotherMachines: ReadBlock = (reader) => reader.fail("holds a recording for another kind of computer.");

/** For a block that starts with its own 32-bit length. */
const sized =
  (read: ReadBlock): ReadBlock =>
  (reader) =>
    reader.within(reader.number(4), () => read(reader));

/** For a block that holds no signal: some bytes, then a count of `countBytes`, then that many items. */
const skipped =
  (before: number, countBytes = 0, itemBytes = 1): ReadBlock =>
  (reader) => {
    reader.bytes(before);
    reader.bytes(reader.number(countBytes) * itemBytes);
    return { kind: "nothing" };
  };

const list = <Item>(length: number, read: () => Item): Item[] => Array.from({ length }, read);

// biome-ignore-start lint/complexity/useSimpleNumberKeys: the specification gives the IDs in hex
const BLOCKS: Readonly<Record<number, readonly [name: string, read: ReadBlock]>> = {
  [STANDARD_SPEED]: ["standard speed data", standardSpeed],
  0x11: ["turbo speed data", turboSpeed],
  0x12: ["pure tone", (reader) => play({ signals: [tone(reader.word(), reader.word())], pauseMs: 0 })],
  0x13: ["pulses", (reader) => play({ signals: [sequence(list(reader.byte(), () => reader.word()))], pauseMs: 0 })],
  0x14: ["pure data", (reader) => play(readData(reader, [reader.word(), reader.word()]))],
  0x15: ["direct recording", directRecording],
  0x16: ["C64 data", anotherMachines],
  0x17: ["C64 turbo data", anotherMachines],
  0x18: ["CSW recording", sized(cswRecording)],
  0x19: ["generalised data", sized((reader) => play({ pauseMs: reader.word(), signals: generalisedData(reader) }))],
  0x20: ["pause", pauseOrStop],
  0x21: ["group start", skipped(0, 1)],
  0x22: ["group end", skipped(0)],
  0x23: ["jump", (reader) => ({ kind: "jump", by: reader.signedWord() })],
  0x24: ["loop start", (reader) => ({ kind: "loop", times: reader.word() })],
  0x25: ["loop end", () => ({ kind: "next" })],
  0x26: ["call sequence", (reader) => ({ kind: "call", targets: list(reader.word(), () => reader.signedWord()) })],
  0x27: ["return", () => ({ kind: "return" })],
  0x28: ["select", skipped(0, 2)],
  0x2a: ["stop if 48K", sized(() => ({ kind: "stop on a 48K" }))],
  0x2b: ["signal level", sized(setLevel)],
  0x30: ["text", skipped(0, 1)],
  0x31: ["message", skipped(1, 1)],
  0x32: ["archive info", skipped(0, 2)],
  0x33: ["hardware type", skipped(0, 1, 3)],
  0x34: ["emulation info", skipped(8)],
  0x35: ["custom info", skipped(16, 4)],
  0x40: ["snapshot", skipped(1, 3)],
  0x4b: ["Kansas City data", anotherMachines],
  0x5a: ["glue", skipped(9)],
};
// biome-ignore-end lint/complexity/useSimpleNumberKeys: the specification gives the IDs in hex

/** The format promises that every block added later starts with its length. */
const UNKNOWN_BLOCK = ["of an unknown kind", skipped(0, 4)] as const;

/** Blocks, with each counted as often as it is played. */
const MOST_STEPS = 250_000;

function* readSteps(reader: Reader): Generator<Step> {
  if (reader.text(TZX_SIGNATURE.length) !== TZX_SIGNATURE) reader.fail('does not say "ZXTape!". It is not a TZX file.');
  const [major, minor] = reader.bytes(2);
  if (major !== VERSION[0]) reader.fail(`is of version ${major}.${minor}, and only version 1 is known.`);
  let before: Uint8Array | undefined;
  for (let number = 1; reader.remaining > 0; number++) {
    const [name, read] = BLOCKS[reader.peek()] ?? UNKNOWN_BLOCK;
    reader.begin(`block ${number} (${name})`);
    reader.byte();
    const step = read(reader);
    const bytes = step.kind === "play" ? step.bytes : undefined;
    if (bytes && isDamaged(bytes, before)) reader.fail("fails its checksum. The file is damaged.");
    before = bytes;
    yield step;
  }
}

/** The blocks that hold signals, in the file's order. Each is read only when it is asked for. */
export function* recordedBlocks(
  file: string,
  content: Uint8Array,
): Generator<{ number: number; signals: readonly Signal[] }> {
  const count = partCounter(file);
  let number = 0;
  for (const step of readSteps(new Reader(file, content))) {
    number++;
    if (step.kind !== "play") continue;
    count(step);
    yield { number, signals: step.signals };
  }
}

/** The tape as it plays, with its loops, jumps and calls followed. */
export function readTzx(file: string, content: Uint8Array, is48k: boolean): TapeBlock[] {
  const steps = [...readSteps(new Reader(file, content))];
  const blocks = new TapeBlocks(file);
  let loop = { start: 0, left: 0 };
  /** Where each return goes: the rest of the call's targets, and then the block after the call. */
  let returns: number[] = [];
  for (let index = 0, taken = 0; index < steps.length; taken++) {
    const step = steps[index]!;
    const here = index++;
    if (step.kind === "play") blocks.add(step);
    else if (step.kind === "pause") blocks.pause(step.ms);
    else if (step.kind === "stop" || (step.kind === "stop on a 48K" && is48k)) blocks.stop();
    else if (step.kind === "jump") index = here + step.by;
    else if (step.kind === "loop") loop = { start: index, left: step.times };
    else if (step.kind === "next" && --loop.left > 0) index = loop.start;
    else if (step.kind === "call") {
      returns = [index, ...step.targets.map((by) => here + by).reverse()];
      taken += step.targets.length;
      index = returns.pop()!;
    } else if (step.kind === "return") index = returns.pop() ?? index;

    if (index < 0 || index > steps.length)
      throw new InputError(`${file}: block ${here + 1} leads to block ${index + 1}, but there are ${steps.length}.`);
    if (taken > MOST_STEPS)
      throw new InputError(`${file}: the tape's loops and jumps go on past the limit of ${MOST_STEPS} blocks.`);
  }
  return blocks.finish();
}

/** Blocks that the ROM saved, each with the usual pause. */
export function writeTzx(blocks: readonly Uint8Array[]): Uint8Array {
  const framed = blocks.flatMap((bytes) => [
    STANDARD_SPEED,
    ...[USUAL_PAUSE_MS, bytes.length].flatMap(wordBytes),
    ...bytes,
  ]);
  return Uint8Array.from([...new TextEncoder().encode(TZX_SIGNATURE), ...VERSION, ...framed]);
}
