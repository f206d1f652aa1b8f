/** 16-bit words in the Z80's byte order. */

/** A byte past the end counts as zero. */
export const wordAt = (bytes: Uint8Array, at: number): number => (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8);

export const wordBytes = (word: number): number[] => [word & 0xff, word >> 8];
