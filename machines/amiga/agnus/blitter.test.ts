import fc from "fast-check";
import { expect, test } from "vitest";
import { BareAmiga } from "../../../tests/support/amiga.ts";
import { BLITTER_REGISTERS } from "../layout.ts";
import * as Reg from "../registers.ts";
import { BlitterCell } from "./blitter-registers.ts";

const [A, B, C, D] = [0x10000, 0x11000, 0x12000, 0x13000];

function blit(amiga, bplcon0, bltcon1, size, { at = [C, B, A, D], modulos = [0, 0, 0, 0], masks = [-1, -1] } = {}) {
  amiga.set(
    Reg.DMACON,
    0x8240,
    Reg.BLTCON0,
    bplcon0,
    Reg.BLTCON1,
    bltcon1,
    Reg.BLTAFWM,
    masks[0],
    Reg.BLTALWM,
    masks[1],
  );
  for (const [channel, address] of at.entries()) {
    amiga.set(Reg.BLTCPTH + 4 * channel, address >> 16, Reg.BLTCPTH + 4 * channel + 2, address);
    amiga.set(Reg.BLTCMOD + 2 * channel, modulos[channel]);
  }
  return amiga.set(Reg.BLTSIZE, size).run();
}

const blitterCell = ({ board }, name) =>
  new Int32Array(board.memory.linear.buffer, BLITTER_REGISTERS)[BlitterCell[name]];
const bitsOf = (words) => words.flatMap((word) => [...word.toString(2).padStart(16, "0")].map(Number));

test("any minterms, shifts and masks give what a bit at a time gives, in either direction", () => {
  const amiga = new BareAmiga();
  const words = (length) => fc.array(fc.nat(0xffff), { minLength: length, maxLength: length });
  const blits = [
    fc.oneof(fc.nat(255), fc.constantFrom(0x00, 0xf0, 0xca)),
    fc.nat(15),
    fc.nat(15),
    fc.boolean(),
    words(2),
    words(6),
    words(6),
    words(6),
  ];
  const property = fc.property(...blits, (lf, ashift, bshift, descending, masks, a, b, c) => {
    const at = [C, B, A, D].map((address) => address + (descending ? 10 : 0));
    amiga.put(A, a).put(B, b).put(C, c);
    blit(amiga, (ashift << 12) | 0xf00 | lf, (bshift << 12) | (descending ? 2 : 0), (2 << 6) | 3, { at, masks });

    const [left, right] = descending ? masks.toReversed() : masks;
    const [aBits, bBits] = [bitsOf(a.map((word, index) => word & [left, -1, right][index % 3])), bitsOf(b)];
    const from = (bits, x, shift) => bits[descending ? x + shift : x - shift] ?? 0;
    const expected = bitsOf(c).map(
      (bit, x) => (lf >> (4 * from(aBits, x, ashift) + 2 * from(bBits, x, bshift) + bit)) & 1,
    );
    expect(bitsOf(amiga.words(D, 6))).toEqual(expected);
    expect(blitterCell(amiga, "results") === 0).toBe(!expected.includes(1));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("modulos step over the rest of each row", () => {
  const amiga = blit(new BareAmiga().put(A, [1, 2, 3, 4, 5, 6]), 0x9f0, 0, (2 << 6) | 2, { modulos: [0, 0, 2, 4] });
  expect(amiga.words(D, 6)).toEqual([1, 2, 0, 0, 4, 5]);
});

test.each([
  ["inclusive", 0x0a, [0x003f, 0xfc00]],
  ["exclusive", 0x12, [0x001f, 0xfc00]],
  ["inclusive with the carry in", 0x0e, [0xffe0, 0x07ff]],
])("an %s fill carries from word to word, and starts again on each row", (_, bltcon1, row) => {
  const amiga = new BareAmiga().put(A, [0x0020, 0x0400, 0x0020, 0x0400]);
  expect(blit(amiga, 0x9f0, bltcon1, (2 << 6) | 2, { at: [0, 0, A + 6, D + 6] }).words(D, 4)).toEqual([...row, ...row]);
});

test("a line has a dot for each step along its longer side, the nearest to the true line, in every octant", () => {
  const amiga = new BareAmiga();
  const side = fc.integer({ min: -20, max: 20 });
  const property = fc.property(side, side, (dx, dy) => {
    const steep = Math.abs(dy) > Math.abs(dx);
    const [major, minor] = steep ? [dy, dx] : [dx, dy];
    const [long, short] = [Math.abs(major), Math.abs(minor)];
    const error = 4 * short - 2 * long;
    const bltcon1 = 1 | (steep ? 0 : 0x10) | (minor < 0 ? 8 : 0) | (major < 0 ? 4 : 0) | (error < 0 ? 0x40 : 0);
    const start = D + 8 * 24 + 2;
    amiga.put(D, Array(200).fill(0)).set(Reg.BLTCON1, 0, Reg.BLTADAT, 0x8000, Reg.BLTBDAT, -1);
    const setting = { at: [start, 0, error & 0xffff, start], modulos: [8, 4 * short, 4 * (short - long), 8] };
    blit(amiga, 0x8bca, bltcon1, ((long + 1) << 6) | 2, setting);

    const expected = Array.from({ length: long + 1 }, (_, step) => {
      const [along, across] = [Math.sign(major) * step, Math.sign(minor) * Math.round((step * short) / (long || 1))];
      return 64 * (24 + (steep ? along : across)) + 24 + (steep ? across : along);
    });
    const dots = bitsOf(amiga.words(D, 200)).flatMap((bit, at) => (bit ? [at] : []));
    expect(dots).toEqual(expected.sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

/** The ticks that `body` takes, from line 64 of a screen with so many planes. */
function ticksFor(body, bplcon0 = 0x0200) {
  const window = `move.w #${bplcon0},$100(a5); move.l #$2c812cc1,$8e(a5); move.l #$003800d0,$92(a5)`;
  const code = `
        ${window}; move.w #$8340,$96(a5)
.line   cmp.b   #64,6(a5); bne .line
        move.w  6(a5),(a4)+
${body}
        move.w  6(a5),(a4)+`;
  // At position 0 the line has not yet been counted.
  const [from, to] = new BareAmiga(code)
    .run(2)
    .results(2)
    .map((vhposr) => 227 * (vhposr >> 8) + (vhposr & 0xff || 227));
  return to - from;
}

// The manual gives 4 clocks a word, 2 more with B, and 2 more with both C and D. Refresh takes 4 slots in 227.
test.each([
  ["D", 0x1, 2],
  ["AD", 0x9, 2],
  ["BD", 0x5, 3],
  ["ACD", 0xb, 3],
  ["ABCD", 0xf, 4],
])("a nasty blit with %s takes the manual's time", (_, use, ticksPerWord) => {
  const body = `
        move.w  #$8400,$96(a5); move.w #${use << 8},$40(a5); move.w #2,$54(a5); move.w #${(100 << 6) | 20},$58(a5)
.busy   btst    #6,2(a5); bne .busy`;
  expect(ticksFor(body) / ((2000 * ticksPerWord * 227) / 223)).toBeCloseTo(1.01, 1.5);
});

test("bitplanes delay the CPU in chip and slow RAM only once they need the even slots, and never in ROM", () => {
  const reading = (address) => `
        move.w  #199,d1; lea ${address},a0
.loop   movem.l (a0),d2-d7; dbf d1,.loop`;
  const [none, four, six, fourHires] = [0x0200, 0x4200, 0x6200, 0xc200].map((bplcon0) =>
    ticksFor(reading(0x8000), bplcon0),
  );
  expect(four / none).toBeLessThan(1.03);
  expect(six / none).toBeGreaterThan(1.3);
  expect(fourHires / none).toBeGreaterThan(2.3);
  expect(ticksFor(reading(0xc00000), 0x6200)).toBe(six);
  // 200 × (12 + 6 × 8 + 10) clocks.
  expect(ticksFor(reading(0xf80000), 0xc200) / 7000).toBeCloseTo(1.01, 1.3);
});

test("a line leaves its texture in B, for a blit that does not load it", () => {
  // WinUAE's change log, for Academy's No Way. vAmiga 4.5 and FS-UAE 3.1 agree. The shift leaves one bit of the word in B.
  const amiga = new BareAmiga().set(Reg.BLTCON1, 0xf000, Reg.BLTBDAT, 0xffff);
  blit(amiga, 0x0bca, 0xf051, (4 << 6) | 2, { at: [C, B, 0, C] });
  expect(blit(amiga, 0x01cc, 0, (1 << 6) | 1).words(D, 1)).toEqual([0xffff]);
});
