/** `peekproof qualify`. */

import { qualifyVectors } from "../qualify/vectors.ts";
import { inert } from "../report/text.ts";

export function qualify({ vectors, json }: { vectors: string; json?: boolean }): number {
  const suites = qualifyVectors(vectors);
  const lines = suites.flatMap(({ name, passed, failed, skipped, failures }) => [
    `${name}: ${passed} passed, ${failed} failed, ${skipped} skipped`,
    ...failures.map((failure) => `  ${inert(failure)}`),
  ]);
  console.log(json ? JSON.stringify({ suites }) : lines.join("\n"));
  return suites.some(({ failed }) => failed > 0) ? 1 : 0;
}
