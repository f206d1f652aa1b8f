/** How a record names the program that ran. */

import type { Program } from "../../machines/machine.ts";
import { sha256 } from "../base/files.ts";
import type { RunRecord } from "./format.ts";

export type Provenance = Omit<RunRecord["program"], "found">;

const hashOfText = (text: string): string => sha256(Buffer.from(text));

/** Either hash may outlast the other, so a third ties them together: neither can then be edited alone. */
function bound(executable: string, by: string, tokens: string): Provenance {
  return { sha256: executable, compiled: { by, tokens, binding: hashOfText(`${executable} ${tokens} ${by}`) } };
}

export function provenanceOf({ image, compiled }: Program): Provenance {
  return compiled ? bound(sha256(image), compiled.by, hashOfText(compiled.tokens)) : { sha256: sha256(image) };
}

/**
 * What a record of this program should say. A compiled program is still the one that ran if its executable is the
 * same, or if its tokens are and only the compiler has improved. A replay runs the executable, so needs that.
 */
export function acceptedProvenance(stored: Provenance, program: Program, replay: boolean): Provenance {
  const now = provenanceOf(program);
  if (!stored.compiled || !now.compiled) return now;
  const { by, tokens } = stored.compiled;
  const same = stored.sha256 === now.sha256 || (!replay && tokens === now.compiled.tokens);
  return same ? bound(stored.sha256, by, tokens) : now;
}
