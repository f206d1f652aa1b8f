import fc from "fast-check";
import { expect, test } from "vitest";
import { scan } from "./scan.ts";

/** So few that marks are often met by chance. */
const byte = fc.constantFrom(0, 0xff, 0x1a);
const [START, LENGTH, SIZE] = [0x100, 400, 8];

test("scan finds what looking at every address finds, in a copy of RAM or in its swapped words", () => {
  const mark = fc.record({ offset: fc.nat(5), bytes: fc.array(byte, { minLength: 1, maxLength: 3 }) });
  const someMarks = fc.array(mark, { minLength: 1, maxLength: 2 }).filter((all) => all[0].bytes.some(Boolean));
  let found = 0;
  fc.assert(
    fc.property(fc.array(byte, { minLength: LENGTH, maxLength: LENGTH }), someMarks, (ram, marks) => {
      const expected = [...ram.keys()]
        .filter((at) => marks.every(({ offset, bytes }) => bytes.every((each, n) => ram[at + offset + n] === each)))
        .flatMap((at) => (at + SIZE <= LENGTH ? START + at : []));
      found += expected.length;
      for (const memory of [{ read: () => Buffer.from(ram) }, { swappedRam: () => Buffer.from(ram).swap16() }])
        expect(scan(memory, [{ start: START, end: START + LENGTH }], marks, SIZE)).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(found).toBeGreaterThan(1000);
});
