/** A table's handshake: rows go to the guest a batch at a time, and its answers come back. */

import { decode, decodeFields, encode, offsetOf, sharedBytes } from "../../driver/block.ts";
import { addressText } from "../../driver/events.ts";
import type { Row, Sample } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import type { RunContext } from "../../judge/context.ts";
import type { TableStep } from "./questions.ts";
import { type Answerer, explainRow, junkFor, type Question } from "./questions.ts";

export class Handshake implements Answerer {
  readonly size: number;
  private readonly ready: { readonly sample: Sample; readonly bytes: Uint8Array };
  private readonly outputAt: number;
  private readonly inputAt: number;

  /** Waits for the guest to be ready. */
  constructor(
    private readonly context: RunContext,
    private readonly action: TableStep,
  ) {
    const { driver, setting } = context;
    const observer = setting.observer!;
    const { input } = setting.table!;
    const what = input ? "the guest's start of the handshake" : "the table";
    const ready = context.observe({ observer, fresh: false, input }, driver.frame + action.within, what);
    this.size = observer.records.count;
    this.ready = ready;
    this.outputAt = ready.sample.at!;
    this.inputAt = ready.observation.input?.at ?? 0;
    const place = (at: number): string => `address ${addressText(setting.model, at)}`;
    const overlap = input && sharedBytes([observer, this.outputAt], [input, this.inputAt], place);
    if (overlap) throw new Failure("error", overlap);
  }

  /** The guest's answers to one batch. With no input, it has given them already. */
  ask(batch: readonly Question[]): Row[] {
    const { context } = this;
    const observer = context.setting.observer!;
    const { sample, bytes } = context.setting.table!.input ? this.exchange(batch) : this.ready;
    sample.rows = batch.map((question, record) => ({ ...question, observed: decodeFields(observer, bytes, record) }));
    return sample.rows;
  }

  explain(row: Row): string {
    const { observer, table } = this.context.setting;
    const { expected, observed } = row;
    const untouched = (table!.input ? observer!.fields : []).filter(
      (field) => field.name in expected && observed[field.name] === decode(field, junkFor(field, expected)),
    );
    return explainRow(row, untouched);
  }

  private exchange(batch: readonly Question[]): { sample: Sample; bytes: Uint8Array } {
    const { context, outputAt, inputAt } = this;
    const { driver, setting } = context;
    const observer = setting.observer!;
    const input = setting.table!.input!;
    const sent = driver.frame;
    for (let record = 0; record < this.size; record++) {
      // A short batch repeats its last row.
      const { given, expected } = batch[record] ?? batch.at(-1)!;
      for (const field of observer.fields)
        driver.write(outputAt + offsetOf(observer, field, record), junkFor(field, expected));
      for (const field of input.fields)
        driver.write(inputAt + offsetOf(input, field, record), encode(field, given[field.name]!));
    }
    for (const { offset, bytes } of input.marker) driver.write(inputAt + offset, bytes);

    const what = batch.length === 1 ? `row ${batch[0]!.row}` : `rows ${batch[0]!.row} to ${batch.at(-1)!.row}`;
    const limit = sent + this.action.within;
    const { observation, sample, bytes } = context.observe({ observer, fresh: true, input }, limit, what);
    sample.sent = sent;
    // The junk and the row would have been left behind, and the answer could be an old one.
    if (sample.at !== outputAt || observation.input!.at !== inputAt)
      throw new Failure("error", `the observer or the input moved in memory during ${what}`);
    return { sample, bytes };
  }
}
