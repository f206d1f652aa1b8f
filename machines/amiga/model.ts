import { VISIBLE_REGISTERS } from "../m68000/m68000.ts";
import type { Machine, Model, Program, Report, SnapshotCache } from "../machine.ts";
import { Amiga } from "./amiga.ts";
import { LISTING_EXTENSIONS, outline, packageProgram } from "./build.ts";
import { draw } from "./display.ts";
import { DEFAULT_FITTINGS, type Fittings, framesPerSecond, ramOf, withOptions } from "./fittings.ts";
import { chord, GAP_FRAMES, HOLD_FRAMES, keysFor } from "./keys.ts";
import { launch, switchOn } from "./launch.ts";
import { ADDRESS_SPACE } from "./layout.ts";
import { romImage } from "./memory.ts";
import { PoweredOn } from "./power-on.ts";
import { type AmigaProgram, buildProgram, DISK_EXTENSIONS, isExecutable } from "./program.ts";
import { reloader } from "./reload.ts";
import { remoteAmiga } from "./remote.ts";
import { checkReadable, readText, TEXT_ROWS } from "./text.ts";

const NO_CACHE: SnapshotCache = { remember: (_, make) => make() };

function describeReport({ code, line, file, message }: Report): string {
  const place = line > 0 ? `, at ${file ? `${file}:` : "line "}${line}` : "";
  return `return code ${code}${message ? `: ${message}` : ""}${place}`;
}

function start(fittings: Fittings, firmware: Uint8Array, program: AmigaProgram, cache?: SnapshotCache): Machine {
  const rom = romImage(firmware);
  if (program.executable) return launch(fittings, rom, program, cache ?? NO_CACHE);
  const amiga = new Amiga(switchOn(fittings, rom, program.disks));
  const key = ["amiga power-on", JSON.stringify(fittings), rom, ...program.disks];
  return cache ? new PoweredOn(amiga, cache, key) : amiga;
}

const amigaWith = (fittings: Fittings): Model => ({
  name: "amiga-500",
  configuration: { ...fittings },
  firmware: "aros",
  framesPerSecond: framesPerSecond(fittings),
  byteOrder: "be",
  addressSpace: ADDRESS_SPACE,
  ram: ramOf(fittings),
  registers: VISIBLE_REGISTERS,
  textRows: TEXT_ROWS,
  keyboard: { hold: HOLD_FRAMES, gap: GAP_FRAMES, chord, checkTypeable: (text) => [...text].forEach(keysFor) },
  listingExtensions: LISTING_EXTENSIONS,
  dropsComments: true,
  mediaExtensions: [...DISK_EXTENSIONS, ".exe", ""],
  features: ["symbols", "banks", "mouse", "serial"],
  displayIsRaster: true,
  endingCodes: ["0"],
  reportFrames: 2,
  remote: remoteAmiga(fittings.video),

  fitted: (options) => amigaWith(withOptions(fittings, options)),
  recognises: isExecutable,
  build: buildProgram,
  package: packageProgram,
  start: (firmware: Uint8Array, program: Program, cache?: SnapshotCache) =>
    start(fittings, firmware, program as AmigaProgram, cache),
  outline,
  reloader(firmware, program, cache = NO_CACHE) {
    const rom = romImage(firmware);
    return reloader((each) => launch(fittings, rom, each, cache), program as AmigaProgram);
  },
  describeReport,
  checkReadable,
  draw,
  readText,
});

export const amiga500 = amigaWith(DEFAULT_FITTINGS);
