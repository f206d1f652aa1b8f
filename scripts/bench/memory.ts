/** The peak memory of a process with one worker, over a short run and over one ten times as long. */

import { WORKLOADS } from "./amiga-workloads.ts";
import { inProject, PEEKPROOF, usageOf } from "./command.ts";
import type { Bench } from "./measure.ts";

const FRAMES = [20_000, 200_000];
const BASIC = "10 LET N=0\n20 LET N=N+1\n30 PRINT AT 0,0;SQR N\n40 GOTO 20";
const PROGRAMS: Readonly<Record<string, readonly [name: string, content: string]>> = {
  "spectrum-48k": ["a.bas", BASIC],
  "zx81-16k": ["a.bas", BASIC],
  "amiga-500": ["a.s", WORKLOADS[1]!.source],
};

export const bench: Bench = async () => {
  const table: Record<string, Record<string, number>> = {};
  for (const [machine, [name, content]] of Object.entries(PROGRAMS)) {
    table[machine] = {};
    for (const frames of FRAMES) {
      const yaml = `machine: ${machine}\nprogram: ${name}\noracle: o.ts\nsteps: [{ always: { that: peek(0) != 1, for: ${frames} } }]`;
      // Naming an oracle is what brings the worker.
      const files = { [name]: content, "o.ts": "", "a.case.yaml": yaml };
      const { megabytes } = await inProject(files, (folder) => usageOf([PEEKPROOF, "test"], folder));
      table[machine][`MB in ${frames} frames`] = megabytes;
    }
  }
  return { peer: "itself, with ten times the frames", table };
};
