/** Tells when a program reads a key: from a port, through the ROM's KEY-SCAN, or from what the ROM's interrupt stores. */

import { followScans, keysDown } from "../sinclair/keyboard.ts";
import { type Board, ROM_BYTES } from "./board.ts";
import { EditorVariable, editorRomIsPaged } from "./editor128.ts";
import { isKempstonPort, isKempstonSwitch } from "./joystick.ts";
import { hasLetKeysGo, showsHeldKey } from "./key-state.ts";
import { KEYBOARD } from "./keyboard.ts";
import { InterruptVariable, KEY_VARIABLES } from "./layout.ts";
import { SystemVariable } from "./system.ts";
import { isUlaPort } from "./timing.ts";

/** KEYBOARD is the interrupt's part. The 128K adds its keypad's routines after the 48K's last byte of code. */
const Routine = { keyScan: 0x028e, keyboard: 0x02bf, keyboardEnd: 0x03b5, keypad: 0x386e } as const;
const CH_ADD = 23645;
const ALL_HALF_ROWS = 0x00fe;
/** The ROMs use this instruction only to look for BREAK. */
const IN_A_N = 0xdb;
/** The last byte of BIT 5,(HL) and of BIT 5,(IY+1). That bit of FLAGS is set by a new key. */
const BIT_5 = 0x6e;

/** The address after PAUSE's test for a key. */
const PAUSE_TEST = 0x1f4d;

/** Its number still lies just past the calculator's stack, as a small integer. */
export function pauseLeft(board: Board, site: string): number | undefined {
  return (site.startsWith(`${PAUSE_TEST} for`) && board.word(board.word(SystemVariable.STKEND) + 2)) || undefined;
}

export function watchKeyReads(
  board: Board,
  keys: readonly string[],
  listener: (site: string) => void,
  onPartRead?: () => void,
): () => void {
  // What reads in the rest of a report's frame is the editor.
  const tell = (site: string): void => void (board.event || listener(site));
  const { z80, memory, ula } = board;
  const rows = new Uint8Array(ula.keyRows.length);
  KEYBOARD.closeSwitches(
    rows,
    keys.filter((key) => !isKempstonSwitch(key)),
  );
  const isBreak = keys.includes("CAPS") && keys.includes("SPACE");
  let romHasScanned = false;

  const codeAt = (address: number): number =>
    (address < ROM_BYTES && editorRomIsPaged(board) ? board.paging.editorRom : memory)[address]!;
  /** The ROM reads for many statements, which CH_ADD tells apart. */
  const siteAt = (pc: number): string => (pc < ROM_BYTES ? `${pc} for ${board.word(CH_ADD)}` : `${pc}`);

  /** Whether what is at `address` has caught up with the keys. After a release, the ROM must be ready for the next. */
  const isStored = (address: number): boolean => {
    if (rows.some((bits, row) => bits & ula.keyRows[row]!)) return showsHeldKey(board, address);
    return keysDown(ula.keyRows, ALL_HALF_ROWS) !== 0 || hasLetKeysGo(board);
  };

  const caller = (): number => board.word(z80.get("sp"));
  const scan = followScans(rows, () => tell(siteAt(caller())), onPartRead);

  const input = (port: number, pc: number): void => {
    if (!isUlaPort(port)) {
      if (board.hasKempston && isKempstonPort(port) && keys.some(isKempstonSwitch)) tell(siteAt(pc));
    } else if (pc >= Routine.keyScan && pc < Routine.keyboard) {
      if (caller() >= Routine.keyboard && caller() < Routine.keyboardEnd) romHasScanned = true;
      else scan(port);
    } else if (keysDown(rows, port) && (isBreak || pc >= ROM_BYTES || codeAt(pc - 2) !== IN_A_N)) {
      tell(`${siteAt(pc)} from ${port}`);
    }
  };

  const read = (address: number, pc: number): void => {
    if (!romHasScanned) return;
    const isInterrupt = (pc >= Routine.keyScan && pc < Routine.keyboardEnd) || (pc >= Routine.keypad && pc < ROM_BYTES);
    const isFirmware = pc < ROM_BYTES || (pc >= EditorVariable.SWAP && pc <= EditorVariable.TSTACK);
    const isForAnotherFlag = address === InterruptVariable.FLAGS && isFirmware && codeAt(pc - 1) !== BIT_5;
    if (!isInterrupt && !isForAnotherFlag && rows.some(Boolean) && isStored(address)) tell(siteAt(pc));
  };

  return z80.watchReads({ addresses: KEY_VARIABLES, input, read });
}
