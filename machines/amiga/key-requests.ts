/** Tells when a program asks the system for keys: from its window's port, or from its console. */

import { CONSOLE_SITE } from "../key-reads.ts";
import { callersOf } from "../m68000/callers.ts";
import type { Board } from "./board.ts";
import { RAW_CODES } from "./keys.ts";
import { otherInputsOpen } from "./system/consoles.ts";
import { execBase } from "./system/exec.ts";
import {
  activePort,
  awaitsMessage,
  consoleIsActive,
  pointsAtNothing,
  pointsAway,
  windowIsPlain,
  windowTakesKeys,
} from "./system/intuition.ts";
import { isBackAtPrompt } from "./system/shell.ts";
import type { SystemWatch } from "./system/watch.ts";

/** With these, a key may be a signal to the program, or a command to the system. */
const COMMAND_KEYS = ["CTRL", "AMIGA", "RAMIGA"];
const ASLEEP_SITE = "asleep";

const isText = (key: string): boolean => RAW_CODES.has(key) && !COMMAND_KEYS.includes(key);

interface Pins {
  readonly board: Board;
  readonly watch: SystemWatch;
}

export class KeyRequests {
  /** Set only for keys that a console could tell of. */
  private consoleListener: ((site: string) => void) | undefined;
  private listener: ((site: string) => void) | undefined;

  constructor(private readonly pins: Pins) {}

  areOnlyWay(keys: readonly string[]): boolean {
    const { memory } = this.pins.board;
    if (!keys.every((key) => isText(key) || key.startsWith("MOUSE_"))) return false;
    const [exec, { inputsOpen }] = [execBase(memory), this.pins.watch.state.boot];
    return windowTakesKeys(memory) || !exec || inputsOpen === undefined || otherInputsOpen(memory, exec) <= inputsOpen;
  }

  /**
   * Whether a click can only be for a program that looks at the button. Intuition would take it for the console under the
   * pointer, and close that or give it the keys.
   */
  isUnaimed(): boolean {
    return pointsAtNothing(this.pins.board.memory) && this.areOnlyWay([]);
  }

  areEchoed(): boolean {
    return consoleIsActive(this.pins.board.memory) && !this.pins.watch.state.consoles.isRaw;
  }

  get printed(): string {
    return this.pins.watch.state.consoles.printed;
  }

  /** Whether a console is the active window, and has a request that it has yet to answer. */
  awaitsConsole(): boolean {
    return this.pins.watch.state.consoles.waiting.length > 0 && consoleIsActive(this.pins.board.memory);
  }

  mustBeAskedFor(keys: readonly string[]): boolean {
    const { memory } = this.pins.board;
    if (!this.pins.watch.state.boot.shell || !this.areOnlyWay(keys)) return false;
    if (keys.includes("MOUSE_LEFT") && this.isUnaimed()) return true;
    const isPlain = consoleIsActive(memory) || windowIsPlain(memory);
    return isPlain && (keys.every(isText) ? !this.awaitsConsole() && !windowTakesKeys(memory) : !pointsAway(memory));
  }

  watch(keys: readonly string[], listener: (site: string) => void): () => void {
    const { board, watch } = this.pins;
    const { cpu, memory } = board;
    [this.listener, this.consoleListener] = [listener, keys.every(isText) ? listener : undefined];
    watch.onGetMsg = () => {
      if (cpu.get("a0") !== activePort(memory)) return;
      const pc = cpu.get("pc");
      listener([pc, ...callersOf(memory, pc, cpu.get("sp"))].join(" from "));
    };
    return () => {
      [this.listener, this.consoleListener, watch.onGetMsg] = [undefined, undefined, undefined];
    };
  }

  /** Runs a frame by `run`. */
  during<Result>(run: () => Result): Result {
    const { listener, consoleListener } = this;
    if (!listener) return run();
    const { board, watch } = this.pins;
    const { requests } = watch.state.consoles;
    const result = run();
    const { consoles, boot } = watch.state;
    if (boot.shell && isBackAtPrompt(board.memory, boot.shell)) return result;
    if (consoles.requests !== requests || this.awaitsConsole()) consoleListener?.(CONSOLE_SITE);
    else if (awaitsMessage(board.memory)) listener(ASLEEP_SITE);
    return result;
  }
}
