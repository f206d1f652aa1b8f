import { expect, test } from "vitest";
import { build } from "../../../tests/support/spectrum.ts";

const numbers = (listing) => build(listing).lines.map(({ number }) => number);

test("a number with a step sets the numbering from there on, as in zmakebas", () => {
  expect(numbers("CLS\nCLS\n100+5 CLS\nCLS\n200 CLS\nCLS\n9000+0 CLS\nCLS")).toEqual([
    10, 12, 100, 105, 200, 205, 9000, 9001,
  ]);
  expect(build("100+5 GO TO @b\n@b: STOP").labels.get("b")).toBe(105);
});

test("with no step, a line with no number among numbered ones is still refused", () => {
  expect(() => build("10 CLS\nCLS")).toThrow("the line has no number");
});

test("a line wrapped over a great many rows is refused as too large", () => {
  const rows = `rem${"x".repeat(29)}\n`.repeat(120_000);
  expect(() => build(`10 PRINT "${"x".repeat(22)}\n${rows}`)).toThrow("outgrows");
});
