/** Finding words on the screen, and in other text. */

/** Matches `words` where they are not part of a longer word, or of a longer, fractional or negative number. */
export function wholeWords(words: string, flags = ""): RegExp {
  const before = /^\d/.test(words)
    ? "(?<![A-Za-z\\d]|\\d\\.|\\d,(?=\\d{3}(?!\\d))|(?<![\\d-])-|(?<![A-Za-z\\d.])\\.)"
    : /^[a-z]/i.test(words)
      ? "(?<![A-Za-z\\d])"
      : "";
  const after = /\d$/.test(words)
    ? "(?![A-Za-z\\d]|\\.\\d|,\\d{3}(?!\\d))"
    : /[a-z]$/i.test(words)
      ? "(?![A-Za-z\\d])"
      : "";
  return new RegExp(before + words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after, flags);
}

type Rows = readonly string[];

/** Printing runs on from the end of one row to the start of the next, so the whole screen is one more line. */
const linesOf = (rows: Rows, row: number | undefined): string[] =>
  row === undefined ? [...rows, rows.join("")] : [rows[row] ?? ""];

export function hasWords(rows: Rows, words: string, row?: number): boolean {
  const pattern = wholeWords(words);
  return linesOf(rows, row).some((text) => pattern.test(text));
}

/** Digits that are alone on a row, after a row that ends in a digit, are the rest of that number. */
function withWholeNumbers(text: string, row: number, rows: Rows): string {
  const restOn = (next: number): string | undefined =>
    /\d$/.test(rows[next - 1] ?? "") ? /^(\d+) *$/.exec(rows[next] ?? "")?.[1] : undefined;
  return restOn(row) ? "" : text + (restOn(row + 1) ?? "");
}

/** As `hasWords`, but half of a number that runs on is not shown. */
export const isShown = (rows: Rows, words: string, row?: number): boolean =>
  hasWords(rows, words, row) &&
  (row !== undefined || [...rows.map(withWholeNumbers), rows.join("")].some((text) => wholeWords(words).test(text)));

/** One line of the screen, from the last that differed to those of the coming frames. */
interface Course {
  readonly before?: string;
  readonly now: string;
  readonly later: readonly string[];
  /** How many frames can pass between two characters of one PRINT. */
  readonly characterFrames: number;
}

const HALF_DRAWN = "\ufffd";

/** Whether the words at `start` are only a stage in printing something else, as `10` is of `100`. */
function isStage(words: string, start: number, { before, now, later, characterFrames }: Course): boolean {
  const part = (text: string): string => text.slice(start, start + words.length);
  const whole = wholeWords(words, "y");
  const changed = later.find((text) => {
    whole.lastIndex = start;
    return !whole.test(text);
  });
  if (changed === undefined) return false;
  if (part(changed) === words) return true;
  const end = start + words.length;
  if (changed === later[0] && now[end] === HALF_DRAWN && changed[end] !== HALF_DRAWN) return true;
  // 115 that is printed over 100 is 110 for a moment: its left part is new, and its right part is still the old.
  if (before === undefined || later.indexOf(changed) >= characterFrames) return false;
  const [old, next] = [part(before), part(changed)];
  return [...words].some(
    (_, split) =>
      next.startsWith(words.slice(0, split)) &&
      old.endsWith(words.slice(split)) &&
      !old.startsWith(words.slice(0, split)),
  );
}

/** Whether the last character of the words, or of what is joined to them, has just come by itself, as from a typewriter. */
export function isSpeltOut(
  words: string,
  row: number | undefined,
  { before, now }: { before?: Rows; now: Rows },
): boolean {
  const earlier = before && linesOf(before, row);
  return linesOf(now, row).some((text, line) =>
    [...text.matchAll(wholeWords(words, "g"))].some(({ index }) => {
      const stem = text.slice(index, `${text} `.indexOf(" ", index + words.length) - 1);
      return stem !== "" && [" ", HALF_DRAWN].some((last) => earlier?.[line]?.startsWith(stem + last, index));
    }),
  );
}

/** Whether every place that shows the words is still being printed. `later` has the rows of each coming frame. */
export function isBeingPrinted(
  words: string,
  row: number | undefined,
  { before, now, later }: { before?: Rows; now: Rows; later: readonly Rows[] },
  characterFrames: number,
): boolean {
  const [earlier, coming] = [before && linesOf(before, row), later.map((rows) => linesOf(rows, row))];
  return linesOf(now, row).every((text, line) =>
    [...text.matchAll(wholeWords(words, "g"))].every(({ index }) =>
      isStage(words, index, {
        before: earlier?.[line],
        now: text,
        later: coming.map((lines) => lines[line] ?? ""),
        characterFrames,
      }),
    ),
  );
}

/**
 * Whether the words may be there with something drawn over a part of them. `isDrawing` is asked of each character that
 * differs. At least half of the letters, and two, must still be plain.
 */
export function isOverdrawn(
  rows: Rows,
  words: string,
  row: number | undefined,
  isDrawing: (character: string, place: { line: number; start: number; index: number }) => boolean,
): boolean {
  const wanted = [...words];
  const least = Math.max(2, wanted.filter((character) => character !== " ").length / 2);
  return (row === undefined ? [...rows.entries()] : [[row, rows[row] ?? ""] as const]).some(([line, text]) => {
    const cells = [...text];
    return cells.some((_, start) => {
      let [plain, drawn] = [0, 0];
      for (const [index, character] of wanted.entries()) {
        const found = cells[start + index];
        if (found === character) plain += Number(character !== " ");
        else if (found !== undefined && isDrawing(found, { line, start, index })) drawn++;
        else return false;
      }
      return drawn > 0 && plain >= least;
    });
  });
}
