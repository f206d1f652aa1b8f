/** The rules of a verdict, as a failure names them. docs/verdicts.md has them in full. */

const NAMES = {
  1: "the program is alive",
  2: "a press lasts until it is read",
  3: "the end is no cliff",
  4: "what is read is current, and the program's own",
  5: "what is read has settled",
  6: "luck is taken away",
} as const;

/** `advice` says what to write if the case meant it. */
export const rule = (number: keyof typeof NAMES, advice: string): string =>
  `Rule ${number}, ${NAMES[number]}. ${advice}`;
