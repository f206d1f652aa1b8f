/** Writes the Spectrum's media from the formats' descriptions, with no help from the code that reads them. */

import { deflateSync } from "node:zlib";
import { firmwareFor } from "../../harness/base/firmware/store.ts";
import { programBytes } from "../../machines/sinclair/basic/listing.ts";
import { programTap } from "../../machines/spectrum/media/tap.ts";
import { spectrum48k, spectrum128k } from "../../machines/spectrum/model.ts";
import { build, rom } from "./spectrum.ts";
import { Person } from "./user.ts";

export const rom128 = await firmwareFor(spectrum128k, undefined);
export const instant48k = spectrum48k.fitted({ load: "instant" });
export const instant128k = spectrum128k.fitted({ load: "instant" });

/** Someone at a machine that has just loaded this file. */
export function loaded(name, content, model = instant48k) {
  const firmware = model.name === "spectrum-128k" ? rom128 : rom;
  return new Person(model, model.start(firmware, model.build([{ name, content }])));
}

/** Joins bytes, text and lists of them. */
export const join = (...parts) =>
  Buffer.concat(parts.flat(9).map((part) => Buffer.from(typeof part === "number" ? [part] : part)));
export const le = (size, ...numbers) =>
  join(numbers.map((number) => Array.from({ length: size }, (_, at) => (number >>> (8 * at)) & 255)));
const sized = (size, ...parts) => join(le(size, join(parts).length), parts);

export const tap = (listing, autostart) => programTap("test", programBytes(build(listing).lines), autostart);

export const tapBlock = (...bytes) =>
  sized(
    2,
    bytes,
    bytes.reduce((a, b) => a ^ b),
  );

/** What SAVE "code" CODE 40000 writes. */
export const codeFile = (...bytes) =>
  join(tapBlock(0, 3, ...join("code      ", le(2, bytes.length, 40000, 0x8000))), tapBlock(255, ...bytes));

export const tzx = (...blocks) => join("ZXTape!\x1a", 1, 20, blocks);

const runsOf = (pulses, tstates) =>
  join(pulses.map((pulse) => pulse / tstates).map((count) => (count < 256 ? count : [0, le(4, count)])));

/** The blocks of a TZX file. Lengths are in T-states, and pauses in milliseconds. */
export const Tzx = {
  /** Each block of a TAP file. */
  standard(image, pause = 1000) {
    const end = 2 + image[0] + 256 * image[1];
    return image.length ? [0x10, le(2, pause), image.subarray(0, end), Tzx.standard(image.subarray(end), pause)] : [];
  },
  turbo: ({ pilot, count, sync, zero, one }, data, pause = 0) => [
    0x11,
    le(2, pilot, ...sync, zero, one, count),
    8,
    le(2, pause),
    sized(3, data),
  ],
  tone: (length, count) => [0x12, le(2, length, count)],
  pulses: (...lengths) => [0x13, lengths.length, le(2, ...lengths)],
  data: ({ zero, one }, data, usedInLast = 8, pause = 0) => [
    0x14,
    le(2, zero, one),
    usedInLast,
    le(2, pause),
    sized(3, data),
  ],
  direct(pulses, tstates) {
    const bits = pulses.map((pulse, index) => `${index % 2}`.repeat(pulse / tstates)).join("");
    const bytes = bits.match(/.{1,8}/g).map((eight) => Number.parseInt(eight.padEnd(8, "0"), 2));
    return [0x15, le(2, tstates, 0), bits.length % 8 || 8, sized(3, bytes)];
  },
  csw(pulses, tstates, zipped) {
    const runs = runsOf(pulses, tstates);
    const head = [le(2, 0), le(3, 3_500_000 / tstates), zipped ? 2 : 1, le(4, pulses.length)];
    return [0x18, sized(4, head, zipped ? deflateSync(runs) : runs)];
  },
  /** A wave is its flags and then its pulses. `runs` pairs a pilot wave with its count. */
  generalised(pilotWaves, runs, dataWaves, symbols, data) {
    const shape = (count, waves) => [le(4, count), waves[0].length - 1, waves.length];
    const table = (waves) => waves.map(([flags, ...pulses]) => [flags, le(2, ...pulses)]);
    const pilot = [table(pilotWaves), runs.map(([symbol, count]) => [symbol, le(2, count)])];
    return [
      0x19,
      sized(4, le(2, 0), shape(runs.length, pilotWaves), shape(symbols, dataWaves), pilot, table(dataWaves), data),
    ];
  },
  pause: (ms) => [0x20, le(2, ms)],
  jump: (by) => [0x23, le(2, by)],
  loop: (times, ...blocks) => [0x24, le(2, times), blocks, 0x25],
  call: (...targets) => [0x26, le(2, targets.length, ...targets)],
  return: [0x27],
  stopIf48k: [0x2a, le(4, 0)],
  level: (high) => [0x2b, le(4, 1), high],
  /** One of every kind that holds no signal, and one of a kind that is yet to be invented. */
  remarks: [
    [0x21, sized(1, "group"), 0x22],
    [0x28, sized(2, 1, le(2, 1), sized(1, "game"))],
    [0x30, sized(1, "text"), 0x31, 5, sized(1, "message")],
    [0x32, sized(2, 1, 0, sized(1, "title")), 0x33, 1, 0, 1, 0],
    [0x34, Buffer.alloc(8), 0x35, "POKEs           ", sized(4, "info"), 0x40, 0, sized(3, "z80")],
    [0x5a, "XTape!\x1a", 1, 20, 0x7e, sized(4, "later")],
  ],
};

export const csw = (pulses, tstates) =>
  join("Compressed Square Wave\x1a", 1, 1, le(2, 3_500_000 / tstates), 1, 0, 0, 0, 0, runsOf(pulses, tstates));

/** The pulses of a pilot, two of sync, and data. */
export function pulsesOf({ pilot, count, sync, zero, one }, data) {
  const bits = [...data].flatMap((byte) => [...byte.toString(2).padStart(8, "0")]);
  return [...Array(count).fill(pilot), ...sync, ...bits.flatMap((bit) => Array(2).fill(bit === "1" ? one : zero))];
}

export const REGISTERS = {
  ...{ af: 0x0102, bc: 0x0304, de: 0x0506, hl: 0x0708, af_: 0x090a, bc_: 0x0b0c, de_: 0x0d0e, hl_: 0x0f10 },
  ...{ ix: 0x1112, iy: 0x5c3a, sp: 0x8ffd, pc: 0x8000, i: 0x3f, r: 0x95, iff1: 1, iff2: 1, im: 1 },
};

/**
 * What a snapshot is to hold. `code` is at $8000, with PC also below the stack, where an SNA file keeps it. Each bank
 * ends with its number, after some bytes that try the Z80 format's compression. With `paging` it is a 128K's.
 */
export function machineState({ code = [0x18, 0xfe], paging, ...registers } = {}) {
  const banks = Array.from({ length: 8 }, (_, bank) => join(Buffer.alloc(0x3ff8), 0xed, 0xed, 1, 0xed, 0, 0, 9, bank));
  const state = { ...REGISTERS, ...registers, banks, paging, border: 2 };
  banks[2].set(code);
  banks[2].writeUInt16LE(state.pc, 0x0ffb);
  return state;
}

const words = (state, names) => le(2, ...names.split(" ").map((name) => state[name]));

export function sna(state) {
  const { i, r, iff2, af, sp, pc, im, border, banks, paging } = state;
  const paged = paging !== undefined;
  const header = [
    i,
    words(state, "hl_ de_ bc_ af_ hl de bc iy ix"),
    iff2 << 2,
    r,
    le(2, af, paged ? sp : sp - 2),
    im,
    border,
  ];
  const seen = [5, 2, paging & 7];
  const others = paged ? [le(2, pc), paging, 0, banks.filter((_, bank) => !seen.includes(bank))] : [];
  return join(
    header,
    seen.map((bank) => banks[bank]),
    others,
  );
}

/** A byte that follows a lone ED is never part of a run. */
const packed = (bytes) =>
  Buffer.from(
    bytes
      .toString("latin1")
      .replace(/(\xed)\1{1,254}|\xed.|(.)\2{4,254}/gs, (run) =>
        run[0] === run[1] ? `\xed\xed${String.fromCharCode(run.length)}${run[0]}` : run,
      ),
    "latin1",
  );

export const AY = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];

export function z80(state, version, { compressed = true, mode } = {}) {
  const { af, af_, pc, i, r, iff1, iff2, im, border, banks, paging } = state;
  const flags = (r >> 7) | (border << 1) | (version === 1 && compressed ? 0x20 : 0);
  const header = [af >> 8, af & 255, words(state, "bc hl"), le(2, version === 1 ? pc : 0, state.sp), i, r & 127, flags];
  header.push(words(state, "de bc_ de_ hl_"), af_ >> 8, af_ & 255, words(state, "iy ix"), iff1, iff2, im);
  if (version === 1) {
    const ram = join(banks[5], banks[2], banks[0]);
    return join(header, compressed ? [packed(ram), 0, 0xed, 0xed, 0] : ram);
  }
  const paged = paging !== undefined;
  // The counters say T-state 100.
  const later = version === 3 ? [le(2, (paged ? 17726 : 17471) - 100), 3, Buffer.alloc(28)] : [];
  const extension = sized(2, le(2, pc), mode ?? (paged ? version + 1 : 0), paging ?? 0, 0, 0, 7, AY, later);
  const pages = paged
    ? banks.map((bytes, bank) => [bank + 3, bytes])
    : [
        [4, banks[2]],
        [5, banks[0]],
        [8, banks[5]],
      ];
  const block = ([page, bytes]) =>
    compressed ? [le(2, packed(bytes).length), page, packed(bytes)] : [255, 255, page, bytes];
  return join(header, extension, pages.map(block));
}

export const szxBlock = (name, ...parts) => join(name, sized(4, parts));

export function szx(state, { compressed = true, flags = 0, holdsInterrupt = 0, id } = {}) {
  const { i, r, iff1, iff2, im, border, banks, paging } = state;
  const paged = paging !== undefined;
  const page = (bank) =>
    szxBlock("RAMP", le(2, +compressed), bank, compressed ? deflateSync(banks[bank]) : banks[bank]);
  return join(
    ["ZXST", 1, 5, id ?? (paged ? 2 : 1), 0, szxBlock("CRTR", Buffer.alloc(37))],
    szxBlock(
      "Z80R",
      words(state, "af bc de hl af_ bc_ de_ hl_ ix iy sp pc"),
      i,
      r,
      iff1,
      iff2,
      im,
      le(4, 100),
      holdsInterrupt,
      flags,
      0,
      0,
    ),
    szxBlock("SPCR", border, paging ?? 0, 0, border, le(4, 0)),
    paged ? szxBlock("AY\0\0", 0, 7, AY) : [],
    (paged ? [...banks.keys()] : [5, 2, 0]).map(page),
  );
}
