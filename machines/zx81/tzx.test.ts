import { expect, test } from "vitest";
import { defaultModel } from "../../harness/program/files.ts";
import { join, Tzx, tap, tzx } from "../../tests/support/spectrum-media.ts";
import { zx81With16k } from "./model.ts";

const p81 = (name) => zx81With16k.files.package([{ name: "a.bas", content: `10 PRINT "${name}"` }], name, ".p81");
const burst = (pulses) => [...Array(2 * pulses - 1).fill(525), 4690];
const WAVES = [
  [3, ...burst(4), ...Array(10).fill(0)],
  [3, ...burst(9)],
];
const block = (bytes) => Tzx.generalised([[0, 0]], [[0, 0]], WAVES, 8 * bytes.length, bytes);
const recording = (bytes) => {
  const bits = [...bytes].flatMap((byte) => [...byte.toString(2).padStart(8, "0")]);
  return Tzx.csw(
    bits.flatMap((bit) => burst(bit === "1" ? 9 : 4)),
    35,
    true,
  );
};
const imageOf = (content) => Buffer.from(zx81With16k.build([{ name: "a.tzx", content }]).image);

test.each([block, recording])("a TZX of a ZX81's signals picks that machine, and gives each program (%#)", (kind) => {
  const content = tzx(Tzx.remarks, kind(p81("ONE")), Tzx.pause(5000), kind(join(p81("TWO"), 0, 0)));
  expect(defaultModel({ name: "a.tzx", content }).name).toBe("zx81-16k");
  expect(imageOf(content)).toEqual(join(p81("ONE"), p81("TWO")));
});

test("a Spectrum's TZX stays a Spectrum's, and is refused by a ZX81", () => {
  const content = tzx(Tzx.standard(tap("10 STOP")));
  expect(defaultModel({ name: "a.tzx", content }).name).toBe("spectrum-48k");
  expect(() => imageOf(content)).toThrow("a.tzx: block 1 is not a signal that the ZX81's ROM can load");
});

test("a program that is cut short is refused", () => {
  expect(() => imageOf(tzx(block(p81("A").subarray(0, 300))))).toThrow(/block 1: E_LINE.*truncated/);
});
