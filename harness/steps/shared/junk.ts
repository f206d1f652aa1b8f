/** Rule 6: values for the registers that a routine may not count on. */

import { createHash } from "node:crypto";
import type { DebuggerLimits } from "../../../machines/machine.ts";
import type { Fields } from "../../driver/block.ts";
import type { RunContext } from "../../judge/context.ts";

type Settings = [name: string, value: number][];

export const KINDS_OF_JUNK = [0, 1, 2, 3];

/**
 * The junk follows from the row's values alone, so a row that fails does so wherever it is pasted. What a routine counts
 * on is nearly always a 0, such as a clear carry, so the first kind has seven bits in eight set. The second has one in eight,
 * and the last two are each other's opposite.
 */
export function junkRegisters({ dataRegisters, registers }: DebuggerLimits, row: Fields, kind = 0): Settings {
  const bytes = createHash("sha512")
    .update(JSON.stringify(Object.entries(row).sort()))
    .digest();
  const long = (index: number): number => bytes.readUInt32BE((4 * index) % bytes.length);
  const junk = (index: number): number => {
    const even = long(3 * index);
    const dense = even | long(3 * index + 1) | long(3 * index + 2);
    return [dense, ~dense, even, ~even][kind]! >>> 0;
  };
  return dataRegisters.map((name, index) => [name, junk(index) % (registers[name]! + 1)]);
}

/** The registers that `set` steps have given since time last passed. */
export function registersSet({ learnt, entry }: RunContext): Settings {
  return learnt.inputs.flatMap((input) =>
    "register" in input && input.frame === entry.from ? [[input.register, input.value]] : [],
  );
}

/** A routine that clears a register would seem to preserve one that happened to be clear. */
export function junkPreserved(context: RunContext, preserves: readonly string[]): void {
  const limits = context.model.debugger!;
  // A Z80's register may be half of a pair that has the junk.
  const junk = junkRegisters(limits, {}).flatMap(([name, value]): Settings => {
    const halves: Settings =
      limits.registers[name] === 0xffff
        ? [
            [name[0]!, value >> 8],
            [name[1]!, value & 0xff],
          ]
        : [];
    return [[name, value], ...halves];
  });
  const isSet = (name: string): boolean =>
    registersSet(context).some(([set]) => set.includes(name) || name.includes(set));
  for (const [name, value] of junk)
    if (preserves.includes(name) && !isSet(name)) context.driver.setRegister(name, value);
}
