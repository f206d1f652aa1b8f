import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { zx81With16k } from "../../machines/zx81/model.ts";
import { rom, running } from "../../tests/support/zx81.ts";
import { Mame } from "./mame.ts";

test.skipIf(!existsSync("/usr/games/mame"))(
  "MAME loads our tape, takes keys, and keeps our pace in FAST mode",
  async () => {
    const listing = `1 REM \\00\\00\\00
    10 PRINT "█"
    20 IF INKEY$<>"G" THEN GOTO 20
    30 FAST
    40 FOR I=PEEK 16516 TO 9999
    50 POKE 16515,INT (I/256)
    60 POKE 16514,I-256*PEEK 16515
    70 NEXT I`;
    const passes = (bytes) => Buffer.from(bytes).readUInt16LE();
    const mame = new Mame({ machine: "zx81-16k", firmware: rom });
    try {
      await mame.greet();
      await mame.playTape(zx81With16k.files.package([{ name: "pace.bas", content: listing }], "pace", ".p"));
      await mame.run(20);
      const { pixels, width, left, top } = await mame.picture();
      const isBlack = (x, y) => (pixels[(top + y) * width + left + x] & 0xffffff) === 0;
      expect([isBlack(0, 0), isBlack(7, 7), isBlack(8, 7), isBlack(7, 8)]).toEqual([true, true, false, false]);
      await expect(mame.holdKeys(["CAPS"])).rejects.toThrow("mame says: there is no key CAPS");

      await mame.write(16516, Uint8Array.of(100));
      await mame.holdKeys(["G"]);
      const seconds = await mame.secondsFor(1000);
      const theirs = passes(await mame.read(16514, 2)) - 100;

      const user = running(listing).wait(20);
      user.machine.write(16516, [100]);
      user.press("G", Math.round(seconds * zx81With16k.clock.framesPerSecond), 0);
      const ours = passes(user.machine.read(16514, 2)) - 100;
      expect(ours).toBeGreaterThan(1000);
      expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.01);
    } finally {
      await mame.close();
    }
  },
);
