/** Finds where a ROM's BASIC starts a line and a statement. Each ROM has these instructions, at addresses of its own. */

import { InputError } from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import type { Z80 } from "../../z80/z80.ts";

export interface Interpreter {
  readonly z80: Z80;
  readonly memory: Uint8Array;
  /** The addresses of system variables. The ZX81 has no SUBPPC. */
  readonly variables: { readonly FLAGS: number; readonly PPC: number; readonly SUBPPC?: number };
  /** The code that ends a line. */
  readonly newline: number;
  /** Each stands at address 0, unless it is paged out. */
  readonly roms: readonly { readonly bytes: Uint8Array; isPagedOut?(): boolean }[];
  /** As a line starts: whether that is in its middle, as after RETURN or NEXT. */
  resumes?(): boolean;
}

const LD_ADDRESS_DE = [0xed, 0x53];
/** RST $18, LD B,0 and the opcode of CP n, which looks for the end of the line. */
const FETCH_COMMAND = [0xdf, 0x06, 0x00, 0xfe];
/** Of FLAGS: clear while a line is only being checked. */
const RUNNING = 0x80;

/** Listens `offset` bytes into each copy of `code`, and gives the function that ends the listening. */
function listenTo(
  { z80, roms }: Interpreter,
  code: readonly number[],
  offset: number,
  listener: (address: number) => void,
): () => void {
  const sought = Buffer.from(code);
  const endings = roms.flatMap(({ bytes, isPagedOut }) => {
    const rom = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const addresses: number[] = [];
    for (let at = rom.indexOf(sought); at >= 0; at = rom.indexOf(sought, at + 1)) addresses.push(at + offset);
    return addresses.map((address) =>
      z80.listen(address, () => {
        if (!isPagedOut?.()) listener(address);
        return false;
      }),
    );
  });
  if (endings.length === 0) throw new InputError("this firmware's BASIC cannot be followed from line to line.");
  return () => {
    for (const end of endings) end();
  };
}

/** The listener is called at LD (PPC),DE. */
export function onLine(interpreter: Interpreter, listener: (line: number) => void): () => void {
  const code = [...LD_ADDRESS_DE, ...wordBytes(interpreter.variables.PPC)];
  return listenTo(interpreter, code, 0, () => listener(interpreter.z80.get("de")));
}

/** The listener is called with the address just after LD B,0, as a statement starts to run. */
export function onStatement(interpreter: Interpreter, listener: (address: number) => void): () => void {
  const { memory, variables, newline } = interpreter;
  return listenTo(interpreter, [...FETCH_COMMAND, newline], FETCH_COMMAND.length - 1, (address) => {
    if (memory[variables.FLAGS]! & RUNNING) listener(address);
  });
}
