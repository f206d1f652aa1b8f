import { describe, expect, test } from "vitest";
import { join, le, loaded, tap } from "../../../tests/support/spectrum-media.ts";
import { spectrum48k } from "../model.ts";
import { readPzx } from "./pzx.ts";
import { Edge } from "./signal.ts";
import { readTap } from "./tap.ts";

const block = (tag, ...parts) => join(tag, le(4, join(parts).length), parts);
const pzx = (...blocks) => join(block("PZXT", 1, 0, "Title"), blocks);
const pulses = (...words) => block("PULS", le(2, ...words));
const data = (bits, high, tail, zero, one, bytes) =>
  block("DATA", le(4, bits + high * 2 ** 31), le(2, tail), zero.length, one.length, le(2, ...zero, ...one), bytes);
const pause = (ms) => block("PAUS", le(4, 3500 * ms));

const saved = (listing, [zero, one] = [855, 1710]) =>
  readTap("", tap(listing)).map((bytes) => [
    pulses(0x8000 + (bytes[0] ? 3223 : 8063), 2168, 667, 735),
    data(8 * bytes.length, 1, 945, [zero, zero], [one, one], bytes),
    pause(1000),
  ]);

/** Each pulse that takes time, negative if it is low. The last is the edge that ends the block. */
function levels(...blocks) {
  let high = true;
  return readPzx("a.pzx", pzx(blocks), true)[0]
    .signals.flatMap((signal) =>
      Array.from({ length: signal.pulses }, (_, pulse) => {
        const edge = signal.edge?.(pulse) ?? Edge.flip;
        if (edge !== Edge.keep) high = edge === Edge.flip ? !high : edge === Edge.high;
        return signal.tstates(pulse) * (high ? 1 : -1);
      }),
    )
    .filter(Boolean)
    .slice(0, -1);
}

describe("a PZX file", () => {
  test.each([
    ["at the ROM's speed", [855, 1710]],
    ["a little slower", [880, 1750]],
  ])("loads %s", (_, speed) => {
    const file = pzx(block("BRWS", "Side A"), block("mine", 1, 2, 3), saved('10 PRINT "ran"', speed));
    expect(loaded("a.pzx", file).wait(5).text[0]).toBe("ran");
  });

  test("is listed as its TAP file is, whatever it is called", () => {
    const { list } = spectrum48k.language;
    expect(list("a.tap", pzx(saved("10 STOP")))).toBe(list("a.tap", tap("10 STOP")));
  });

  test("has pulses that start low, with counts, long durations and zeros", () => {
    expect(levels(pulses(0x8002, 100, 0x8000, 0x9000, 0, 0x8001, 0x8001, 2), pulses(0, 7))).toEqual([
      -100, 100, -0x9000, -0x10002, 7,
    ]);
  });

  test("has bits of any shape, from either level, and a tail", () => {
    expect(levels(data(3, 1, 9, [10], [20, 30], 0b1010_0000))).toEqual([20, -30, 10, -20, 30, -9]);
    expect(levels(data(3, 0, 0, [79, 0], [0, 79], 0b0110_0000))).toEqual([-79, 79, 79]);
  });

  test("stops the tape always, or only on a 48K", () => {
    const stops = (flags, is48k) => readPzx("a", pzx(pulses(1), block("STOP", le(2, flags))), is48k)[0].stops;
    expect([stops(0, false), stops(1, true), stops(1, false), stops(2, false)]).toEqual([true, true, undefined, true]);
  });

  test.each([
    [join("ZXTP"), "It is not a PZX file"],
    [pzx(block("PZXT", 2, 0)), "block 2 at byte 15 is of version 2.0"],
    [pzx(saved("10 STOP")).subarray(0, -15), "may be truncated"],
    [pzx(saved("10 STOP")).with(-15, 0), "fails its checksum"],
    [pzx(pulses(...Array(1025).fill([0xffff, 1]).flat())), "past the limit of 33554432 recorded pulses"],
  ])("is refused with its cause (%#)", (bytes, message) => expect(() => loaded("a.pzx", bytes)).toThrow(message));
});
