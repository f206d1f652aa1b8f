/** Gives a running machine its input, and notes what the checks that follow need to know of that. */

import type { Machine } from "../../machines/machine.ts";
import { type Ability, abilityOf } from "./abilities.ts";
import { framesToSettle } from "./answer.ts";
import type { Driver, DriverState } from "./driver.ts";
import { awaitReader, framesToAnswer, type KeyHost, press, type } from "./key-input.ts";
import { noteOn, type PressTimes } from "./key-press.ts";
import { type ConsoleText, echoOf } from "./system-text.ts";
import { endsLine } from "./transcript.ts";
import type { View } from "./view.ts";

/** What input needs of its driver. */
export interface InputHost
  extends Pick<KeyHost, "machine" | "future" | "isStuck" | "looksPastEnding" | "strike" | "setSwitches"> {
  readonly driver: Pick<Driver, "model" | "frame" | "ending" | "awaitEvent" | "holdKeys" | "view">;
  /** False for another emulator. */
  readonly isOwn: boolean;
  own(what: Ability): Machine;
  state(): DriverState;
  note(changes: Partial<DriverState>): void;
  runFrame(): void;
}

/** A transcript is told by two turns, each of which may take several inputs. */
const INPUTS_KEPT = 8;

export class LiveInput {
  /** The machine as the step's first key went down. */
  private beforeKeys: unknown;

  constructor(private readonly host: InputHost) {}

  awaitReader(keys: readonly string[], within: number): void {
    awaitReader(this.keyHost(), keys, within);
  }

  /** Gives the frame in which the keys were read. */
  press(keys: readonly string[], times: PressTimes): number | undefined {
    return this.givingKeys(() => this.pressChord(keys, times, echoOf(keys)));
  }

  /** Gives the frame of the first read, or nothing if a key was never read or the model cannot tell. */
  type(text: string): number | undefined {
    const { host } = this;
    host.note({ releaseUnseen: host.state().releaseUnseen || undefined });
    return this.givingKeys(() => type(this.keyHost(text), text, (chord, times) => this.pressChord(chord, times)));
  }

  moveMouse(right: number, down: number): void {
    const { model } = this.host.driver;
    const [pointer, machine] = [abilityOf(model, "pointer"), this.host.own("pointer")];
    const before = model.keyReads && machine.save();
    this.noteUnanswered(before, pointer.switches, pointer.move(machine, right, down));
  }

  /** Until the screen shows all that the program does about `keys`. */
  framesToAnswer(keys: readonly string[]): number {
    return this.host.driver.ending ? 0 : framesToAnswer(this.keyHost(), keys);
  }

  /** Until the program has acted on the last input, if `isTrue` will then differ. Gives nothing if it has no input to act on. */
  framesToSettle(isTrue: () => boolean): number | undefined {
    const { unanswered, releaseUnseen } = this.host.state();
    if (this.host.driver.ending || !unanswered) return undefined;
    return framesToSettle(this.keyHost(), unanswered, releaseUnseen === false && unanswered.arrivesIn === 0, isTrue);
  }

  /** Does `wait`, after which the program may still be acting on the last input. */
  watchingAnswer<Result>(wait: () => Result): Result {
    const { host } = this;
    const { unanswered } = host.state();
    if (!unanswered) return wait();
    const after = unanswered.after ?? { machine: host.machine.save(), frame: host.driver.frame };
    const result = wait();
    if (!host.state().unanswered) host.note({ unanswered: { ...unanswered, after } });
    return result;
  }

  /** Nothing unless the screen may have a console's echo. */
  consoleText(): ConsoleText | undefined {
    const { driver, machine } = this.host;
    const { echoed } = this.host.state();
    if (!echoed) return undefined;
    const queue = driver.model.keyReads!.queue!;
    return driver.ending || queue.echoes(machine) ? { typed: echoed, printed: queue.printed(machine) } : undefined;
  }

  private pressChord(keys: readonly string[], times: PressTimes, echo?: string): number | undefined {
    const { host } = this;
    host.own("keyReads");
    const from = host.driver.frame;
    const { unanswered, pressNote, releaseUnseen = false } = host.state();
    const pressed = press(this.keyHost(echo), keys, times, releaseUnseen);
    if (pressed.read === undefined) return undefined;
    host.note({
      releaseUnseen: pressed.releaseUnseen,
      pressSites: pressed.sites,
      // Of presses that follow each other, any may be the cause of what is wrong after the last.
      pressNote:
        noteOn(keys, times, pressed, host.driver.frame - from) ??
        (unanswered && !unanswered.after ? pressNote : undefined),
    });
    return pressed.read;
  }

  /** `give` gives one step's keys until they are read. */
  private givingKeys<Result>(give: () => Result): Result {
    this.beforeKeys = undefined;
    const result = give();
    const { lastKey, echoed } = this.host.state();
    if (!lastKey) return result;
    this.noteUnanswered(this.beforeKeys, lastKey.keys);
    // A console keeps its keys until the line is whole.
    if (!echoed || echoed.endsWith("\n")) this.noteEntered(lastKey.view);
    return result;
  }

  private noteEntered(view: View): void {
    this.host.note({ entered: [view, ...(this.host.state().entered ?? [])].slice(0, INPUTS_KEPT) });
  }

  private noteUnanswered(before: unknown, keys: readonly string[], arrivesIn = 0): void {
    if (before) this.host.note({ unanswered: { before, keys, arrivesIn } });
  }

  private strike(keys: readonly string[]): void {
    const { host } = this;
    const { keysDown, lastKey } = host.state();
    const struck = keys.filter((key) => !keysDown.includes(key));
    if (struck.length === 0 || !host.isOwn) {
      host.strike(keys);
      return;
    }
    // Each line of one `type` is an input of its own.
    if (this.beforeKeys && lastKey && endsLine(host.driver.model, lastKey.keys)) this.noteEntered(lastKey.view);
    this.beforeKeys ??= host.machine.save();
    const view = host.driver.view();
    host.strike(keys);
    host.note({ lastKey: { keys: struck, view } });
  }

  /** `echo` is what a console would show of the input. */
  private keyHost(echo = ""): KeyHost {
    const { host } = this;
    const { driver } = host;
    const { program, keysDown, releaseUnseen, pressSites } = host.state();
    return {
      ...host,
      model: driver.model,
      keysDown,
      sitesUnseen: (releaseUnseen && pressSites) || [],
      frame: () => driver.frame,
      runFrame: () => {
        host.runFrame();
        return host.state().program === program;
      },
      noteEcho: () => host.note({ echoed: (host.state().echoed ?? "") + echo }),
      awaitEvent: (limit) => driver.awaitEvent(limit),
      strike: (keys) => this.strike(keys),
      holdKeys: (keys) => driver.holdKeys(keys),
    };
  }
}
