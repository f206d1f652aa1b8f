import type { ListingOptions, Model, Program, ProgramFile } from "../machine.ts";
import {
  buildBasic,
  listingsOf,
  packagedStartLine,
  programBytes,
  startLine,
  type Target,
} from "../sinclair/basic/listing.ts";
import { outline } from "../sinclair/basic/outline.ts";
import { DRAWING_MARK } from "../sinclair/shapes.ts";
import { REGISTERS } from "../z80/debug-cpu.ts";
import { BANK_REGIONS } from "./banks.ts";
import { tokenFor } from "./basic/keywords.ts";
import { TARGET, TARGET_128K } from "./basic/listing.ts";
import { reloader } from "./basic/reload.ts";
import { describeReport, ENDING_CODES, reportCodes } from "./basic/reports.ts";
import { listTape } from "./basic/saved.ts";
import { ADDRESS_SPACE, ROM_BYTES } from "./board.ts";
import { cellsOf, PAPER } from "./cells.ts";
import { DEBUGGER_LIMITS } from "./debugger.ts";
import { DELAY } from "./delay.ts";
import { draw, withoutFlash } from "./display.ts";
import { EditorVariable } from "./editor128.ts";
import { DEFAULT_FITTINGS, describeFittings, type Fittings, withOptions } from "./fittings.ts";
import { HARDWARE_48K, HARDWARE_128K, type Hardware } from "./hardware.ts";
import { chordWith } from "./joystick.ts";
import { pauseLeft, watchKeyReads } from "./key-reads.ts";
import { MEDIA_EXTENSIONS, savedBlocks } from "./media/medium.ts";
import { programTap, readTap } from "./media/tap.ts";
import { writeTzx } from "./media/tzx.ts";
import { SNAPSHOT_WRITERS } from "./media/write-snapshot.ts";
import { MEMORY_USE } from "./memory-use.ts";
import { recolouring } from "./palette.ts";
import { playingWith } from "./playing.ts";
import { readingsOf } from "./readings.ts";
import { remoteSpectrum } from "./remote.ts";
import { channelsOf, listen } from "./sound/listen.ts";
import type { Spectrum } from "./spectrum.ts";
import { buildFromBytes, loading, needs128k } from "./start.ts";
import { tapeOf } from "./tape-changes.ts";
import { checkReadable, readText, TEXT_ROWS } from "./text.ts";
import { checkTypeable, GAP_FRAMES, HOLD_FRAMES } from "./typist.ts";

const targetOf = ({ paged }: Hardware): Target => (paged ? TARGET_128K : TARGET);

function build(
  hardware: Hardware,
  fittings: Fittings,
  files: readonly ProgramFile[],
  options?: ListingOptions,
): Program {
  const [first] = files;
  if (files.length === 1 && first?.content instanceof Uint8Array)
    return buildFromBytes(first.name, first.content, hardware, fittings);
  // With no autostart the program is started by RUN, which clears the tape's name off the screen.
  const basic = buildBasic(listingsOf(files), targetOf(hardware), options);
  const { lines, labels, variables } = basic;
  if (fittings.load === "watch") {
    const tape = programTap(basic.tapeName ?? "program", programBytes(lines), packagedStartLine(basic), variables);
    return { ...buildFromBytes("program.tap", tape, hardware, fittings), labels };
  }
  return { image: programTap("program", programBytes(lines), startLine(basic), variables), lines, labels };
}

const TAPE_MESSAGE = /^(Program|Bytes|Number array|Character array): /;

const nameOf = ({ name }: Hardware): string => `spectrum-${name.toLowerCase()}`;

const spectrumWith = (hardware: Hardware, fittings: Fittings): Model => ({
  name: nameOf(hardware),
  configuration: {
    ...(hardware.paged ? { ram: 131072, board: "128" } : { ram: 49152, board: "issue 3" }),
    tstatesPerFrame: hardware.timing.tstatesPerFrame,
    ...describeFittings(fittings),
  },
  firmware: nameOf(hardware),
  clock: {
    framesPerSecond: hardware.timing.clockHz / hardware.timing.tstatesPerFrame,
    cyclesPerFrame: hardware.timing.tstatesPerFrame,
  },
  memory: {
    byteOrder: "le",
    addressSpace: ADDRESS_SPACE,
    ram: [{ start: ROM_BYTES, end: ADDRESS_SPACE }],
    firmwareCode: hardware.paged ? [{ start: EditorVariable.SWAP, end: EditorVariable.BAUD }] : [],
  },
  registers: REGISTERS,
  screen: {
    textRows: TEXT_ROWS,
    paper: PAPER,
    readsOwnFonts: true,
    drawingMark: DRAWING_MARK,
    systemTextAtStart: TAPE_MESSAGE,
    systemText: fittings.load === "watch" ? new RegExp(`${TAPE_MESSAGE.source}.*`, "gm") : undefined,
    checkReadable,
    recolouring,
    withoutFlash,
    draw: (display) => draw(display, hardware.timing),
    cells: cellsOf,
    readText: (display, glyphs) => readText(display, glyphs, hardware.timing),
  },
  keyboard: { hold: HOLD_FRAMES, gap: GAP_FRAMES, chord: (name) => chordWith(fittings.joystick, name), checkTypeable },
  files: {
    listingExtensions: [".bas", ".txt"],
    mediaExtensions: MEDIA_EXTENSIONS,
    packageExtensions: [".tap", ".tzx"],
    recognises: hardware.paged ? needs128k : undefined,
    package(files, title, extension, options) {
      const basic = buildBasic(listingsOf(files), targetOf(hardware), options);
      const tap = programTap(
        basic.tapeName ?? title,
        programBytes(basic.lines),
        packagedStartLine(basic),
        basic.variables,
      );
      return extension === ".tzx" ? writeTzx(readTap(title, tap)) : tap;
    },
  },
  endings: {
    kind: "report",
    codes: reportCodes(hardware.paged),
    normalCodes: ENDING_CODES,
    frames: 5,
    describe: describeReport,
  },

  language: {
    marksStrings: true,
    usrToken: tokenFor("USR"),
    outline: (files, options) => outline(files, targetOf(hardware), options),
    traceLines: (machine: Spectrum, program) => machine.traceLines(program),
    list: (file, content) => listTape(file, savedBlocks(file, content), targetOf(hardware).language),
  },
  debugger: {
    ...DEBUGGER_LIMITS,
    of: (machine: Spectrum) => machine.debugger,
    held: () => spectrumWith(hardware, { ...fittings, held: true }),
  },
  keyReads: {
    pauseLeft: ({ board }: Spectrum, site) => pauseLeft(board, site),
    watch: ({ board }: Spectrum, ...watch) => watchKeyReads(board, ...watch),
  },
  liveness: { stuck: (machine: Spectrum) => machine.stuck() },
  memoryUse: hardware.paged ? undefined : MEMORY_USE,
  playing: playingWith(fittings.joystick),
  banks: hardware.paged ? { regions: BANK_REGIONS } : undefined,
  readings: { names: Object.keys(readingsOf(hardware)), read: (machine: Spectrum, name) => machine.reading(name) },
  sound: {
    ticksPerSecond: hardware.timing.clockHz,
    channels: channelsOf(hardware),
    listen: ({ board }: Spectrum, sink) => listen(board, sink),
  },
  tape: tapeOf(hardware),
  snapshotFiles: {
    extensions: Object.keys(SNAPSHOT_WRITERS),
    write: ({ board }: Spectrum, extension) => SNAPSHOT_WRITERS[extension]!(board),
  },
  delay: DELAY,
  remote:
    hardware.paged || fittings.load === "watch"
      ? undefined
      : remoteSpectrum((...start) => spectrumWith(hardware, fittings).start(...start)),

  fitted: (options) => spectrumWith(hardware, withOptions(fittings, options)),
  build: (...parts) => build(hardware, fittings, ...parts),
  start: (firmware, program, cache) => loading({ hardware, fittings }, firmware, cache).start(program),
  reloader: (firmware, program, cache) => reloader(loading({ hardware, fittings }, firmware, cache), program),
});

export const spectrum48k = spectrumWith(HARDWARE_48K, DEFAULT_FITTINGS);
export const spectrum128k = spectrumWith(HARDWARE_128K, DEFAULT_FITTINGS);
