/** Peekproof's ZX81 beside MAME's. */

import { firmwareFor } from "../../harness/base/firmware/store.ts";
import { Mame } from "../../harness/emulators/mame.ts";
import { type Bench, modelNamed, ROUNDS, runFrames, SECONDS, speeds, timed } from "./measure.ts";

const model = modelNamed("zx81-16k");

const COUNTER_ADDRESS = 16514;
const FRAMES_COMPARED = 3000;
/** Enough that the time for a request does not count. */
const FRAMES_PER_REQUEST = 100;

/** It counts its passes in the first line, in 16 bits. */
const arithmetic = (mode: string): string => `1 REM \\00\\00
  10 ${mode}
  20 FOR N=1 TO 1E9
  30 LET X=N*N/7+ABS (N-50)
  40 PRINT AT 10,10;CHR$ (28+N-10*INT (N/10))
  50 POKE 16515,INT (N/256)-256*INT (N/65536)
  60 POKE 16514,N-256*INT (N/256)
  70 NEXT N`;

const WORKLOADS = { "BASIC in SLOW mode": arithmetic("SLOW"), "BASIC in FAST mode": arithmetic("FAST") };

const passesIn = (counter: Uint8Array): number => Buffer.from(counter).readUInt16LE();

async function timesRealTime(mame: Mame): Promise<number> {
  const started = performance.now();
  let emulatedSeconds = 0;
  while (performance.now() - started < SECONDS * 1000) emulatedSeconds += await mame.secondsFor(FRAMES_PER_REQUEST);
  return emulatedSeconds / ((performance.now() - started) / 1000);
}

async function measure(listing: string, mame: Mame, firmware: Uint8Array): Promise<object> {
  const files = [{ name: "workload", content: listing }];
  const machine = model.start(firmware, model.build(files));
  await mame.playTape(model.files.package(files, "workload", ".p"));

  // Not timed. It shows how near the two come to doing the same work in an emulated second.
  const seconds = await mame.secondsFor(FRAMES_COMPARED);
  runFrames(machine, Math.round(seconds * model.clock.framesPerSecond));
  const passes = [machine.read(COUNTER_ADDRESS, 2), await mame.read(COUNTER_ADDRESS, 2)].map(passesIn);

  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(timed(model, machine).timesRealTime);
    theirs.push(await timesRealTime(mame));
  }
  return { ...speeds("MAME", ours, theirs), [`passes in ${FRAMES_COMPARED} frames`]: passes.join(" / ") };
}

export const bench: Bench = async () => {
  const firmware = await firmwareFor(model, undefined);
  const table: Record<string, object> = {};
  let peer = "";
  for (const [name, listing] of Object.entries(WORKLOADS)) {
    const mame = new Mame({ machine: model.name, firmware });
    try {
      peer = `MAME ${(await mame.greet()).version}`;
      table[name] = await measure(listing, mame, firmware);
    } finally {
      await mame.close();
    }
  }
  return { peer, table };
};
