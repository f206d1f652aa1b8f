/** The part of linear memory that the generated bus and the devices share. */

import { WATCH_AREA_BYTES } from "../debugging/watch-area.ts";
import { CACHE_END, M68000_END, M68000_STATE_BYTES } from "../m68000/state.ts";
import { TRANSLATION_BYTES } from "../m68000/translation/tables.ts";
import { WATCH_TABLE_BYTES } from "../m68000/watching-core.ts";

const cell = (number: number): number => M68000_STATE_BYTES + 4 * number;

/** 32-bit cells. */
export const BUS_CELLS = {
  /** When the present line began, and its length. */
  lineStart: cell(0),
  lineTicks: cell(1),
  /** VPOSR and VHPOSR as one long word, less the horizontal position: on this line, and once the counter has stepped. */
  line: cell(2),
  nextLine: cell(3),
  dmacon: cell(4),
  blitterBusy: cell(5),
  /** Turns an address into the offset of a word in chip RAM. */
  chipMask: cell(6),
  /** The blitter's cycles from the slot `blitterSlot` on, from bit 0 up: a 1 is one in which it uses the bus. */
  blitterCycles: cell(7),
  blitterSlot: cell(8),
  /** How many slots the CPU waits before the blitter gives way. */
  patience: cell(9),
  /** All set while VHPOSR shows the horizontal position, and clear while it is held at what `line` has. */
  hposMask: cell(10),
  /** The first of `WATCHED_JUMPS` addresses. A JMP or JSR to any of them is told to the host. */
  watchedJumps: cell(11),
} as const;

export const WATCHED_JUMPS = 6;

export const BLITTER_REGISTERS = cell(17);

/** `blitterCycles` has room for those that begin a blit, and then for so many that any sequence repeats in them. */
export const BLITTER_CYCLE_BITS = { first: 6, repeating: 12 } as const;

/** A byte for each slot of the present line: 1 if it is taken. */
export const SLOTS = 0x200;
export const SLOTS_BYTES = 0x100;

/** For each 64K of the address space: where it lies in linear memory, plus `Page` bits. */
export const PAGE_TABLE = 0x400;
export const PAGES = 0x100;
export const PAGE_BYTES = 0x10000;
export const Page = { device: 1, chipBus: 2, readOnly: 4 } as const;

/** A snapshot takes everything below this as it stands. The CPU's cache follows the page table. */
export const SHARED_BYTES = CACHE_END;

export const TRANSLATION_TABLES = M68000_END;

/** For the watching core. Few of these pages are ever touched. */
export const WATCH_AREA = TRANSLATION_TABLES + TRANSLATION_BYTES;
export const WATCH_TABLE = WATCH_AREA + Math.ceil(WATCH_AREA_BYTES / PAGE_BYTES) * PAGE_BYTES;

/** Denise's traces of three fields. No slot adds as many as thirteen words to one, and few pages are ever touched. */
export const TRACES = WATCH_TABLE + WATCH_TABLE_BYTES;
export const TRACE_COUNT = 3;
export const TRACE_BYTES = 0x1d0000;

/** Memory is held as the host's 16-bit words, so a byte's address has its lowest bit flipped. */
export const ROM = TRACES + TRACE_COUNT * TRACE_BYTES;
export const ROM_BYTES = 0x100000;
export const RAM = ROM + ROM_BYTES;

export const ADDRESS_SPACE = PAGES * PAGE_BYTES;
