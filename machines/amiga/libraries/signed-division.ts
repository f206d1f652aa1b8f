/** utility.library's SDivMod32. The one that AROS gives a 68000 has a 68020's branch, and crashes on 42 / 6. */

import { assemble } from "../assembler/assemble.ts";
import type { Area } from "../dos/dos-list.ts";
import { execBase, findLibrary, type GuestMemory, setLongs } from "../system/exec.ts";

const SDIVMOD32 = -150;
const UDIVMOD32 = -156;
const JMP_BYTES = 2;
const LIB_FLAGS = 14;
const LIBF_CHANGED = 2;
/** The branch, and how far it lies from the function's start. */
const BPL_LONG = 0x6aff;
const BPL_LONG_OFFSET = 36;

/** The remainder, in D1, has the dividend's sign. Callers need not set A6, and may count on A0 and A1. */
const source = (utility: number): string => `
        tst.l   d0
        bpl.s   divide
        neg.l   d0
        bsr.s   divide
        neg.l   d0
        neg.l   d1
        rts
divide  tst.l   d1
        bpl.s   unsigned
        neg.l   d1
        bsr.s   unsigned
        neg.l   d0
        rts
unsigned jmp    ${utility + UDIVMOD32}
`;

/** Any other SDivMod32 is left alone, as is the one that AROS gives a 68020. */
export function repairSignedDivision(memory: GuestMemory, area: Area): void {
  const utility = findLibrary(memory, execBase(memory)!, "utility.library");
  if (!utility) return;
  const vector = utility + SDIVMOD32 + JMP_BYTES;
  if (memory.word(memory.long(vector) + BPL_LONG_OFFSET) !== BPL_LONG) return;
  const [code] = assemble([{ name: "SDivMod32", text: source(utility) }]);
  setLongs(memory, vector, area.holding(code!.data));
  memory.write(utility + LIB_FLAGS, [memory.byte(utility + LIB_FLAGS) | LIBF_CHANGED]);
}
