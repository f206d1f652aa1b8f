import { describe, expect, test } from "vitest";
import { Project } from "../../tests/support/project.ts";
import { registerToy, toyProject, toyVerdict } from "../../tests/support/toy.ts";
import { encodePng, readPng } from "../base/png.ts";

registerToy();

const RECORD = "evidence/a.case/base/record.json";
const DOT = '10 PLOT 1,175: PRINT AT 2,3; PAPER 2;" ";AT 5,0;"A"';

const spectrum = (shot, files = {}) =>
  new Project({
    "a.bas": DOT,
    "a.case.yaml": `program: a.bas\nload: instant\n${files["o.ts"] ? "oracle: o.ts" : ""}\nsteps:\n- report: 0\n- ${shot}`,
    ...files,
  });

const rejection = (project) => project.verify().runs[0].finding?.message;

test("an oracle reads pixels, bits and attributes, and verify gives it the same", () => {
  const project = spectrum("check: sees", {
    "o.ts": `export function sees({ guest }) {
      const { width, pixels } = guest.picture();
      const seen = [guest.pixel(49, 48), pixels[64 * width + 72], guest.bitmap()[0].slice(0, 3), guest.attributes()[2][3]];
      return { faults: String(seen) === String([0, 0xd70000, [0, 1, 0], 16]) ? [] : [String(seen)] };
    }`,
  });
  expect(project.test({ update: true }).status).toBe("passed");
  expect(rejection(project)).toBeUndefined();
  project.edit(RECORD, /"display": "40/g, '"display": "20');
  expect(rejection(project)).toContain("the oracle sees disagrees");
});

test("a region is cut out, a mask is left out, and nothing else is", () => {
  const project = spectrum("screenshot: { name: s, region: { row: 0, rows: 8 }, mask: [{ row: 5, column: 0 }] }");
  project.test({ update: true });
  expect(readPng(project.path("evidence/a.case/base/s.png"))).toMatchObject({ width: 256, height: 64 });
  project.edit("a.bas", '"A"', '"B";AT 8,0;"C": BORDER 1');
  expect(project.test().status).toBe("passed");
  project.edit("a.bas", '"B"', '"B."');
  const { message, images } = project.test().runs[0].finding;
  expect(message).toContain("differs in 64 pixels, the first at (8, 40)");
  expect(images.map((path) => readPng(path).height)).toEqual([64, 64, 64]);
});

test.each([
  ["region: { x: 350, width: 3, height: 1 }", "is not inside the 352×296 picture"],
  ["region: { row: 20, rows: 5 }", "rows are 0 to 23"],
  ["region: { x: 1, row: 1 }", "a region is paper"],
  ["region: paper, mask: paper", "checks nothing"],
  ["reference: { program: r.bas, within: 9 }", "the reference did not end within 9 frames"],
  ["reference: e.bas", "the reference failed: 2 Variable not found"],
  ["reference: none.bas", "there is no such file"],
])("%s fails", (options, message) => {
  const project = spectrum(`screenshot: { name: s, ${options} }`, { "r.bas": "1 GO TO 1", "e.bas": "1 PRINT x" });
  const { runs, problems } = project.test({ update: true });
  expect(runs[0]?.finding.message ?? problems[0]).toContain(message);
});

describe("a reference", () => {
  const SHOT = "screenshot: { name: s, region: { rows: 22 }, reference: r.bas }";

  test("must draw the same, even for --update", () => {
    const { finding } = spectrum(SHOT, { "r.bas": `${DOT}: PLOT 0,0` }).test({ update: true }).runs[0];
    expect(finding.message).toContain("differs in one pixel, at (0, 175)");
    expect(finding.images.map((path) => path.split(".").at(-2))).toEqual(["actual", "expected", "difference"]);
  });

  test.each([
    ["[{ wait: 9 }, SHOT]", "{ program: a.toy, wait: 9 }", "compared with itself"],
    ["[{ wait: 4 }, { wait: 5 }, SHOT]", "{ program: copy.toy, wait: 9 }", "compared with itself"],
    ["[{ exits: 0 }, SHOT]", "a.toy", "compared with itself"],
    ["[{ exits: 0 }, SHOT]", "{ program: a.toy, wait: 30 }", "compared with itself"],
    ["[{ wait: 9 }, SHOT]", "{ program: a.toy, wait: 2 }", "passed"],
    ["[{ press: A }, { exits: 0 }, SHOT]", "a.toy", "passed"],
    ["[{ poke: { at: 1, bytes: 1 } }, { exits: 0 }, SHOT]", "a.toy", "passed"],
    ["[{ exits: 0 }, SHOT]\nvariants: { v: { edit: { from: '\"AB\"', to: '`AB`' } } }", "a.toy", "passed"],
  ])("that is the program itself, after %s, as %s: %s", (steps, reference, expected) => {
    const program = 'g.screen = "AB"; if (g.frame === 20) return { kind: "report", code: "0", line: 0, statement: 0 };';
    const yaml = `steps: ${steps.replace("SHOT", `{ screenshot: { name: s, reference: ${reference} } }`)}`;
    expect(toyVerdict(program, yaml, { "copy.toy": program })).toContain(expected);
  });

  test("is part of the evidence", () => {
    const project = spectrum(SHOT, { "r.bas": `${DOT}: STOP` });
    project.test({ update: true });
    expect(project.verify({ replay: true }).status).toBe("passed");
    const record = project.read(RECORD);
    project.edit(RECORD, /("reference": \{\s*"program".*?"display": ")40/s, "$120");
    expect(rejection(project)).toContain("the reference disagrees");
    project.write(RECORD, record);
    project.edit("r.bas", "STOP", "CLS");
    expect(rejection(project)).toContain("reference.program");
  });
});

test("a raster's region and reference are checked from its PNG and hashes", () => {
  const project = toyProject(
    'g.screen = "ABCD"',
    `steps:\n- wait: 1\n- screenshot: { name: s, region: { width: 3, height: 1 }, reference: { program: r.toy, wait: 1 } }
controls: { other: { edit: { from: AB, to: AX }, fails: { step: s } } }`,
    { "r.toy": 'g.screen = "ABCX"' },
  );
  expect(project.test({ update: true }).status).toBe("passed");
  expect(project.verify({ timeline: true }).status).toBe("passed");
  const png = "evidence/a.case/base/s.png";
  const picture = readPng(project.path(png));
  picture.data[0] ^= 1;
  project.write(png, encodePng(picture));
  expect(rejection(project)).toContain("the reference disagrees");
});
