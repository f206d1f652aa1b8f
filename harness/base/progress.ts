import { grouped } from "./numbers.ts";
import { inert } from "./text.ts";

/** One line on stderr that says how far the cases have got. It appears only on a terminal. */
export class ProgressLine {
  private done = 0;

  constructor(private readonly total: number) {
    this.show("");
  }

  running(file: string, run: string, frame: number): void {
    this.show(`${file} ${run}, frame ${grouped(frame)}`);
  }

  /** Takes the line away while `print` writes a case's result. */
  caseEnded(print: () => void): void {
    this.clear();
    print();
    this.done++;
    this.show("");
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write("\r\x1b[K");
  }

  private show(activity: string): void {
    if (!process.stderr.isTTY) return;
    this.clear();
    // The cursor goes back to the margin, so that any other message overwrites the line.
    process.stderr.write(
      `${`[${this.done}/${this.total}] ${inert(activity)}`.slice(0, (process.stderr.columns || 80) - 1)}\r`,
    );
  }
}
