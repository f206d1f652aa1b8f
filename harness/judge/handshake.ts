/** A table's handshake: rows go to the guest a batch at a time, and its answers come back. */

import type { ActionOf } from "../case/plan.ts";
import type { Row, Sample } from "../evidence/format.ts";
import { decode, decodeFields, encode, offsetOf, sharedBytes } from "../observe/block.ts";
import { addressText } from "../report/events.ts";
import { Failure } from "./failure.ts";
import type { Hearing } from "./hearing.ts";
import { type Answerer, explainRow, junkFor, type Question } from "./questions.ts";

export class Handshake implements Answerer {
  readonly size: number;
  private readonly ready: { readonly sample: Sample; readonly bytes: Uint8Array };
  private readonly outputAt: number;
  private readonly inputAt: number;

  /** Waits for the guest to be ready. */
  constructor(
    private readonly hearing: Hearing,
    private readonly action: ActionOf<"table">,
  ) {
    const { witness, plan } = hearing;
    const observer = plan.observer!;
    const { input } = plan.table!;
    const what = input ? "the guest's start of the handshake" : "the table";
    const ready = hearing.observe({ observer, fresh: false, input }, witness.frame + action.within, what);
    this.size = observer.records.count;
    this.ready = ready;
    this.outputAt = ready.sample.at!;
    this.inputAt = ready.sighting.input?.at ?? 0;
    const place = (at: number): string => `address ${addressText(plan.model, at)}`;
    const overlap = input && sharedBytes([observer, this.outputAt], [input, this.inputAt], place);
    if (overlap) throw new Failure("error", overlap);
  }

  /** The guest's answers to one batch. With no input, it has given them already. */
  ask(batch: readonly Question[]): Row[] {
    const { hearing } = this;
    const observer = hearing.plan.observer!;
    const { sample, bytes } = hearing.plan.table!.input ? this.exchange(batch) : this.ready;
    sample.rows = batch.map((question, record) => ({ ...question, observed: decodeFields(observer, bytes, record) }));
    return sample.rows;
  }

  explain(row: Row): string {
    const { observer, table } = this.hearing.plan;
    const { expected, observed } = row;
    const untouched = (table!.input ? observer!.fields : []).filter(
      (field) => field.name in expected && observed[field.name] === decode(field, junkFor(field, expected)),
    );
    return explainRow(row, untouched);
  }

  private exchange(batch: readonly Question[]): { sample: Sample; bytes: Uint8Array } {
    const { hearing, outputAt, inputAt } = this;
    const { witness, plan } = hearing;
    const observer = plan.observer!;
    const input = plan.table!.input!;
    const sent = witness.frame;
    for (let record = 0; record < this.size; record++) {
      // A short batch repeats its last row.
      const { given, expected } = batch[record] ?? batch.at(-1)!;
      for (const field of observer.fields)
        witness.write(outputAt + offsetOf(observer, field, record), junkFor(field, expected));
      for (const field of input.fields)
        witness.write(inputAt + offsetOf(input, field, record), encode(field, given[field.name]!));
    }
    for (const { offset, bytes } of input.marker) witness.write(inputAt + offset, bytes);

    const what = batch.length === 1 ? `row ${batch[0]!.row}` : `rows ${batch[0]!.row} to ${batch.at(-1)!.row}`;
    const limit = sent + this.action.within;
    const { sighting, sample, bytes } = hearing.observe({ observer, fresh: true, input }, limit, what);
    sample.sent = sent;
    // The junk and the row would have been left behind, and the answer could be an old one.
    if (sample.at !== outputAt || sighting.input!.at !== inputAt)
      throw new Failure("error", `the observer or the input moved in memory during ${what}`);
    return { sample, bytes };
  }
}
