/** The steps that judge the screen: its words, and its pixels. */

import type { Model } from "../../machines/machine.ts";
import type { ActionOf } from "../case/plan.ts";
import { describeDifference, pixelHash, type Rgba } from "../evidence/pictures.ts";
import { sha256 } from "../files.ts";
import { RasterView, type View } from "../observe/view.ts";
import { type Aftermath, isStrayListing, withoutReport } from "./aftermath.ts";
import { asFailure, Failure } from "./failure.ts";
import type { Hearing } from "./hearing.ts";
import { judgePixels } from "./pixels.ts";
import { wholeWords } from "./words.ts";

/** In frames. It is longer than a slow redraw, and than the dark half of a blink. */
const DEFAULT_GONE_FOR = 50;

const STRAY_LISTING = "had only the listing of the program, which had ended,";

function withWholeNumbers(text: string, row: number, rows: readonly string[]): string {
  const before = /^\d/.test(text) ? /\d*$/.exec(rows[row - 1] ?? "")![0] : "";
  const after = /\d$/.test(text) ? /^\d*/.exec(rows[row + 1] ?? "")![0] : "";
  return before + text + after;
}

/** Printing runs on from the end of one row to the start of the next. */
function isOn(words: string, lines: readonly string[], rows: readonly string[], row: number | undefined): boolean {
  const pattern = wholeWords(words);
  return (row === undefined ? [...lines, rows.join("")] : [rows[row] ?? ""]).some((text) => pattern.test(text));
}

const hasWords = (view: View, words: string, row?: number): boolean => isOn(words, view.rows(), view.rows(), row);

/** A number may run on too, and half of one is not shown. */
export function isShown(
  model: Model,
  view: View,
  aftermath: Aftermath | undefined,
  words: string,
  row: number | undefined,
): boolean {
  const rows = row === undefined ? withoutReport(model, view.rows(), aftermath, words) : view.rows();
  return isOn(words, rows.map(withWholeNumbers), rows, row) && !isStrayListing(model, view.rows(), aftermath);
}

/** A program's own font can give these the shapes of digits, and they are then read as those. */
const AS_DIGITS: Readonly<Record<string, string>> = { O: "0", I: "1", l: "1", S: "5" };
const blurred = (text: string): string => text.replace(/./g, (character) => AS_DIGITS[character] ?? character);

/** Whether `words` would have been read from this step's view, had they been in it. */
function areLegible({ plan, entry, journal }: Hearing, words: string, row: number | undefined): boolean {
  const { drawingMark } = plan.model;
  const rows = entry.view!.rows().map(blurred);
  const isAllText = drawingMark && !drawingMark.test(row === undefined ? rows.join("") : (rows[row] ?? ""));
  const isPlainlyAbsent = isAllText && !isOn(blurred(words), rows, rows, row);
  const waitedForThemToGo = entry.view!.frame > entry.from;
  return isPlainlyAbsent || waitedForThemToGo || journal.some(({ view }) => view && hasWords(view, words));
}

export function judgeScreen(hearing: Hearing, action: ActionOf<"screen">): void {
  const { witness, entry, reports } = hearing;
  const { model } = hearing.plan;
  const { shows, hides, row, within, for: frames = DEFAULT_GONE_FOR } = action;
  const limit = entry.from + within;
  const relapse = hides === undefined ? undefined : { frames, isIn: (view: View) => hasWords(view, hides, row) };
  const complaint = (view: View): string | undefined => {
    if (isStrayListing(model, view.rows(), reports.aftermath)) return STRAY_LISTING;
    if (shows !== undefined && !isShown(model, view, reports.aftermath, shows, row)) return `did not show "${shows}"`;
    if (hides !== undefined && !view.hasPicture) return `had no picture, to show that "${hides}" had gone,`;
    return relapse?.isIn(view) ? `still showed "${hides}"` : undefined;
  };

  const view = witness.awaitView((each) => !complaint(each), limit, relapse);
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
  if (hides !== undefined && shows === undefined && !areLegible(hearing, hides, row)) {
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
}

function judgeReference({ witness, entry }: Hearing, action: ActionOf<"screenshot">, actual: Rgba): void {
  const { name } = action;
  const view = witness.referenceView(action.reference!);
  entry.reference = { program: sha256(action.reference!.build().image), view, pixels: view.shotHash(action) };
  if (entry.reference.pixels === entry.pixels) return;
  // A record has only the hash of a raster.
  const expected = view instanceof RasterView ? undefined : view.shot(action);
  const difference = expected ? describeDifference(expected, actual) : "differs";
  throw new Failure("mismatch", `the reference disagrees with the picture "${name}", which ${difference}`, {
    pictures: { name, expected, actual },
  });
}

export function judgeScreenshot(hearing: Hearing, action: ActionOf<"screenshot">): void {
  const { name, oracle } = action;
  const { witness, entry } = hearing;
  const view = witness.view(name);
  const actual = asFailure(() => view.shot(action));
  hearing.pictures.set(name, actual);
  entry.view = view;
  entry.pixels = pixelHash(actual);
  if (oracle) judgePixels(hearing, name, oracle, actual, action);
  if (action.reference) judgeReference(hearing, action, actual);

  const expected = hearing.expectedPicture(name);
  if (expected === "any") return;
  if (!expected) {
    throw new Failure("error", `no picture "${name}" is retained. Look at this one, then keep it with --update`, {
      pictures: { name, actual },
    });
  }
  const difference = describeDifference(expected, actual);
  if (difference)
    throw new Failure("mismatch", `the picture "${name}" ${difference}`, { pictures: { name, expected, actual } });
}
