/** Runs of a table's rows that the record will not keep. */

import type { Fields } from "../../driver/block.ts";
import type { RowSummary } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import { shrink } from "../../generate/shrink.ts";
import type { RunContext } from "../../judge/context.ts";
import { type Answerer, isWrong, type Question, questionsFor } from "./questions.ts";

/** How a batch failed, and the first of its rows that may be to blame. */
interface FailedBatch {
  readonly kind: Failure["kind"];
  readonly suspect: number;
}

export class Trials {
  private readonly samplesKept: number;
  private readonly forgetEvents: () => void;

  constructor(
    private readonly context: RunContext,
    private readonly oracle: string,
    private readonly answerer: Answerer,
    private readonly rewindGuest: () => void,
  ) {
    const { entry, endings } = context;
    const { unclaimed } = endings;
    const events = entry.events && [...entry.events];
    this.samplesKept = entry.samples!.length;
    this.forgetEvents = () => {
      entry.events = events && [...events];
      endings.unclaimed = unclaimed;
    };
  }

  /** Leaves the guest ready for the row that the record is to keep, if there is one. */
  run(questions: readonly Question[]): RowSummary {
    const { size } = this.answerer;
    const { held, failed } = this.sendUntilFailure(questions);
    if (!failed) return { held };

    const suspects = questions.slice(held + failed.suspect, held + size).map(({ given }) => given);
    const culprit = this.firstFailingAlone(suspects, failed.kind);
    const { domain } = this.context.setting.table!.generated!;
    const shrunk = culprit && shrink(domain, culprit, (rows) => this.firstFailing(rows, failed.kind));
    this.rewind();
    if (shrunk) return { held: held + failed.suspect + suspects.indexOf(culprit), shrunk };
    this.sendUntilFailure(questions.slice(0, held));
    return { held };
  }

  holdAfresh(questions: readonly Question[]): boolean {
    const { failed } = this.sendUntilFailure(questions);
    this.rewind();
    return !failed;
  }

  private sendUntilFailure(questions: readonly Question[]): { held: number; failed?: FailedBatch } {
    const { size } = this.answerer;
    for (let held = 0; held < questions.length; held += size) {
      const failed = this.send(() => questions.slice(held, held + size));
      if (failed) return { held, failed };
    }
    return { held: questions.length };
  }

  private firstFailing(rows: readonly Fields[], kind: Failure["kind"]): Fields | undefined {
    const { size } = this.answerer;
    for (let first = 0; first < rows.length; first += size) {
      const batch = rows.slice(first, first + size);
      const suspect = batch.length === 1 ? 0 : this.sendAfresh(batch)?.suspect;
      const found = suspect === undefined ? undefined : this.firstFailingAlone(batch.slice(suspect), kind);
      if (found) return found;
    }
    return undefined;
  }

  private firstFailingAlone(rows: readonly Fields[], kind: Failure["kind"]): Fields | undefined {
    return rows.find((row) => this.sendAfresh([row])?.kind === kind);
  }

  private sendAfresh(rows: readonly Fields[]): FailedBatch | undefined {
    this.rewind();
    return this.send(() => questionsFor(this.context, this.oracle, rows));
  }

  private send(batch: () => readonly Question[]): FailedBatch | undefined {
    try {
      const suspect = this.answerer.ask(batch()).findIndex(isWrong);
      return suspect < 0 ? undefined : { kind: "mismatch", suspect };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { kind: error.kind, suspect: 0 };
    } finally {
      this.context.entry.samples!.length = this.samplesKept;
    }
  }

  private rewind(): void {
    this.rewindGuest();
    this.forgetEvents();
  }
}
