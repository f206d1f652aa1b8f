/** Turns written steps into actions, checking each against what has come before it. */

import { dirname } from "node:path";
import { InputError, type Model } from "../../machines/machine.ts";
import { pastFrameLimit } from "../limits.ts";
import { parseInteger } from "../numbers.ts";
import type { Block } from "../observe/block.ts";
import { checkLocation } from "./blocks.ts";
import { Condition, Constant } from "./expression.ts";
import { requireFeature } from "./features.ts";
import { callOf, gosubOf, protectOf, reachOf, setOf } from "./monitor-steps.ts";
import type { Params } from "./params.ts";
import { type Action, DEFAULT_WITHIN, type ExpectedReport, type Step } from "./plan.ts";
import type { Written, WrittenCase, WrittenStep } from "./schema.ts";
import { rectangleOf, referenceOf } from "./screenshot.ts";
import type { Scope } from "./terms.ts";
import type { YamlFile } from "./yaml.ts";

/** A table's default `within` grows by this many frames for each further record in a batch. */
const FRAMES_PER_RECORD = 100;

export interface Setting {
  readonly model: Model;
  readonly params: Params;
  readonly observer?: Block;
  readonly once: boolean;
  readonly frameLimit: number;
}

/** A machine's programs end with a report or with a return code, and a case must use the right word. */
export function checkEnding({ name, reportCodes }: Model, word: "report" | "exits", { code }: ExpectedReport): void {
  if (word === "exits" && reportCodes)
    throw new InputError(`a program on the ${name} ends with a report, not a return code. Use \`report\``);
  if (word === "report" && !reportCodes)
    throw new InputError(`a program on the ${name} ends with a return code, not a report. Use \`exits\``);
  if (reportCodes && !reportCodes.includes(code))
    throw new InputError(`"${code}" is not a report code. The codes are: ${reportCodes.join(" ")}`);
}

type Kind = Exclude<keyof WrittenStep, "id">;

class StepPlanner {
  private readonly samples: string[] = [];
  private readonly screenshots = new Set<string>();
  private readonly keysDown = new Set<string>();
  private observed = false;
  private timed = false;

  constructor(
    private readonly setting: Setting,
    private readonly written: WrittenCase,
    private readonly folder: string,
  ) {}

  readonly actions: { readonly [Of in Kind]: (written: Written<Of>) => Action } = {
    sample: ({ name, within }) => {
      if (!this.setting.observer) throw new InputError("a sample needs an observer");
      if (this.samples.includes(name)) throw new InputError(`there is already a sample named "${name}"`);
      if (["vars", "regs", "params"].includes(name))
        throw new InputError(`expressions use the name "${name}", so a sample cannot`);
      this.samples.push(name);
      this.observed = true;
      return { do: "sample", name, within: this.within(within) };
    },
    wait: (duration) => ({ do: "wait", frames: this.frames(duration) }),
    press: ({ key, hold, gap, until, within }) => {
      const { keyboard } = this.setting.model;
      const common = { keys: keyboard.chord(key), gap: gap ? this.frames(gap) : keyboard.gap };
      if (common.keys.every((each) => this.keysDown.has(each))) throw new InputError(`${key} is already down`);
      if (until ? hold : within) throw new InputError("a press has either `hold`, or `until` with its `within`");
      if (until) return { do: "hold", ...common, that: this.condition(until, true), within: this.within(within) };
      return { do: "press", ...common, hold: hold ? this.frames(hold, 1) : keyboard.hold };
    },
    down: (key) => {
      const keys = this.setting.model.keyboard.chord(key);
      for (const each of keys) this.keysDown.add(each);
      return { do: "down", keys };
    },
    up: (key) => {
      const keys = this.setting.model.keyboard.chord(key);
      for (const each of keys) if (!this.keysDown.delete(each)) throw new InputError(`${each} is not down`);
      return { do: "up", keys };
    },
    type: (text) => {
      if (text.includes("\\n")) throw new InputError("YAML makes \\n into ENTER only inside double quotes");
      this.setting.model.keyboard.checkTypeable(text);
      return { do: "type", text };
    },
    poke: ({ at, offset = 0, bytes, within }) => {
      const { model, observer } = this.setting;
      if (typeof at === "number") {
        if (within) throw new InputError("a poke at an address has nothing to wait for, so no `within`");
        checkLocation(model, at + offset, bytes.length);
        return { do: "poke", at: at + offset, bytes };
      }
      if (at === "scan" && observer?.at !== "scan")
        throw new InputError("a poke `at: scan` goes where scan finds the observer, so that must be `at: scan` too");
      checkLocation(model, at, offset + bytes.length);
      return { do: "poke", at, offset, bytes, within: this.patience(within) };
    },
    mouse: ({ right = 0, down = 0 }) => {
      requireFeature(this.setting.model, "mouse");
      if (right === 0 && down === 0) throw new InputError("the mouse must move `right` or `down`, or back if negative");
      return { do: "mouse", right, down };
    },
    serial: ({ shows, within }) => {
      requireFeature(this.setting.model, "serial");
      if (!shows.trim()) throw new InputError("a serial step needs words that it `shows`");
      const [wide] = /[\u{100}-\u{10ffff}]/u.exec(shows) ?? [];
      if (wide) throw new InputError(`the serial port is read as ISO 8859-1, which has no "${wide}"`);
      return { do: "serial", shows, within: this.patience(within) };
    },
    expect: (source) => ({ do: "expect", that: this.condition(source, false) }),
    until: (written) => {
      const after = written.after ? this.frames(written.after) : 0;
      const within = written.within ? this.frames(written.within, 1) : after + DEFAULT_WITHIN;
      if (after > within)
        throw new InputError(
          `nothing can be after ${after} frames and within ${within}: both count from the start of the step`,
        );
      return { do: "until", that: this.condition(written.that, true), after, within };
    },
    always: (written) => ({ do: "always", that: this.condition(written.that, true), for: this.frames(written.for, 1) }),
    screen: ({ shows, hides, row, within, for: lasting }) => {
      const { textRows } = this.setting.model;
      const words = [shows, hides].filter((each) => each !== undefined);
      if (words.length === 0 || words.some((each) => !each.trim()))
        throw new InputError("a screen step needs words that it `shows` or `hides`");
      for (const each of words) this.setting.model.checkReadable(each);
      if (row !== undefined && row >= textRows) throw new InputError(`the screen's rows are 0 to ${textRows - 1}`);
      if (lasting && !hides) throw new InputError("`for` is how long words stay off the screen, so it needs `hides`");
      const gone = lasting ? this.frames(lasting) : undefined;
      return { do: "screen", shows, hides, row, within: this.patience(within), for: gone };
    },
    screenshot: ({ name, oracle, reference, region, mask }) => {
      const { model } = this.setting;
      if (this.screenshots.has(name.toLowerCase()))
        throw new InputError(`there is already a screenshot named "${name}"`);
      this.screenshots.add(name.toLowerCase());
      return {
        do: "screenshot",
        name,
        oracle: oracle && this.oracle(oracle),
        reference: reference && referenceOf(model, this.folder, reference.program, this.referenceTimes(reference)),
        region: region && rectangleOf(region, model),
        mask: mask?.map((each) => rectangleOf(each, model)),
      };
    },
    check: (oracle) => ({ do: "check", oracle: this.oracle(oracle) }),
    report: (written) => this.ending("report", written),
    exits: (written) => this.ending("exits", written),
    reach: (written) => this.timing(reachOf(written, this.scope, this.within(written.within))),
    call: (written) => this.timing({ ...callOf(written, this.scope), within: this.within(written.within) }),
    gosub: (written) => this.timing({ ...gosubOf(written, this.scope), within: this.within(written.within) }),
    set: (written) => setOf(written, this.scope),
    protect: (written) => protectOf(written, this.scope),
    table: () => {
      const { table } = this.written;
      if (!table) throw new InputError("the case has no table");
      const forRecords = FRAMES_PER_RECORD * (table.call || table.gosub ? 0 : this.setting.observer!.records.count - 1);
      return {
        do: "table",
        oracle: this.oracle(table.expect),
        within: this.within(table.within, DEFAULT_WITHIN + forRecords),
      };
    },
  };

  private get scope(): Scope {
    const { model, params, observer } = this.setting;
    return {
      model,
      params,
      fields: observer?.fields.map(({ name }) => name) ?? [],
      samples: this.samples,
      timed: this.timed,
    };
  }

  private timing(action: Action): Action {
    this.timed = true;
    return action;
  }

  private referenceTimes({ wait, within }: { wait?: string; within?: string }): { wait?: number; within?: number } {
    if (wait && within) throw new InputError("a reference has a `wait`, or else a time to end `within`");
    return wait ? { wait: this.frames(wait, 1) } : { within: this.within(within) };
  }

  private condition(source: string, observes: boolean): Condition {
    const condition = new Condition(source, this.scope);
    if (!condition.readsGuest) throw new InputError(`\`${source}\` reads nothing from the guest, so it checks nothing`);
    if (observes) this.observed ||= watchesObserver(this.setting, this.written.table?.input !== undefined, condition);
    if (condition.readsLatestObservation && !this.observed) {
      throw new InputError(
        `\`${source}\` reads the latest observation, but no sample, until or always comes before it`,
      );
    }
    return condition;
  }

  private ending(word: "report" | "exits", { within, ...report }: Written<"report">): Action {
    checkEnding(this.setting.model, word, report);
    return { do: word, ...report, within: this.patience(within) };
  }

  private oracle(name: string): string {
    if (!this.written.oracle)
      throw new InputError(`${name} is an oracle's export, but the case has no \`oracle:\` file`);
    return name;
  }

  /** The time for a wait that may be over before it starts. */
  private patience(duration: string | undefined): number {
    return duration ? this.frames(duration) : DEFAULT_WITHIN;
  }

  private within(duration: string | undefined, otherwise = DEFAULT_WITHIN): number {
    return duration ? this.frames(duration, 1) : otherwise;
  }

  private frames(duration: string, least = 0): number {
    const seconds = /^(\d*\.?\d+) *s$/.exec(duration)?.[1];
    const frames = seconds
      ? Math.round(Number(seconds) * this.setting.model.framesPerSecond)
      : (parseInteger(duration) ?? this.calculated(duration));
    if (frames < least) throw new InputError(`"${duration}" is ${frames} frames, and at least ${least} is needed here`);
    if (frames > this.setting.frameLimit) throw pastFrameLimit(this.setting.frameLimit);
    return frames;
  }

  private calculated(duration: string): number {
    if (/^[\d.]+ *[a-z]*$/i.test(duration))
      throw new InputError(`"${duration}" is not a time: write whole frames, or seconds as 1.5s`);
    return new Constant(duration, this.scope).value();
  }
}

/**
 * Whether `until` and `always` wait for the observer. They do whatever they read, as proof that the guest is alive,
 * unless the guest writes it only once or only for a table's rows.
 */
export function watchesObserver(
  { observer, once }: Pick<Setting, "observer" | "once">,
  hasTable: boolean,
  condition: Condition,
): boolean {
  return observer !== undefined && (condition.readsLatestObservation || !(once || hasTable));
}

function leastFrames(action: Action): number {
  switch (action.do) {
    case "press":
      return action.hold + action.gap;
    case "wait":
      return action.frames;
    case "always":
      return action.for;
    case "until":
      return action.after;
    default:
      return 0;
  }
}

function ownName(action: Action): string | undefined {
  if (action.do === "table") return "table";
  if (action.do === "check") return action.oracle;
  return "name" in action ? action.name : undefined;
}

const INSTANT_STEPS = ["id", "protect", "set", "poke", "expect", "check", "screenshot", "down", "up", "mouse"];

const mayRun = (step: WrittenStep): boolean =>
  step.wait !== "0" && Object.keys(step).some((key) => !INSTANT_STEPS.includes(key));

/** A table runs after the steps, unless one of them marks its place. */
export function stepsOf(file: YamlFile, written: WrittenCase, setting: Setting): Step[] {
  const planner = new StepPlanner(setting, written, dirname(file.path));
  const entries = (written.steps ?? []).map((step, index) => ({ step, path: ["steps", index] }));
  const [place, second] = entries.filter(({ step }) => step.table);
  if (second) throw file.error(second.path, "the table runs only once");
  if (written.table && !place) entries.push({ step: { table: "here" }, path: ["table"] });

  const idle = entries.slice(entries.findLastIndex(({ step }) => mayRun(step)) + 1).find(({ step }) => step.protect);
  if (idle) throw file.error(idle.path, "nothing runs after this protect, so it checks nothing");

  const ids = new Set<string | undefined>();
  let frames = 0;
  return entries.map(({ step: { id, ...rest }, path }) =>
    file.blaming(path, () => {
      const [kind, other] = Object.keys(rest) as Kind[];
      if (!kind) throw new InputError("this step does nothing");
      if (other)
        throw new InputError(`a step does one thing, but this has ${kind} and ${other}. Start each with a dash`);
      if (id && ids.has(id)) throw new InputError(`there is already a step with the id "${id}"`);
      ids.add(id);
      const action = planner.actions[kind](rest[kind] as never);
      frames += leastFrames(action);
      if (frames > setting.frameLimit) throw pastFrameLimit(setting.frameLimit);
      return { action, line: file.lineOf(action.do === "table" ? ["table"] : path), name: id ?? ownName(action) };
    }),
  );
}
