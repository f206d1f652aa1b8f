/**
 * DMACONR, VPOSR and VHPOSR. Programs wait by reading them thousands of times a frame, so Agnus's devices keep what they
 * need in linear memory, and the core answers without calling out.
 */

import type { Code } from "../../wasm/code.ts";
import { load, type Value, type Variable } from "../../wasm/value.ts";
import { BUS_CELLS } from "../layout.ts";
import { DMACONR, Dmacon, REGISTERS_END, VHPOSR, VPOSR } from "../registers.ts";
import { blitterResults } from "./blitter-path.ts";

/** Slots are numbered here so that refresh has 1, 3 and 5. The counter that a program reads is ahead of that. */
const READ_LEAD_TICKS = 5;

const cell = (name: keyof typeof BUS_CELLS): Value => load(32, BUS_CELLS[name]);

const dmaconr = cell("dmacon")
  .or(cell("blitterBusy").choose(Dmacon.bbusy, 0))
  .or(blitterResults.choose(0, Dmacon.bzero));

/** VPOSR and VHPOSR as one long word. The vertical counter steps two ticks after the horizontal one has wrapped. */
function beamPosition(code: Code, clock: Value): Value {
  const lineTicks = code.keep(cell("lineTicks"));
  const hpos = code.keep(clock.sub(cell("lineStart")).add(READ_LEAD_TICKS));
  const line = lineTicks.add(1).lt(hpos).choose(cell("nextLine"), cell("line"));
  return line.or(hpos.sub(hpos.lt(lineTicks).choose(0, lineTicks)).and(cell("hposMask")));
}

/** Reads the custom register at an address into `word`, or leaves that to `otherwise`. */
export function readPolled(code: Code, address: Value, clock: Value, word: Variable, otherwise: () => void): void {
  const register = code.keep(address.and(REGISTERS_END - 2));
  const ofBeam = (): void =>
    code.if(
      register.eq(VPOSR).or(register.eq(VHPOSR)),
      () => word.set(beamPosition(code, clock).shr(register.eq(VPOSR).shl(4)).and(0xffff)),
      otherwise,
    );
  code.if(register.eq(DMACONR), () => word.set(dmaconr), ofBeam);
}
