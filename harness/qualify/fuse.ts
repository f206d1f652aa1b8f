/** Fuse's Z80 tests, which also list each point where the Spectrum's ULA could contend the bus. */

import { InputError } from "../../machines/machine.ts";
import { contendsPort } from "../../machines/spectrum/timing.ts";
import { type Cycle, TracedZ80 } from "../../machines/z80/traced.ts";
import type { Register } from "../../machines/z80/z80.ts";
import type { Tally } from "./tally.ts";

// biome-ignore format: the two register lines of a test
const REGISTERS: readonly Register[] = [
  "af", "bc", "de", "hl", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc", "wz",
  "i", "r", "iff1", "iff2", "im", "halted",
];

// Where Fuse and the later SingleStepTests disagree, the core follows the latter, and these parts are not compared.
/** Fuse leaves PC on a HALT. */
const HALT_TEST = "76";
/** These stop while a block instruction repeats, which changes F and MEMPTR. */
const INTERRUPTED_BLOCK_TESTS = ["edb2_1", "edb3_1", "edba_1", "edbb_1", "edb9_2"];
/** Fuse logs no read of the offset of a relative jump that is not taken. */
const UNTAKEN_JUMP_TESTS = ["10", "20_2", "28_1", "30_2", "38_1"];

const UNLISTED_MEMORY = Uint8Array.from({ length: 0x10000 }, (_, address) => [0xde, 0xad, 0xbe, 0xef][address & 3]!);

interface Test {
  readonly name: string;
  readonly events: string[];
  readonly state: Record<string, number>;
  readonly memory: number[][];
}

function parseTests(text: string): Test[] {
  return text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => {
      const [name, ...lines] = paragraph.split("\n").map((line) => line.trim().replace(/ +/g, " "));
      const events = lines.filter((line) => /^\d+ [MP][RWC] /.test(line));
      const [pairs, rest, ...memory] = lines.slice(events.length).map((line) => line.split(" "));
      if (!pairs || !rest) throw new InputError(`the test "${name}" has no register lines`);
      const values = [...pairs, ...rest].map((field) => Number.parseInt(field, 16));
      return {
        name: name!,
        events,
        state: { ...Object.fromEntries(REGISTERS.map((each, at) => [each, values[at]])), tstates: Number(rest.at(-1)) },
        memory: memory.map((fields) => fields.slice(0, -1).map((field) => Number.parseInt(field, 16))),
      };
    });
}

const hex = (number: number, digits: number): string => number.toString(16).padStart(digits, "0");

function eventsOf({ kind, start, address, data }: Cycle): string[] {
  const contention = (type: string, phase: number): string => `${start + phase} ${type} ${hex(address, 4)}`;
  const transfer = (type: string, phase: number): string => `${contention(type, phase)} ${hex(data, 2)}`;
  switch (kind) {
    case "fetch":
      return [contention("MC", 0), transfer("MR", 4)];
    case "read":
    case "write":
      return [contention("MC", 0), transfer(kind === "read" ? "MR" : "MW", 3)];
    case "input":
    case "output":
      return [0, 1, 2, 3].flatMap((phase) => [
        ...(phase === 1 ? [transfer(kind === "input" ? "PR" : "PW", 1)] : []),
        ...(contendsPort(address, phase) ? [contention("PC", phase)] : []),
      ]);
    default:
      return [contention("MC", 0)];
  }
}

function fillMemory(ram: Uint8Array, ...tests: Test[]): Uint8Array {
  ram.set(UNLISTED_MEMORY);
  for (const [address, ...bytes] of tests.flatMap(({ memory }) => memory)) {
    for (const [offset, byte] of bytes.entries()) ram[(address! + offset) & 0xffff] = byte;
  }
  return ram;
}

function runTest(input: Test, expected: Test, tally: Tally): void {
  const z80 = new TracedZ80();
  for (const register of REGISTERS) z80.set(register, input.state[register]!);
  fillMemory(z80.ram, input);
  z80.readPort = (port) => port >> 8;
  z80.runUntil(input.state.tstates!);

  const events = z80.cycles.flatMap(eventsOf);
  if (UNTAKEN_JUMP_TESTS.includes(input.name)) {
    const offsetRead = eventsOf(z80.cycles.findLast(({ kind }) => kind === "read")!)[1]!;
    events.splice(events.indexOf(offsetRead), 1);
  }
  // Fuse shows R after its increment in the cycles that leave IR on the bus, so only I is compared there.
  const onRefresh = new Set(z80.cycles.filter(({ kind }) => kind === "refreshIdle").map(({ start }) => `${start} MC`));
  const withoutR = (event: string): string => (onRefresh.has(event.slice(0, -5)) ? event.slice(0, -2) : event);

  const wanted = { ...expected.state };
  const observed: Record<string, number> = Object.fromEntries(REGISTERS.map((each) => [each, z80.get(each)]));
  if (input.name === HALT_TEST) delete wanted.pc;
  if (INTERRUPTED_BLOCK_TESTS.includes(input.name)) {
    wanted.a = wanted.af! >> 8;
    delete wanted.af;
    delete wanted.wz;
  }
  tally.compare(
    input.name,
    { ...wanted, events: expected.events.map(withoutR), memoryAgrees: true },
    {
      ...observed,
      a: z80.get("a"),
      tstates: z80.clock,
      events: events.map(withoutR),
      memoryAgrees: Buffer.compare(z80.ram, fillMemory(new Uint8Array(0x10000), input, expected)) === 0,
    },
  );
}

export function runFuseTests(inputText: string, expectedText: string, tally: Tally): void {
  const expectations = new Map(parseTests(expectedText).map((test) => [test.name, test]));
  for (const input of parseTests(inputText)) {
    const expected = expectations.get(input.name);
    if (!expected) throw new InputError(`tests.expected has nothing for the test "${input.name}"`);
    runTest(input, expected, tally);
  }
}
