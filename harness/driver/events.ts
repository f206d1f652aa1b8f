/** Reports and crashes in words, traced to the source where there is one. */

import type { Crash, GuestEvent, Model, Program, SourceLine, Stuck } from "../../machines/machine.ts";
import { type CodeMap, hexAddress, sourceText } from "../program/code-map.ts";

const SIXTEEN_BIT_SPACE = 0x10000;

/** As the machine's own programmers write it: in decimal for BASIC's PEEK, and in hex on a larger machine. */
export const addressText = ({ memory }: Model, address: number): string =>
  memory.addressSpace > SIXTEEN_BIT_SPACE ? hexAddress(memory, address) : `${address}`;

/** What gives addresses their names, as a driver does. */
export interface Names {
  readonly model: Model;
  readonly program: Program;
  readonly codeMap?: CodeMap;
}

/** As `32777 ($8009, draw+3, game.asm:11)`. */
export function namedAddress({ model, codeMap }: Names, address: number): string {
  const { name, source } = codeMap?.locationOf(address) ?? {};
  const [first, ...more] = new Set(
    [addressText(model, address), hexAddress(model.memory, address), name, source && sourceText(source)].filter(
      Boolean,
    ),
  );
  return more.length > 0 ? `${first} (${more.join(", ")})` : first!;
}

export function describeCrash(names: Names, { cause, address, name }: Crash): string {
  const at = `at address ${namedAddress(names, address)}`;
  if (cause === "write") return `the program wrote to protected memory, ${at}`;
  if (cause === "dma") return `the program gave ${name} memory that is not chip RAM, ${at}`;
  const named = name ? ` (${name})` : "";
  const causes = {
    halt: `it halted ${at}${named || " with interrupts disabled"}`,
    runaway: `it ran where there is ${name ? `no code, ${name}` : "no memory"}, ${at}`,
    reset: "the machine reset",
    alert: `the system raised an alert${named} ${at}`,
    exception: `it took an exception${named} ${at}`,
  };
  return `the program crashed: ${causes[cause]}`;
}

export function describeStuck(names: Names, { cause, address }: Stuck): string {
  const at = `at address ${namedAddress(names, address)}`;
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

export function describeEvent(names: Names, event: GuestEvent): string {
  if (event.kind === "crash") return describeCrash(names, event);
  const source = sourceOf(names.program, event);
  return `${names.model.endings.describe(event)}${source ? ` (${source.file}:${source.line})` : ""}`;
}
