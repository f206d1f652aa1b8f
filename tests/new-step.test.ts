import { Ajv } from "ajv";
import { expect, onTestFinished, test, vi } from "vitest";

test("a step that is one file and one line serves a case, its evidence, the library, the JSON Schema and the manual", async () => {
  vi.resetModules();
  vi.doMock("../harness/steps/index.ts", async (original) => ({
    STEPS: { ...(await original()).STEPS, holds: (await import("./support/bytes-step.ts")).holds },
  }));
  onTestFinished(() => {
    vi.doUnmock("../harness/steps/index.ts");
    vi.resetModules();
  });
  const { projectWith } = await import("./support/project.ts");
  const { start } = await import("../harness/library/index.ts");
  const { caseJsonSchema } = await import("../harness/case/json-schema.ts");
  const { withReferenceTables } = await import("../harness/case/reference-tables.ts");
  const content = "10 POKE 50000,7\n20 GO TO 10";

  const project = projectWith(
    content,
    `steps: [wait: 5, { holds: { at: 50000, bytes: 7 }, id: seven }]
controls: { eight: { edit: { from: ",7", to: ",8" }, fails: { step: seven } } }`,
  );
  expect(project.test({ update: true }).runs.map(({ outcome }) => outcome)).toEqual(["passed", "caught"]);
  expect(project.verify({ replay: true }).status).toBe("passed");

  const spectrum = (await start({ name: "a.bas", content })).wait(5).holds(50000, { bytes: [7] });
  expect(() => spectrum.holds({ at: 50000, bytes: 8 })).toThrow("frame 5: memory differs\nexpected: 8\nobserved: 7");

  const validate = new Ajv({ strictTypes: false }).compile(caseJsonSchema());
  const caseWith = (bytes) => ({ program: "a.bas", steps: [{ holds: { at: 50000, bytes } }] });
  expect([validate(caseWith([7])), validate(caseWith([256]))]).toEqual([true, false]);

  expect(withReferenceTables("<!-- generated: steps -->\n<!-- end -->")).toContain("Checks that memory holds");
});
