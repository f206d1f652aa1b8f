import { REGISTERS } from "../m68000/debug-cpu.ts";
import type { Machine, Model, Program, Report, SnapshotCache } from "../machine.ts";
import { Amiga } from "./amiga.ts";
import { LISTING_EXTENSIONS, outline, packageOnDisk, packageProgram } from "./build.ts";
import { CPU_BUSES } from "./core.ts";
import { debuggerLimits } from "./debugger.ts";
import { DELAY } from "./delay.ts";
import { deviceRegions } from "./device-regions.ts";
import { DISKS } from "./disk-changes.ts";
import { draw } from "./display.ts";
import {
  cyclesPerFrame,
  DEFAULT_FITTINGS,
  type Fittings,
  framesPerSecond,
  MIB,
  optionsOf,
  ramOf,
  VIDEO_STANDARDS,
  withOptions,
} from "./fittings.ts";
import { chord, GAP_FRAMES, HOLD_FRAMES, keysFor } from "./keys.ts";
import { launcher, switchOn } from "./launch.ts";
import { ADDRESS_SPACE } from "./layout.ts";
import { romImage } from "./memory.ts";
import { PLAYING } from "./playing.ts";
import { PoweredOn } from "./power-on.ts";
import { type AmigaProgram, buildProgram, DISK_EXTENSIONS, isExecutable } from "./program.ts";
import { READINGS } from "./readings.ts";
import { remoteAmiga } from "./remote.ts";
import { SHELL } from "./shell.ts";
import { listen, SOUND_CHANNELS } from "./sound.ts";
import { SYSTEM_LINES } from "./system/lines.ts";
import { bytesToReserve } from "./system/reserve.ts";
import { startupCommands } from "./system/startup-sequence.ts";
import { checkReadable, readText, TEXT_ROWS } from "./text.ts";

const NO_CACHE: SnapshotCache = { remember: (_, make) => make() };

function describeReport({ code, line, file, message }: Report): string {
  const place = line > 0 ? `, at ${file ? `${file}:` : "line "}${line}` : "";
  return `return code ${code}${message ? `: ${message}` : ""}${place}`;
}

function start(fittings: Fittings, firmware: Uint8Array, program: AmigaProgram, cache?: SnapshotCache): Machine {
  const rom = romImage(firmware);
  const { disks } = program;
  if (program.executable) return launcher(fittings, rom, disks, cache ?? NO_CACHE)(program);
  const reserves = startupCommands(disks[0]!).map((sections) => bytesToReserve(fittings, rom, sections));
  const switchedOn = (): Amiga => new Amiga(switchOn(fittings, rom, disks), undefined, Math.max(0, ...reserves));
  const key = ["amiga power-on", JSON.stringify(fittings), rom, ...disks];
  return cache ? new PoweredOn(cache, key, switchedOn) : switchedOn();
}

const amigaWith = (name: string, fittings: Fittings): Model => ({
  name,
  configuration: optionsOf(fittings),
  firmware: "aros",
  clock: { framesPerSecond: framesPerSecond(fittings), cyclesPerFrame: cyclesPerFrame(fittings) },
  memory: { byteOrder: "be", addressSpace: ADDRESS_SPACE, ram: ramOf(fittings), unreadable: deviceRegions(fittings) },
  registers: REGISTERS,
  screen: {
    textRows: TEXT_ROWS,
    isRaster: true,
    readsOwnFonts: true,
    cursorPixels: 8 * 16,
    systemTextAtStart: /\S/,
    systemText: SYSTEM_LINES,
    checkReadable,
    draw,
    readText,
  },
  keyboard: { hold: HOLD_FRAMES, gap: GAP_FRAMES, chord, checkTypeable: (text) => [...text].forEach(keysFor) },
  files: {
    listingExtensions: LISTING_EXTENSIONS,
    dropsComments: true,
    mediaExtensions: [...DISK_EXTENSIONS, ".exe", ""],
    recognises: isExecutable,
    package: (files, title, extension) => packageProgram(files, title, extension, fittings.cpu),
    packageWithData: (files, title, extension, data) => packageOnDisk(files, title, extension, data, fittings.cpu),
  },
  endings: { kind: "return code", normalCodes: ["0"], frames: 2, describe: describeReport },

  language: { outline, traceLines: (machine) => (machine instanceof Amiga ? machine.traceLines() : undefined) },
  debugger: {
    ...debuggerLimits(CPU_BUSES[fittings.cpu].processor),
    of: (machine: Amiga | PoweredOn) => machine.debugger,
  },
  readings: { names: Object.keys(READINGS), read: (machine: Amiga | PoweredOn, name) => machine.reading(name) },
  // Blitz's banks lie in ordinary RAM.
  banks: { regions: [] },
  pointer: {
    switches: ["JOY0_UP", "JOY0_DOWN"],
    move: (machine: Amiga | PoweredOn, right, down) => machine.moveMouse(right, down) + HOLD_FRAMES,
  },
  keyReads: {
    watch: (machine: Amiga | PoweredOn, keys, listener) => machine.watchKeyReads(keys, listener),
    queue: {
      takes: (machine: Amiga | PoweredOn, keys) => machine.queuesKeys(keys),
      length: (machine: Amiga | PoweredOn) => machine.queuedPresses(),
      mustBeAskedFor: (machine: Amiga | PoweredOn, keys) => machine.keyRequests.mustBeAskedFor(keys),
      echoes: (machine: Amiga | PoweredOn) => machine.keyRequests.areEchoed(),
      printed: (machine: Amiga | PoweredOn) => machine.keyRequests.printed,
      isOnlyWay: (machine: Amiga | PoweredOn, keys) => machine.keyRequests.areOnlyWay(keys),
      watch: (machine: Amiga | PoweredOn, keys, listener) => machine.keyRequests.watch(keys, listener),
    },
  },
  liveness: { stuck: (machine: Amiga | PoweredOn) => machine.stuck() },
  playing: PLAYING,
  serial: { sent: (machine: Amiga | PoweredOn, from) => machine.serial(from) },
  sound: {
    ticksPerSecond: VIDEO_STANDARDS[fittings.video].ticksPerSecond,
    channels: SOUND_CHANNELS,
    listen: (machine: Amiga | PoweredOn, sink) => listen(machine.liveBoard(), sink),
  },
  disks: DISKS,
  shell: SHELL,
  delay: DELAY,
  remote: remoteAmiga(fittings, (...given) => start(fittings, ...given)),

  fitted: (options) => amigaWith(name, withOptions(fittings, options)),
  build: (files) => buildProgram(files, fittings),
  start: (firmware: Uint8Array, program: Program, cache?: SnapshotCache) =>
    start(fittings, firmware, program as AmigaProgram, cache),
  reloader(firmware, program, cache = NO_CACHE) {
    const launch = launcher(fittings, romImage(firmware), (program as AmigaProgram).disks, cache);
    return (each) => launch(each as AmigaProgram);
  },
});

export const amiga500 = amigaWith("amiga-500", DEFAULT_FITTINGS);
export const amiga500Plus = amigaWith("amiga-500-plus", {
  ...DEFAULT_FITTINGS,
  chipset: "ecs",
  chip: 2 * MIB,
  slow: 0,
});
export const amiga1200 = amigaWith("amiga-1200", {
  ...DEFAULT_FITTINGS,
  cpu: "68020",
  chipset: "aga",
  chip: 2 * MIB,
  slow: 0,
});
