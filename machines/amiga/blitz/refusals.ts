/** Gathers what stops a listing from compiling, so that all of it is told at once. */

import { InputError } from "../../machine.ts";

const MOST_CAUSES = 100;
const OTHER_LINES_SHOWN = 5;
/** As `refuse` and `lacking` write them. */
const MESSAGE = /^(.*?):(\d+): (.*?)\.( To test this program, .*)?$/s;

/** Ends the compilation, and is the last word on what was refused. */
class AllRefusals extends InputError {}

/** Leaves a statement that depends on something which has been refused already. */
export class AlreadyRefused extends Error {}

interface Cause {
  readonly file: string;
  readonly lines: Set<number>;
  readonly text: string;
}

const ascending = (a: number, b: number): number => a - b;

export class Refusals {
  private readonly causes = new Map<string, Cause>();
  private advice = "";

  /** `files` gives the order in which they are told. */
  constructor(private readonly files: readonly string[] = []) {}

  get any(): boolean {
    return this.causes.size > 0;
  }

  /** Does `work`. If that is refused, notes why and goes on with `instead`. */
  attempt<Result>(work: () => Result, instead: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof AlreadyRefused)) this.note(error);
      return instead();
    }
  }

  /** Notes what `check` refuses, if anything. */
  survive(check: () => void): void {
    this.attempt(check, () => undefined);
  }

  /** Does `work`, and stops at its refusal. */
  require<Result>(work: () => Result): Result {
    return this.attempt(work, () => this.stop());
  }

  /** Tells all that has been noted. */
  stop(ending: readonly string[] = []): never {
    const told = [...this.causes.values()]
      .map(({ file, lines, text }) => ({ file, text, lines: [...lines].sort(ascending) }))
      .sort((a, b) => this.files.indexOf(a.file) - this.files.indexOf(b.file) || a.lines[0]! - b.lines[0]!)
      .map(({ file, text, lines: [first, ...others] }) => {
        const more = others.length > OTHER_LINES_SHOWN ? ` and ${others.length - OTHER_LINES_SHOWN} more` : "";
        const also = others.length > 0 ? ` (also at ${others.slice(0, OTHER_LINES_SHOWN).join(", ")}${more})` : "";
        return `${file}:${first}: ${text}${also}.`;
      });
    const lines = [...told, ...ending, this.advice].filter(Boolean);
    throw new AllRefusals(lines.join(told.length > 1 ? "\n" : " "));
  }

  private note(error: unknown): void {
    const found = error instanceof InputError && !(error instanceof AllRefusals) && MESSAGE.exec(error.message);
    if (!found) throw error;
    const [, file = "", line, text = "", advice] = found;
    const key = `${file}: ${text}`;
    if (!this.causes.has(key)) {
      if (this.causes.size === MOST_CAUSES) this.stop([`There are more than these ${MOST_CAUSES}.`]);
      this.causes.set(key, { file, text, lines: new Set() });
    }
    this.causes.get(key)!.lines.add(Number(line));
    this.advice = advice?.trim() ?? this.advice;
  }
}
