/** Reports and crashes in words, traced to the source where there is one. */

import type { Crash, GuestEvent, Model, Program, SourceLine, Stuck } from "../../machines/machine.ts";

const SIXTEEN_BIT_SPACE = 0x10000;

/** As the machine's own programmers write it: in decimal for BASIC's PEEK, and in hex on a larger machine. */
export const addressText = ({ memory }: Model, address: number): string =>
  memory.addressSpace > SIXTEEN_BIT_SPACE ? `$${address.toString(16).toUpperCase().padStart(6, "0")}` : `${address}`;

/** Farther than this from the symbol before it, an address is unlikely to be part of that. */
const SYMBOL_REACH_BYTES = 256;

/** An address, with the nearest symbol at or before it. */
export function namedAddress(
  model: Model,
  { addresses = new Map<string, number>() }: Program,
  address: number,
): string {
  const near = [...addresses].filter(([, at]) => at <= address && address - at < SYMBOL_REACH_BYTES);
  const [name, at] = near.sort((a, b) => b[1] - a[1])[0] ?? [];
  return `${addressText(model, address)}${name ? ` (${name}${at === address ? "" : `+${address - at!}`})` : ""}`;
}

export function describeCrash(model: Model, { cause, address, name }: Crash): string {
  const at = `at address ${addressText(model, address)}`;
  if (cause === "write") return `the program wrote to protected memory, ${at}`;
  const named = name ? ` (${name})` : "";
  const causes = {
    halt: `it halted ${at}${named || " with interrupts disabled"}`,
    reset: "the machine reset",
    alert: `the system raised an alert${named} ${at}`,
    exception: `it took an exception${named} ${at}`,
  };
  return `the program crashed: ${causes[cause]}`;
}

export function describeStuck(model: Model, program: Program, { cause, address }: Stuck): string {
  const at = `at address ${namedAddress(model, program, address)}`;
  return cause === "loop" ? `nothing can end its loop ${at}` : `control has left it for the ROM, ${at}`;
}

/** The step that expects each kind of ending. */
export const ENDING_STEPS = { report: "report", "return code": "exits" } as const;

/** A crash, or a report that is an error. */
export const isFault = ({ endings }: Model, event: GuestEvent): boolean =>
  event.kind === "crash" || !endings.normalCodes.includes(event.code);

export function sourceOf(program: Program, event: GuestEvent): SourceLine | undefined {
  return event.kind === "report" ? program.lines?.find(({ number }) => number === event.line)?.source : undefined;
}

export function describeEvent(model: Model, program: Program, event: GuestEvent): string {
  if (event.kind === "crash") return describeCrash(model, event);
  const source = sourceOf(program, event);
  return `${model.endings.describe(event)}${source ? ` (${source.file}:${source.line})` : ""}`;
}
