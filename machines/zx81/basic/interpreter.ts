import type { Interpreter } from "../../sinclair/basic/interpreter.ts";
import type { Board } from "../board.ts";
import { ROM_BYTES } from "../memory.ts";
import { SystemVariable } from "../system-variables.ts";
import { ZX81_BASIC } from "./statements.ts";

export function interpreterOf({ z80, memory }: Board): Interpreter {
  const roms = [{ bytes: memory.subarray(0, ROM_BYTES) }];
  return { z80, memory, variables: SystemVariable, newline: ZX81_BASIC.newline, roms };
}
