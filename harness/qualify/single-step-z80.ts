/** The SingleStepTests Z80 vectors: one instruction each, with the bus at every T-state. */

import { After } from "../../machines/z80/state.ts";
import { type Cycle, TracedZ80 } from "../../machines/z80/traced.ts";
import type { Register } from "../../machines/z80/z80.ts";
import type { Tally } from "./tally.ts";

// biome-ignore format: the vectors' own order
const REGISTERS = [
  "a", "f", "b", "c", "d", "e", "h", "l", "i", "r", "ix", "iy", "sp", "pc",
  "af_", "bc_", "de_", "hl_", "im", "iff1", "iff2", "wz", "q",
] as const satisfies readonly Register[];

type State = Record<(typeof REGISTERS)[number] | "ei" | "p", number> & { ram: [address: number, byte: number][] };
type Pins = [address: number, data: number | null, strobes: string];

export interface Vector {
  name: string;
  initial: State;
  final: State;
  cycles: Pins[];
  ports?: [port: number, byte: number, direction: "r" | "w"][];
}

/** A machine cycle as the vectors draw it: each strobe lasts one T-state, and data that is read comes in the next. */
function pinsOf({ kind, address, data, refresh }: Cycle): Pins[] {
  const quiet: Pins = [address, null, "----"];
  switch (kind) {
    case "fetch":
      return [quiet, [address, null, "r-m-"], [refresh, data, "----"], [refresh, null, "----"]];
    case "read":
      return [quiet, [address, null, "r-m-"], [address, data, "----"]];
    case "write":
      return [quiet, [address, data, "-wm-"], quiet];
    case "input":
      return [quiet, quiet, [address, null, "r--i"], [address, data, "----"]];
    case "output":
      return [quiet, quiet, [address, data, "-w-i"], quiet];
    default:
      return [quiet];
  }
}

export function runZ80Vectors(vectors: readonly Vector[], tally: Tally): void {
  const z80 = new TracedZ80();
  for (const { name, initial, final, cycles, ports } of vectors) {
    for (const register of REGISTERS) z80.set(register, initial[register]);
    z80.set("after", (initial.ei ? After.ei : 0) | (initial.p ? After.loadFromIR : 0));
    z80.set("halted", 0);
    for (const [address, byte] of initial.ram) z80.ram[address] = byte;
    z80.readPort = () => ports?.[0]?.[1] ?? 0xff;
    z80.cycles = [];
    z80.clock = 0;
    z80.step();

    tally.compare(
      name,
      { ...final, cycles, tstates: cycles.length },
      {
        ...Object.fromEntries(REGISTERS.map((register) => [register, z80.get(register)])),
        ei: Number((z80.get("after") & After.ei) !== 0),
        p: Number((z80.get("after") & After.loadFromIR) !== 0),
        ram: final.ram.map(([address]) => [address, z80.ram[address]]),
        cycles: z80.cycles.flatMap(pinsOf),
        tstates: z80.clock,
      },
    );
  }
}
