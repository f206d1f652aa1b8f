/** How a machine tells that its program reads the keys. */

/** The site of a read that the system makes whether or not the program wants the key. */
export const SYSTEM_SITE = "system";
/** The site of each request that a program makes of its console. */
export const CONSOLE_SITE = "console";

/** Where the system keeps keys until the program asks for them. */
export interface KeyQueue<Machine> {
  /** Whether the program has asked for such keys to go there. */
  takes(machine: Machine, keys: readonly string[]): boolean;
  /** Whether the system has no other way to bring these keys to the program, as far as can be told. */
  isOnlyWay(machine: Machine, keys: readonly string[]): boolean;
  /** How many presses the program has yet to take. */
  length(machine: Machine): number;
  /** Whether these keys are known not to reach the program, unless it asks for input after this. */
  mustBeAskedFor(machine: Machine, keys: readonly string[]): boolean;
  /** Whether keys go to a console that shows them. */
  echoes(machine: Machine): boolean;
  /** What the consoles have lately been given to print, which has none of their echo. */
  printed(machine: Machine): string;
  /**
   * As `KeyReads.watch`, but for each time that the program is about to ask for what is there, and each frame that it ends
   * asleep for that. There is one such watch at a time.
   */
  watch(machine: Machine, keys: readonly string[], listener: (site: string) => void): () => void;
}

export interface KeyReads<Machine> {
  /**
   * Tells of each read by the program that would show whether one of `keys` is down, whether or not it is, until the
   * function that this gives is called. It goes on through `lookAhead`, and changes nothing in the machine.
   * `site` names the place in the program that reads, and is the same each time round a loop. The listener is called
   * before the read takes its value, and may call `holdKeys`. `onPartRead` is called if the firmware's scan had passed
   * some of the keys when the watch began, and reads the others.
   */
  watch(
    machine: Machine,
    keys: readonly string[],
    listener: (site: string) => void,
    onPartRead?: () => void,
  ): () => void;
  /** Call from a listener. If `site` is a PAUSE that ends by itself, gives the most frames that it may yet last. */
  pauseLeft?(machine: Machine, site: string): number | undefined;
  readonly queue?: KeyQueue<Machine>;
  /** How long before its read a key may go down, if the firmware would miss one that came as early as is usual. */
  readonly leadFrames?: number;
}
