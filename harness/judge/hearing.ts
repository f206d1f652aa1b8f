/** What the judge has learnt so far in one run, and the journal that becomes its record. */

import type { Plan } from "../case/plan.ts";
import { type Lookup, probeKey } from "../case/terms.ts";
import type { Input, Sample, StepRecord } from "../evidence/format.ts";
import { toHex } from "../evidence/hex.ts";
import type { Rgba } from "../evidence/pictures.ts";
import { type Block, decodeFields, type Fields, isIntact } from "../observe/block.ts";
import type { BlockRequest, Sighting, Witness } from "../observe/witness.ts";
import { Failure } from "./failure.ts";
import type { Oracles } from "./oracle.ts";
import { ReportKeeper } from "./reports.ts";

/** The picture that a screenshot must equal: "any" accepts it, and nothing means that none is retained. */
export type ExpectedPictures = (name: string) => Rgba | "any" | undefined;

export class Hearing {
  readonly journal: StepRecord[] = [];
  readonly pictures = new Map<string, Rgba>();
  readonly samples = new Map<string, { readonly frame: number; readonly fields: Fields }>();
  readonly inputs: Input[] = [];
  readonly reports: ReportKeeper;
  keysDown: readonly string[] = [];
  private latest: Fields | undefined;

  constructor(
    readonly plan: Plan,
    readonly witness: Witness,
    readonly oracles: Oracles,
    readonly expectedPicture: ExpectedPictures,
  ) {
    this.reports = new ReportKeeper(plan);
  }

  /** The record of the step in hand. */
  get entry(): StepRecord {
    return this.journal.at(-1)!;
  }

  beginStep(index: number): void {
    const { frame } = this.witness;
    this.journal.push({ action: this.plan.steps[index]!.action, from: frame, to: frame, verdict: "held" });
    this.reports.beginStep(index);
    this.witness.beginStep(index, {
      input: (input) => this.noteInput(input),
      event: (event) => {
        this.entry.events ??= [];
        this.entry.events.push(event);
        this.reports.hear(event);
      },
    });
  }

  noteInput(input: Input): void {
    this.inputs.push(input);
    this.entry.inputs ??= [];
    this.entry.inputs.push(input);
  }

  keep(sample: Sample): Sample {
    this.entry.samples ??= [];
    this.entry.samples.push(sample);
    return sample;
  }

  /** Waits for a complete block, and checks its guards. The sample is kept. */
  observe(
    request: BlockRequest,
    limit: number,
    what = "the observation",
  ): { sighting: Sighting; sample: Sample; bytes: Uint8Array } {
    const started = this.witness.frame;
    const sighting = this.witness.awaitBlock(request, limit);
    if (!sighting) {
      const why = this.witness.whyIncomplete(request);
      throw new Failure("timeout", `${what} never completed in ${limit - started} frames`, {
        details: why ? [why] : [],
      });
    }
    const { at, bytes, inputBytes } = sighting.block!;
    const { number, frame } = sighting;
    const sample = this.keep({ number, frame, at, bytes: toHex(bytes), inputBytes: inputBytes && toHex(inputBytes) });
    checkGuards(request.observer, at, bytes);
    if (request.input) checkGuards(request.input, request.input.at as number, inputBytes!);
    return { sighting, sample, bytes };
  }

  /** An observation whose fields become the latest. */
  observeFields(limit: number): { sighting: Sighting; sample: Sample } {
    const observer = this.plan.observer!;
    const { sighting, sample, bytes } = this.observe({ observer, fresh: !this.plan.once }, limit);
    this.latest = decodeFields(observer, bytes);
    sample.fields = this.latest;
    return { sighting, sample };
  }

  /** Answers an expression, and notes in `sample` what it read from the guest. */
  lookup(sighting: Sighting, sample: Sample): Lookup {
    return (term) => {
      if (term.kind === "field")
        return (term.sample === undefined ? this.latest : this.samples.get(term.sample)?.fields)?.[term.name];
      sample.reads ??= {};
      sample.reads[probeKey(term)] ??= sighting.read(term) ?? null;
      return sample.reads[probeKey(term)] ?? undefined;
    };
  }
}

function checkGuards(block: Block, at: number, bytes: Uint8Array): void {
  const broken = block.guards.find((guard) => !isIntact(guard, bytes));
  if (!broken) return;
  throw new Failure("guard", `the guard at address ${at + broken.offset} (offset ${broken.offset}) is broken`, {
    expected: broken.bytes.join(", "),
    observed: bytes.subarray(broken.offset, broken.offset + broken.bytes.length).join(", "),
  });
}
