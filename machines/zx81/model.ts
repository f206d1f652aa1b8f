import { onlyExtents } from "../debug-info.ts";
import { InputError, type ListingOptions, type Model, type Program, type ProgramFile } from "../machine.ts";
import {
  buildBasic,
  listingsOf,
  packagedStartLine,
  programBytes,
  type SavedBasic,
  startLine,
} from "../sinclair/basic/listing.ts";
import { outline } from "../sinclair/basic/outline.ts";
import { DRAWING_MARK } from "../sinclair/shapes.ts";
import type { TapeBlock } from "../spectrum/media/signal.ts";
import { readTzx } from "../spectrum/media/tzx.ts";
import { REGISTERS } from "../z80/debug-cpu.ts";
import { charactersOf } from "./basic/characters.ts";
import { tokenFor } from "./basic/keywords.ts";
import { targetWith } from "./basic/listing.ts";
import { describeReport, ENDING_CODES, REPORT_CODES } from "./basic/reports.ts";
import { listSaved } from "./basic/saved.ts";
import type { Fittings } from "./board.ts";
import { DEBUGGER_LIMITS } from "./debugger.ts";
import { DELAY } from "./delay.ts";
import { draw } from "./display.ts";
import { pauseLeft, watchKeyReads } from "./key-reads.ts";
import { KEYBOARD } from "./keyboard.ts";
import { stuck } from "./liveness.ts";
import { boot, loadAndStart, type Tape } from "./loader.ts";
import { readP, readP81, saveProgram, writeP81 } from "./media.ts";
import { ADDRESS_SPACE, RAM_START } from "./memory.ts";
import { playingWith } from "./playing.ts";
import { heard, recorded } from "./pulses.ts";
import { PAPER, remoteZx81 } from "./remote.ts";
import { SystemVariable } from "./system-variables.ts";
import { tapeWith } from "./tape-changes.ts";
import { checkReadable, readText, TEXT_ROWS } from "./text.ts";
import { CLOCK_HZ, NTSC, PAL, tstatesPerFrame } from "./timing.ts";
import { checkTypeable, GAP_FRAMES, HOLD_FRAMES } from "./typist.ts";
import { isTzx, isZx81Tzx, tzxToP81 } from "./tzx.ts";
import { Zx81 } from "./zx81.ts";

const LONGEST_TITLE = 32;
const SAVED_EXTENSIONS = [".p", ".81", ".p81"];

/** A name that can be typed after LOAD. */
const tapeName = (title: string): number[] =>
  charactersOf(
    title
      .replace(/[^a-z\d]+/gi, " ")
      .trim()
      .slice(0, LONGEST_TITLE) || "PROGRAM",
  );

/** What evidence says of each way to load. */
const LOADS = { instant: "at once", tape: "tape pulses" } as const;
type Load = keyof typeof LOADS;

/** The system variables, an empty display and the stack need this much. */
const LEAST_BASIC_BYTES = 512;

function chosenLoad(load: string): Load {
  if (Object.hasOwn(LOADS, load.toLowerCase())) return load.toLowerCase() as Load;
  throw new InputError(`load cannot be "${load}". It is one of: ${Object.keys(LOADS).join(", ")}`);
}

function withRamtop(fittings: Fittings, text: string): Fittings {
  const [ramtop, least, most] = [Number(text), RAM_START + LEAST_BASIC_BYTES, RAM_START + fittings.ramBytes];
  if (Number.isInteger(ramtop) && ramtop >= least && ramtop <= most) return { ...fittings, ramtop };
  throw new InputError(`ramtop cannot be "${text}". It is an address from ${least} to ${most}`);
}

function model(name: string, fittings: Fittings, load: Load = "instant"): Model {
  const { standard, ramtop } = fittings;
  /** What BASIC has of the RAM. */
  const ramBytes = ramtop === undefined ? fittings.ramBytes : ramtop - RAM_START;

  const target = targetWith(ramBytes);

  const save = ({ lines, variables }: SavedBasic, start: number | undefined): Uint8Array => {
    const skipped =
      start === undefined
        ? lines
        : lines.slice(
            0,
            lines.findIndex(({ number }) => number >= start),
          );
    return saveProgram(programBytes(lines), ramBytes, programBytes(skipped).length, variables);
  };

  const fromP81 = (file: string, image: Uint8Array): Program => {
    const longest = readP81(file, image, ramBytes).reduce((most, { bytes }) => Math.max(most, bytes.length), 0);
    return { image, debugInfo: onlyExtents(() => [{ offset: SystemVariable.VERSN, length: longest }]) };
  };

  const buildTzx = (file: string, content: Uint8Array): Program => {
    const instant = load === "instant" ? tzxToP81(file, content, ramBytes) : undefined;
    if (instant?.isWhole) return fromP81(file, instant.p81);
    readTzx(file, content, false);
    return { image: content, configuration: { load: LOADS.tape } };
  };

  // Whatever the file, the image is a tape: a TZX if it is to be played as it is, and otherwise a `.p81`.
  const build = (files: readonly ProgramFile[], options?: ListingOptions): Program => {
    const [first] = files;
    if (files.length > 1 || !(first?.content instanceof Uint8Array)) {
      const basic = buildBasic(listingsOf(files), target, options);
      return {
        image: writeP81(tapeName(""), save(basic, startLine(basic) ?? 0)),
        lines: basic.lines,
        labels: basic.labels,
      };
    }
    if (isTzx(first.content) || /\.tzx$/i.test(first.name)) return buildTzx(first.name, first.content);
    const { name, content } = first;
    return fromP81(name, /\.p81$/i.test(name) ? content : writeP81(tapeName(""), readP(name, content, ramBytes)));
  };

  const blocksOf = (image: Uint8Array): TapeBlock[] =>
    isTzx(image) ? readTzx("the tape", image, false).map(heard) : readP81("the tape", image, ramBytes).map(recorded);

  const tapeOf = (image: Uint8Array): Tape =>
    isTzx(image) || load === "tape" ? { blocks: blocksOf(image) } : { programs: readP81("the tape", image, ramBytes) };

  const started = (machine: Zx81, { image }: Program): Zx81 => {
    loadAndStart(machine.system, tapeOf(image));
    return machine;
  };

  return {
    name,
    configuration: {
      ram: fittings.ramBytes,
      ...(ramtop && { ramtop }),
      television: standard.name,
      tstatesPerFrame: tstatesPerFrame(standard),
      load: LOADS[load],
    },
    firmware: "zx81",
    clock: { framesPerSecond: CLOCK_HZ / tstatesPerFrame(standard), cyclesPerFrame: tstatesPerFrame(standard) },
    memory: {
      byteOrder: "le",
      addressSpace: ADDRESS_SPACE,
      ram: [{ start: RAM_START, end: RAM_START + fittings.ramBytes }],
    },
    registers: REGISTERS,
    screen: {
      textRows: TEXT_ROWS,
      paper: PAPER,
      drawingMark: DRAWING_MARK,
      // In SLOW mode the picture has the CPU for most of each frame.
      slowness: 3,
      checkReadable,
      draw,
      readText,
    },
    keyboard: { hold: HOLD_FRAMES, gap: GAP_FRAMES, chord: (key) => KEYBOARD.chord(key), checkTypeable },
    files: {
      listingExtensions: [".bas", ".txt", ".b81"],
      mediaExtensions: [...SAVED_EXTENSIONS, ".tzx"],
      packageExtensions: SAVED_EXTENSIONS,
      recognises: isZx81Tzx,
      package(files, title, extension, options) {
        const basic = buildBasic(listingsOf(files), target, options);
        const saved = save(basic, packagedStartLine(basic));
        return extension === ".p81" ? writeP81(tapeName(basic.tapeName ?? title), saved) : saved;
      },
    },
    endings: { kind: "report", codes: REPORT_CODES, normalCodes: ENDING_CODES, frames: 20, describe: describeReport },

    language: {
      marksStrings: true,
      usrToken: tokenFor("USR"),
      outline: (files, options) => outline(files, target, options),
      traceLines: (machine: Zx81, program) => machine.traceLines(program),
      list(file, content) {
        const { image } = build([{ name: file, content }]);
        const [first, ...others] = readP81(file, isTzx(image) ? tzxToP81(file, image, ramBytes).p81 : image, ramBytes);
        return listSaved(file, first!.bytes, others.length);
      },
    },
    debugger: { ...DEBUGGER_LIMITS, of: (machine: Zx81) => machine.debugger },
    // The ROM never takes a key that was down before it began to wait for one.
    keyReads: {
      watch: ({ system }: Zx81, ...watch) => watchKeyReads(system, ...watch),
      pauseLeft: ({ system }: Zx81) => pauseLeft(system),
      leadFrames: 0,
    },
    liveness: { stuck: (machine: Zx81) => machine.debugger.lookAtProgram((lend) => stuck(machine.system, lend)) },
    playing: playingWith(fittings.ramBytes),
    tape: tapeWith((file) => blocksOf(build([file]).image)),
    delay: DELAY,
    remote: remoteZx81((...start) => model(name, fittings, load).start(...start)),

    fitted({ load: way = load, ramtop: top, ...others }) {
      const [other] = Object.keys(others);
      if (other !== undefined) throw new InputError(`a ZX81 has no fitting "${other}". It has: load, ramtop`);
      return model(name, top === undefined ? fittings : withRamtop(fittings, top), chosenLoad(way));
    },
    build,
    start: (firmware, program) => started(new Zx81(boot(firmware, fittings)), program),
    reloader(firmware) {
      const machine = new Zx81(boot(firmware, fittings));
      const waiting = machine.save();
      return (program) => {
        machine.restore(waiting);
        return started(machine, program);
      };
    },
  };
}

export const zx81With16k = model("zx81-16k", { ramBytes: 0x4000, standard: PAL });
export const zx81With1k = model("zx81-1k", { ramBytes: 0x400, standard: PAL });
export const ts1000 = model("ts1000", { ramBytes: 0x800, standard: NTSC });
