/** Where the Spectrum's state lives in linear memory, above the Z80's. A snapshot is a copy up to the state's end. */

import { WATCH_AREA_BYTES } from "../debugging/watch-area.ts";
import { addressesFrom, READ_WATCH_BYTES } from "../z80/read-watch.ts";
import { allocator } from "../z80/state.ts";
import { TRANSLATION_BYTES } from "../z80/translation/tables.ts";
import { DISPLAY_BYTES, TIMING_128K } from "./timing.ts";

const reserve = allocator();

export const DEVICE_STATE_WORDS = 8;
export const ULA_STATE = reserve(DEVICE_STATE_WORDS * 4);
export const TAPE_STATE = reserve(DEVICE_STATE_WORDS * 4);
export const BEEPER_STATE = reserve(DEVICE_STATE_WORDS * 4);
export const KEY_ROWS = reserve(8);
export const KEMPSTON = reserve(1);
/** Its 16 registers, and then the number of the one that is selected. */
export const AY_STATE = reserve(17);
export const AY_ENVELOPE_TIME = reserve(8);

export const BANK_BYTES = 0x4000;
export const RAM_BANKS = 8;
export const PAGING_PORT = reserve(1);

/** Each of these has a byte for each 16K that the CPU addresses. Only the 128K's core reads them. */
export const SLOTS = 4;
export const SLOT_CONTENDED = reserve(SLOTS);
/** The high byte of the address by which the log of changes knows the slot's screen, or 0 if it holds none. */
export const SLOT_SCREEN = reserve(SLOTS);
/** Where a bank is seen twice, the bits of an address's high byte in which its other copy differs. Otherwise 0. */
export const SLOT_TWIN = reserve(SLOTS);
/** How far above its address a byte of the slot is read from, in 16Ks. It is 0 but for the editor ROM. */
export const SLOT_DISPLACEMENT = reserve(SLOTS);

/** Display memory and the border, as the frame began. */
export const FRAME_START_DISPLAY = reserve(DISPLAY_BYTES + 1);

export const STATE_END_48K = reserve(0);

export const FRAME_START_SECOND_SCREEN = reserve(DISPLAY_BYTES);
/** Where each bank is kept while the CPU cannot see it. */
export const BANKS = reserve(RAM_BANKS * BANK_BYTES);

export const STATE_END_128K = reserve(0);

/**
 * The frame's writes to display memory: a 32-bit T-state, a 16-bit address and a byte each. PUSH makes 12,894 at most.
 * Most frames have few, so a snapshot copies only those.
 */
export const CHANGE_BYTES = 8;
export const ChangeField = { tstate: 0, address: 4, data: 6 } as const;
export const CHANGES_LENGTH = reserve(4);
export const CHANGES = reserve(13_000 * CHANGE_BYTES);

/** The delay at each T-state. The last instruction of a frame runs past its end. */
export const CONTENTION_TABLE_BYTES = TIMING_128K.tstatesPerFrame + 512;
export const CONTENTION_TABLE = reserve(CONTENTION_TABLE_BYTES);

export const TRANSLATION_TABLES = reserve(TRANSLATION_BYTES);
export const READ_WATCH = reserve(READ_WATCH_BYTES);
/** The watching core sets the byte for each address that the CPU reads or writes. */
export const USED = reserve(SLOTS * BANK_BYTES);
export const WATCH_AREA = reserve(WATCH_AREA_BYTES);

/** The 128K's first ROM. The BASIC ROM stays at address 0 whichever is paged. */
export const EDITOR_ROM = Math.ceil(reserve(0) / BANK_BYTES) * BANK_BYTES;

export const MEMORY_END = EDITOR_ROM + BANK_BYTES;

/** The system variables that the ROM's interrupt routine changes. */
export const InterruptVariable = { KSTATE: 23552, FLAGS: 23611, FRAMES: 23672 } as const;
/** KSTATE with LAST K after it, and FLAGS. */
export const KEY_VARIABLES = [...addressesFrom(InterruptVariable.KSTATE, 9), InterruptVariable.FLAGS];
