import { InputError, type Model } from "../../machines/machine.ts";
import { duration, integer, keys, shorthand, text } from "../base/schema.ts";
import { Failure } from "../driver/failure.ts";
import { isStrayListing } from "../driver/system-text.ts";
import type { View } from "../driver/view.ts";
import { hasWords, isShown } from "../driver/words.ts";
import type { RunContext } from "../judge/context.ts";
import { defineStep } from "../judge/define-step.ts";

/** In frames. It is longer than a slow redraw, and than the dark half of a blink. */
const DEFAULT_GONE_FOR = 50;

const STRAY_LISTING = "had only the listing of the program, which had ended,";

/** A program's own font can give these the shapes of digits, and they are then read as those. */
const AS_DIGITS: Readonly<Record<string, string>> = { O: "0", I: "1", l: "1", S: "5" };
const blurred = (text: string): string => text.replace(/./g, (character) => AS_DIGITS[character] ?? character);

/** Whether `words` would have been read from this step's view, had they been in it. */
function areLegible({ model, entry, learnt }: RunContext, words: string, row: number | undefined): boolean {
  const { drawingMark } = model.screen;
  const rows = entry.view!.rows().map(blurred);
  const isAllText = drawingMark && !drawingMark.test(row === undefined ? rows.join("") : (rows[row] ?? ""));
  const isPlainlyAbsent = isAllText && !hasWords(rows, blurred(words), row);
  const waitedForThemToGo = entry.view!.frame > entry.from;
  return (
    isPlainlyAbsent || waitedForThemToGo || [...learnt.views, entry.view!].some((view) => hasWords(view.rows(), words))
  );
}

/** Refuses words, or a row, that the screen could never have. */
export function checkWords({ screen }: Model, words: readonly string[], row: number | undefined): void {
  if (words.length === 0 || words.some((each) => !each.trim()))
    throw new InputError("a screen step needs words that it `shows` or `hides`");
  for (const each of words) screen.checkReadable(each);
  if (row !== undefined && row >= screen.textRows)
    throw new InputError(`the screen's rows are 0 to ${screen.textRows - 1}`);
}

export const screen = defineStep({
  description: "Waits for words to be on the screen, or off it and to stay off `for` 50 frames",
  forms: ["GAME OVER", "{ shows, hides, row, within, for }"],
  schema: shorthand(
    "shows",
    keys({
      shows: text.optional(),
      hides: text.optional(),
      row: integer().optional(),
      within: duration.optional(),
      for: duration.optional(),
    }),
  ),
  plan({ shows, hides, row, within, for: lasting }, planner) {
    checkWords(
      planner.model,
      [shows, hides].filter((each) => each !== undefined),
      row,
    );
    if (lasting && !hides) throw new InputError("`for` is how long words stay off the screen, so it needs `hides`");
    const gone = lasting ? planner.frames(lasting) : undefined;
    return { shows, hides, row, within: planner.withinFromZero(within), for: gone };
  },
  traits: () => ({ checks: true, remote: ["picture"] }),
  run(context, { shows, hides, row, within, for: frames = DEFAULT_GONE_FOR }) {
    const { driver, entry } = context;
    const limit = entry.from + within;
    const reappearance =
      hides === undefined ? undefined : { frames, isIn: (view: View) => hasWords(view.rows(), hides, row) };
    const complaint = (view: View): string | undefined => {
      if (isStrayListing(driver, view.rows())) return STRAY_LISTING;
      if (shows !== undefined && !isShown(driver, view, shows, row)) return `did not show "${shows}"`;
      if (hides !== undefined && !view.hasPicture) return `had no picture, to show that "${hides}" had gone,`;
      return reappearance?.isIn(view) ? `still showed "${hides}"` : undefined;
    };

    const view = driver.awaitView((each) => !complaint(each), limit, reappearance);
    entry.view = view;
    const where = row === undefined ? "the screen" : `row ${row}`;
    if (view.frame > limit) {
      throw new Failure("unmet", `${where} showed "${hides}" again after ${view.frame - entry.from} frames`, {
        details: [
          `Words must stay off for ${frames} frames, so that a redraw is not taken for their going. \`for\` sets that`,
        ],
      });
    }
    const unmet = complaint(view);
    const details = unmet === STRAY_LISTING ? ["To type at the editor, put a `report` step first"] : [];
    if (unmet) throw new Failure("unmet", `${where} ${unmet} after ${within} frames`, { details });
    if (hides !== undefined && shows === undefined && !areLegible(context, hides, row)) {
      throw new Failure(
        "error",
        `"${hides}" has not been read in this run, so ${where} may have it in unreadable lettering`,
        {
          details: [
            "Have an earlier step show it, or give this one a `shows` of other words in the same lettering, or use a screenshot",
          ],
        },
      );
    }
  },
});
