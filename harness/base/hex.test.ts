import fc from "fast-check";
import { expect, test } from "vitest";
import { fromHex, toHex } from "./hex.ts";

test("long runs are written as a count", () => {
  expect(toHex(Uint8Array.of(1, 2, ...Array(8).fill(0), 3, 3))).toBe("0102 00*8 0303");
});

test("any bytes come back as they were", () => {
  const runs = fc
    .array(fc.tuple(fc.nat(255), fc.nat(12)))
    .map((each) => each.flatMap(([byte, count]) => Array(count).fill(byte)));
  fc.assert(
    fc.property(runs, (bytes) => Buffer.from(bytes).equals(fromHex(toHex(Uint8Array.from(bytes))))),
    { seed: 4 },
  );
});

test.each(["0", "zz", "00*", "00*99999999999"])("%s is refused", (text) => {
  expect(() => fromHex(text)).toThrow("not bytes in hex");
});
