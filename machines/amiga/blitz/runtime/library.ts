/** Chooses the parts of the runtime that a program reaches, and assembles them. */

import { assembleUnit } from "../../assembler/assemble.ts";
import { memoised } from "../../assembler/memo.ts";
import type { Lookup } from "../../assembler/symbols.ts";
import { FIRST_PRIVATE, GLOBALS, LONGEST_STRING } from "../layout.ts";
import { CHANNELS } from "./channels.ts";
import { DIGITS } from "./digits.ts";
import { MEMORY } from "./memory.ts";
import { NUMBERS } from "./numbers.ts";
import { STRINGS } from "./strings.ts";
import { SYSTEM } from "./system.ts";
import { WINDOWS } from "./windows.ts";

/** A routine, a constant or a variable: all from one ordinary label up to the next. */
interface Part {
  readonly text: string;
  readonly isCode: boolean;
  readonly needs: readonly string[];
}

export interface Runtime {
  /** It starts with Start, and goes at the start of the program's first hunk. */
  readonly code: Uint8Array;
  /** The longs that hold an address: an offset from one of the program's labels, or else into this code. */
  readonly addresses: readonly { readonly offset: number; readonly label?: string }[];
  readonly lookUp: Lookup;
}

export const STACK_BYTES = 64 * 1024;
/** The end of the stack that is kept for the system's own calls. AROS needs far more than Kickstart. */
const SYSTEM_STACK_BYTES = 16 * 1024;
export const INTERRUPT_STACK_BYTES = 4 * 1024;
/** Room for the longest string, and for a result that is built above it. */
export const STRING_STACK_BYTES = 2 * LONGEST_STRING;

/** What the runtime needs from the program. It is assembled as if each began a section of its own, after its code. */
const PROGRAM_LABELS = ["Main", "Data", GLOBALS, "Strings", "StringsEnd", "Stack", "StackEnd", "InterruptStack"];
const MOST_RUNTIMES_KEPT = 32;

const namesIn = (text: string): string[] => text.replace(/"[^"\n]*"/g, "").match(/(?<![\w.$])[A-Za-z]\w*/g) ?? [];

function readParts(): Map<string, Part> {
  const source = [SYSTEM, MEMORY, NUMBERS, STRINGS, DIGITS, CHANNELS, WINDOWS].join("").replace(/(^| +);.*/gm, "");
  const texts = source.trim().split(/\n(?=[A-Za-z])/);
  return new Map(
    texts.map((text, index) => {
      const isCode = !/^\w+ +(equ|rs)\b/.test(text);
      const runsOn = isCode && !/\s(rts|bra|jmp|dc\.b)\b.*$/.test(text.trimEnd());
      const [name, ...needs] = [...namesIn(text), ...(runsOn ? namesIn(texts[index + 1]!).slice(0, 1) : [])];
      return [name!, { text: isCode ? ` even\n${text}` : text, isCode, needs }];
    }),
  );
}

function assembleParts(linked: readonly Part[]): Runtime {
  const textOf = (wanted: boolean): string[] =>
    linked.filter(({ isCode }) => isCode === wanted).map(({ text }) => text);
  const text = `
SYSTEM_STACK_BYTES equ ${SYSTEM_STACK_BYTES}
INTERRUPT_STACK_BYTES equ ${INTERRUPT_STACK_BYTES}
        rsset   ${FIRST_PRIVATE}
${textOf(false).join("\n")}
        ifgt    __RS
        fail    the runtime's variables overlap the program's
        endc
${textOf(true).join("\n")}
        even
RuntimeEnd
`;
  const { hunks, lookUp } = assembleUnit([{ name: "the runtime", text }], (name) =>
    PROGRAM_LABELS.includes(name) ? { number: 0, section: 1 + PROGRAM_LABELS.indexOf(name) } : undefined,
  );
  const { data, relocations } = hunks[0]!;
  const addresses = relocations.map(({ offset, target }) => ({ offset, label: PROGRAM_LABELS[target - 1] }));
  return { code: data.subarray(0, lookUp("RuntimeEnd")!.number), addresses, lookUp };
}

let parts: Map<string, Part>;

/** By the names of its parts. Nearly every mutant of a program uses the same ones. */
const runtimeOf = memoised(MOST_RUNTIMES_KEPT, (names) =>
  assembleParts(names.split(" ").map((name) => parts.get(name)!)),
);

export function runtimeFor(assembly: string): Runtime {
  parts ??= readParts();
  const used = new Set(["Start", ...namesIn(assembly)]);
  for (const name of used) for (const needed of parts.get(name)?.needs ?? []) used.add(needed);
  return runtimeOf([...parts.keys()].filter((name) => used.has(name)).join(" "));
}
