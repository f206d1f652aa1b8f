/** Tells when a program asks the system for keys: from its window's port, or from its console. */

import { CONSOLE_SITE } from "../key-reads.ts";
import { callersOf } from "../m68000/callers.ts";
import type { Board } from "./board.ts";
import type { ConsoleUse } from "./dos/streams.ts";
import { RAW_CODES } from "./keys.ts";
import { activePort, activeWindow, awaitsMessage, windowDropsKeys, windowTakesKeys } from "./system/intuition.ts";
import type { Services } from "./system/services.ts";
import type { SystemWatch } from "./system/watch.ts";

/** How a program can get keys from the system with no window of its own. */
const SOURCES_OF_KEYS = [
  "input.device",
  "keyboard.device",
  "console.device",
  "lowlevel.library",
  "commodities.library",
];
/** With these, a key may be a signal to the program, or a command to the system. */
const COMMAND_KEYS = ["CTRL", "AMIGA", "RAMIGA"];
const ASLEEP_SITE = "asleep";

const isText = (key: string): boolean => RAW_CODES.has(key) && !COMMAND_KEYS.includes(key);

interface Pins {
  readonly board: Board;
  readonly watch: SystemWatch;
  /** Absent for a disk, whose program's console and devices are not seen. */
  services(): Services | undefined;
}

export class KeyRequests {
  private listener: ((site: string) => void) | undefined;

  constructor(private readonly pins: Pins) {}

  areOnlyWay(keys: readonly string[]): boolean {
    const { board, services } = this.pins;
    const areQueued = keys.every((key) => isText(key) || key.startsWith("MOUSE_"));
    return areQueued && (windowTakesKeys(board.memory) || !services()?.audit.hasOpen(SOURCES_OF_KEYS));
  }

  /** While its window is the active one. */
  get console(): ConsoleUse | undefined {
    const state = this.pins.services()?.streams.state;
    return state?.window === activeWindow(this.pins.board.memory) ? state.use : undefined;
  }

  mustBeAskedFor(keys: readonly string[]): boolean {
    const process = this.pins.services()?.process;
    if (!process || !this.areOnlyWay(keys)) return false;
    // A console tells of no click. One in another window may be meant for the system, as on its drag bar.
    if (!keys.every(isText)) return this.console !== undefined;
    return this.console ? !this.console.isAsking : windowDropsKeys(this.pins.board.memory, process);
  }

  watch(listener: (site: string) => void): () => void {
    const { board, watch } = this.pins;
    const { cpu, memory } = board;
    this.listener = listener;
    watch.onGetMsg = () => {
      if (cpu.get("a0") !== activePort(memory)) return;
      const pc = cpu.get("pc");
      listener([pc, ...callersOf(memory, pc, cpu.get("sp"))].join(" from "));
    };
    return () => {
      [this.listener, watch.onGetMsg] = [undefined, undefined];
    };
  }

  /** Runs a frame by `run`. */
  during<Result>(run: () => Result): Result {
    const { listener, pins } = this;
    if (!listener) return run();
    const services = pins.services();
    const requests = services?.streams.state.use.requests;
    const result = run();
    if (services?.streams.state.use.requests !== requests || (this.console && services!.awaitsConsole()))
      listener(CONSOLE_SITE);
    else if (awaitsMessage(pins.board.memory)) listener(ASLEEP_SITE);
    return result;
  }
}
