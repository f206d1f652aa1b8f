/** Answers a probe of a shell's command. */

import { InputError } from "../../machines/machine.ts";
import type { RunningCommand } from "../../machines/shell.ts";
import { toHex } from "../base/hex.ts";
import { inMebibytes, LIMITS } from "../base/limits.ts";
import type { Probe } from "./probe.ts";

/** A record keeps all of it. */
function bounded<Read extends { length: number }>(read: Read, what: string): Read {
  if (read.length <= LIMITS.readBytes) return read;
  throw new InputError(`${what} is past the limit of ${inMebibytes(LIMITS.readBytes)}`);
}

const printedText = (command: RunningCommand): string =>
  command
    .printed(0)
    .map(({ text }) => text)
    .join("");

export function readCommand(command: RunningCommand, { kind, name }: Probe & { name: string }): string | undefined {
  if (kind === "file") {
    const bytes = command.file(name);
    return bytes && toHex(bounded(bytes, name));
  }
  if (name === "unreturned") return command.unreturned().join("\n");
  return bounded(printedText(command), "the output");
}
