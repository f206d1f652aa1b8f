/** Tells when a program reads a key: from the port, through the ROM's KEYBOARD, or from LAST_K. */

import { followScans, keysDown } from "../sinclair/keyboard.ts";
import { KEYBOARD } from "./keyboard.ts";
import { ROM_BYTES } from "./memory.ts";
import { Routine, SCAN, type System } from "./system.ts";
import { SystemVariable } from "./system-variables.ts";

/** Of the part of the display routine that stores what its scan found. */
const STORING_END = 0x0250;
const ALL_HALF_ROWS = 0x00fe;
const FIRST_HALF_ROW = 0xfefe;
const A0 = 1;
/** Of CDFLAG. While it is clear there is a picture only when the ROM waits for a key, as in PAUSE. */
const SLOW_NOW = 0x80;
const NO_KEY = 0xffff;

/** FRAMES has this bit clear only while a PAUSE counts down in it. */
const NOT_PAUSING = 0x8000;

export function pauseLeft({ board }: System): number | undefined {
  const frames = board.word(SystemVariable.FRAMES);
  return frames & NOT_PAUSING || board.memory[SystemVariable.CDFLAG]! & SLOW_NOW ? undefined : frames;
}

export function watchKeyReads(
  system: System,
  keys: readonly string[],
  listener: (site: string) => void,
  onPartRead?: () => void,
): () => void {
  // What reads in the rest of a report's frame is the editor.
  const tell = (site: string): void => void (system.event || listener(site));
  const { board } = system;
  const { z80, memory, ula } = board;
  const rows = new Uint8Array(ula.keyRows.length);
  KEYBOARD.closeSwitches(rows, keys);
  /** The ROM reads for many statements, which CH_ADD tells apart. */
  const siteAt = (pc: number): string => (pc < ROM_BYTES ? `${pc} for ${board.word(SystemVariable.CH_ADD)}` : `${pc}`);

  const caller = (): number => board.word(z80.get("sp"));
  const scan = followScans(rows, () => tell(siteAt(caller())), onPartRead);

  const scannedForDisplay = (): void => {
    const romWaits = system.isEditing || !(memory[SystemVariable.CDFLAG]! & SLOW_NOW);
    // The ROM takes only a key that goes down after DEBOUNCE has run out.
    if (romWaits && memory[SystemVariable.DEBOUNCE] === 0) tell(siteAt(Routine.scanEnds));
  };

  const input = (port: number, pc: number): void => {
    if (port & A0) return;
    if (pc >= SCAN.first && pc < SCAN.end) {
      // The scan ends with the first half-row again, which can be in the next frame.
      if (port === FIRST_HALF_ROW && pc !== SCAN.afterFirstRead) return;
      if (caller() !== Routine.scanEnds) scan(port);
      else if (port === FIRST_HALF_ROW) scannedForDisplay();
    } else if (keysDown(rows, port) && (pc >= ROM_BYTES || keys.includes("SPACE"))) tell(`${siteAt(pc)} from ${port}`);
  };

  const read = (_address: number, pc: number): void => {
    if (pc >= Routine.scanEnds && pc < STORING_END) return;
    const isStored = (board.word(SystemVariable.LAST_K) !== NO_KEY) === (keysDown(ula.keyRows, ALL_HALF_ROWS) !== 0);
    if (isStored) tell(siteAt(pc));
  };

  return z80.watchReads({ addresses: [SystemVariable.LAST_K, SystemVariable.LAST_K + 1], input, read });
}
