/** Waits for a screen that is current and has settled, as rules 4 and 5 ask. */

import type { Driver, DriverState, Reading, ScreenOutcome, ScreenWait } from "./driver.ts";
import type { Future } from "./future.ts";
import { addedRows, answersIn, endsLine, hasScrolledByTurn, isTranscript, isUnchanged } from "./transcript.ts";
import { type DisplayView, forNewDisplays, type View } from "./view.ts";

export interface ScreenHost {
  readonly driver: Pick<Driver, "frame" | "model" | "passTo"> & {
    view(): DisplayView;
    reading(view?: View): Reading;
    poll<Answer>(limit: number, ask: () => Answer | undefined): Answer | undefined;
  };
  readonly lastKey: DriverState["lastKey"];
  readonly entered: DriverState["entered"];
  readonly lastScreen: DriverState["lastScreen"];
  /** Whether a console shows what is typed. */
  readonly isAtConsole: boolean;
  /** Absent on another emulator, and where the screen holds just what a step has run the CPU to draw. */
  future(): Future | undefined;
  /** Until the program has acted on these keys. */
  framesToAnswer(keys: readonly string[]): number;
}

/** The screen after `frames`, or at `limit` if that is sooner. */
function screenAfter(host: ScreenHost, frames: number, limit: number): DisplayView | undefined {
  const ahead = Math.min(frames, limit - host.driver.frame);
  return ahead > 0 ? host.future()!.screenAfter(ahead) : undefined;
}

function comingRows({ driver, future }: ScreenHost, frames: number): Reading["rows"][] {
  const views = future()?.screens(driver.view(), (viewAfter) =>
    Array.from({ length: frames * (driver.model.screen.slowness ?? 1) }, (_, at) => viewAfter(at + 1)),
  );
  let rows: Reading["rows"] = [];
  const isNew = forNewDisplays(() => true);
  return (views ?? []).map((view) => {
    if (isNew(view)) rows = driver.reading(view).rows;
    return rows;
  });
}

/** When something reappears, if it does. */
const frameOf = (
  { driver, future }: ScreenHost,
  { frames, isIn }: NonNullable<ScreenWait["reappearance"]>,
): number | undefined => future()?.frameThat((view) => isIn(driver.reading(view)), frames);

/** Whether only the lines that `answer` adds may satisfy the wait. */
function needsNewLines(host: ScreenHost, wait: ScreenWait, answer: View): boolean {
  const { driver, lastKey, entered = [], isAtConsole } = host;
  if (!wait.newLinesIf || entered[0] !== lastKey!.view) return false;
  const screens = [answer, ...entered].map((view) => driver.reading(view).rows);
  if (isAtConsole && hasScrolledByTurn(screens, lastKey!.view.rows(), answer.rows())) return false;
  const [, earlier] = answersIn(screens.slice(1), isAtConsole);
  if (!earlier) return false;
  const isOld = wait.accepts({ view: answer, rows: earlier });
  // A line that is refused without a word leaves the question standing, but nothing older.
  const needsAnswer = endsLine(driver.model, lastKey!.keys) && (isOld || wait.newLinesIf !== "old");
  if (needsAnswer && isTranscript(screens)) return true;
  return (needsAnswer || isOld || wait.newLinesIf === "saw") && isTranscript(answersIn(screens, isAtConsole));
}

export function awaitScreen(host: ScreenHost, wait: ScreenWait, limit: number): ScreenOutcome {
  const { accepts, printingFrames, isUnsettled, outlastsKey, refusesNew } = wait;
  const { driver, lastKey } = host;
  const atKey = lastKey && host.future() ? driver.reading(lastKey.view) : undefined;
  const wasAccepted = atKey && !lastKey!.isWaitedOut && accepts(atKey);
  // A screen that would have done before the key is no sign that the program has acted on that.
  const [mayBeStale, mayReappear] = [wasAccepted && outlastsKey, wasAccepted && wait.reappearance?.awaitsAnswer];
  const toAnswer = mayBeStale || mayReappear ? host.framesToAnswer(lastKey!.keys) : 0;
  const least = mayReappear ? toAnswer : 0;
  const reappearance = wait.reappearance && { ...wait.reappearance, frames: Math.max(wait.reappearance.frames, least) };
  if (refusesNew && atKey && !reappearance!.isIn(atKey)) {
    const frame = reappearance!.isIn(driver.reading()) ? driver.frame : frameOf(host, reappearance!);
    driver.passTo(frame ?? 0);
    if (frame !== undefined) return { ...driver.reading(), isNew: true };
  }
  const answer = mayBeStale ? screenAfter(host, toAnswer, limit) : undefined;
  const whole = mayBeStale ? (answer ?? host.lastScreen) : undefined;
  const isAddedOnly = whole !== undefined && needsNewLines(host, wait, whole);
  const read = (view: View): Reading => {
    const { rows } = driver.reading(view);
    // Until a line has been added, all is old.
    const added = (): readonly string[] =>
      addedRows(atKey!.rows, rows) ??
      (view.frame <= whole!.frame + driver.model.endings.frames || isUnchanged(atKey!.rows, rows)
        ? rows.map(() => "")
        : rows);
    return { view, rows: isAddedOnly ? added() : rows };
  };
  const last = isAddedOnly ? whole : answer;
  const wasStale = last !== undefined && !accepts(read(last));
  if (wasStale) driver.passTo(last.frame);
  for (;;) {
    /** `before` is the last text that differed, since FLASH or a sprite can change only the picture. */
    let rows: { before?: Reading["rows"]; now: Reading["rows"] } | undefined;
    let unsettled = false;
    const isWanted = forNewDisplays((view) => {
      const reading = read(view);
      if (rows?.now.join() !== reading.rows.join()) rows = { before: rows?.now, now: reading.rows };
      unsettled = false;
      if (!accepts(reading)) return false;
      unsettled = isUnsettled?.({ ...rows, later: comingRows(host, printingFrames?.(rows) ?? 0) }) ?? false;
      return !unsettled;
    });
    const found = driver.poll(limit, () => isWanted(driver.view()) || undefined);
    const returnFrame = found && reappearance && frameOf(host, reappearance);
    if (returnFrame === undefined)
      return { ...read(driver.view()), unsettled: unsettled || undefined, wasStale, isAddedOnly };
    driver.passTo(returnFrame);
  }
}
