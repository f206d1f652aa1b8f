/** Joins a program to the parts of the runtime that it uses. */

import { assembleUnit } from "../../assembler/assemble.ts";
import type { Hunk, Relocation } from "../../media/hunk.ts";
import { GLOBALS, RUNTIME_BYTES } from "../layout.ts";
import { INTERRUPT_STACK_BYTES, runtimeFor, STACK_BYTES, STRING_STACK_BYTES } from "./library.ts";

/** A hunk of code, which is the runtime and then the program, and one of empty space. */
export function link(program: readonly string[], globalBytes: number): Hunk[] {
  const body = program.join("\n");
  const runtime = runtimeFor(body);
  const text = `
        ds.b    ${runtime.code.length}
${body}
        bss
        ds.b    ${RUNTIME_BYTES}
${GLOBALS} ds.b ${globalBytes}
        cnop    0,4
Strings ds.b    ${STRING_STACK_BYTES}
StringsEnd
Stack   ds.b    ${STACK_BYTES}
StackEnd
InterruptStack ds.b ${runtime.lookUp("Server") ? INTERRUPT_STACK_BYTES : 0}
`;
  const { hunks, lookUp } = assembleUnit([{ name: "the compiled program", text }], runtime.lookUp);
  const [code, space] = hunks as [Hunk, Hunk];
  code.data.set(runtime.code);
  const view = new DataView(code.data.buffer);
  const resolved = runtime.addresses.map(({ offset, label }): Relocation => {
    if (label === undefined) return { offset, target: 0 };
    const { number, section } = lookUp(label)!;
    view.setInt32(offset, view.getInt32(offset) + number);
    return { offset, target: section! };
  });
  return [{ ...code, relocations: [...resolved, ...code.relocations] }, space];
}
