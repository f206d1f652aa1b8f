/** What a step is given as it runs: the driver, what earlier steps have learnt, and its entry in the record. */

import type { Model } from "../../machines/machine.ts";
import type { Clip } from "../base/clips/clip.ts";
import { toHex } from "../base/hex.ts";
import type { Rgba } from "../base/pictures.ts";
import { type Block, decodeFields, type Fields, isIntact } from "../driver/block.ts";
import type { BlockRequest, Contents, Driver, Observation, SerialWait } from "../driver/driver.ts";
import { addressText } from "../driver/events.ts";
import type { Input, Sample, StepRecord } from "../driver/facts.ts";
import { Failure } from "../driver/failure.ts";
import { probeKey } from "../driver/probe.ts";
import type { ClipRequest, Recording } from "../driver/recording.ts";
import type { View } from "../driver/view.ts";
import type { Lookup } from "../expressions/terms.ts";
import { ExpectedEndings } from "./endings.ts";
import type { Oracles } from "./oracle.ts";
import type { PlannedStep, Setting } from "./script.ts";

export type Step = PlannedStep<RunContext>;

/** The picture that a screenshot must equal: "any" accepts it, and nothing means that none is retained. */
export interface ExpectedPictures {
  (name: string): Rgba | "any" | undefined;
  /** The same for a clip. Without this, any is accepted. */
  readonly clips?: (request: ClipRequest) => Clip | "any" | undefined;
}

export const withClips = (pictures: ExpectedPictures, clips: ExpectedPictures["clips"]): ExpectedPictures =>
  Object.assign((name: string) => pictures(name), { clips });

/** A step's record in the making. Its view is drawn and read only if the record is written. */
export type StepEntry = Omit<StepRecord, "view" | "reference"> & {
  view?: View;
  reference?: { program: string; view: View; pixels: string };
};

/** Sees more of a run than its record keeps, and has no say in it. */
export interface RunListener {
  sampled(sample: Sample): void;
  /** Before the program has had it. */
  inputGiven?(input: Input, driver: Driver): void;
  stepEnded(entry: StepEntry, driver: Driver): void;
}

/** What earlier steps leave for later ones. */
export interface Learnt {
  samples: ReadonlyMap<string, { readonly frame: number; readonly fields: Fields }>;
  /** The fields of the latest observation, and whether there has been input since it. */
  latest?: Fields;
  latestIsStale?: boolean;
  /** Whether the last step that took time was a `wait`, and whether it gave input. */
  afterWait?: boolean;
  afterInput?: boolean;
  /** Whether a routine has had the CPU, and whether the program has had any time of its own. */
  ranRoutine?: boolean;
  ranProgram?: boolean;
  inputs: Input[];
  /** The screens that steps have looked at. */
  views: readonly View[];
  /** The words that steps have waited to see since the last input. */
  shownWords?: readonly string[];
  /** Those from before it. */
  earlierWords?: readonly string[];
  /** Whether there were any between the last input and the one before. */
  sawLastAnswer?: boolean;
  /** How much of the serial port's text the record has, and how much of that `serial` steps have used up. */
  serialKept: number;
  serialRead: number;
  /** How long the last call, gosub or reach took. */
  cycles?: number;
}

/** What a context has learnt, to go back to. */
export interface SavedContext {
  readonly learnt: Learnt;
  readonly unclaimed: ExpectedEndings["unclaimed"];
}

const copyOf = (learnt: Learnt): Learnt => ({ ...learnt, inputs: [...learnt.inputs] });

const onlyLooks = ({ checks, instant, watchesLaterSteps }: Step["traits"]): boolean =>
  Boolean(checks && instant && !watchesLaterSteps);

export class RunContext {
  learnt: Learnt = { samples: new Map(), inputs: [], views: [], serialKept: 0, serialRead: 0 };
  readonly pictures = new Map<string, Rgba>();
  readonly clips = new Map<string, Clip>();
  /** The clips that have been started, and have yet to end. */
  readonly recordings = new Map<string, { request: ClipRequest; from: number; recording: Recording }>();
  readonly endings: ExpectedEndings;
  /** The record of the step in hand. */
  entry!: StepEntry;
  private position: { readonly steps: readonly Step[]; readonly index: number } = { steps: [], index: 0 };
  keysAtStart: readonly string[] = [];

  constructor(
    readonly setting: Setting,
    readonly driver: Driver,
    readonly oracles: Oracles,
    readonly expectedPicture: ExpectedPictures,
    readonly listener?: RunListener,
  ) {
    this.endings = new ExpectedEndings(driver);
    driver.sendsRows = setting.table !== undefined && !setting.table.routine;
  }

  get model(): Model {
    return this.driver.model;
  }

  get nextStep(): Step | undefined {
    return this.position.steps[this.position.index + 1];
  }

  /** The next step that is not just another check of this moment. */
  get nextActiveStep(): Step | undefined {
    const { steps, index } = this.position;
    return steps.find(({ traits }, at) => at > index && !onlyLooks(traits));
  }

  /** Ends the clips that are under way, so that they take nothing from a later run of the same machine. */
  dropRecordings(): void {
    for (const { recording } of this.recordings.values()) recording.drop?.();
    this.recordings.clear();
  }

  save(): SavedContext {
    return { learnt: copyOf(this.learnt), unclaimed: this.endings.unclaimed };
  }

  restore({ learnt, unclaimed }: SavedContext): void {
    this.learnt = copyOf(learnt);
    this.endings.unclaimed = unclaimed;
  }

  beginStep(steps: readonly Step[], index: number): void {
    const { frame } = this.driver;
    const entry: StepEntry = { action: steps[index]!.action, from: frame, to: frame, verdict: "held" };
    this.entry = entry;
    this.position = { steps, index };
    this.keysAtStart = this.driver.keysDown;
    this.endings.beginStep(steps, index);
    this.driver.beginStep({
      input: (input) => {
        this.learnt.inputs.push(input);
        entry.inputs ??= [];
        entry.inputs.push(input);
        this.listener?.inputGiven?.(input, this.driver);
      },
      read(frame) {
        entry.read = frame;
      },
      stuck(stuck) {
        entry.stuck ??= stuck;
      },
      leaving(end) {
        entry.leaving = end;
      },
      event: (event) => {
        entry.events ??= [];
        entry.events.push(event);
        this.endings.check(event);
      },
    });
  }

  keep(sample: Sample): Sample {
    this.entry.samples ??= [];
    this.entry.samples.push(sample);
    this.listener?.sampled(sample);
    return sample;
  }

  /** Waits for a complete block, and checks its guards. The sample is kept. */
  observe(
    request: BlockRequest,
    limit: number,
    what = "the observation",
  ): { observation: Observation; sample: Sample; bytes: Uint8Array } {
    const started = this.driver.frame;
    const observation = this.driver.awaitBlock(request, limit);
    if (!observation) {
      const why = this.driver.whyIncomplete(request);
      throw new Failure("timeout", `${what} never completed in ${limit - started} frames`, {
        details: why ? [why] : [],
      });
    }
    const { number, frame, block, input } = observation;
    const { at, bytes } = block!;
    const inputAt = typeof request.input?.at === "number" ? undefined : input?.at;
    const sample = this.keep({
      number,
      frame,
      at,
      bytes: toHex(bytes),
      inputAt,
      inputBytes: input && toHex(input.bytes),
    });
    checkGuards(this.model, request.observer, block!);
    if (request.input) checkGuards(this.model, request.input, input!);
    return { observation, sample, bytes };
  }

  /** An observation whose fields become the latest. */
  observeFields(limit: number, fresh = !this.setting.once): { observation: Observation; sample: Sample } {
    const observer = this.setting.observer!;
    const { observation, sample, bytes } = this.observe({ observer, fresh }, limit);
    this.learnt.latestIsStale = false;
    sample.fields = decodeFields(observer, bytes);
    this.learnt.latest = sample.fields;
    return { observation, sample };
  }

  awaitSerial(wait: SerialWait, limit: number): string {
    const text = this.driver.awaitSerial(wait, limit);
    this.entry.serial ??= [];
    this.entry.serial.push({ frame: this.driver.frame, text: text.slice(this.learnt.serialKept) });
    this.learnt.serialKept = text.length;
    return text;
  }

  /** Answers an expression, and notes in `sample` what it read from the guest. */
  lookup(observation: Observation, sample: Sample): Lookup {
    return (term) => {
      const { cycles, latest, samples } = this.learnt;
      if (term.kind === "tstates") return cycles;
      if (term.kind === "field")
        return (term.sample === undefined ? latest : samples.get(term.sample)?.fields)?.[term.name];
      sample.reads ??= {};
      sample.reads[probeKey(term)] ??= observation.read(term) ?? null;
      return sample.reads[probeKey(term)] ?? undefined;
    };
  }
}

function checkGuards(model: Model, block: Block, { at, bytes }: Contents): void {
  const broken = block.guards.find((guard) => !isIntact(guard, bytes));
  if (!broken) return;
  throw new Failure(
    "guard",
    `the guard at address ${addressText(model, at + broken.offset)} (offset ${broken.offset}) is broken`,
    {
      expected: broken.bytes.join(", "),
      observed: bytes.subarray(broken.offset, broken.offset + broken.bytes.length).join(", "),
    },
  );
}
