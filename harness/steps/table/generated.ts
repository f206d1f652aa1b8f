/**
 * A table of generated rows. The record keeps a summary of those that held. A row that fails is shrunk, with the guest
 * put back each time to where the table began, and is then sent once more, for the record.
 */

import type { Fields } from "../../driver/block.ts";
import type { Row, RowSummary } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import { digestOfRows, rowText } from "../../generate/domain.ts";
import { shrink } from "../../generate/shrink.ts";
import type { RunContext } from "../../judge/context.ts";
import type { TableStep } from "./questions.ts";
import { type Answerer, hasWrongValue, isWrong, type Question, questionsFor } from "./questions.ts";

/** How a batch failed, and the first of its rows that may be to blame. */
interface FailedBatch {
  readonly kind: Failure["kind"];
  readonly suspect: number;
}

/** Runs of rows that the record will not keep. */
class Trials {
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

export function judgeGenerated(
  context: RunContext,
  { oracle }: TableStep,
  answerer: Answerer,
  questions: readonly Question[],
): void {
  const { driver, entry, setting } = context;
  const { held, shrunk } = driver.summarise((rewind) => new Trials(context, oracle, answerer, rewind).run(questions));
  // The rows that held were answered as expected, so this is also a digest of what was observed.
  const answers = questions.slice(0, held).map(({ expected }) => expected);
  const allHeld = held >= questions.length;
  entry.generated = { held: answers.length, answers: digestOfRows(answers), frame: driver.frame };
  if (allHeld) return;
  entry.generated.shrunk = shrunk;

  const batch = shrunk
    ? [{ ...questionsFor(context, oracle, [shrunk])[0]!, row: held + 1 }]
    : questions.slice(held, held + answerer.size);
  const generated = `generated row ${held + 1} of ${questions.length}, from seed ${setting.table!.generated!.seed}`;
  const advice = shrunk
    ? [`${generated}, was ${rowText(questions[held]!.given)}. Shrunk, to paste into rows:`, `- ${rowText(shrunk)}`]
    : [`from ${generated}, the batch fails only after the rows before it, so it has not been shrunk`];
  let wrong: Row | undefined;
  try {
    wrong = answerer.ask(batch).find(isWrong);
    if (!wrong) throw new Failure("error", "a generated row failed, but held when it was sent again");
    const message = `the oracle ${oracle} disagrees with the generated row ${rowText(wrong.given)}`;
    throw new Failure("mismatch", message, { details: [answerer.explain(wrong)] });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw error.withDetails([...advice, ...(wrong && !hasWrongValue(wrong) ? [] : (answerer.advice ?? []))]);
  }
}
