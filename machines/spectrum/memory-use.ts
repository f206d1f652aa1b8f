/** Which bytes a 48K's run has used, and which of them tell two runs apart. */

import type { Abilities } from "../machine.ts";
import type { Spectrum, SpectrumSnapshot } from "./spectrum.ts";
import { SystemVariable } from "./system.ts";

/** After the system variables. */
const FIRST_PROGRAM_BYTE = 23734;

const restOf = (snapshot: SpectrumSnapshot): string =>
  JSON.stringify({ ...snapshot, state: null, changes: null, tape: null });

let spare: SpectrumSnapshot | undefined;

/**
 * Only the program and its variables may differ. The ULA, and the host as it follows the ROM, read other bytes unseen.
 */
function differences(machine: Spectrum, snapshot: SpectrumSnapshot): number[] | undefined {
  spare = machine.save(spare);
  const [{ state }, theirs] = [spare, snapshot.state];
  const [start, end] = [machine.board.word(SystemVariable.PROG), machine.board.word(SystemVariable.E_LINE)];
  const isSame = (from: number, to?: number): boolean =>
    Buffer.compare(state.subarray(from, to), theirs.subarray(from, to)) === 0;
  if (
    start < FIRST_PROGRAM_BYTE ||
    !isSame(0, start) ||
    !isSame(end) ||
    Buffer.compare(spare.changes, snapshot.changes) !== 0 ||
    restOf(spare) !== restOf(snapshot) ||
    spare.tape !== snapshot.tape
  )
    return undefined;
  const addresses: number[] = [];
  for (let at = start; at < end; at++) if (state[at] !== theirs[at]) addresses.push(at);
  return addresses;
}

export const MEMORY_USE: Abilities["memoryUse"] = {
  during({ board }: Spectrum, work) {
    board.used.fill(0);
    board.notesUse = true;
    try {
      work();
    } finally {
      board.notesUse = false;
    }
    return board.used.slice();
  },
  differences,
};
