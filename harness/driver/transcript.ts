/** Tells the new part of a screen to which a program only adds lines, as a text adventure or a quiz does. */

type Rows = readonly string[];

/** A Sinclair's INPUT comes and goes in these last rows. */
const INPUT_ROWS = 2;

/** `rows` with spaces in place of what `earlier` had, if all of that is still there or has scrolled off, and there is more. */
export function addedRows(earlier: Rows, rows: Rows): string[] | undefined {
  const old = earlier.slice(0, -INPUT_ROWS).map((text) => text.trimEnd());
  const last = old.findLastIndex(Boolean);
  // A window's lines scroll off below the top of the screen.
  const top = rows.findIndex((text) => text.trim());
  for (let scrolled = 0; top >= 0 && scrolled <= last - top; scrolled++) {
    const kept = old.slice(scrolled);
    if (!kept.every((text, row) => (scrolled > 0 && row < top) || rows[row]!.startsWith(text))) continue;
    const added = rows.map((text, row) => text.slice(kept[row]?.length).padStart(text.length));
    return added.slice(last - scrolled + 1, -INPUT_ROWS).some((text) => text.trim()) ? added : undefined;
  }
  return undefined;
}
