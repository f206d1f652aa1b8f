/** Ways to break a program, the smallest first. `init` tries them, and keeps the first that its case catches. */

import { parse } from "node:path";
import type { Model, ProgramFile } from "../../machines/machine.ts";

export type Fault = { readonly name: string } & (
  | { readonly edit: { readonly file: string; readonly from: string; readonly to: string } }
  /** A file to be written beside the case, and used in place of the program's first. */
  | { readonly replacement: ProgramFile }
);

const MOST_OF_A_KIND = 6;
const MOST_BYTES_CHANGED = 32;
const SHORTEST_WORD = 3;
const RAW_EXTENSIONS = [".bin", ".scr"];

/** A program in each language, which shows `words` and then waits for ever. */
const STAND_INS: Readonly<Record<string, (words: string) => string>> = {
  ".bas": (words) => `10 PRINT "${words}"\n20 GOTO 20\n`,
  ".bb2": (words) => `NPrint "${words}"\nRepeat\n  VWait\nForever\n`,
};

export function standIn(model: Model, stem: string, words: string): ProgramFile | undefined {
  const extension = model.files.listingExtensions.find((each) => each in STAND_INS);
  return extension === undefined ? undefined : { name: stem + extension, content: STAND_INS[extension]!(words) };
}

const wordsOf = (phrases: readonly string[]): string[] =>
  phrases.flatMap((phrase) => phrase.match(/[a-z]+/gi) ?? []).filter(({ length }) => length >= SHORTEST_WORD);

/** An edit must match one place, so it takes as much of the line as that needs. */
function editOf({ name, content }: ProgramFile, line: string, from: string, to: string): Fault[] {
  const pairs = [
    [from, to],
    [line.trim(), line.trim().replace(from, () => to)],
  ] as const;
  const unique = pairs.find(([text]) => (content as string).split(text).length === 2);
  return unique ? [{ name: "wrong-word", edit: { file: name, from: unique[0], to: unique[1] } }] : [];
}

function misspellings(file: ProgramFile, words: readonly string[]): Fault[] {
  const lines = (file.content as string).split("\n");
  return words.flatMap((word) =>
    lines.flatMap((line) => {
      const written = new RegExp(`["'][^"']*?\\b(${word})\\b`, "i").exec(line)?.[1];
      return written ? editOf(file, line, written, (/^x/i.test(written) ? "Y" : "X") + written.slice(1)) : [];
    }),
  );
}

/** Lines that draw or print come first. */
function droppedLines(file: ProgramFile): Fault[] {
  const lines = (file.content as string)
    .split("\n")
    .filter((line) => line.trim() && !/^\s*(\d+\s*REM|[#;*])/i.test(line));
  const shows = (line: string): number => Number(/print|plot|draw|circle|border|colou?r/i.test(line));
  return lines
    .sort((a, b) => shows(b) - shows(a))
    .slice(0, MOST_OF_A_KIND)
    .flatMap((line) => editOf(file, line, line.trim(), ""))
    .map((fault) => ({ ...fault, name: "line-dropped" }));
}

/** Where `word` is spelt, in any character set that has its letters in order. */
function placesOf(word: string, bytes: Uint8Array): number[] {
  const steps = [...word].map((letter) => letter.charCodeAt(0) - word.charCodeAt(0));
  const places: number[] = [];
  for (let at = 0; at + word.length <= bytes.length && places.length < 2; at++)
    if (steps.every((step, index) => bytes[at + index]! - bytes[at]! === step)) places.push(at);
  return places;
}

/** Two letters change places, which leaves a tape's checksum as it was, and a disk's too if they are four apart. */
function swappedLetters({ name, content }: ProgramFile, stem: string, words: readonly string[]): Fault[] {
  const { ext } = parse(name);
  return words.flatMap((word) =>
    placesOf(word, content as Uint8Array).flatMap((at) => {
      const apart = [4, 1].find((offset) => word[offset] && word[offset] !== word[0]);
      if (!apart) return [];
      const bytes = Uint8Array.from(content as Uint8Array);
      [bytes[at], bytes[at + apart]] = [bytes[at + apart]!, bytes[at]!];
      return [{ name: "wrong-word", replacement: { name: `${stem}.wrong-word${ext}`, content: bytes } }];
    }),
  );
}

/** For a file with no checksum. The first bytes of code are sure to run. */
function changedBits({ name, content }: ProgramFile, stem: string): Fault[] {
  const { ext } = parse(name);
  if (!RAW_EXTENSIONS.includes(ext.toLowerCase())) return [];
  return Array.from({ length: Math.min(MOST_BYTES_CHANGED, content.length) }, (_, at) => {
    const bytes = Uint8Array.from(content as Uint8Array, (byte, index) => (index === at ? byte ^ 1 : byte));
    return { name: "wrong-bit", replacement: { name: `${stem}.wrong-bit${ext}`, content: bytes } };
  });
}

/** The name of a replacement starts with `stem`. */
export function faultsFor(
  model: Model,
  stem: string,
  files: readonly ProgramFile[],
  phrases: readonly string[],
): Fault[] {
  const words = wordsOf(phrases).sort((a, b) => b.length - a.length);
  const listings = files.filter(({ content }) => typeof content === "string");
  const kinds =
    listings.length > 0
      ? [listings.flatMap((file) => misspellings(file, words)), listings.flatMap(droppedLines)]
      : [swappedLetters(files[0]!, stem, words)];
  const another = standIn(model, `${stem}.stand-in`, "STAND IN");
  return [
    ...kinds.flatMap((faults) => faults.slice(0, MOST_OF_A_KIND)),
    ...changedBits(files[0]!, stem),
    ...(another ? [{ name: "another-program", replacement: another }] : []),
  ];
}
