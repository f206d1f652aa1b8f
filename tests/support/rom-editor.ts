/** Holds a tokeniser to its ROM's own editor, on generated lines in the pieces of `basic-lines.ts`. */

import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../machines/machine.ts";
import { listed, numberLiteral, spaceBesideKeyword, text } from "./basic-lines.ts";

const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);
const REFUSED = "refused";

/** A stored line as the tests compare it. A line that was refused has no bytes. */
export const hex = (bytes) => (bytes ? Buffer.from(bytes).toString("hex") : REFUSED);

/**
 * `build` makes a program of a listing. `onTheKeys` and `pastTheKeys` enter pieces as line 1, and give the `hex` of what
 * the ROM stores; the second can put a token where no key would. `lines`, `numbers` and `damage` each have a test's
 * `seed` and `runs`, and what it draws on.
 */
export function testAgainstEditor({ build, onTheKeys, pastTheKeys, lines, numbers, damage }) {
  const check = ({ seed, runs }, arbitrary, storedByRom) => {
    const refusals = new Set();
    const agrees = (pieces) => {
      const expected = storedByRom(pieces);
      refusals.add(expected === REFUSED);
      expect(storedByUs(build, pieces), listed(pieces)).toBe(expected);
    };
    fc.assert(fc.property(arbitrary, agrees), { seed, numRuns: runs * SCALE });
    return [...refusals].sort();
  };
  const canBeListed = (pieces) => !spaceBesideKeyword(pieces) && !lines.cannotBeListed?.(pieces);
  const soundLines = lines.grammar.map((pieces) => pieces.filter(Boolean)).filter(canBeListed);

  test("a generated line, typed on the keys, is stored as the tokeniser's bytes", () => {
    expect(check(lines, soundLines, onTheKeys), "whether the ROM refused a line").toEqual([false]);
  });

  test("a generated number has the ROM's five bytes, or is refused as the ROM refuses it", () => {
    const pauses = fc
      .oneof(numberLiteral, ...numbers.oddities.map(text))
      .map((each) => [{ keyword: "PAUSE" }, ...each]);
    expect(check(numbers, pauses, pastTheKeys)).toEqual([false, true]);
  });

  test("a line with one piece dropped or added is refused exactly when the ROM refuses it", () => {
    const extra = fc.oneof(
      fc.constantFrom(...damage.characters, '""'),
      fc.constantFrom(...damage.keywords).map((keyword) => ({ keyword })),
    );
    const damaged = fc
      .tuple(soundLines, fc.nat(), fc.nat(1), fc.array(extra, { maxLength: 1 }))
      .map(([pieces, at, dropped, added]) => pieces.toSpliced(at % (pieces.length + 1), dropped, ...added))
      .filter((pieces) => pieces.length > 0 && canBeListed(pieces) && !/^\d/.test(pieces[0]))
      .filter((pieces) => !damage.except.some((pattern) => pattern.test(listed(pieces))));
    expect(check(damage, damaged, pastTheKeys)).toEqual([false, true]);
  });
}

function storedByUs(build, pieces) {
  try {
    return hex(build(`1 ${listed(pieces)}`).lines[0].bytes);
  } catch (error) {
    if (error instanceof InputError) return REFUSED;
    throw error;
  }
}
