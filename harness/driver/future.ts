/** What a machine would do in the frames to come. Each answer is found by running it and going back, so no time passes. */

import type { BasicMachine, Glyphs, Machine, Model } from "../../machines/machine.ts";
import type { TimedEvent } from "./facts.ts";
import { DisplayView, forNewDisplays } from "./view.ts";

/** An Amiga's are large. */
const SCREENS_KEPT = 150;

/** Runs a machine that stands at frame `from` until it has something to tell, for at most `frames`, or on to the report of an error in them. */
export function nextEvent(machine: BasicMachine, from: number, frames: number): TimedEvent | undefined {
  for (let frame = from + 1; frame <= from + frames || machine.isFailing?.(); frame++) {
    const event = machine.runFrame();
    if (event) return { frame, ...event };
  }
  return undefined;
}

export class Future {
  /** `frame` is where the machine stands. */
  constructor(
    private readonly model: Model,
    private readonly machine: Machine,
    private readonly frame: number,
    private readonly glyphs: () => Glyphs,
    private readonly isStuck: () => boolean,
  ) {}

  /**
   * Lends `explore` the screen of any number of frames after `now`, past any ending. It may not go back further than
   * `SCREENS_KEPT`.
   */
  screens<Result>(now: DisplayView, explore: (viewAfter: (frames: number) => DisplayView) => Result): Result {
    const { model, machine } = this;
    const views: (DisplayView | undefined)[] = [now];
    const kept = SCREENS_KEPT * (model.screen.slowness ?? 1);
    return machine.lookAhead(() =>
      explore((frames) => {
        while (views.length <= frames) {
          machine.runFrame();
          views.push(DisplayView.of(model, machine, this.frame + views.length, this.glyphs()));
          if (views.length > kept) views[views.length - kept - 1] = undefined;
        }
        return views[frames]!;
      }),
    );
  }

  screenAfter(frames: number): DisplayView {
    const { model, machine } = this;
    return machine.lookAhead(() => {
      for (let frame = 0; frame < frames; frame++) machine.runFrame();
      return DisplayView.of(model, machine, this.frame + frames, this.glyphs());
    });
  }

  /** The first of the next `frames` whose screen passes `test`, if any does. */
  frameThat(test: (view: DisplayView) => boolean, frames: number): number | undefined {
    const { model, machine } = this;
    const passes = forNewDisplays(test);
    return machine.lookAhead(() => {
      for (let frame = this.frame + 1; frame <= this.frame + frames; frame++) {
        machine.runFrame();
        if (passes(DisplayView.of(model, machine, frame, this.glyphs()))) return frame;
      }
      return undefined;
    });
  }

  /** The next report or crash in `frames`. Failing that, a program that `isRunning` may be stuck after them. */
  end(frames: number, isRunning: boolean): TimedEvent | { kind: "stuck"; frame: number } | undefined {
    const { machine, frame } = this;
    return machine.lookAhead(
      () =>
        nextEvent(machine, frame, frames) ??
        (isRunning && this.isStuck() ? { kind: "stuck", frame: frame + frames } : undefined),
    );
  }

  /** The screen once an ending has had the time to appear, were no key down. */
  screenAfterEnding(): DisplayView {
    const { model, machine } = this;
    return machine.lookAhead(() => {
      machine.holdKeys([]);
      for (let frame = 0; frame < model.endings.frames; frame++) machine.runFrame();
      return DisplayView.of(model, machine, this.frame, this.glyphs());
    });
  }

  /**
   * Rule 2. The frames until the program has taken its keys from the system's queue and had a gap to act, or 0 if it ends as it does.
   * Gives nothing if it ends sooner, or takes none of those that are `waiting` for `within` frames.
   */
  framesToTakeKeys(waiting: () => number, within: number): number | undefined {
    const { model, machine } = this;
    let fewest = waiting();
    if (fewest === 0) return 0;
    return machine.lookAhead(() => {
      for (let [frame, limit] = [1, within]; frame <= limit; frame++) {
        const hasEnded = machine.runFrame() !== undefined;
        const left = waiting();
        if (hasEnded) return left === 0 ? 0 : undefined;
        if (left === 0) return frame + model.keyboard.gap;
        if (left < fewest) [fewest, limit] = [left, frame + within];
      }
      return undefined;
    });
  }
}
