/** Proves that the Z80 is in a loop that does nothing, and that nothing can end. */

import { contextOf } from "../z80/debug-cpu.ts";
import type { Z80 } from "../z80/z80.ts";

/** A delay that counts BC down from 0 runs a quarter of these. A longer turn is taken for one that has work to do. */
const MOST_INSTRUCTIONS = 2 ** 20;
/** Most programs show life in so many, and most that are stuck come round. */
const FEW_INSTRUCTIONS = 64;
/** Before a longer loop is sought, up to two seconds are run at full speed. */
const TRIAL = { runs: 700, tstates: 10_000 };
const INSTRUCTIONS_BETWEEN_LOOKS = 1024;
/** Calls and pushes change so many bytes on either side of SP. */
const STACK_BYTES = 32;

const OUT_N_A = 0xd3;
const ED_PREFIX = 0xed;
const LD_A_R = 0x5f;
/** After ED: OUT (C),r, and then OUTI, OUTD, OTIR and OTDR. */
const isOutput = (opcode: number): boolean => (opcode & 0xc7) === 0x41 || (opcode & 0xe7) === 0xa3;

export interface LoopTarget {
  readonly z80: Z80;
  readonly memory: Uint8Array;
  /** Runs until so many T-states have passed, and offers no interrupt. */
  run(tstates: number): void;
  lookAhead(explore: () => boolean): boolean;
  /** Whether an interrupt now would run code of the program's own. */
  hasOwnInterrupt(): boolean;
  /** The addresses that the ROM's interrupt changes, and whether it could come now. */
  readonly romVariables: readonly number[];
  romCanInterrupt(): boolean;
}

/**
 * Gives the loop's lowest address, if the CPU comes back to the same registers and memory with no input, no output,
 * nothing drawn meanwhile and no interrupt of the program's own. It runs the machine, so call it while looking ahead.
 */
export function endlessLoop(target: LoopTarget): number | undefined {
  const { z80, memory, run, hasOwnInterrupt, romCanInterrupt } = target;
  let [readsPort, readsVariable, letsRomIn] = [false, false, false];
  const endWatch = z80.watchReads({
    addresses: target.romVariables,
    read() {
      readsVariable = true;
    },
    input() {
      readsPort = true;
    },
  });
  const runsIdly = (tstates: number): boolean => {
    z80.set("halted", 0);
    run(tstates);
    letsRomIn ||= romCanInterrupt();
    return !readsPort && !(readsVariable && letsRomIn) && !hasOwnInterrupt();
  };
  /** Tells whether the instruction was one that a loop with no effect could have. */
  const stepsIdly = (): boolean => {
    const pc = z80.get("pc");
    const [opcode, next] = [memory[pc]!, memory[(pc + 1) & 0xffff]!];
    return !(opcode === OUT_N_A || (opcode === ED_PREFIX && (next === LD_A_R || isOutput(next)))) && runsIdly(1);
  };
  const context = (): string => contextOf(z80, { withRefresh: false }).join();
  /** These are quick to compare, and tell most states apart. */
  const brief = (): number => z80.get("pc") + 0x10000 * (z80.get("bc") ^ z80.get("de") ^ z80.get("hl"));

  try {
    const [first, sp] = [memory.slice(), z80.get("sp")];
    const isSame = (start: number, end?: number): boolean =>
      Buffer.compare(memory.subarray(start, end), first.subarray(start, end)) === 0;
    const keepsMemory = (): boolean => isSame(0, Math.max(0, sp - STACK_BYTES)) && isSame(sp + STACK_BYTES);
    /** This sees no output, so it can only show life. */
    const staysIdle = (): boolean => {
      for (let trial = 0; trial < TRIAL.runs; trial++) if (!runsIdly(TRIAL.tstates) || !keepsMemory()) return false;
      return true;
    };

    /** Brent's method: the state is kept at each power of two, and a loop comes back to it before the next. */
    let [kept, keptBrief, keptMemory, lowest] = [context(), brief(), first, z80.get("pc")];
    for (let count = 1; count <= 2 * MOST_INSTRUCTIONS && stepsIdly(); count++) {
      lowest = Math.min(lowest, z80.get("pc"));
      if ((z80.get("halted") || count % INSTRUCTIONS_BETWEEN_LOOKS === 0) && !keepsMemory()) return undefined;
      if (brief() === keptBrief && context() === kept && Buffer.compare(memory, keptMemory) === 0)
        return keepsMemory() ? lowest : undefined;
      if (count === 2 * FEW_INSTRUCTIONS + 1 && !target.lookAhead(staysIdle)) return undefined;
      if (count % FEW_INSTRUCTIONS === 0 && (count & (count - 1)) === 0)
        [kept, keptBrief, keptMemory, lowest] = [context(), brief(), memory.slice(), z80.get("pc")];
    }
    return undefined;
  } finally {
    endWatch();
  }
}
