import fc from "fast-check";
import { expect, test } from "vitest";
import { createMemory, ModuleBuilder } from "./module.ts";
import { value } from "./value.ts";

function compile(parameters, write) {
  const module = new ModuleBuilder();
  module.define("f", parameters, write);
  return new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { host: { memory: createMemory(1) } })
    .exports.f;
}

test.each(["add", "sub", "mul", "and", "or", "xor", "shl", "shr", "eq", "ne", "lt", "ge", "isZero", "signedByte"])(
  "%s gives the same folded as at run time",
  (operation) => {
    const atRunTime = compile(2, ({ parameters: [a, b] }) => [a[operation](b)]);
    fc.assert(
      fc.property(fc.integer(), fc.integer(), (a, b) => {
        expect(compile(0, () => [value(a)[operation](b)])()).toBe(atRunTime(a, b));
      }),
      { seed: 1, numRuns: 50 },
    );
  },
);

test("a kept value outlives an assignment, and a loop and a switch branch where they should", () => {
  const f = compile(2, (code) => {
    const [count, choice] = code.parameters;
    const before = code.keep(count);
    const total = code.memory(32, 16);
    total.set(0);
    code.while(count, () => {
      code.switch(choice, 3, (arm) => total.set(total.add(10 ** arm)));
      count.set(count.sub(1));
    });
    return [before, total];
  });
  expect([f(3, 0), f(4, 1), f(5, 2)]).toEqual([
    [3, 3],
    [4, 40],
    [5, 500],
  ]);
});
