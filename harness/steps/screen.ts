import { InputError, type Model } from "../../machines/machine.ts";
import { duration, integer, keys, shorthand, text } from "../base/schema.ts";
import type { Reading } from "../driver/driver.ts";
import { ENDING_STEPS } from "../driver/events.ts";
import { Failure } from "../driver/failure.ts";
import { rule } from "../driver/rules.ts";
import { hasWords, isBeingPrinted, isShown, isSpeltOut } from "../driver/words.ts";
import { defineStep } from "../judge/define-step.ts";
import { DEFAULT_WITHIN } from "../judge/script.ts";
import { ambiguous, areLegible, isAllText, mayBeOverdrawn } from "./screen/absence.ts";

/** In frames. It is longer than a slow redraw, and than the dark half of a blink. */
const DEFAULT_GONE_FOR = 50;
const GONE_ADVICE =
  "Those words were left from before the last key, and went when the program acted on it. To see them, check before the key.";
const NOT_ADDED_ADVICE =
  "Those words are in an old line, and no line that answered the last key has them. To see the old one, put a `wait` first.";
/**
 * Longer than the wait between two characters of one PRINT, than one for digits to be worked out or for a BEEP, and than
 * those for a comma and three digits that are printed one at a time.
 */
const PRINTING_FRAMES = { character: 4, word: 16, speltOut: 64 };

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
  traits: () => ({ checks: true, awaitsProgram: true, watchesAnswer: true, remote: ["picture"] }),
  run(context, { shows, hides, row, within, for: lasting }) {
    const frames = lasting ?? DEFAULT_GONE_FOR;
    const { driver, entry, learnt } = context;
    const { shownWords = [], earlierWords = [] } = learnt;
    const limit = entry.from + within;
    const isAmbiguous = (reading: Reading): boolean =>
      hides !== undefined && driver.appliesRules && mayBeOverdrawn(context, reading, hides, row);
    const mayHave = (reading: Reading): boolean => hasWords(reading.rows, hides!, row) || isAmbiguous(reading);
    let hadBoth = false;
    const complaint = (reading: Reading): string | undefined => {
      if (shows !== undefined && !isShown(reading.rows, shows, row)) return `did not show "${shows}"`;
      if (hides === undefined) return undefined;
      if (!reading.view.hasPicture) return `had no picture, to show that "${hides}" had gone,`;
      hadBoth ||= shows !== undefined && mayHave(reading);
      return mayHave(reading) ? `still showed "${hides}"` : undefined;
    };

    const characterFrames = PRINTING_FRAMES.character * (driver.model.screen.slowness ?? 1);
    /** A character that the beam has caught while it is printed would be taken for unreadable lettering. */
    const isHalfDrawn = (now: Reading["rows"], next = now): boolean =>
      driver.frame < limit && !isAllText(driver.model, now, row) && isAllText(driver.model, next, row);
    const newLinesIf = earlierWords.includes(shows!) ? "saw" : learnt.sawLastAnswer ? "inTurn" : "old";
    const reading = driver.awaitScreen(
      {
        accepts: (each) => !complaint(each),
        printingFrames: (rows) =>
          PRINTING_FRAMES[shows === undefined ? "character" : isSpeltOut(shows, row, rows) ? "speltOut" : "word"],
        isUnsettled: (rows) =>
          shows === undefined
            ? isHalfDrawn(rows.now, rows.later[0])
            : isBeingPrinted(shows, row, rows, characterFrames),
        reappearance: hides === undefined ? undefined : { frames, awaitsAnswer: lasting === undefined, isIn: mayHave },
        outlastsKey: shows !== undefined,
        newLinesIf: hides === undefined ? newLinesIf : undefined,
        refusesNew:
          shows === undefined &&
          within === DEFAULT_WITHIN &&
          !shownWords.some((each) => each.includes(hides!) || hides!.includes(each)),
      },
      limit,
    );
    const { view, rows, unsettled, isNew, wasStale, isAddedOnly } = reading;
    if (shows !== undefined) learnt.shownWords = [...shownWords, shows];
    const ownText = [...rows.entries()].flatMap(([at, text]) =>
      text === view.rows()[at] ? [] : [[at, text.trimEnd()]],
    );
    Object.assign(entry, {
      view,
      unsettled,
      isNew,
      ownText: ownText.length > 0 ? Object.fromEntries(ownText) : undefined,
    });

    const where = row === undefined ? "the screen" : `row ${row}`;
    if (isAmbiguous(reading) && !hasWords(rows, hides!, row))
      throw ambiguous(
        `${where} may still have "${hides}", with something drawn over it`,
        "If that is what should be left, use a screenshot.",
      );
    if (isNew) {
      const advice = `If they are meant to come and go, put \`screen: ${hides}\` before this step.`;
      throw new Failure("mismatch", `${where} showed "${hides}", which it did not before the last key`, {
        details: [rule(4, advice)],
      });
    }
    if (view.frame > limit) {
      throw new Failure("unmet", `${where} showed "${hides}" again after ${view.frame - entry.from} frames`, {
        details: [
          `Words must stay off for ${frames} frames, so that a redraw is not taken for their going. \`for\` sets that`,
        ],
      });
    }
    const unmet = unsettled ? `did not show "${shows}"` : complaint(reading);
    if (unmet) {
      const isSystems =
        !isAddedOnly && shows !== undefined && !isShown(rows, shows, row) && isShown(view.rows(), shows, row);
      const step = ENDING_STEPS[driver.model.endings.kind];
      const details = [
        ...(hadBoth && !isShown(rows, shows!, row) ? [`It did for a time, but with "${hides}".`] : []),
        ...(shows !== undefined && hides !== undefined && !isShown(rows, shows, row) && mayHave(reading)
          ? [`It still showed "${hides}" too.`]
          : []),
        ...(unsettled
          ? [rule(5, "Those words were still being printed. Write all of them, or give a longer `within`.")]
          : []),
        ...(wasStale ? [rule(4, isAddedOnly ? NOT_ADDED_ADVICE : GONE_ADVICE)] : []),
        ...(isSystems
          ? [rule(4, `Those words are the system's. To check how the program ends, use \`${step}\`.`)]
          : []),
      ];
      throw new Failure("unmet", `${where} ${unmet} after ${within} frames`, { details });
    }
    // No redraw takes so long, so the step claims that something does not happen. A dead program would satisfy that.
    if (frames > DEFAULT_GONE_FOR) {
      driver.runToEndWithin(frames);
      driver.requireAlive(`within the ${frames} frames for which "${hides}" must stay off`);
    }
    // A command's windows close as it ends, whether or not it has ever wiped the words.
    const mayHaveClosed = driver.model.endings.kind !== "report" && view.frame - entry.from > DEFAULT_GONE_FOR;
    if (shows === undefined && mayHaveClosed && !context.nextStep?.traits.expects) {
      driver.runToEndWithin(DEFAULT_GONE_FOR);
      driver.requireNotEnded(`as "${hides}" went`);
    }
    if (hides !== undefined && shows === undefined && !areLegible(context, hides, row))
      throw ambiguous(
        `"${hides}" has not been read in this run, so ${where} may have it in unreadable lettering`,
        "Have an earlier step show it, or give this one a `shows` of other words in the same lettering, or use a screenshot.",
      );
  },
});
