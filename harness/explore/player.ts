/** Makes moves from the starting point, refuses those that no player would make, and says what came of each. */

import { InputError, type Machine, type Model, type Prompt } from "../../machines/machine.ts";
import { loadCase } from "../case/load.ts";
import type { Plan } from "../case/plan.ts";
import { checkProgram } from "../case/validate-program.ts";
import { abilityOf } from "../driver/abilities.ts";
import { describeEvent } from "../driver/events.ts";
import type { TimedEvent } from "../driver/facts.ts";
import { Failure } from "../driver/failure.ts";
import { type DriverSnapshot, LiveDriver, ownEmulator } from "../driver/live-driver.ts";
import { judge } from "../judge/judge.ts";
import { DEFAULT_WITHIN } from "../judge/script.ts";
import { oraclesFor } from "../run/execute.ts";
import { resultOf } from "../run/findings.ts";
import type { JobServices } from "../run/options.ts";
import { explain } from "../run/wording.ts";
import { Claims } from "./claims.ts";
import { Differences } from "./difference.ts";
import { eventFault, type Fault, stuckFault } from "./faults.ts";
import type { Move } from "./moves.ts";
import type { Opening, Subject } from "./subject.ts";

/** Why play stops. It is `over` when the program has ended, and `refused` when a move was not a player's. */
export type Stop = Fault | { readonly kind: "goal" | "over" | "refused"; readonly cause?: undefined };

export const isFault = (stop: Stop | undefined): stop is Fault => stop?.cause !== undefined;

export interface Played {
  /** As far as it was made. */
  readonly move: Move;
  readonly stop?: Stop;
}

const REFUSED: Stop = { kind: "refused" };
const MOST_FRAMES_UNHEARD = 100;
const CAPTURES = ["screenshot", "record", "clip"];
const A_NUMBER = /^-?[\d.]+\n$/;

class Refusal extends Error {}

export class Player {
  readonly plan: Plan;
  readonly model: Model;
  readonly firmware: Uint8Array;
  readonly machine: Machine;
  readonly driver: LiveDriver;
  readonly claims: Claims;
  readonly opening: Opening;
  readonly start: DriverSnapshot;
  readonly differences: Differences;
  /** All that its moves have taken. */
  frames = 0;
  /** Since the program last looked for a key, as far as `Playing.listens` tells. */
  framesUnheard = 0;
  /** Only then is that asked, in each frame. */
  countsFramesUnheard = false;
  private readonly chords = new Map<string, readonly string[]>();
  private readonly hadLines: boolean;
  private event: TimedEvent | undefined;

  /** `atFrame0` is called before the subject's own steps. */
  constructor(subject: Subject, services: JobServices, atFrame0?: (driver: LiveDriver, firmware: Uint8Array) => void) {
    const theCase = loadCase(subject.path, subject.maxFrames, subject.text);
    const plan = theCase.plans[0]!;
    const { model } = plan;
    abilityOf(model, "playing");
    const program = plan.build();
    checkProgram(theCase, plan, program);
    const firmware = services.firmware(model, plan.firmwarePaths ?? subject.firmware);
    const emulator = ownEmulator(model, firmware);
    const machine = emulator.start(program) as Machine;
    const driver = new LiveDriver(emulator, program, { machine });
    [this.plan, this.model, this.machine, this.driver] = [plan, model, machine, driver];
    this.firmware = firmware;
    this.claims = new Claims(subject, plan, driver, machine);
    atFrame0?.(driver, firmware);

    const judgement = judge({ ...plan, lookahead: 0 }, driver, oraclesFor(plan, services), () => "any");
    const { finding } = resultOf(theCase, plan, program, judgement, []);
    if (finding)
      throw new InputError(
        ["the case must hold, to be explored:", ...explain({ ...finding, screen: undefined })].join("\n"),
      );
    if (driver.ending)
      throw new InputError(
        `the case's steps leave nothing to explore, since the program ends with ${describeEvent(driver, driver.ending)}.`,
      );
    const stepsEnd = driver.frame;
    driver.passBoot();
    const framesOf = (index: number): number => judgement.steps[index]!.to - judgement.steps[index]!.from;
    this.opening = {
      captures: Object.fromEntries(
        plan.steps.flatMap(({ kind, number }, index) => (CAPTURES.includes(kind) ? [[number, framesOf(index)]] : [])),
      ),
      endsWithTable: plan.steps.at(-1)?.number === "",
      hidesConsole: program.invocation?.withoutConsole === true,
      bootFrames: driver.frame - stepsEnd,
    };
    this.hadLines = driver.storedLines().length > 0;
    this.start = driver.save();
    this.differences = new Differences(driver, this.start);
    this.claims.begin();
  }

  get prompt(): Prompt | undefined {
    return this.model.playing!.prompt?.(this.machine);
  }

  private get listens(): boolean {
    return !this.countsFramesUnheard || (this.model.playing!.listens?.(this.machine) ?? true);
  }

  goTo(snapshot: DriverSnapshot): void {
    this.driver.restore(snapshot);
    this.claims.forget();
    this.framesUnheard = 0;
  }

  /** With `untilListening`, a wait ends once the program looks for a key, and a hold and its gap last until it has. */
  play(move: Move, untilListening = false): Played {
    const { driver } = this;
    const from = driver.frame;
    this.event = undefined;
    let isFirstKey = true;
    driver.beginStep({
      event: (event) => {
        this.event ??= event;
      },
      input: () => {
        if (isFirstKey && !this.takes(move)) throw new Refusal();
        isFirstKey = false;
      },
    });
    let played: Played = { move };
    try {
      played = this.make(move, untilListening);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof Failure)) throw error;
      played = { move, stop: REFUSED };
    }
    this.frames += driver.frame - from;
    return { move: played.move, stop: this.event ? this.ending(this.event) : (played.stop ?? this.verdict()) };
  }

  /** Asking costs as much as a few frames. */
  stuck(): Stop | undefined {
    const { driver } = this;
    if (!driver.unexpectedEnd() || driver.programState.kind !== "stuck") return undefined;
    const { stuck } = driver.programState;
    // NEW is an ending, though it gives no report.
    const isErased = stuck.cause === "rom" && this.hadLines && driver.storedLines().length === 0;
    return (isErased ? undefined : stuckFault(driver, stuck)) ?? { kind: "over" };
  }

  /** Asked as the move's first key goes down. A line is typed only at an empty prompt, and only a number for a number. */
  takes(move: Move): boolean {
    if (move.do === "wait" || !this.model.playing!.prompt) return true;
    const { prompt } = this;
    if (move.do !== "type") return prompt === undefined;
    return prompt === "text" || (prompt === "number" && A_NUMBER.test(move.text));
  }

  private chord(name: string): readonly string[] {
    if (!this.chords.has(name)) this.chords.set(name, this.model.keyboard.chord(name));
    return this.chords.get(name)!;
  }

  private make(move: Move, untilListening: boolean): Played {
    const { driver } = this;
    const { keyboard } = this.model;
    switch (move.do) {
      case "wait": {
        const { frames, stop } = this.pass(untilListening ? 1 : move.frames, move.frames);
        return { move: { ...move, frames }, stop };
      }
      case "hold": {
        const more = untilListening ? MOST_FRAMES_UNHEARD : 0;
        let held!: ReturnType<Player["pass"]>;
        driver.withKeys(this.chord(move.key), () => {
          held = this.pass(move.hold, move.hold + more);
        });
        const after = held.stop ? { frames: 0, stop: held.stop } : this.pass(move.gap, move.gap + more);
        return { move: { ...move, hold: held.frames, gap: after.frames }, stop: after.stop };
      }
      case "press": {
        const times = { hold: keyboard.hold, gap: keyboard.gap, awaitsRelease: true, within: DEFAULT_WITHIN };
        return {
          move,
          stop: driver.pressUntilRead(this.chord(move.key), times) === undefined ? REFUSED : undefined,
        };
      }
      case "type": {
        const { unread } = driver.type(move.text);
        this.framesUnheard = this.listens ? 0 : Number.POSITIVE_INFINITY;
        return { move, stop: unread ? REFUSED : undefined };
      }
      case "mouse":
        driver.moveMouse(move.right, move.down);
        return { move };
      case "start":
        driver.write(move.at, move.bytes);
        return { move };
    }
  }

  /** Stops after `least` once the program has looked for a key, and at once where there is something to tell. */
  private pass(least: number, most: number): { frames: number; stop?: Stop } {
    const { driver, claims } = this;
    for (let frames = 1; frames <= most; frames++) {
      driver.wait(1);
      const stop: Stop | undefined = this.event
        ? { kind: "over" }
        : (claims.broken() ?? (claims.isUntilMet ? { kind: "goal" } : undefined));
      this.framesUnheard = this.listens ? 0 : this.framesUnheard + 1;
      if (stop || (frames >= least && this.framesUnheard < frames)) return { frames, stop };
    }
    return { frames: most };
  }

  private verdict(): Stop | undefined {
    if (this.prompt === "spoilt") return REFUSED;
    return this.claims.broken() ?? (this.claims.isGoalMet ? { kind: "goal" } : undefined);
  }

  private ending(event: TimedEvent): Stop {
    const { driver, model, claims } = this;
    const fault = eventFault(driver, event);
    if (fault) return fault;
    // A case could not pass after BREAK, or after a return code that it does not expect.
    const mayBeGoal = claims.hasGoal && event.kind === "report" && model.endings.normalCodes.includes(event.code);
    if (mayBeGoal && !claims.isGoalMet) driver.wait(model.endings.frames);
    return { kind: mayBeGoal && claims.isGoalMet ? "goal" : "over" };
  }
}

/** One of a thread's kind of `Value` for the subject in hand. Starting a machine takes far longer than a job. */
export function keptFor<Value>(
  make: (subject: Subject, services: JobServices) => Value,
): (subject: Subject, services: JobServices) => Value {
  let kept: { readonly id: string; readonly value: Value } | undefined;
  return (subject, services) => {
    if (kept?.id !== subject.id) kept = { id: subject.id, value: make(subject, services) };
    return kept.value;
  };
}
