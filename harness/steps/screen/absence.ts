/** Words that cannot be read are not known to be absent. */

import { Failure } from "../../driver/failure.ts";
import { rule } from "../../driver/rules.ts";
import { hasWords, isOverdrawn } from "../../driver/words.ts";
import type { RunContext } from "../../judge/context.ts";

/** A program's own font can give these the shapes of digits, and they are then read as those. */
const AS_DIGITS: Readonly<Record<string, string>> = { O: "0", I: "1", l: "1", S: "5" };
const blurred = (text: string): string => text.replace(/./g, (character) => AS_DIGITS[character] ?? character);

const isLetter = (character = ""): boolean => /[a-z]/i.test(character);

/** Whether something may be drawn over a part of the words. */
export function mayBeOverdrawn(context: RunContext, rows: readonly string[], words: string, row?: number): boolean {
  const { drawingMark } = context.model.screen;
  if (drawingMark) return isOverdrawn(rows, words, row, (character) => drawingMark.test(character));
  // Where a drawing is read as blank, it shows as a gap in a word, at a place where an earlier step read that word.
  return isOverdrawn(rows, words, row, (character, { line, start, index }) => {
    const keepsALetter = (step: number): boolean => {
      for (let at = index + step; isLetter(words[at]); at += step)
        if (rows[line]![start + at] === words[at]) return true;
      return false;
    };
    return (
      character === " " &&
      isLetter(words[index]) &&
      (keepsALetter(-1) || keepsALetter(1)) &&
      context.learnt.views.some((view) => view.rows()[line]?.startsWith(words, start))
    );
  });
}

export const ambiguous = (message: string, advice: string): Failure =>
  new Failure("error", message, {
    details: [rule(4, `A reading that is ambiguous never counts as absence. ${advice}`)],
  });

/** Whether `words` would have been read from this step's view, had they been in it. */
export function areLegible({ model, entry, learnt }: RunContext, words: string, row: number | undefined): boolean {
  const { drawingMark } = model.screen;
  const view = entry.view!;
  const rows = view.rows().map(blurred);
  const isAllText = drawingMark && !drawingMark.test(row === undefined ? rows.join("") : (rows[row] ?? ""));
  const isPlainlyAbsent = isAllText && !hasWords(rows, blurred(words), row);
  const waitedForThemToGo = view.frame > entry.from;
  return isPlainlyAbsent || waitedForThemToGo || [...learnt.views, view].some((each) => hasWords(each.rows(), words));
}
