/** What the interpreter and the translator share, as offsets from where the machine has made room. */

import { ADDRESS_LINES } from "../state.ts";

/** Code is translated by aligned chunks, each one function. */
export const CHUNK_BITS = 9;
export const CHUNK_BYTES = 1 << CHUNK_BITS;
export const CHUNKS = (ADDRESS_LINES + 1) / CHUNK_BYTES;

/** 16 bits for each chunk: where its translation is in the table of functions. */
export const FUNCTIONS = 0;

/** A byte for each word: the number, from 1, of the block of its chunk that starts there. Few pages are ever touched. */
export const ENTRIES = FUNCTIONS + 2 * CHUNKS;
export const MOST_BLOCKS = 0xff;

export const TRANSLATION_BYTES = ENTRIES + (ADDRESS_LINES + 1) / 2;
