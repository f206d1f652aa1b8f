/** The libraries that the host serves, as a program finds them. */

import { expect, test } from "vitest";
import { assembled } from "../../../tests/support/amiga.ts";
import { assemble } from "../assembler/assemble.ts";
import { writeHunks } from "../media/hunk.ts";
import { libraryExecutable } from "./library.ts";
import { formatDate, parseDate } from "./locale-formats.ts";
import { power } from "./power.ts";

/** A volume that holds these files. */
const holding = (files) => ({
  list: (path) =>
    Object.keys(files)
      .filter((each) => each.startsWith(path && `${path}/`))
      .map((each) => each.slice(path && path.length + 1).split("/"))
      .map(([name, deeper]) => ({
        name,
        isFolder: deeper !== undefined,
        size: files[path ? `${path}/${name}` : name]?.length ?? 0,
      })),
  read: (path) => files[path],
});

/** Runs `code` with the library in A6 and A4 at 200 bytes of results, which it gives. */
function using(library, code, data = "", files = {}) {
  const source = ` move.l 4.w,a6; lea name(pc),a1; moveq #0,d0; jsr -552(a6); move.l d0,a6; lea out(pc),a4; ${code}; moveq #0,d0; rts
put move.w a1,d0; move.b d0,(a4)+; rts
get moveq #0,d0; move.b (a4),d0; clr.b (a4)+; rts
hook dc.l 0,0,put
out ds.b 200
name dc.b "${library}.library",0; even\n${data}`;
  const { machine, events } = assembled(source, { invocation: { volumes: { SYS: holding(files) } } }).wait(90);
  expect(events).toMatchObject([{ code: "0" }]);
  return Buffer.from(machine.read(machine.locate({ symbol: "out" }), 200));
}

const longs = (bytes, count) => Array.from({ length: count }, (_, at) => bytes.readUInt32BE(4 * at));

test("mathtrans works in fast floating point, and sets the flags", () => {
  const [two, ten, minusOne, hundred] = ["$80000042", "$a0000044", "$800000c1", 0xc8000047];
  const call = (vector, d0, d1 = 0) =>
    `move.l #${d0},d0; move.l #${d1},d1; jsr ${vector}(a6); move sr,d2; and.l #14,d2; move.l d0,(a4)+; move.l d2,(a4)+`;
  const calls = [
    call(-96, two),
    call(-90, ten, two),
    call(-96, minusOne),
    call(-78, hundred),
    call(-102, minusOne),
    call(-54, 0, "out+48"),
  ];
  expect(longs(using("mathtrans", calls.join(";")), 13)).toEqual([
    0xb504f341,
    0,
    hundred,
    0,
    0,
    6,
    0xffffff7f,
    2,
    0xbf800000,
    8,
    0,
    4,
    0x80000041,
  ]);
});

test("the double libraries take pairs of registers", () => {
  const third =
    "moveq #3,d0; jsr -36(a6); move.l d0,d2; move.l d1,d3; moveq #1,d0; jsr -36(a6); jsr -84(a6); move.l d0,(a4)+; move.l d1,(a4)+";
  const basic = using("mathieeedoubbas", `${third}; jsr -42(a6); slt (a4)`);
  expect([basic.readDoubleBE(), basic[8]]).toEqual([1 / 3, 0xff]);
  expect(
    using("mathieeedoubtrans", "move.l #$3ff00000,d0; moveq #0,d1; jsr -30(a6); movem.l d0-d1,(a4)").readDoubleBE(),
  ).toBe(0.7853981633974483);
  expect(using("mathieeesingtrans", "move.l #$3f800000,d0; jsr -78(a6); move.l d0,(a4)").readUInt32BE()).toBe(
    0x402df854,
  );
});

test("SDivMod32 divides on a 68000, whatever the signs", () => {
  const rows = [
    [44, 6, 7, 2],
    [-44, 6, -7, -2],
    [44, -6, -7, 2],
    [-44, -6, 7, -2],
    [2_000_000_001, 100_000, 20_000, 1],
    [-(2 ** 31), 3, -715_827_882, -2],
  ];
  const calls = rows.map(
    ([x, y]) => `move.l #${x},d0; move.l #${y},d1; jsr -150(a6); move.l d0,(a4)+; move.l d1,(a4)+`,
  );
  const results = longs(using("utility", calls.join(";")), 2 * rows.length).map((long) => long | 0);
  expect(results).toEqual(rows.flatMap((row) => row.slice(2)));
});

test("a power is rounded to the nearest, whatever the host's library does", () => {
  for (let n = 1; n <= 300; n += 13)
    expect([power(10, n), power(10, -n)]).toEqual([Number(`1e${n}`), Number(`1e-${n}`)]);
  const rows = [
    [2, 0.5],
    [-3, 3],
    [2, -1074],
    [2, 1023],
    [1, 1e300],
    [-8, 1 / 3],
    [0, -1],
  ];
  expect(rows.map(([x, y]) => power(x, y))).toEqual([
    Math.SQRT2,
    -27,
    Number.MIN_VALUE,
    Number(1n << 1023n),
    1,
    Number.NaN,
    Infinity,
  ]);
});

test("locale gives the defaults, and formats through a hook", () => {
  const copy = "move.l d0,a0\n.c\\@ move.b (a0)+,(a4)+; bne .c\\@";
  const code = `\ncopy macro; ${copy}; endm
 sub.l a0,a0; jsr -156(a6); move.l d0,d7; move.l d0,a0; move.l 96(a0),d0; copy
 moveq #16,d0; jsr -78(a6); copy
 jsr -150(a6); move.l d0,a0; lea own(pc),a1; jsr -72(a6); copy
 move.l #$e9,d0; jsr -54(a6); move.b d0,(a4)+
 move.l d7,a0; lea template(pc),a1; lea values(pc),a2; lea hook(pc),a3; jsr -66(a6)`;
  const data = 'values dc.l own,1234567; dc.w -5\nown dc.b "own",0\ntemplate dc.b "%2$lD %1$-4s|%3$3d%%",0';
  expect(using("locale", code, data).toString("latin1").split("\0").slice(0, 4)).toEqual([
    ".",
    "February",
    "own",
    "É1,234,567 own | -5%",
  ]);
});

test("locale reads a date from a hook", () => {
  const code =
    "move.l #get,hook+8; lea date(pc),a4; lea out(pc),a1; lea template(pc),a2; lea hook(pc),a3; jsr -162(a6)";
  expect(longs(using("locale", code, 'date dc.b "2 jan 78 1:05",0\ntemplate dc.b "%d %b %y %R",0'), 3)).toEqual([
    1, 65, 0,
  ]);
});

test("dates are written and read", () => {
  const leapDay = [8094, 13 * 60 + 7, 450];
  expect(formatDate("%c %j %Q%p", leapDay)).toBe("Tue Feb 29 13:07:09 2000 060 1PM");
  expect(["02/29/00 13:07:09", "02/29/01 13:07:09"].map((text) => parseDate("%D %T", text))).toEqual([
    leapDay,
    undefined,
  ]);
});

test("diskfont opens the ROM's font, loads one from FONTS:, and lists both", () => {
  const header =
    " moveq #0,d0\n rts\n ds.b 14\n dc.w $0f80\n ds.b 38+20\n dc.w 5,0,4,4,1,0\n dc.b 32,32\n dc.l bits\n dc.w 2\n dc.l bits,0,0\nbits ds.b 16";
  const contents = Object.assign(new Uint8Array(264), { 0: 15, 3: 1, 261: 5 });
  const files = { "fonts/tiny/5": writeHunks(assemble([{ name: "font", text: header }])), "fonts/tiny.font": contents };
  const open = (font) => `lea ${font}(pc),a0; jsr -30(a6); move.l d0,a0; move.w 20(a0),(a4)+`;
  const code = `${open("topaz")}; ${open("tiny")}; lea none(pc),a0; jsr -30(a6); move.l d0,(a4)+; move.l a4,a0; moveq #100,d0; moveq #2,d1; jsr -36(a6)`;
  const data =
    'topaz dc.l a,$80000\ntiny dc.l b,$50000\nnone dc.l c,$50000\na dc.b "topaz.font",0\nb dc.b "tiny.font",0\nc dc.b "no.font",0';
  const bytes = using("diskfont", code, data, files);
  expect([...[0, 2, 4, 6, 8, 10, 16].map((at) => bytes.readUInt16BE(at)), bytes.toString("latin1", 20, 29)]).toEqual([
    8,
    5,
    0,
    0,
    1,
    2,
    5,
    "tiny.font",
  ]);
});

test("the user's own library comes first", () => {
  const own = libraryExecutable(
    { name: "mathtrans.library", functions: [{ code: () => " moveq #42,d0\n rts" }] },
    0,
    0,
  );
  expect(using("mathtrans", "jsr -30(a6); move.b d0,(a4)", "", { "Libs/MathTrans.library": own })[0]).toBe(42);
});
