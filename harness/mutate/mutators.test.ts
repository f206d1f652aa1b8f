import { describe, expect, test } from "vitest";
import { modelNamed } from "../../machines/registry.ts";
import { exclusionsIn } from "./exclusions.ts";
import { candidatesOn, mutated } from "./mutators.ts";

const FILES = { "spectrum-48k": "a.bas", "zx81-16k": "a.bas", "amiga-500": "a.bb2" };

function survey(machine, text) {
  const outline = modelNamed(machine).language.outline([{ name: FILES[machine], content: text }]);
  return { outline, candidates: outline.lines.flatMap((line) => candidatesOn(line, text.split("\n"))) };
}

/** Each mutant as `original>replacement`. All of them must build, and to something new. */
function changes(machine, text) {
  const imageOf = (content) => modelNamed(machine).build([{ name: FILES[machine], content }]).image;
  const unbroken = imageOf(text);
  return survey(machine, text).candidates.map(({ mutant, original }) => {
    expect(Buffer.compare(imageOf(mutated(text, mutant)), unbroken), mutant.after).not.toBe(0);
    return `${original}→${mutant.replacement}`;
  });
}

test.each([
  ["spectrum-48k", "10 IF a<=b THEN GO SUB 20", ["a<=b→NOT (a<=b)", "<=→<", "GO SUB 20→REM"]],
  ["spectrum-48k", "  10 if a=b then cls: stop", ["=→<>", "cls→", "stop→REM"]],
  ["spectrum-48k", "10 LET a=-abs b or c", ["LET a=-abs b or c→REM", "-→", "abs→", "or→and"]],
  ["spectrum-48k", '10 PRINT "1+2"+a$: REM 3<4', ['PRINT "1+2"+a$→']],
  ["spectrum-48k", "10 DATA .1,BIN 0", [".1→1.1", ".1→-0.9", "0→1"]],
  ["spectrum-48k", "10 GO TO 5*x", ["GO TO 5*x→REM", "5→6", "5→4", "*→/"]],
  ["zx81-16k", "10 IF NOT A THEN GOTO 10", ["NOT→", "GOTO 10→REM"]],
  ["zx81-16k", "10 FOR I=A**B TO C", ["**→*"]],
  ["amiga-500", 'If a$>"1" Then End ; 1+1', ['a$>"1"→(a$>"1")=0', ">→>=", "End→:"]],
  ["amiga-500", "If a = > b End", ["a = > b→(a = > b)=0", "= >→>", "End→Then :"]],
  ["amiga-500", "a.l+$F : a=Sgn(a)", ["a.l+$F→", "+→-", "F→10", "F→E", "a=Sgn(a)→", "Sgn→"]],
  ["amiga-500", "Repeat\nUntil a<>b", ["<>→="]],
  ["amiga-500", "NEWTYPE .t\nx.w\nEnd NEWTYPE\nDEFTYPE .t p\nUSEPATH p\n\\x=\\x", ["\\x=\\x→"]],
])("on the %s, %s", (machine, text, expected) => {
  expect(changes(machine, text)).toEqual(expected);
});

test("a line over several rows is replaced whole, and those below keep their numbers", () => {
  const text = "10 PRINT a\\\n+b\n20 STOP";
  const { mutant } = survey("spectrum-48k", text).candidates[1];
  expect(mutant).toMatchObject({ start: { line: 1, column: 1 }, end: { line: 2, column: 3 } });
  expect(mutated(text, mutant)).toBe("10 PRINT a-b\n\n20 STOP");
});

describe("a comment", () => {
  function excluded(machine, text) {
    const { outline, candidates } = survey(machine, text);
    return [...exclusionsIn(outline, candidates)].map(([{ mutant }, { outcome, reason }]) => [
      mutant.after,
      outcome,
      reason,
    ]);
  }

  test("excludes the next line, its own, or the file", () => {
    expect(excluded("zx81-16k", "10 CLS\n# mutate ignore: why\n\n20 STOP\n30 CLS")).toEqual([
      ["20 REM", "ignored", "why"],
    ]);
    expect(excluded("amiga-500", "VWait ; Mutate ignore: a: b\nEnd")).toEqual([
      [" ; Mutate ignore: a: b", "ignored", "a: b"],
    ]);
    expect(excluded("zx81-16k", "10 CLS\n20 STOP\n# mutate ignore file: why")).toHaveLength(2);
    expect(excluded("amiga-500", 'a$="; mutate ignore: no"')).toEqual([]);
  });

  test("marks just the mutant that it describes", () => {
    const text =
      "# mutate equivalent `A < B` -> `a<=b`: one\n# mutate equivalent `CLS` dropped: two\n10 PRINT a<b,c<d: CLS";
    expect(excluded("spectrum-48k", text)).toEqual([
      ["10 PRINT a<=b,c<d: CLS", "equivalent", "one"],
      ["10 PRINT a<b,c<d: REM", "equivalent", "two"],
    ]);
  });

  test.each([
    ["mutate ignore", "with its reason"],
    ["mutate ignore: ", "with its reason"],
    ["mutate equivalent `<` -> `<=`: why", "describes several"],
    ["mutate equivalent `a>b` -> `a>=b`: why", "describes no mutant"],
  ])("%s is refused", (comment, message) => {
    expect(() => excluded("spectrum-48k", `# ${comment}\n10 PRINT a<b,c<d`)).toThrow(
      new RegExp(`a.bas:1: .*${message}`),
    );
  });
});
